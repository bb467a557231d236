package gopackages

import (
	"errors"
	"go/ast"
	"path"
	"regexp"
	"slices"
	"strings"

	"sigs.k8s.io/controller-tools/pkg/crd"

	"github.com/bundle-gen/bundle-gen/generator/internal/parallel"
)

type typeName struct {
	in   *pkg
	name string
}

// reach reads the packages of all types that the APIs' kinds are made of, a
// generation of imports at a time.
func (l *loading) reach(apis, roots []*pkg) error {
	if err := errors.Join(parallel.Map(apis, l.readTypes)...); err != nil {
		return err
	}
	var pending []typeName
	for _, api := range apis {
		for name, d := range api.declared {
			if !d.isPlainStruct() {
				pending = append(pending, typeName{api, name})
			}
		}
	}
	seen := map[typeName]bool{}
	for len(pending) > 0 {
		var later []typeName
		var unread []*pkg
		for i := 0; i < len(pending); i++ {
			switch t := pending[i]; {
			case t.in.declared == nil:
				later = append(later, t)
				if !slices.Contains(unread, t.in) {
					unread = append(unread, t.in)
				}
			case !seen[t]:
				parts, err := l.partsOf(t)
				if err != nil {
					return err
				}
				seen[t] = true
				pending = append(pending, parts...)
			}
		}
		if err := errors.Join(parallel.Map(unread, l.readTypes)...); err != nil {
			return err
		}
		pending = later
	}
	for _, p := range l.byPath {
		p.hollowOut(seen, slices.Contains(roots, p))
	}
	return nil
}

// isPlainStruct reports whether a type is a struct that embeds nothing, and so is no kind.
func (d declaration) isPlainStruct() bool {
	body, isStruct := d.spec.Type.(*ast.StructType)
	return isStruct && !slices.ContainsFunc(body.Fields.List, func(f *ast.Field) bool { return !isNamed(f) })
}

// partsOf returns the names in a type's declaration, as far as a CRD follows them.
func (l *loading) partsOf(t typeName) (parts []typeName, err error) {
	d, declared := t.in.declared[t.name]
	if !declared {
		return nil, nil
	}
	if slices.ContainsFunc(d.file.Imports, func(i *ast.ImportSpec) bool { return i.Name.String() == "." }) {
		return nil, errUnusual
	}
	followed := crd.Generator{}.CheckFilter()
	ast.Inspect(d.spec.Type, func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.Ident:
			if _, isDeclared := t.in.declared[n.Name]; isDeclared {
				parts = append(parts, typeName{t.in, n.Name})
			}
		case *ast.SelectorExpr:
			qualifier, _ := n.X.(*ast.Ident)
			from := importsNamed(d.file, qualifier.String())
			if len(from) == 0 {
				err = errUnusual
			}
			for _, candidate := range from {
				parts = append(parts, typeName{l.named(candidate), n.Sel.Name})
			}
			return false
		}
		return n != nil && followed(n)
	})
	return parts, err
}

// importsNamed returns the imports that a name may stand for. Only a package
// knows its name, so one that no path suggests may be any of those without an alias.
func importsNamed(file *ast.File, name string) []string {
	var likely, others []string
	for _, spec := range file.Imports {
		switch path := importPath(spec); {
		case spec.Name != nil && spec.Name.Name == name:
			return []string{path}
		case spec.Name != nil:
		case likelyName(path) == name:
			likely = append(likely, path)
		case strings.Contains(path, "."):
			others = append(others, path)
		}
	}
	if len(likely) == 0 {
		return others
	}
	return likely
}

var gopkgVersion = regexp.MustCompile(`\.v\d+$`)

func likelyName(importPath string) string {
	return gopkgVersion.ReplaceAllString(path.Base(importPath), "")
}
