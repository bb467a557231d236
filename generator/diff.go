package generator

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bundle-gen/bundle-gen/generator/internal/command/diff"
	"github.com/bundle-gen/bundle-gen/generator/internal/config"
	"github.com/bundle-gen/bundle-gen/generator/internal/config/offer"
	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
	"github.com/bundle-gen/bundle-gen/generator/internal/format/helm"
	"github.com/bundle-gen/bundle-gen/generator/internal/install"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
	"github.com/bundle-gen/bundle-gen/generator/internal/plan"
)

// DiffOptions are the flags of `bundle-gen diff`. Unless they choose a mode, two
// services are compared in every mode that both offer.
type DiffOptions struct {
	// RenderOptions choose the install of both sides. Version and Image are the new side's alone.
	RenderOptions
	// Each of these, if set, replaces its namesake for the old side.
	OldInstallScope, OldNamespace string
	OldWatchNamespaces            []string
	// FailOn may hold "widening", which makes a gained right fail.
	FailOn []string
	// Removed asks for the objects to delete, in place of the report.
	Removed bool
	// Output is "text", "markdown" or "json".
	Output string
}

// side is a service with its chart's plan, or else the install in a file.
type side struct {
	whole, chart *plan.Plan
	file         *install.Install
	origin       diff.Origin
	// values is the schema of its chart, or nil.
	values []byte
}

// Diff compares two installs. Each is a service's folder, a YAML file, or
// git:REVISION with an optional :PATH.
func Diff(ctx context.Context, old, next string, options DiffOptions) (Result, error) {
	var report diag.Report
	printer := formatNamed(diff.Formats, options.Output, &report)
	for _, word := range options.FailOn {
		if word != "widening" {
			report.Errorf(diag.Pos{}, "unknown --fail-on %q%s", word, diag.Suggest(word, []string{"widening"}))
		}
	}
	if options.Removed && cmp.Or(options.Output, "text") != "text" {
		report.Errorf(diag.Pos{}, "--removed prints YAML for kubectl; leave -o out")
	}
	options.RenderOptions = options.replayable()
	before, after := readSide(ctx, old, next, options.old(), &report), readSide(ctx, next, old, options.RenderOptions, &report)
	if report.Failed() {
		return finish(Result{}, &report)
	}
	changes := options.compare(before, after, &report)
	result := Result{Failed: len(changes.Breaking) > 0 || len(options.FailOn) > 0 && len(changes.Gained) > 0}
	if options.Removed {
		printer = (*diff.Report).LeftBehind
		for _, change := range changes.Breaking {
			report.Notef(diag.Pos{}, "this breaks the upgrade: %s", change)
		}
		for _, change := range changes.Spared() {
			report.Notef(diag.Pos{}, "the new install lacks this too, and it is not listed: %s", change)
		}
	}
	var err error
	if !report.Failed() {
		result.Output, err = printer(changes)
	}
	report.Add(err)
	return finish(result, &report)
}

func (o DiffOptions) old() RenderOptions {
	old := o.RenderOptions
	old.Version, old.Image, old.Namespace = "", "", cmp.Or(o.OldNamespace, o.Namespace)
	if o.OldInstallScope != "" || len(o.OldWatchNamespaces) > 0 {
		old.InstallScope, old.WatchNamespaces, old.Config = cmp.Or(o.OldInstallScope, "namespace"), o.OldWatchNamespaces, ""
	}
	return old
}

func isService(path string) bool {
	_, err := os.Stat(filepath.Join(path, config.FileName))
	return err == nil
}

// readSide reads one argument. A revision without a path takes the other's, if that is a service.
func readSide(ctx context.Context, arg, other string, options RenderOptions, report *diag.Report) side {
	var reading diag.Report // a side's notes are generate's
	revision, inGit := strings.CutPrefix(arg, "git:")
	if !inGit {
		defer func() { report.Add(reading.Err()) }()
		return readPath(ctx, arg, options, &reading)
	}
	revision, path, named := strings.Cut(revision, ":")
	if !named && isService(other) {
		path = other
	}
	folder, err := os.MkdirTemp("", "bundle-gen-")
	defer func() { _ = os.RemoveAll(folder) }()
	var there string
	if err == nil {
		there, err = diff.Checkout(ctx, revision, cmp.Or(path, "."), folder)
	}
	if _, missing := os.Stat(there); err == nil && (missing != nil || !named && !isService(there)) {
		err = fmt.Errorf("%s: that revision has no service at %s; name a path, as in git:%s:deploy/install.yaml", arg, cmp.Or(path, "."), revision)
	}
	if report.Add(err); err != nil {
		return side{}
	}
	s := readPath(ctx, there, options, &reading)
	if reading.Failed() {
		report.Add(errors.New(strings.ReplaceAll(reading.Err().Error(), filepath.Join(folder, "tree")+string(filepath.Separator), "git:"+revision+":")))
	}
	return s
}

func readPath(ctx context.Context, path string, options RenderOptions, report *diag.Report) side {
	if !isService(path) {
		return readFiles(ctx, path, options, report)
	}
	var s side
	if s.whole, s.chart = loadBoth(ctx, path, options.overrides(), report); !report.Failed() && s.whole.Config.Output.Helm != "" {
		s.values = helm.Format(s.chart, report)["values.schema.json"]
	}
	return s
}

func readFiles(ctx context.Context, path string, options RenderOptions, report *diag.Report) side {
	options = RenderOptions{InstallScope: options.InstallScope, Namespace: options.Namespace, Stdin: options.Stdin}
	// The text is read a second time for its comments, which a pipe does not allow.
	if info, err := os.Stat(path); err == nil && info.Mode()&os.ModeNamedPipe != 0 {
		text, err := object.ReadFile(path)
		report.Add(err)
		path, options.Stdin = "-", bytes.NewReader(text)
	}
	var piped bytes.Buffer
	if options.Stdin != nil {
		options.Stdin = io.TeeReader(options.Stdin, &piped)
	}
	file := options.readable(ctx, "", []string{path}, report)
	if file == nil {
		return side{}
	}

	origin := diff.OriginOf(file, func(name string) []byte {
		if path == "-" {
			return piped.Bytes()
		}
		text, _ := object.ReadFile(name) // what kustomize built has no file, and no comments
		return text
	})
	return side{file: file, origin: origin}
}

func (s side) namespace() string {
	if s.file != nil {
		return s.file.Namespace
	}
	return s.whole.Offer.Namespace
}

func (o DiffOptions) compare(before, after side, report *diag.Report) *diff.Report {
	changes, old, next := diff.New(), o.old(), o.RenderOptions
	services := before.file == nil && after.file == nil
	moves := services && next.Namespace+old.Namespace+next.Config == "" && before.namespace() != after.namespace()
	if moves {
		changes.Moves(before.namespace(), after.namespace())
	}
	// An upgrade leaves an install where it is, but what moves is left behind.
	if next.Config == "" && (!moves || !o.Removed) {
		next.Namespace = cmp.Or(next.Namespace, old.Namespace, cmp.Or(after.file, before.file, &install.Install{}).Namespace, before.namespace())
		old.Namespace = cmp.Or(old.Namespace, next.Namespace)
	}
	compare := func(old, next RenderOptions, from, to *plan.Plan) {
		a, b := before.file, after.file
		if a == nil {
			a = old.render(from, report)
		}
		if b == nil {
			b = next.render(to, report)
		}
		if report.Failed() {
			return
		}
		changes.Compare(a, b)
		// With --removed kubectl does the deleting, and is given nothing that holds data.
		if !o.Removed && from == before.whole && to == after.whole {
			compareData(changes, sideInstall{before, a}, sideInstall{after, b}, report)
		}
	}
	if services && !o.Removed && !old.choosesMode() && !next.choosesMode() {
		changes.CompareModes(before.whole.Offer, after.whole.Offer)
		for _, mode := range slices.DeleteFunc(slices.Clone(before.whole.Offer.Modes), func(m offer.Mode) bool { return !after.whole.Offer.Has(m) }) {
			old, next := old.inMode(before.whole.Offer, mode), next.inMode(before.whole.Offer, mode)
			if compare(old, next, before.whole, after.whole); before.chart != before.whole || after.chart != after.whole {
				compare(old, next, before.chart, after.chart)
			}
		}
	}
	if changes.Compared() == 0 {
		compare(old, next, before.whole, after.whole)
	}
	if services && !o.Removed && !old.choosesMode() && !next.choosesMode() && o.Namespace+o.OldNamespace == "" {
		compareKustomizations(changes, before, after, report)
	}
	if services {
		changes.CompareValues(before.values, after.values)
	}
	changes.Finish()
	return changes
}
