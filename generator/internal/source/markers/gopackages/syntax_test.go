package gopackages

import (
	"go/token"
	"strings"
	"testing"

	"github.com/bundle-gen/bundle-gen/internal/fixture"
)

func TestHowFarAFileIsParsedForItsMarkers(t *testing.T) {
	const (
		marker   = "// +kubebuilder:rbac:groups=a,resources=b,verbs=get\n\n"
		function = "func f() {\n}\n"
	)
	long := "package a\n\n" + strings.Repeat("\n", smallFile)
	for name, each := range map[string]struct {
		text         string
		declarations int
	}{
		"a marker at the top":      {long + marker + function + function, 1},
		"another further down":     {long + marker + function + marker + function + function, 2},
		"a marker at the end":      {long + function + function + marker, 2},
		"a marker in a function":   {long + "func f() {\n" + marker + "}\n" + function, 1},
		"a brace in a text":        {long + marker + "var text = `\n}\n`\n" + function + function, 3},
		"a brace in a comment":     {long + marker + "/*\n}\n*/\n" + function + function, 2},
		"a brace without a tab":    {long + marker + "func f() {\nfor {\n}\n}\n" + function, 2},
		"the line ends of Windows": {strings.ReplaceAll(long+marker+function+function, "\n", "\r\n"), 2},
		"a small file":             {"package a\n" + marker + function + function, 2},
	} {
		file, err := parseMarkers(token.NewFileSet(), "a.go", []byte(each.text))
		fixture.Must(t, err)
		fixture.Equal(t, name, len(file.Decls), each.declarations)
	}
}
