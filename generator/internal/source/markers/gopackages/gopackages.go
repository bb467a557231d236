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
	"slices"
	"strings"
	"sync"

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
	if err := errors.Join(parallel.Map(roots, l.scanRoot)...); err != nil { // while the go command is asked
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
	if err := l.reach(apis, roots); err != nil {
		return nil, err
	}
	return l.handOver(roots)
}

func (l *loading) findRoots(patterns []string) ([]*pkg, error) {
	var roots []*pkg
	modules := map[string]*module{}
	for _, pattern := range patterns {
		dirs, err := foldersOf(pattern)
		if err != nil {
			return nil, err
		}
		for _, dir := range dirs {
			m, err := moduleOf(l.ctx, dir, modules)
			if err != nil {
				return nil, err
			}
			below, _ := filepath.Rel(m.dir, dir) // it lies in the module
			p := l.named(path.Join(m.path, filepath.ToSlash(below)))
			switch {
			case p.dir == "":
				p.dir = dir
				p.module = m
				roots = append(roots, p)
			case p.module != m:
				return nil, errUnusual
			}
		}
	}
	return roots, nil
}

// foldersOf returns the folders with Go files that a pattern names. One may come several times.
func foldersOf(pattern string) ([]string, error) {
	root, recursive := strings.CutSuffix(pattern, "...")
	if !filepath.IsAbs(root) {
		return nil, errUnusual
	}
	root = filepath.Clean(root)
	var dirs []string
	err := filepath.WalkDir(root, func(file string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case !entry.IsDir() && isSource(entry.Name()):
			dirs = append(dirs, filepath.Dir(file))
		case entry.IsDir() && file != root && (!recursive || isPassedOver(root, file)):
			return fs.SkipDir
		}
		return nil
	})
	if err != nil || len(dirs) == 0 {
		return nil, errors.Join(err, errUnusual)
	}
	return slices.Compact(dirs), nil
}

// isPassedOver reports whether the go command leaves a folder out of root/...
func isPassedOver(root, dir string) bool {
	name := filepath.Base(dir)
	parent := filepath.Dir(dir)
	isVendored := filepath.Base(parent) == "vendor" && parent != root
	return isHidden(name) || name == "testdata" || isVendored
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
