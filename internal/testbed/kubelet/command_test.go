package kubelet

import (
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"

	"github.com/bundle-gen/bundle-gen/internal/fixture"
)

func TestTheCommandLine(t *testing.T) {
	split := func(text string) []string { return strings.FieldsFunc(text, func(r rune) bool { return r == '|' }) }
	for _, each := range []struct {
		command, args string
		options       Options
		// path is the program's in the sandbox, and want the words with /p in its place.
		path, want string
	}{
		{"", "", Options{}, "/manager", "/p"},
		{"", "--a=$(A)|$$(A)|$(B)", Options{Args: []string{"--b=$(A)"}}, "/manager", "/p|--a=1|$(A)|$(B)|--b=1"},
		{"/app/run|serve", "-v", Options{}, "/app/run", "/p|serve|-v"},
		{"", "/app/run|-v", Options{}, "/app/run", "/p|-v"},
		{"operator", "", Options{}, "/usr/local/bin/operator", "/p"},
		{"/usr/bin/operator", "", Options{}, "/usr/local/bin/operator", "/p"},
		{"tini|--|/run", "-v", Options{Starter: 2}, "/run", "/p|-v"},
		{"env|B=2|/run", "", Options{Starter: 2, Args: []string{"$(B)"}}, "/run", "/p|2"},
		{"sh|-c", "cd /a && X=1 exec /run \\\n -v", Options{ShellLine: 2}, "/run", "/bin/sh|-c|cd /a && X=1 exec '/p' \\\n -v"},
	} {
		c := Container{Spec: corev1.Container{Command: split(each.command), Args: split(each.args)}, options: each.options}
		line := c.commandLine(&environment{values: map[string]string{"A": "1"}})
		fixture.Equal(t, "the path for "+each.want, line.pathInSandbox(), each.path)
		fixture.Equal(t, "the words", strings.Join(line.with("/p"), "|"), each.want)
	}
}
