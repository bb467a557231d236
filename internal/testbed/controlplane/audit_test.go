package controlplane

import (
	"fmt"
	"path/filepath"
	"testing"

	"github.com/bundle-gen/bundle-gen/internal/fixture"
)

func TestAnAuditGivesEachOfAUsersRequestsOnce(t *testing.T) {
	event := func(id, stage, user string) string {
		return fmt.Sprintf(`{"auditID": %q, "stage": "Response%s", "user": {"username": %q}}`+"\n", id, stage, user)
	}
	audit := Audit{Path: filepath.Join(t.TempDir(), "audit.log"), User: "app"}
	last := event("late", "Complete", "app")
	log := ""
	for _, step := range []struct{ more, want string }{
		{event("get", "Complete", "app") + event("watch", "Started", "app") + event("x", "Complete", "other"), "[get watch]"},
		{event("watch", "Complete", "app") + last[:20], "[]"},
		{last[20:], "[late]"},
	} {
		log += step.more
		fixture.Write(t, audit.Path, log)
		events, err := audit.Next()
		fixture.Must(t, err)
		var ids []string
		for _, e := range events {
			ids = append(ids, string(e.AuditID))
		}
		fixture.Equal(t, "the requests", fmt.Sprint(ids), step.want)
	}
}
