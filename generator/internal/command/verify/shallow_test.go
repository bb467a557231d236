package verify

import (
	"slices"
	"strings"
	"testing"

	"github.com/bundle-gen/bundle-gen/internal/fixture"
)

func TestAPassWhoseReconcilesFailSaysSo(t *testing.T) {
	const structured = `{"msg":"Reconciler error","error":"no vault","stacktrace":"main.go:1"}`
	for _, each := range []struct {
		name, line string
		times      int
		passed     bool
		want       string
	}{
		{"JSON", structured, 5, true, "Reconciler error: no vault"},
		{"zap's console", "12:00\tERROR\tReconciler error\t" + `{"name": "a", "error": "no vault"}`, 9, true, `"no vault"`},
		{"klog", `E0101 controller.go:1] "Reconciler error" err="no vault"`, 9, true, `"no vault"`},
		{"a few", structured, 4, true, ""},
		{"conflicts", "Reconciler error: the object has been modified", 9, true, ""},
		{"other errors", "ERROR no vault", 9, true, ""},
		{"a mode that failed has its own finding", structured, 9, false, ""},
	} {
		t.Run(each.name, func(t *testing.T) {
			j := judgeOf(t, "", nil)
			o := observed(t, j, all)
			o.log = slices.Repeat([]string{each.line}, each.times)
			var cause string
			for _, note := range j.shallowPasses([]*observation{o}, []Mode{{Passed: each.passed}}) {
				_, cause, _ = strings.Cut(note.Message, "before this: ")
			}
			fixture.Equal(t, "the cause", cause, each.want)
		})
	}
}
