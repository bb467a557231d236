// Package markers is the source for Go code. It takes package patterns, runs
// controller-tools on them in process, and gives the CRDs, roles and webhook
// configurations that their markers describe.
package markers

import (
	"bytes"
	"context"
	"go/token"
	"io"

	"sigs.k8s.io/controller-tools/pkg/crd"
	"sigs.k8s.io/controller-tools/pkg/genall"
	"sigs.k8s.io/controller-tools/pkg/loader"
	"sigs.k8s.io/controller-tools/pkg/markers"
	"sigs.k8s.io/controller-tools/pkg/rbac"
	"sigs.k8s.io/controller-tools/pkg/webhook"

	"github.com/bundle-gen/bundle-gen/generator/internal/config"
	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
	"github.com/bundle-gen/bundle-gen/generator/internal/source/markers/gopackages"
)

// UnnamedRole is the name of the roles whose markers give none.
const UnnamedRole = "(unnamed)"

// Result is what the markers describe, under the names that controller-gen gives.
type Result struct {
	CRDs, Roles, Webhooks []*object.Object
	// Hubs are the kinds that have a conversion hub.
	Hubs []object.GroupKind
	// APIs are filled in only for a config with twins.
	APIs []API
}

// Copy returns a result with objects of its own. That of nil is nil.
func (r *Result) Copy() *Result {
	if r == nil {
		return nil
	}
	copied := *r
	copied.CRDs = object.CopyAll(r.CRDs)
	copied.Roles = object.CopyAll(r.Roles)
	copied.Webhooks = object.CopyAll(r.Webhooks)
	return &copied
}

// Read reads the packages of sources.go. It returns nil if there are none.
func Read(ctx context.Context, cfg *config.Head, report *diag.Report) *Result {
	if len(cfg.Sources.Go) == 0 {
		return nil
	}
	// Whatever the quick way cannot load, or finds wrong, is left to controller-tools' own.
	result, found := readWith(ctx, cfg, gopackages.Load)
	if found.Failed() && ctx.Err() == nil {
		result, found = readWith(ctx, cfg, thoroughLoader(cfg.Abs(".")))
	}
	report.Merge(found)
	report.Add(ctx.Err())
	return result
}

// readWith makes one pass over the packages. The result is nil if the report has an error.
func readWith(ctx context.Context, cfg *config.Head, loadPackages packageLoader) (*Result, *diag.Report) {
	s := &reading{
		cfg:     cfg,
		dir:     cfg.Abs("."),
		report:  new(diag.Report),
		pos:     cfg.Pos("sources.go"),
		files:   token.NewFileSet(),
		origins: map[string][]object.Origin{},
	}
	s.load(ctx, loadPackages)
	if s.report.Failed() {
		return nil, s.report
	}
	return s.read(), s.report
}

func (s *reading) read() *Result {
	defer func() {
		if cause := recover(); cause != nil { // controller-tools panics on some types
			s.reportPanic(cause)
		}
	}()
	result := s.generate()
	s.reportErrors()
	if s.report.Failed() {
		return nil
	}
	if len(result.CRDs)+len(result.Roles)+len(result.Webhooks) == 0 {
		s.report.Errorf(s.pos, "sources.go matches no API type, RBAC marker or webhook marker; "+
			"name the packages that have them, or remove the key")
		return nil
	}
	return result
}

func (s *reading) reportPanic(cause any) {
	s.reportErrors()
	if !s.hasErrors {
		s.report.Errorf(s.pos, "controller-tools cannot handle these packages: %v; "+
			"check that they build with `go build`, and that no field's type is an alias of another package's", cause)
	}
}

func (s *reading) generate() *Result {
	crds := crd.Generator{}
	roles := rbac.Generator{RoleName: UnnamedRole}
	webhooks := webhook.Generator{}
	s.collector = &markers.Collector{Registry: &markers.Registry{}}
	for _, g := range []genall.Generator{crds, roles, webhooks} {
		s.report.Add(g.RegisterMarkers(s.collector.Registry))
	}
	s.checker = &loader.TypeChecker{NodeFilters: []loader.NodeFilter{crds.CheckFilter()}}
	s.prepare()
	s.inspect()
	s.reportErrors()
	if s.report.Failed() {
		return nil
	}
	return &Result{CRDs: s.crds(), Roles: s.run(roles), Webhooks: s.run(webhooks), Hubs: s.hubs, APIs: s.declared}
}

func (s *reading) run(g genall.Generator) []*object.Object {
	var out inMemory
	err := g.Generate(&genall.GenerationContext{
		Collector:  s.collector,
		Roots:      s.roots,
		Checker:    s.checker,
		OutputRule: &out,
	})
	if err != nil {
		s.report.Errorf(s.pos, "bad marker: %w", err)
		return nil
	}
	docs, err := object.Parse("", out.Bytes())
	s.report.Add(err)
	objects := make([]*object.Object, len(docs))
	for i, doc := range docs {
		object.Delete(doc, "metadata", "creationTimestamp")
		objects[i] = &object.Object{Root: doc, Pos: diag.Pos{File: s.pos.File}}
		objects[i].Origins = s.origins[objects[i].Namespace()+"/"+objects[i].Name()]
	}
	return objects
}

// inMemory is an output rule that joins all that a generator writes.
type inMemory struct{ bytes.Buffer }

func (m *inMemory) Open(*loader.Package, string) (io.WriteCloser, error) { return m, nil }

func (*inMemory) Close() error { return nil }
