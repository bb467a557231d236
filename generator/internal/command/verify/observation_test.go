package verify

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	auditv1 "k8s.io/apiserver/pkg/apis/audit/v1"

	"github.com/bundle-gen/bundle-gen/generator/internal/config"
	"github.com/bundle-gen/bundle-gen/internal/fixture"
)

func TestWhichAnswersAreDenials(t *testing.T) {
	for _, each := range []struct {
		decision, message string
		want              bool
	}{
		{"forbid", "pods is forbidden", true},
		{"allow", "user is " + escalation, true},
		{"allow", `admission webhook "a" denied the request`, false},
		{"allow", "exceeded quota", false},
	} {
		r := requestOf(auditv1.Event{
			Verb:           "watch",
			RequestURI:     "/api/v1/pods?allowWatchBookmarks=true",
			ObjectRef:      &auditv1.ObjectReference{Resource: "pods", Subresource: "log"},
			Annotations:    map[string]string{"authorization.k8s.io/decision": each.decision},
			ResponseStatus: &metav1.Status{Code: 403, Message: each.message},
		})
		fixture.Equal(t, each.message, r.denial != "", each.want)
		fixture.Equal(t, "the right", r.Right, Right{Verb: "watch", Resource: "pods/log"})
		fixture.Equal(t, "it feeds a cache", r.feedsCache, true)
	}
}

func TestRightsUsedAndUnused(t *testing.T) {
	j := judgeOf(t, "", nil)
	used, unused := observed(t, j, multi,
		"watch pots.acme.io watched", "get configmaps watched a", "get configmaps watched b", "list nodes -",
		"!get secrets watched s", "get /version -").rights()
	fixture.Equal(t, "used", fmt.Sprint(used), "[{  nodes list} { watched configmaps get} {acme.io watched pots watch}]")
	for right, want := range map[string]bool{
		"{acme.io watched pots list}":       true,
		"{acme.io also-watched pots watch}": true,
		"{ also-watched configmaps *}":      true,
		"{ watched configmaps *}":           false,
	} {
		fixture.Equal(t, right+" is unused", strings.Contains(fmt.Sprint(unused), right), want)
	}
}

func TestWhereMetricsAreLookedFor(t *testing.T) {
	for want, c := range map[string]corev1.Container{
		"[8080 8443]":      {Args: []string{"--metrics-bind-address=0", "--health-address=:8081"}},
		"[8443 8080]":      {Args: []string{"--metrics-bind-address=:8443"}},
		"[9001 8080 8443]": {Args: []string{"--metrics-addr", "127.0.0.1:9001"}},
		"[9002 8080 8443]": {Env: []corev1.EnvVar{{Name: "METRICS_PORT", Value: "9002"}}},
		"[9003 8080 8443]": {Ports: []corev1.ContainerPort{{Name: "http-prom", ContainerPort: 9003}, {ContainerPort: 1}}},
	} {
		fixture.Equal(t, "the ports", fmt.Sprint(metricsPorts(c, config.Verify{})), want)
	}
	added := config.Verify{Args: []string{"--metrics-port=9004"}, Env: map[string]string{"METRICS_PORT": "9005"}}
	fixture.Equal(t, "the config's ports", metricsPorts(corev1.Container{}, added), []int{9004, 9005, 8080, 8443})
}

func TestWhoseReconcilesCount(t *testing.T) {
	counts := func(pots, pans int) map[string]float64 {
		const text = "other 1\nn{controller=\"pot\",result=\"a\"} %d\nn{controller=\"pot\",result=\"b\"} 1\nn{controller=\"pan\"} %d\n"
		return countsBy(fmt.Appendf(nil, text, pots, pans), "n", "controller")
	}
	fixture.Equal(t, "the counts", counts(2, 5), map[string]float64{"pot": 3, "pan": 5})
	fixture.Equal(t, "its own", hasRisen(counts(0, 0), counts(1, 0), "Pot"), true)
	fixture.Equal(t, "another's", hasRisen(counts(0, 0), counts(0, 1), "Pot"), false)
	fixture.Equal(t, "any, for a kind that has none", hasRisen(counts(0, 0), counts(0, 1), "Lid"), true)
	fixture.Equal(t, "none", hasRisen(counts(1, 1), counts(1, 1), "Lid"), false)
}

func TestTheLogIsFollowed(t *testing.T) {
	tail := logTail{path: filepath.Join(t.TempDir(), "log")}
	var lines []string
	for _, text := range []string{"a\r\n\nb\n", "a\r\n\nb\nc"} {
		fixture.Must(t, os.WriteFile(tail.path, []byte(text), 0o600))
		var err error
		lines, err = tail.appendTo(lines)
		fixture.Must(t, err)
	}
	fixture.Equal(t, "the lines", lines, []string{"a", "b", "c"})
}

func TestALogLineCannotSteerATerminal(t *testing.T) {
	log := []string{"\x1b[31merror\x1b[0m\a in\r::warning::\xff", `{"level":"error","stacktrace":"main.main"}`, "bye"}
	fixture.Equal(t, "the last words", lastWords(log), []string{"log: error in ::warning::\ufffd", `log: {"level":"error"`})
}

func TestStructuredLinesThatSayTheSameAreOne(t *testing.T) {
	log := []string{`{"ts":1,"msg":"Failed","error":"no"}`, `{"ts":2,"msg":"Failed","error":"no","id":"b"}`}
	fixture.Equal(t, "the last words", lastWords(log), []string{"log: Failed: no"})
}
