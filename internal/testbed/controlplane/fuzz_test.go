package controlplane

import (
	"path/filepath"
	"testing"

	"github.com/bundle-gen/bundle-gen/internal/fixture"
)

// A log gives the same events wherever the API server's writing was caught.
func FuzzAudit(f *testing.F) {
	f.Add(`{"auditID": "1", "stage": "ResponseStarted", "user": {"username": "u"}}
{"auditID": "2", "stage": "ResponseComplete", "user": {"username": "other"}}
{"auditID": "1", "stage": "ResponseComplete", "user": {"username": "u"}}
{"auditID": "3", "verb": "get", "user": {"username": "u"}, "responseStatus": {"code": 403}}
`, uint(90))
	path := filepath.Join(f.TempDir(), AuditLog)
	f.Fuzz(func(t *testing.T, log string, cut uint) {
		fixture.Write(t, path, log)
		want, err := (&Audit{Path: path, User: "u"}).Next()
		if err != nil {
			return
		}
		follower := Audit{Path: path, User: "u"}
		fixture.Write(t, path, log[:cut%uint(len(log)+1)])
		first, err := follower.Next()
		fixture.Must(t, err)
		fixture.Write(t, path, log)
		rest, err := follower.Next()
		fixture.Must(t, err)
		fixture.Equal(t, "the events", append(first, rest...), want)
	})
}
