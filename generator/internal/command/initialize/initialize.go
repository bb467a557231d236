// Package initialize is `init`. It takes an existing operator's repository or
// manifests, and writes the config that gives its bundles.
package initialize

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bundle-gen/bundle-gen/generator/internal/bundle"
	"github.com/bundle-gen/bundle-gen/generator/internal/config"
	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
	"github.com/bundle-gen/bundle-gen/generator/internal/format/helm"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/workload"
	"github.com/bundle-gen/bundle-gen/generator/internal/plan"
	"github.com/bundle-gen/bundle-gen/generator/internal/source/chart"
	"github.com/bundle-gen/bundle-gen/generator/internal/source/gocode"
	"github.com/bundle-gen/bundle-gen/generator/internal/source/markers"
	"github.com/bundle-gen/bundle-gen/generator/internal/writer"
)

// Request is what the user gave `init`.
type Request struct {
	Dir, From, Controller string
	Stdin                 io.Reader
	// Progress is told each step that may take long. It may be nil.
	Progress func(step string)
}

// adoption is the config as far as it is known, and the evidence for it.
type adoption struct {
	Request
	cfg    *config.Config
	report *diag.Report
	// layout is that of the operator's repository, or nil. words are those of its name.
	layout *layout
	words  []string
	// repo is the root of the operator's Go, or "". code is what lies there, and scans has each such by its root.
	repo  string
	code  *gocode.Code
	scans map[string]*gocode.Code
	// objects are the sources', of which the first ofChart are from the chart.
	objects []*object.Object
	ofChart int
	// chart is the one that the install is read from, or nil. chartName is that of the repository's own, or "".
	chart     *chart.Chart
	chartName string
	// probed is what the kept chart renders, once that is needed.
	probed *probed
	// crdFolder is the kept chart's folder into which keptChart.crds could write the CRDs, or "".
	crdFolder string
	// servingSecrets are the chart's generated certificates, which cert-manager is to replace.
	servingSecrets []*object.Object
	// marked is what the Go sources give if they are used, and planned is the plan of all sources.
	marked  *markers.Result
	planned *plan.Plan
	saving  helm.Saving
	// main is the controller's container, or nil.
	main *workload.Container
	// program is its main package, relative to the repository, or "".
	program string
	// takesList is true with evidence that the watch setting does.
	takesList bool
	// limit is what the manifest gives the watch setting.
	limit []string
	// piped is the text from standard input, which is saved as the source.
	piped []byte
	// goLeftOut says why the Go sources are commented out.
	goLeftOut string
	// clusterNeeds lists the resources to which the controller has cluster-wide access.
	clusterNeeds string
}

// Run writes the config, and returns its path. Its notes say what it guessed.
// A failure is one error, without the guesses that led up to it.
func Run(ctx context.Context, request Request, report *diag.Report) string {
	a := adoption{
		Request: request,
		cfg:     config.Defaults(request.Dir),
		report:  new(diag.Report),
		scans:   map[string]*gocode.Code{},
	}
	path := a.run(ctx)
	if a.report.Failed() {
		report.Add(cmp.Or(ctx.Err(), oneError(a.report)))
		return ""
	}
	report.Merge(a.report)
	return path
}

func (a *adoption) run(ctx context.Context) string {
	report := a.report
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
		func() { a.findInstall(ctx) },
		a.checkSources,
		func() { a.identify(ctx) },
		a.findProgram,
		func() { a.findImage(ctx) },
		a.findWatch,
		a.findOutput,
		func() { a.steady(report) },
		func() { a.tryOut(ctx) },
		func() { a.feedKeptChart(ctx) },
		a.fitRelease,
	}
	if a.findPreset() || a.findBundle() {
		steps = []func(){a.findProgram}
	}
	for _, step := range append(steps, a.write) {
		if !report.Failed() {
			step()
		}
	}
	return path
}

// identify finds the controller and the name. A chart's objects are named by the release, and so by that name.
func (a *adoption) identify(ctx context.Context) {
	first := a.fork()
	first.findController()
	if a.report.MergeQuietly(first.report); a.report.Failed() {
		return
	}
	a.main = first.main
	a.findKeptChart()
	before := a.cfg.Name
	a.findName()
	if a.chart != nil && a.cfg.Name != before {
		a.renderChart(ctx)
	}
	a.findController()
}

// fork returns a copy with a report of its own, on which something can be tried.
func (a *adoption) fork() *adoption {
	forked, cfg := *a, *a.cfg
	cfg.Sources.Manifests = slices.Clone(cfg.Sources.Manifests)
	cfg.Patches = slices.Clone(cfg.Patches)
	forked.cfg = &cfg
	forked.objects = slices.Clone(a.objects)
	forked.report = new(diag.Report)
	return &forked
}

func (a *adoption) say(format string, args ...any) {
	if a.Progress != nil {
		a.Progress(fmt.Sprintf(format, args...))
	}
}

// nowhere is the place of what init says about the operator as a whole.
var nowhere diag.Pos

var (
	noSchema = diag.NewNote("init-no-schema", "`init` could not write the config's schema for editors.",
		"write it with `bundle-gen schema`")
)

// tryOut builds the bundle as `generate` will, to learn what only that shows.
func (a *adoption) tryOut(ctx context.Context) {
	a.say("trying the config")
	var trial diag.Report
	p := a.plan(nil, &trial)
	if withGo := a.tryGo(ctx, p); withGo != nil {
		p = withGo
	}
	if p == nil {
		switch {
		case a.report.Failed():
		case a.From == "" && a.chart == nil:
			a.report.Add(withAdvice(oneError(&trial), "or name another source with --from"))
		default:
			a.report.Add(trial.Err())
		}
		return
	}
	for _, note := range trial.Findings() {
		if note.ID == bundle.DroppedMarks.ID {
			a.report.Note(bundle.DroppedMarks.At(nowhere, "%s", note.Message))
		}
	}
	a.planned = p
	a.noteLiftedLimit(p.Offer)
	a.findModes(p.Offer.Modes)
	a.findKeepNames(p)
	a.findClusterNeeds(p)
}

// plan returns that of the config so far, or nil if it reported an error.
func (a *adoption) plan(marked *markers.Result, report *diag.Report) *plan.Plan {
	cfg := a.parsedConfig(report)
	if cfg == nil {
		return nil
	}
	p := planOf(cfg, a.objects, marked, report)
	if p != nil && a.chart != nil {
		a.checkSteady(p, report)
	}
	if report.Failed() {
		return nil
	}
	return p
}

func planOf(cfg *config.Config, objects []*object.Object, marked *markers.Result, report *diag.Report) *plan.Plan {
	if b := bundle.Build(cfg, object.CopyAll(objects), marked.Copy(), report); b != nil {
		return plan.New(b, report)
	}
	return nil
}

// parsedConfig returns the config so far as generate would read it, or nil if it reported an error.
func (a *adoption) parsedConfig(report *diag.Report) *config.Config {
	text, err := a.configText()
	if err != nil {
		report.Add(err)
		return nil
	}
	cfg, err := config.Parse(a.Dir, text, config.Overrides{})
	if err != nil {
		report.Add(err)
		return nil
	}
	return cfg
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
	resolved := config.RealPath(path)
	if info, err := os.Stat(path); err == nil && !info.IsDir() {
		// A linked file keeps its name, which is the one that the repository's users know.
		resolved = filepath.Join(config.RealPath(filepath.Dir(path)), filepath.Base(path))
	}
	rel, err := filepath.Rel(config.RealPath(a.Dir), resolved)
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
