package generator

import (
	"context"
	"io"

	"github.com/bundle-gen/bundle-gen/generator/internal/command/migrate"
	"github.com/bundle-gen/bundle-gen/generator/internal/config"
	"github.com/bundle-gen/bundle-gen/generator/internal/config/offer"
	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/kinds"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
	"github.com/bundle-gen/bundle-gen/generator/internal/source/manifests"
)

// MigrateOptions are the flags of `bundle-gen migrate`.
type MigrateOptions struct {
	// Files hold resources as kubectl prints them. "-" reads Stdin.
	Files []string
	Stdin io.Reader
	// A twin's namespace is the first of these: its entry in the file NamespaceMap,
	// the value of its label NamespaceLabel, and Namespace.
	NamespaceMap, NamespaceLabel, Namespace string
	// Status carries each original's status over.
	Status bool
	// Report asks who refers to what, in place of the twins.
	Report bool
	// Only is "twins" for the twins alone, or "patches" for a shell script that changes just
	// the referrers' fields. Empty gives the twins and the whole referrers.
	Only string
}

var nothingToMigrate = diag.NewNote("nothing-to-migrate",
	"`migrate` was given no resource that needs a twin or a change.",
	"if you expected some, check the kinds and the namespaces that kubectl was asked for")

// Migrate returns the twins of stored resources, and their updated referrers.
func Migrate(ctx context.Context, dir string, options MigrateOptions) (Result, error) {
	var report, loading diag.Report
	p := load(ctx, dir, config.Overrides{}, &loading)
	report.MergeQuietly(&loading)
	resources := options.resources(&report)
	targets := options.targets(&report)
	options.checkOnly(&report)
	if p != nil && len(p.Twins) == 0 && (p.Config.ManagementPolicies == nil || options.Report) {
		report.Errorf(p.Config.Pos(""), "the config has no `twins`, so there is nothing to migrate; "+
			"add one, or `managementPolicies: {}` to convert only those")
	}
	if report.Failed() {
		return finish(Result{}, &report)
	}

	migration := migrate.New(p.Bundle, resources, &report)
	if options.Report {
		output, failed := migration.Report()
		return finish(Result{Output: output, Failed: failed}, &report)
	}
	docs, changes := migration.Run(migrate.Options{Targets: targets, Status: options.Status})
	if report.Failed() {
		return finish(Result{}, &report)
	}
	if len(docs)+len(changes) == 0 {
		report.Note(nothingToMigrate.At(diag.Pos{}, "there is nothing to migrate"))
	}
	switch options.Only {
	case onlyPatches:
		return finish(Result{Output: migration.Script(changes)}, &report)
	case "":
		for _, change := range changes {
			docs = append(docs, change.Tree)
		}
	}
	output, err := object.Stream(docs)
	report.Add(err)
	return finish(Result{Output: output}, &report)
}

// The choices for MigrateOptions.Only.
const (
	onlyTwins   = "twins"
	onlyPatches = "patches"
)

func (o MigrateOptions) checkOnly(report *diag.Report) {
	switch {
	case o.Only == "":
	case o.Only != onlyTwins && o.Only != onlyPatches:
		report.Errorf(diag.Pos{}, "unknown --only %q; write %s or %s", o.Only, onlyTwins, onlyPatches)
	case o.Report:
		report.Errorf(diag.Pos{}, "--report prints neither twins nor patches; leave out --only")
	}
}

func (o MigrateOptions) resources(report *diag.Report) []*object.Object {
	if len(o.Files) == 0 {
		report.Errorf(diag.Pos{}, "migrate needs -f, with resources as `kubectl get -o yaml` prints them")
	}
	var all []*object.Object
	for _, path := range o.Files {
		name, data, err := readInput(path, o.Stdin)
		report.Add(err)
		if err == nil {
			all = append(all, manifests.ParseStored(name, data, report)...)
		}
	}
	return all
}

func (o MigrateOptions) targets(report *diag.Report) migrate.Targets {
	targets := migrate.Targets{Label: o.NamespaceLabel, Namespace: o.Namespace}
	if o.Namespace != "" && !kinds.IsLabel(o.Namespace) {
		report.Errorf(diag.Pos{}, offer.BadNamespace, o.Namespace)
	}
	if o.NamespaceMap != "" {
		name, data, err := readInput(o.NamespaceMap, nil)
		report.Add(err)
		if err == nil {
			targets.Mapping = migrate.ReadMapping(name, data, report)
		}
	}
	return targets
}
