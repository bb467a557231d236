// Package gopackages loads Go packages for controller-tools, much faster than its
// own loader. It takes folders, and gives their packages with only the files that
// matter to markers, and only the imports that an API's types reach.
//
// It knows the usual module layout, and refuses all else. The caller then uses
// controller-tools' loader, as it does to word any error in the packages.
package gopackages

import (
	"context"
	"errors"
	"go/token"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"sync"
	"unsafe"

	"golang.org/x/tools/go/packages"
	"sigs.k8s.io/controller-tools/pkg/loader"

	"github.com/bundle-gen/bundle-gen/generator/internal/parallel"
)

var errUnusual = errors.New("only the go command can load these packages")

// loading is one call of Load.
type loading struct {
	ctx   context.Context
	files *token.FileSet
	// module is that of the API packages, whose imports it resolves.
	module *module

	mutex  sync.Mutex
	byPath map[string]*pkg
}

// Load takes absolute folders, each with an optional ... after it.
func Load(ctx context.Context, files *token.FileSet, patterns []string) ([]*loader.Package, error) {
	l := &loading{ctx: ctx, files: files, byPath: map[string]*pkg{}}
	roots, err := l.findRoots(patterns)
	if err != nil {
		return nil, err
	}
	if err := errors.Join(parallel.Map(roots, l.readRoot)...); err != nil {
		return nil, err
	}
	apis := slices.DeleteFunc(slices.Clone(roots), func(p *pkg) bool { return !p.isAPI })
	for _, api := range apis {
		if l.module != nil && l.module != api.module {
			return nil, errUnusual
		}
		l.module = api.module
	}
	if err := l.reach(apis); err != nil {
		return nil, err
	}
	return l.handOver(roots)
}

func (l *loading) findRoots(patterns []string) ([]*pkg, error) {
	var roots []*pkg
	modules := map[string]*module{}
	for _, pattern := range patterns {
		folder, recursive := strings.CutSuffix(pattern, "...")
		if !filepath.IsAbs(folder) {
			return nil, errUnusual
		}
		folder, matched := filepath.Clean(folder), false
		err := filepath.WalkDir(folder, func(file string, entry fs.DirEntry, err error) error {
			switch name := filepath.Base(file); {
			case err != nil:
				return err
			case entry.IsDir() && file != folder && (!recursive || isHidden(name) || name == "testdata" || filepath.Base(filepath.Dir(file)) == "vendor" && filepath.Dir(file) != folder):
				return fs.SkipDir
			case entry.IsDir() || !isSource(name):
				return nil
			}
			m, err := moduleOf(l.ctx, filepath.Dir(file), modules)
			if err != nil {
				return err
			}
			below, _ := filepath.Rel(m.dir, filepath.Dir(file)) // it lies in the module
			p := l.named(path.Join(m.path, filepath.ToSlash(below)))
			if matched = true; p.dir == "" {
				p.dir, p.module, roots = filepath.Dir(file), m, append(roots, p)
			} else if p.module != m {
				return errUnusual
			}
			return nil
		})
		if err != nil || !matched {
			return nil, errors.Join(err, errUnusual)
		}
	}
	return roots, nil
}

func isHidden(name string) bool { return name[0] == '.' || name[0] == '_' }

func isSource(name string) bool {
	return strings.HasSuffix(name, ".go") && !strings.HasSuffix(name, "_test.go") && !isHidden(name)
}

func sourcesIn(dir string) []string {
	entries, _ := os.ReadDir(dir)
	var files []string
	for _, entry := range entries {
		if isSource(entry.Name()) && !entry.IsDir() {
			files = append(files, filepath.Join(dir, entry.Name()))
		}
	}
	return files
}

// handOver gives the packages in controller-tools' terms. That has no constructor
// but the one that runs `go list -deps`, so a seed's private field is set here.
func (l *loading) handOver(roots []*pkg) ([]*loader.Package, error) {
	seed := &loader.Package{Package: &packages.Package{Imports: map[string]*packages.Package{}}}
	for _, p := range l.byPath {
		p.finish(l)
	}
	for _, p := range roots {
		seed.Package.Imports[p.ID] = p.Package
	}
	field := func(of reflect.Value, name string) reflect.Value {
		if f := of.Elem().FieldByName(name); f.IsValid() {
			return reflect.NewAt(f.Type(), unsafe.Pointer(f.UnsafeAddr())).Elem()
		}
		return reflect.ValueOf(errUnusual) // another release of controller-tools
	}
	private := field(reflect.ValueOf(seed), "loader")
	if !private.CanSet() || private.Kind() != reflect.Pointer {
		return nil, errUnusual
	}
	private.Set(reflect.New(private.Type().Elem()))
	cfg, known := field(private, "cfg"), field(private, "packages")
	if cfg.Type() != reflect.TypeFor[*packages.Config]() || known.Kind() != reflect.Map {
		return nil, errUnusual
	}
	cfg.Set(reflect.ValueOf(&packages.Config{Fset: l.files}))
	known.Set(reflect.MakeMap(known.Type()))

	loaded := make([]*loader.Package, len(roots))
	for i, p := range roots {
		loaded[i] = seed.Imports()[p.ID]
	}
	return loaded, nil
}
