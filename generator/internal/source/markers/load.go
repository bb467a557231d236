package markers

import (
	"context"
	"errors"
	"go/token"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/tools/go/packages"
	"sigs.k8s.io/controller-tools/pkg/loader"
	"sigs.k8s.io/controller-tools/pkg/markers"

	"github.com/bundle-gen/bundle-gen/generator/internal/config"
	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
	"github.com/bundle-gen/bundle-gen/generator/internal/source/markers/gopackages"
)

// reading is one pass over a service's packages.
type reading struct {
	cfg    *config.Head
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
}

func load(ctx context.Context, cfg *config.Head, quick bool, report *diag.Report) *reading {
	s := &reading{cfg: cfg, report: report, pos: cfg.Pos("sources.go"), files: token.NewFileSet(), origins: map[string][]object.Origin{}}
	if _, err := exec.LookPath("go"); err != nil {
		report.Errorf(s.pos, "sources.go needs the go command, which is not on the PATH; install Go, or use sources.manifests alone")
		return nil
	}
	patterns := make([]string, len(cfg.Sources.Go))
	var errs error
	for i, entry := range cfg.Sources.Go {
		var err error
		if patterns[i], err = s.pattern(entry); err != nil {
			errs = err
			report.Errorf(cfg.Pos(config.Item("sources.go", i)), "source %s: %w", entry, err)
		}
	}
	if errs != nil {
		return nil
	}
	var roots []*loader.Package
	var err error
	if quick {
		roots, err = gopackages.Load(ctx, s.files, patterns)
	} else {
		roots, err = loader.LoadRootsWithConfig(&packages.Config{Context: ctx, Dir: cfg.Abs("."), Fset: s.files}, patterns...)
	}
	if err != nil {
		report.Errorf(s.pos, "cannot load the Go packages: %s; check that `go list` works on them", strings.TrimSpace(err.Error()))
		return nil
	}
	s.roots = roots
	for i, pattern := range patterns {
		if !slices.ContainsFunc(roots, func(p *loader.Package) bool { return matches(pattern, p) }) {
			errs = errors.New("it matches no Go package; name a folder with Go files inside a module, with /... for those below it")
			report.Errorf(cfg.Pos(config.Item("sources.go", i)), "source %s: %w", cfg.Sources.Go[i], errs)
		}
	}
	if errs != nil {
		s.reportErrors()
		return nil
	}
	return s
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

var goPosition = regexp.MustCompile(`^(.*?):(\d+)(:\d+)?$`)

// reportErrors reports the packages' errors, and whether there were any. Like
// controller-gen it passes over type errors: packages are only partly checked.
func (s *reading) reportErrors() bool {
	var checked []*packages.Package
	for _, api := range s.apis {
		checked = append(checked, api.Package)
	}
	// Only the API packages need what they import.
	checked = slices.Collect(packages.Postorder(checked))
	for _, root := range s.roots {
		if !slices.Contains(checked, root.Package) {
			checked = append(checked, root.Package)
		}
	}
	type problem struct {
		pos  diag.Pos
		text string
	}
	var problems []problem
	for _, p := range checked {
		for _, err := range p.Errors {
			pos := s.pos
			if m := goPosition.FindStringSubmatch(err.Pos); m != nil && filepath.IsAbs(m[1]) {
				line, _ := strconv.Atoi(m[2])
				pos = s.place(m[1], line)
			} else if m != nil { // relative to wherever go ran
				err.Msg = filepath.Base(m[1]) + ":" + m[2] + ": " + err.Msg
			}
			if advice, ok := adviceFor[err.Kind]; ok {
				problems = append(problems, problem{pos, strings.TrimSpace(err.Msg) + advice})
			}
		}
	}
	slices.SortStableFunc(problems, func(a, b problem) int {
		if a.pos.File != b.pos.File {
			return strings.Compare(a.pos.File, b.pos.File)
		}
		return a.pos.Line - b.pos.Line
	})
	for i, p := range problems {
		if i == 0 || p.pos != problems[i-1].pos || p.pos == s.pos { // one slip gives many errors
			s.report.Errorf(p.pos, "%s", p.text)
		}
	}
	return len(problems) > 0
}

var adviceFor = map[packages.ErrorKind]string{
	packages.ListError:    "; check that the package builds with `go build`",
	packages.ParseError:   "; this Go does not parse",
	packages.UnknownError: "; fix this marker or type",
}

// place names a file the way the user named the service's folder.
func (s *reading) place(file string, line int) diag.Pos {
	if rel, err := filepath.Rel(s.cfg.Abs("."), file); err == nil && filepath.IsLocal(rel) {
		file = s.cfg.Path(rel)
	}
	return diag.Pos{File: file, Line: line}
}

func (s *reading) placeOf(pos token.Pos) diag.Pos {
	position := s.files.Position(pos)
	return s.place(position.Filename, position.Line)
}
