package gocode

import (
	"go/ast"
	"maps"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
)

// pkg is one folder's Go.
type pkg struct {
	// dir is relative to the repository, with forward slashes.
	dir, name string
	files     []*file
}

type file struct {
	*ast.File
	pkg *pkg
}

func (c *Code) addFile(dir string, syntax *ast.File) {
	folder, _ := filepath.Abs(filepath.Join(c.repo, dir))
	key := importPath(folder)
	if known := c.packages[key]; known != nil && known.dir != dir {
		key = folder // a second module of the same name, which nothing here can import
	}
	if c.packages[key] == nil {
		c.packages[key] = &pkg{dir: dir, name: syntax.Name.Name}
	}
	p := c.packages[key]
	p.files = append(p.files, &file{File: syntax, pkg: p})
}

var moduleLine = regexp.MustCompile(`(?m)^\s*module\s+"?([^\s"]+)`)

// Module returns the path of the module that the repository's go.mod declares, or "".
func (c *Code) Module() string {
	if c.repo == "" {
		return ""
	}
	return moduleIn(c.repo)
}

func moduleIn(folder string) string {
	data, _ := os.ReadFile(filepath.Join(folder, "go.mod"))
	if m := moduleLine.FindSubmatch(data); m != nil {
		return string(m[1])
	}
	return ""
}

// importPath goes by the nearest go.mod, which may lie above the repository.
func importPath(folder string) string {
	if module := moduleIn(folder); module != "" {
		return module
	}
	if filepath.Dir(folder) == folder {
		return "/"
	}
	return path.Join(importPath(filepath.Dir(folder)), filepath.Base(folder))
}

func (c *Code) allPackages() []*pkg {
	var all []*pkg
	for _, key := range slices.Sorted(maps.Keys(c.packages)) {
		all = append(all, c.packages[key])
	}
	return all
}

// filesFrom returns the files of some packages, and of all in the repository that they import.
func (c *Code) filesFrom(roots ...*pkg) []*file {
	var files []*file
	reached := slices.Clone(roots)
	for i := 0; i < len(reached); i++ {
		for _, f := range reached[i].files {
			files = append(files, f)
			for _, spec := range f.Imports {
				if p := c.packages[pathOf(spec)]; p != nil && !slices.Contains(reached, p) {
					reached = append(reached, p)
				}
			}
		}
	}
	return files
}

func pathOf(spec *ast.ImportSpec) string {
	text, _ := stringOf(spec.Path)
	return text
}

var majorVersion = regexp.MustCompile(`[/.]v\d+$`)

// imported returns the path of the package that an expression names, or "".
func (c *Code) imported(f *file, e ast.Expr) string {
	id, ok := e.(*ast.Ident)
	if !ok || id.Obj != nil {
		return ""
	}
	for _, spec := range f.Imports {
		if c.nameOf(spec) == id.Name {
			return pathOf(spec)
		}
	}
	return ""
}

func (c *Code) nameOf(spec *ast.ImportSpec) string {
	if spec.Name != nil {
		return spec.Name.Name
	}
	if p := c.packages[pathOf(spec)]; p != nil {
		return p.name
	}
	return path.Base(majorVersion.ReplaceAllString(pathOf(spec), ""))
}

// selected takes x.Name apart. The path is "" unless x is a package.
func (c *Code) selected(f *file, e ast.Expr) (importPath, name string) {
	selector, ok := e.(*ast.SelectorExpr)
	if !ok {
		return "", ""
	}
	return c.imported(f, selector.X), selector.Sel.Name
}
