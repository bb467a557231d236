// Package tmpl runs our own templates. It takes a file system, a path and
// data, and gives text. The delimiters are [[ ]], so that Helm's need no escaping.
package tmpl

import (
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"strings"
	"sync"
	"text/template"
	"unicode"

	"github.com/Masterminds/sprig/v3"

	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
)

// unrepeatable are the functions in sprig's hermetic set whose result still
// depends on chance or the clock.
var unrepeatable = []string{
	"ago", "durationRound", "toDate", "mustToDate", "randInt", "shuffle", "bcrypt", "htpasswd", "encryptAES",
	"genPrivateKey", "genCA", "genCAWithKey", "genSelfSignedCert", "genSelfSignedCertWithKey",
	"genSignedCert", "genSignedCertWithKey", "randBytes",
}

// textBuiltins are text/template's own functions that make text. They are given
// again, so that the limits hold for them too.
var textBuiltins = template.FuncMap{
	"print":    fmt.Sprint,
	"printf":   fmt.Sprintf,
	"println":  fmt.Sprintln,
	"html":     template.HTMLEscaper,
	"js":       template.JSEscaper,
	"urlquery": template.URLQueryEscaper,
}

var functions = sync.OnceValue(func() template.FuncMap {
	funcs := sprig.HermeticTxtFuncMap()
	for _, name := range unrepeatable {
		delete(funcs, name)
	}
	funcs["keys"] = func(dicts ...map[string]any) []string {
		var keys []string
		for _, dict := range dicts {
			keys = slices.AppendSeq(keys, maps.Keys(dict))
		}
		slices.Sort(keys)
		return keys
	}
	funcs["values"] = func(dict map[string]any) []any {
		var values []any
		for _, key := range slices.Sorted(maps.Keys(dict)) {
			values = append(values, dict[key])
		}
		return values
	}
	maps.Copy(funcs, textBuiltins)
	for name, f := range funcs {
		funcs[name] = limited(name, f)
	}
	funcs["set"] = set
	return funcs
})

// functionsIn leaves out those that the text cannot call, since registering all
// takes longer than running a short template.
func functionsIn(text string) template.FuncMap {
	used := template.FuncMap{}
	endsWord := func(r rune) bool { return r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r) }
	for word := range strings.FieldsFuncSeq(text, endsWord) {
		if f, known := functions()[word]; known {
			used[word] = f
		}
	}
	return used
}

// Render runs the template at the path. A missing key is an error.
func Render(files fs.FS, path string, data any) ([]byte, error) {
	file, err := fs.ReadFile(files, path)
	if err != nil {
		return nil, err
	}
	text, err := Text(path, file)
	if err != nil {
		return nil, err
	}
	return Run(path, text, data)
}

// Text returns the template that a file holds. The name is for messages.
func Text(name string, file []byte) (string, error) {
	if len(file) > maxSize {
		return "", plain(name, errLarge)
	}
	text, err := object.UTF8(name, file)
	return strings.ReplaceAll(string(text), "\r\n", "\n"), err // whatever git checked out
}

// Run runs a template's text. The name is for messages.
func Run(name, text string, data any) ([]byte, error) {
	t, err := template.New(name).Delims("[[", "]]").Option("missingkey=error").Funcs(functionsIn(text)).Parse(text)
	if err != nil {
		return nil, err
	}
	text, err = execute(t, data)
	return []byte(text), plain(name, err)
}
