package verify

import (
	"errors"
	"strings"
	"testing"
	"unicode"

	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
)

// Whatever the controller or the API server says, what is quoted cannot steer a terminal.
func FuzzOthersWords(f *testing.F) {
	for _, seed := range []string{
		`{"msg": "failed", "error": "no matches for kind \"Pot\" in version \"a.b/v1\"", "stacktrace": "main.main"}`,
		"\x1b[31mpanic: no\r\ngoroutine 1 [running]:\nmain.main()\n\t/main.go:1",
		`failed calling webhook "a.example.com": proxy error from a while dialing b, code 502: 502 refused`,
		`conversion webhook for a.b/v1, Kind=Pot failed: EOF`,
		`not currently held: {APIGroups:[""], Resources:["pods" "nodes"], ResourceNames:["a"], Verbs:["get"]}`,
		`strict decoding error: unknown field "spec.items[0].size"`,
		"# TYPE runs counter\nruns{controller=\"pot\",result=\"ok\"} 3\n",
	} {
		f.Add(seed)
	}
	docs, err := object.Parse("pot.yaml", []byte("{apiVersion: a.b/v1, kind: Pot, metadata: {name: p}, spec: {items: [{size: 1}]}}"))
	if err != nil {
		f.Fatal(err)
	}
	f.Fuzz(func(t *testing.T, text string) {
		isDecisive(text)
		countsBy([]byte(text), "runs", "controller")
		posOfRefusal(&object.Object{Root: docs[0]}, errors.New(text))
		if len(needsOf(request{denial: text})) == 0 {
			t.Error("a denial lacks no right")
		}
		for _, quoted := range append(lastWords(strings.Split(text, "\n")), faultIn(text).cause) {
			if strings.ContainsFunc(quoted, unicode.IsControl) {
				t.Errorf("a control character in %q", quoted)
			}
		}
	})
}
