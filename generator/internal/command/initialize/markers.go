package initialize

import (
	"context"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/bundle-gen/bundle-gen/generator/internal/config"
	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/kinds"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/rbac"
	"github.com/bundle-gen/bundle-gen/generator/internal/plan"
	"github.com/bundle-gen/bundle-gen/generator/internal/source/gocode"
	"github.com/bundle-gen/bundle-gen/generator/internal/source/markers"
)

var (
	goLeftOut = diag.NewNote("init-go-left-out",
		"`init` left the Go sources out, since they cannot be read or would change the install.",
		"fix that, and uncomment sources.go in the config")
	committedWin = diag.NewNote("init-crds-win", "`init` took the committed CRDs, since the Go markers give others.",
		"if they are only out of date, run `make manifests` and add those packages to sources.go")
	markersWin = diag.NewNote("init-markers-win",
		"`init` found that the Go markers differ from the manifests, and the markers take precedence.",
		"if the manifests are right, correct the markers or remove sources.go")
)

// tryGo adds the Go sources, and returns the plan with them. Adopting must not change the
// install, so it leaves them out if they would add an object to the manifests' plan, take a
// right away or change a CRD. For the last, it is enough to leave out the API's packages.
func (a *adoption) tryGo(ctx context.Context, manifests *plan.Plan) *plan.Plan {
	if manifests != nil && manifests.Controller == nil {
		manifests = nil
	}
	a.cfg.Sources.Go = a.patterns(manifests, false)
	if len(a.cfg.Sources.Go) == 0 {
		return nil
	}
	a.readMakefile()
	var trial diag.Report
	marked := a.readMarkers(ctx, &trial)
	if changed := a.changedCRD(marked); changed != nil {
		a.report.Note(committedWin.At(changed.Pos,
			"the markers generate a different %s than this, so the API packages are left out of sources.go",
			changed.ID()).On(changed.ID().Label()))
		a.cfg.Markers = config.Markers{}
		if a.cfg.Sources.Go = a.patterns(manifests, true); len(a.cfg.Sources.Go) == 0 {
			return nil
		}
		marked = a.readMarkers(ctx, &trial)
	}

	var p *plan.Plan
	if !trial.Failed() {
		p = a.plan(marked, &trial)
	}
	switch {
	case p == nil && manifests == nil && a.main == nil:
		cause := strings.TrimPrefix(oneError(&trial).Error(), a.cfg.Pos("").File+": ") // there is no config yet
		a.report.Errorf(nowhere, "found no workload, so the install must come from the Go markers, and that fails: %s; "+
			"or name the operator's chart or YAML with --from", cause)
	case p == nil:
		a.goLeftOut = "they cannot be read"
		a.report.Note(goLeftOut.At(nowhere,
			"left the Go sources out, since they cannot be read: %s", firstLine(trial.Err())))
	case manifests != nil:
		a.goLeftOut = a.disagreement(manifests, p)
		if a.goLeftOut != "" {
			a.report.Note(goLeftOut.At(nowhere, "left the Go sources out, since %s", a.goLeftOut))
			return nil
		}
	}
	if p != nil {
		a.marked = marked
	}
	return p
}

func (a *adoption) readMarkers(ctx context.Context, report *diag.Report) *markers.Result {
	a.say("reading the Go markers; go downloads the modules that it lacks, which can take minutes")
	return markers.Read(ctx, &a.cfg.Head, report)
}

// changedCRD returns a committed CRD that the markers would change in substance, or nil.
// A project that commits another has corrected it, or has not released the change yet.
func (a *adoption) changedCRD(marked *markers.Result) *object.Object {
	if marked == nil {
		return nil
	}
	for _, committed := range filter(a.objects, isWholeCRD) {
		for _, definition := range marked.CRDs {
			if definition.Name() == committed.Name() && differInSubstance(definition, committed) {
				return committed
			}
		}
	}
	return nil
}

// disagreement says how the markers would change the install too much, or is empty.
func (a *adoption) disagreement(manifests, marked *plan.Plan) string {
	var changed []string
	// A webhook comes first, since it explains its Service and its certificate.
	isNewWebhook := func(o *object.Object) bool {
		return kinds.IsWebhooks(o.ID().GroupKind) && manifests.Find(o.ID().GroupKind, "", o.Name()) == nil
	}
	for _, o := range object.Narrow(marked.Objects, isNewWebhook) {
		id := o.ID()
		shipped := manifests.Find(id.GroupKind, id.Namespace, id.Name)
		switch {
		case shipped == nil && id.GroupKind == kinds.CRD && len(manifests.Catalog.Customs) == 0:
		case shipped == nil && id.Group == kinds.RBACGroup:
			changed = append(changed, id.String())
		case shipped == nil:
			return fmt.Sprintf("the markers describe %s, which the manifests do not install", id)
		case kinds.IsRole(id.GroupKind):
			if lost := rbac.Missing(rbac.Of(o), rbac.Of(shipped)); len(lost) > 0 {
				resources := strings.Join(rbac.Names(lost), ", ")
				return fmt.Sprintf("%s has permissions on %s that the markers lack", id, resources)
			}
			if len(rbac.Missing(rbac.Of(shipped), rbac.Of(o))) > 0 {
				changed = append(changed, id.String())
			}
		case !object.Equal(o.Root, shipped.Root):
			changed = append(changed, id.String())
		}
	}
	if len(changed) > 0 {
		a.report.Note(markersWin.At(nowhere,
			"the markers differ from the manifests, and take precedence, for %s", strings.Join(changed, ", ")).
			Advise("if the manifests are right, remove sources.go"))
	}
	return ""
}

// patterns covers the packages whose markers the manifests' install has a use for.
func (a *adoption) patterns(manifests *plan.Plan, withoutAPIs bool) []string {
	var unwanted []*gocode.Marked
	for _, p := range a.code.Marked {
		if manifests != nil && !isUsedBy(p, manifests) || withoutAPIs && p.Group != "" {
			unwanted = append(unwanted, p)
		}
	}
	var patterns []string
	for _, p := range a.code.Marked {
		if slices.Contains(unwanted, p) {
			continue
		}
		folder, recursive := widestFolder(p.Dir, unwanted)
		pattern := a.pattern(folder)
		if recursive {
			pattern += "/..."
		}
		if !slices.Contains(patterns, pattern) {
			patterns = append(patterns, pattern)
		}
	}
	return patterns
}

func isUsedBy(p *gocode.Marked, manifests *plan.Plan) bool {
	if p.Group == "" {
		return p.Roles || len(manifests.OfKind(kinds.ValidatingWebhooks, kinds.MutatingWebhooks)) > 0
	}
	customs := manifests.Catalog.Customs
	return len(customs) == 0 || slices.ContainsFunc(customs, func(c kinds.Custom) bool { return c.Group == p.Group })
}

// widestFolder returns the outermost folder around a package that holds no unwanted one,
// so that a pattern takes in future packages too. If there is none, it returns the package alone.
func widestFolder(dir string, unwanted []*gocode.Marked) (folder string, recursive bool) {
	folder = dir
	for outer := dir; outer != "." && outer != "internal" && outer != "pkg"; outer = path.Dir(outer) {
		isBelow := func(p *gocode.Marked) bool { return strings.HasPrefix(p.Dir+"/", outer+"/") }
		if slices.ContainsFunc(unwanted, isBelow) {
			break
		}
		folder = outer
		recursive = true
	}
	return folder, recursive
}

var maxDescLen = regexp.MustCompile(`maxDescLen=(\d+)`)

// readMakefile finds the options that the project gives controller-gen.
func (a *adoption) readMakefile() {
	options := &a.cfg.Markers
	data, _ := os.ReadFile(filepath.Join(a.repo, "Makefile"))
	for line := range strings.Lines(string(data)) {
		line, _, _ = strings.Cut(line, "#")
		if strings.Contains(line, "generateEmbeddedObjectMeta=true") {
			options.GenerateEmbeddedObjectMeta = true
		}
		if strings.Contains(line, "ignoreUnexportedFields=true") {
			options.IgnoreUnexportedFields = true
		}
		if m := maxDescLen.FindStringSubmatch(line); m != nil && options.MaxDescLen == nil {
			length, _ := strconv.Atoi(m[1])
			options.MaxDescLen = &length
		}
	}
}
