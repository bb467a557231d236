package markers

import (
	"context"
	"errors"
	"go/token"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/tools/go/packages"
	"sigs.k8s.io/controller-tools/pkg/loader"
	"sigs.k8s.io/controller-tools/pkg/markers"

	"github.com/bundle-gen/bundle-gen/generator/internal/config"
	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
)

// reading is one pass over a service's packages.
type reading struct {
	cfg *config.Head
	// dir is the real path of the service's folder.
	dir    string
	report *diag.Report
	// pos is the place of sources.go, for errors that have no better one.
	pos   diag.Pos
	files *token.FileSet
	roots []*loader.Package
	// apis are the roots that declare an API group: only those are type-checked.
	apis      []*loader.Package
	collector *markers.Collector
	checker   *loader.TypeChecker
	declared  []API
	hubs      []object.GroupKind
	// origins are the RBAC markers, by their role's namespace/name.
	origins map[string][]object.Origin
	// hasErrors is set once reportErrors has found any.
	hasErrors bool
}

// packageLoader loads the packages that the patterns match.
type packageLoader func(ctx context.Context, files *token.FileSet, patterns []string) ([]*loader.Package, error)

// thoroughLoader is controller-tools' own, run in the folder.
func thoroughLoader(dir string) packageLoader {
	return func(ctx context.Context, files *token.FileSet, patterns []string) ([]*loader.Package, error) {
		return loader.LoadRootsWithConfig(&packages.Config{Context: ctx, Dir: dir, Fset: files}, patterns...)
	}
}

// load fills in the roots, or reports why it cannot.
func (s *reading) load(ctx context.Context, loadPackages packageLoader) {
	if _, err := exec.LookPath("go"); err != nil {
		s.report.Errorf(s.pos,
			"sources.go needs the go command, which is not on the PATH; install Go, or use sources.manifests alone")
		return
	}
	var patterns []string
	for i, entry := range s.cfg.Sources.Go {
		pattern, err := s.pattern(entry)
		if err != nil {
			s.refuseEntry(i, err)
		}
		patterns = append(patterns, pattern)
	}
	if s.report.Failed() {
		return
	}
	roots, err := loadPackages(ctx, s.files, patterns)
	if err != nil {
		s.report.Errorf(s.pos,
			"cannot load the Go packages: %s; check that `go list` works on them", strings.TrimSpace(err.Error()))
		return
	}
	s.roots = roots
	for i, pattern := range patterns {
		if !slices.ContainsFunc(roots, func(p *loader.Package) bool { return matches(pattern, p) }) {
			s.refuseEntry(i, errNoPackage)
		}
	}
	if s.report.Failed() {
		s.reportErrors() // they may say why
	}
}

var errNoPackage = errors.New(
	"it matches no Go package; name a folder with Go files inside a module, with /... for those below it")

func (s *reading) refuseEntry(i int, err error) {
	s.report.Errorf(s.cfg.Pos(config.Item("sources.go", i)), "source %s: %w", s.cfg.Sources.Go[i], err)
}

// pattern makes a folder's pattern absolute, and leaves an import path alone.
func (s *reading) pattern(entry string) (string, error) {
	folder, recursive := strings.CutSuffix(entry, "...")
	info, err := os.Stat(s.cfg.Path(folder))
	first, _, _ := strings.Cut(entry, "/")
	switch {
	case err == nil && !info.IsDir():
		return "", errors.New("it is a file; name its folder")
	case err == nil && recursive:
		return filepath.Join(s.cfg.Abs(folder), "..."), nil
	case err == nil:
		return s.cfg.Abs(folder), nil
	case strings.Index(first, ".") > 0:
		return entry, nil
	}
	return "", errors.New("no such folder; paths are relative to " + config.FileName)
}

func matches(pattern string, p *loader.Package) bool {
	if len(p.GoFiles) == 0 {
		return false
	}
	place := p.PkgPath
	if filepath.IsAbs(pattern) {
		place = filepath.Dir(p.GoFiles[0])
	}
	if folder, recursive := strings.CutSuffix(pattern, "..."); recursive {
		return config.Within(folder, place)
	}
	return place == pattern
}

// place names a file the way the user named the service's folder.
func (s *reading) place(file string, line int) diag.Pos {
	if rel, err := filepath.Rel(s.dir, file); err == nil && filepath.IsLocal(rel) {
		file = s.cfg.Path(rel)
	}
	return diag.Pos{File: file, Line: line}
}

func (s *reading) placeOf(pos token.Pos) diag.Pos {
	position := s.files.Position(pos)
	return s.place(position.Filename, position.Line)
}
