package verify

import (
	"cmp"
	"testing"

	"github.com/bundle-gen/bundle-gen/internal/fixture"
)

func TestTheGistOfEachLoggersLine(t *testing.T) {
	const said = `Failed: no "vault"`
	// A line without a gist stays as it is.
	for _, each := range []struct{ name, line, want string }{
		{"JSON", `{"ts":1,"msg":"Failed","error":"no \"vault\"","stacktrace":"main.go:1"}`, said},
		{"zap's console", "12:00\tERROR\tsetup\tFailed\t" + `{"name": "a", "error": "no \"vault\"", "id": 1}`, said},
		{"klog", `E0101 12:00 1 controller.go:1] "Failed" err="no \"vault\"" name="a"`, said},
		{"logrus", `time="12:00" level=error msg=Failed error="no \"vault\"" name=a`, said},
		{"funcr", `"msg"="Failed" "error"="no \"vault\"" "name"="a"`, said},
		{"slog's default", `ERROR Failed name=a err="no \"vault\""`, "ERROR " + said},
		{"only a stack to drop", `{"level":"error","stacktrace":"main.main"}`, `{"level":"error"`},
		{"fields without an error", "12:00\tINFO\tStarting\t" + `{"name": "a"}`, ""},
		{"an error without an end", "failed with error=no vault", ""},
		{"plain words", "panic: no vault", ""},
	} {
		fixture.Equal(t, each.name, gist(each.line), cmp.Or(each.want, each.line))
	}
}
