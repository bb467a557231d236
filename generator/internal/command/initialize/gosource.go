package initialize

import (
	"cmp"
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
var notProduct = []string{
	"vendor", "testdata", "test", "tests", "e2e", "hack", "docs", "examples", "example", "third_party",
	"node_modules", "bin",
}

func isProductFolder(name string) bool {
	return !slices.Contains(notProduct, name) && !strings.HasPrefix(name, ".") && !strings.HasPrefix(name, "_")
}

func isProductFile(name string) bool {
	isGo := strings.HasSuffix(name, ".go")
	return isGo && !strings.HasSuffix(name, "_test.go") && !strings.HasPrefix(name, "zz_generated")
}

func (a *adoption) scanGo() {
	a.code.literals = map[string]diag.Pos{}
	if a.repo != "" {
		// The separator makes the walk follow a link to the repository.
		a.report.Add(filepath.WalkDir(a.repo+string(filepath.Separator), a.scanEntry))
	}
	if len(a.objects) == 0 && len(a.code.packages) == 0 {
		a.report.Errorf(diag.Pos{File: cmp.Or(a.From, a.Dir)}, "found no workload, no CRD and no Go markers; "+
			"name the operator's kustomization or install YAML with --from")
	}
}

func (a *adoption) scanEntry(path string, entry fs.DirEntry, err error) error {
	switch {
	case err != nil:
		return nil //nolint:nilerr // an unreadable folder is only one hint less
	case !entry.IsDir():
		if isProductFile(entry.Name()) {
			a.scanFile(path)
		}
	case filepath.Clean(path) != filepath.Clean(a.repo) && !isProductFolder(entry.Name()):
		return filepath.SkipDir
	}
	return nil
}

func (a *adoption) scanFile(path string) {
	files := token.NewFileSet()
	file, err := parser.ParseFile(files, path, nil, parser.ParseComments|parser.SkipObjectResolution)
	if err != nil {
		a.report.Note(passedOver.At(nowhere, "passed over Go that does not parse: %s", firstLine(err)))
		return
	}
	for _, comments := range file.Comments {
		for _, comment := range comments.List {
			text := strings.TrimSpace(strings.TrimPrefix(comment.Text, "//"))
			group, isGroup := strings.CutPrefix(text, "+groupName=")
			switch {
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
	i, found := slices.BinarySearchFunc(a.code.packages, dir, func(p *goPackage, dir string) int {
		return strings.Compare(p.dir, dir)
	})
	if !found {
		a.code.packages = slices.Insert(a.code.packages, i, &goPackage{dir: dir})
	}
	return a.code.packages[i]
}
