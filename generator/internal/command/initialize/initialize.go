// Package initialize is `init`. It takes an existing operator's repository or
// manifests, and writes the config that gives its bundles.
package initialize

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/bundle-gen/bundle-gen/generator/internal/bundle"
	"github.com/bundle-gen/bundle-gen/generator/internal/config"
	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/workload"
	"github.com/bundle-gen/bundle-gen/generator/internal/plan"
	"github.com/bundle-gen/bundle-gen/generator/internal/source/gocode"
	"github.com/bundle-gen/bundle-gen/generator/internal/source/markers"
	"github.com/bundle-gen/bundle-gen/generator/internal/writer"
)

// Request is what the user gave `init`.
type Request struct {
	Dir, From, Controller string
	Stdin                 io.Reader
}

// adoption is the config as far as it is known, and the evidence for it.
type adoption struct {
	Request
	cfg    *config.Config
	report *diag.Report
	// repo is the root of the operator's repository, or "".
	repo    string
	objects []*object.Object
	code    *gocode.Code
	// main is the controller's container, or nil.
	main *workload.Container
	// program is its main package, relative to the repository, or "".
	program string
	// takesList is true with evidence that the watch setting does.
	takesList bool
	// piped is the text from standard input, which is saved as the source.
	piped []byte
	// goLeftOut says why the Go sources are commented out.
	goLeftOut    string
	clusterNeeds []string
}

// Run writes the config, and returns its path. Its notes say what it guessed.
func Run(ctx context.Context, request Request, report *diag.Report) string {
	a := adoption{Request: request, cfg: config.Defaults(request.Dir), report: report}
	path := a.cfg.Pos("").File
	if err := writer.CheckFolder(filepath.Dir(path)); err != nil {
		report.Add(err)
		return ""
	}
	if _, err := os.Lstat(path); !errors.Is(err, fs.ErrNotExist) {
		report.Errorf(diag.Pos{File: path},
			"it exists, and init never overwrites a config; edit it, or move it away first")
		return ""
	}
	steps := []func(){
		a.findManifests,
		a.scanGo,
		a.findController,
		a.findProgram,
		a.findName,
		a.findImage,
		a.findWatch,
		a.findOutput,
		func() { a.tryOut(ctx) },
	}
	if a.findPreset() || a.findBundle() {
		steps = []func(){a.findProgram}
	}
	for _, step := range append(steps, a.write) {
		if !report.Failed() {
			step()
		}
	}
	if report.Failed() {
		return ""
	}
	return path
}

// nowhere is the place of what init says about the operator as a whole.
var nowhere diag.Pos

var (
	noSchema = diag.NewNote("init-no-schema", "`init` could not write the config's schema for editors.",
		"write it with `bundle-gen schema`")
)

// tryOut builds the bundle as `generate` will, to learn what only that shows.
func (a *adoption) tryOut(ctx context.Context) {
	var trial diag.Report
	p := a.plan(nil, &trial)
	if withGo := a.tryGo(ctx, p); withGo != nil {
		p = withGo
	}
	if p == nil {
		if !a.report.Failed() {
			a.report.Add(trial.Err())
		}
		return
	}
	for _, note := range trial.Findings() {
		if note.ID == bundle.DroppedMarks.ID {
			a.report.Note(bundle.DroppedMarks.At(nowhere, "%s", note.Message))
		}
	}
	a.findModes(p.Offer.Modes)
	a.findKeepNames(p)
	a.findClusterNeeds(p)
}

func (a *adoption) plan(marked *markers.Result, report *diag.Report) *plan.Plan {
	if b := bundle.Build(a.cfg, object.CopyAll(a.objects), marked, report); b != nil {
		return plan.New(b, report)
	}
	return nil
}

func (a *adoption) write() {
	text, err := a.configText()
	if err == nil {
		_, err = config.Parse(a.Dir, text, config.Overrides{})
	}
	if err != nil {
		a.report.Add(err)
		return
	}
	saved := ""
	if a.piped != nil {
		saved = a.cfg.Path(a.cfg.Sources.Manifests[0])
		if err := writer.Create(saved, a.piped); err != nil {
			a.report.Add(err)
			return
		}
	}
	if err := writer.Create(a.cfg.Pos("").File, text); err != nil {
		a.report.Add(err)
		_ = os.Remove(saved)
		return
	}
	a.writeSchema()
}

// writeSchema leaves a schema that is there alone.
func (a *adoption) writeSchema() {
	schema, err := config.Schema()
	if err == nil {
		err = writer.Create(a.cfg.Path(config.SchemaFile), schema)
	}
	if err != nil && !errors.Is(err, fs.ErrExist) {
		a.report.Note(noSchema.At(nowhere, "editors get no schema: %v", err))
	}
}

// relative returns a path as the config spells it.
func (a *adoption) relative(path string) string {
	rel, err := filepath.Rel(config.RealPath(a.Dir), config.RealPath(path))
	if err != nil {
		return path
	}
	return filepath.ToSlash(rel)
}

func exists(path ...string) bool {
	_, err := os.Stat(filepath.Join(path...))
	return err == nil
}

// firstDocument returns nil for a file that is missing, empty or no YAML: each is only one hint less.
func firstDocument(path string) *object.Node {
	data, _ := object.ReadFile(path)
	docs, _ := object.Parse("", data)
	if len(docs) == 0 {
		return nil
	}
	return docs[0]
}

func firstLine(err error) string {
	line, _, _ := strings.Cut(err.Error(), "\n")
	return line
}
