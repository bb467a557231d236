// Package gocode takes a repository, and gives what a plain reading of its Go
// files shows: markers, strings, main packages and watch settings. It only
// parses, so it needs neither the go command nor the module's dependencies.
package gocode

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

// Code is a repository's own Go, without its tests, tools and examples.
type Code struct {
	// Marked are the packages with markers, in the order of their paths.
	Marked []*Marked
	// Literals has the first place of each string.
	Literals map[string]diag.Pos
	// Unparsed has an error for each file that was passed over.
	Unparsed []error

	repo   string
	places *token.FileSet
	// packages are by import path.
	packages map[string]*pkg
	// flows are by main package.
	flows map[string]*flow
}

// notProduct are the folders whose Go is not the operator's own.
var notProduct = []string{
	"vendor", "testdata", "test", "tests", "e2e", "hack", "docs", "examples", "example", "third_party",
	"node_modules", "bin",
}

// Scan reads the Go below a folder. It never fails: a folder without Go, or "", gives an empty Code.
func Scan(repo string) *Code {
	c := &Code{
		Literals: map[string]diag.Pos{},
		repo:     repo,
		places:   token.NewFileSet(),
		packages: map[string]*pkg{},
		flows:    map[string]*flow{},
	}
	if repo != "" {
		// The separator makes the walk follow a link to the repository.
		_ = filepath.WalkDir(repo+string(filepath.Separator), c.scanEntry) // scanEntry returns no error
	}
	return c
}

func (c *Code) scanEntry(path string, entry fs.DirEntry, err error) error {
	switch {
	case err != nil:
		return nil //nolint:nilerr // an unreadable folder is only one hint less
	case !entry.IsDir():
		if isProductFile(entry.Name()) {
			c.scanFile(path)
		}
	case filepath.Clean(path) != filepath.Clean(c.repo) && !isProductFolder(entry.Name()):
		return filepath.SkipDir
	}
	return nil
}

func isProductFolder(name string) bool {
	return !slices.Contains(notProduct, name) && !strings.HasPrefix(name, ".") && !strings.HasPrefix(name, "_")
}

func isProductFile(name string) bool {
	isGo := strings.HasSuffix(name, ".go")
	return isGo && !strings.HasSuffix(name, "_test.go") && !strings.HasPrefix(name, "zz_generated")
}

func (c *Code) scanFile(path string) {
	syntax, err := parser.ParseFile(c.places, path, nil, parser.ParseComments)
	if err != nil {
		c.Unparsed = append(c.Unparsed, err)
		return
	}
	if isIgnored(syntax) {
		return
	}
	dir, _ := filepath.Rel(c.repo, filepath.Dir(path)) // the walk stays below the repository
	dir = filepath.ToSlash(dir)
	c.addFile(dir, syntax)
	c.scanMarkers(dir, syntax)
	ast.Inspect(syntax, func(n ast.Node) bool {
		if text, ok := stringOf(n); ok && c.Literals[text].File == "" {
			c.Literals[text] = c.placeOf(n)
		}
		_, isImport := n.(*ast.ImportSpec)
		return !isImport
	})
}

// isIgnored spots a script, which lies in a package's folder but is no part of it.
func isIgnored(syntax *ast.File) bool {
	return slices.ContainsFunc(syntax.Comments, func(comments *ast.CommentGroup) bool {
		return comments.Pos() < syntax.Package && comments.List[0].Text == "//go:build ignore"
	})
}

func (c *Code) placeOf(n ast.Node) diag.Pos {
	place := c.places.PositionFor(n.Pos(), false)
	return diag.Pos{File: place.Filename, Line: place.Line}
}

func stringOf(n ast.Node) (string, bool) {
	literal, ok := n.(*ast.BasicLit)
	if !ok || literal.Kind != token.STRING {
		return "", false
	}
	text, err := strconv.Unquote(literal.Value)
	return text, err == nil
}
