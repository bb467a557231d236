package initialize

import (
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
)

// goSource is what a plain reading of the repository's Go files shows.
type goSource struct {
	// packages are those with markers, in the order of their paths.
	packages []*goPackage
	// literals has the first place of each string.
	literals map[string]diag.Pos
	// flags are the names of the flags whose help mentions watching.
	flags []string
}

type goPackage struct {
	// dir is relative to the repository, with forward slashes.
	dir, group      string
	roles, webhooks bool
}

// notProduct are the folders whose Go is not the operator's own.
var notProduct = []string{"vendor", "testdata", "test", "tests", "e2e", "hack", "docs", "examples", "example", "third_party", "node_modules", "bin"}

func (a *adoption) scanGo() {
	a.code.literals = map[string]diag.Pos{}
	if a.repo != "" {
		a.report.Add(filepath.WalkDir(a.repo+string(filepath.Separator), func(path string, entry fs.DirEntry, err error) error {
			switch {
			case err != nil:
				return nil //nolint:nilerr // an unreadable folder is only one hint less
			case entry.IsDir() && filepath.Clean(path) != filepath.Clean(a.repo):
				if slices.Contains(notProduct, entry.Name()) || strings.ContainsAny(entry.Name()[:1], "._") {
					return filepath.SkipDir
				}
			case strings.HasSuffix(path, ".go") && !strings.HasSuffix(path, "_test.go") && !strings.HasPrefix(entry.Name(), "zz_generated"):
				a.scanFile(path)
			}
			return nil
		}))
	}
	if len(a.objects) == 0 && len(a.code.packages) == 0 {
		from := a.From
		if from == "" {
			from = a.Dir
		}
		a.report.Errorf(diag.Pos{File: from}, "found no workload, no CRD and no Go markers; name the operator's kustomization or install YAML with --from")
	}
}

func (a *adoption) scanFile(path string) {
	files := token.NewFileSet()
	file, err := parser.ParseFile(files, path, nil, parser.ParseComments|parser.SkipObjectResolution)
	if err != nil {
		a.notef("passed over Go that does not parse: %s", firstLine(err))
		return
	}
	for _, comments := range file.Comments {
		for _, comment := range comments.List {
			text := strings.TrimSpace(strings.TrimPrefix(comment.Text, "//"))
			switch group, isGroup := strings.CutPrefix(text, "+groupName="); {
			case isGroup:
				a.packageOf(path).group = strings.Trim(group, `"`)
			case strings.HasPrefix(text, "+kubebuilder:rbac:"):
				a.packageOf(path).roles = true
			case strings.HasPrefix(text, "+kubebuilder:webhook:"):
				a.packageOf(path).webhooks = true
			}
		}
	}
	ast.Inspect(file, func(n ast.Node) bool {
		if call, ok := n.(*ast.CallExpr); ok {
			a.scanCall(call)
		}
		if text, ok := stringOf(n); ok && a.code.literals[text].File == "" {
			a.code.literals[text] = diag.Pos{File: path, Line: files.Position(n.Pos()).Line}
		}
		_, isImport := n.(*ast.ImportSpec)
		return !isImport
	})
}

// scanCall spots flag.StringVar(&x, "namespace", "", "the namespace to watch")
// and its relatives.
func (a *adoption) scanCall(call *ast.CallExpr) {
	method, ok := call.Fun.(*ast.SelectorExpr)
	if !ok || !strings.HasPrefix(method.Sel.Name, "String") && method.Sel.Name != "Var" {
		return
	}
	var texts []string
	ast.Inspect(call, func(n ast.Node) bool {
		if text, ok := stringOf(n); ok {
			texts = append(texts, text)
		}
		return true
	})
	if len(texts) > 1 && strings.Contains(strings.ToLower(strings.Join(texts, " ")), "watch") {
		a.code.flags = append(a.code.flags, texts[0])
	}
}

func stringOf(n ast.Node) (string, bool) {
	literal, ok := n.(*ast.BasicLit)
	if !ok || literal.Kind != token.STRING {
		return "", false
	}
	text, err := strconv.Unquote(literal.Value)
	return text, err == nil
}

func (a *adoption) packageOf(file string) *goPackage {
	dir, _ := filepath.Rel(a.repo, filepath.Dir(file))
	dir = filepath.ToSlash(dir)
	i, found := slices.BinarySearchFunc(a.code.packages, dir, func(p *goPackage, dir string) int { return strings.Compare(p.dir, dir) })
	if !found {
		a.code.packages = slices.Insert(a.code.packages, i, &goPackage{dir: dir})
	}
	return a.code.packages[i]
}
