package initialize

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/bundle-gen/bundle-gen/generator/internal/bundle"
	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/kinds"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/rbac"
	"github.com/bundle-gen/bundle-gen/generator/internal/plan"
	"github.com/bundle-gen/bundle-gen/generator/internal/source/markers"
)

// tryGo adds the Go sources, and returns the plan with them. Adopting must not
// change the install, so it leaves them out if they would add an object to the
// manifests' plan or take a right away.
func (a *adoption) tryGo(ctx context.Context, manifests *plan.Plan) *plan.Plan {
	if manifests != nil && manifests.Controller == nil {
		manifests = nil
	}
	if a.cfg.Sources.Go = a.patterns(manifests); len(a.cfg.Sources.Go) == 0 {
		return nil
	}
	a.readMakefile()
	var trial diag.Report
	var p *plan.Plan
	if marked := markers.Read(ctx, a.cfg, &trial); !trial.Failed() {
		p = a.plan(marked, &trial)
	}
	switch {
	case p == nil && manifests == nil:
		a.report.Add(trial.Err())
	case p == nil:
		a.goLeftOut = "they cannot be read"
		a.notef("left the Go sources out, since they cannot be read: %s", firstLine(trial.Err()))
	case manifests != nil:
		if a.goLeftOut = a.disagreement(manifests, p); a.goLeftOut != "" {
			a.notef("left the Go sources out, since %s", a.goLeftOut)
			return nil
		}
	}
	return p
}

func (a *adoption) disagreement(manifests, marked *plan.Plan) string {
	var changed []string
	// A webhook comes first, since it explains its Service and its certificate.
	for _, o := range bundle.Narrow(marked.Objects, func(o *object.Object) bool {
		return kinds.IsWebhooks(o.ID().GroupKind) && manifests.Find(o.ID().GroupKind, "", o.Name()) == nil
	}) {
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
				return fmt.Sprintf("%s has rights on %s that the markers lack", id, strings.Join(rbac.Names(lost), ", "))
			}
			if len(rbac.Missing(rbac.Of(shipped), rbac.Of(o))) > 0 {
				changed = append(changed, id.String())
			}
		case !object.Equal(o.Root, shipped.Root):
			changed = append(changed, id.String())
		}
	}
	if len(changed) > 0 {
		a.notef("the markers differ from the manifests, and win, for %s; if the manifests are right, remove sources.go", strings.Join(changed, ", "))
	}
	return ""
}

// patterns covers the packages whose markers the manifests' install has a use for.
func (a *adoption) patterns(manifests *plan.Plan) []string {
	wanted := func(p *goPackage) bool {
		if manifests == nil {
			return true
		}
		ownGroup := slices.ContainsFunc(manifests.Catalog.Customs, func(c kinds.Custom) bool { return c.Group == p.group })
		if p.group != "" {
			return ownGroup || len(manifests.Catalog.Customs) == 0
		}
		return p.roles || len(manifests.OfKind(kinds.ValidatingWebhooks, kinds.MutatingWebhooks)) > 0
	}
	var patterns []string
	for _, p := range a.code.packages {
		if !wanted(p) {
			continue
		}
		// The widest folder with no unwanted package takes in future ones too.
		steps, pattern := strings.Split(p.dir, "/"), p.dir
		for depth := len(steps); depth > 0 && p.dir != "."; depth-- {
			folder := strings.Join(steps[:depth], "/")
			unwanted := func(other *goPackage) bool { return strings.HasPrefix(other.dir+"/", folder+"/") && !wanted(other) }
			if folder == "internal" || folder == "pkg" || slices.ContainsFunc(a.code.packages, unwanted) {
				break
			}
			pattern = folder + "/..."
		}
		folder, recursive := strings.CutSuffix(pattern, "/...")
		if pattern = a.relative(filepath.Join(a.repo, folder)); !strings.HasPrefix(pattern, ".") {
			pattern = "./" + pattern
		}
		if recursive {
			pattern += "/..."
		}
		if !slices.Contains(patterns, pattern) {
			patterns = append(patterns, pattern)
		}
	}
	return patterns
}

var maxDescLen = regexp.MustCompile(`maxDescLen=(\d+)`)

// readMakefile finds the options that the project gives controller-gen.
func (a *adoption) readMakefile() {
	data, _ := os.ReadFile(filepath.Join(a.repo, "Makefile"))
	for line := range strings.Lines(string(data)) {
		line, _, _ = strings.Cut(line, "#")
		options := &a.cfg.Markers
		options.GenerateEmbeddedObjectMeta = options.GenerateEmbeddedObjectMeta || strings.Contains(line, "generateEmbeddedObjectMeta=true")
		options.IgnoreUnexportedFields = options.IgnoreUnexportedFields || strings.Contains(line, "ignoreUnexportedFields=true")
		if m := maxDescLen.FindStringSubmatch(line); m != nil && options.MaxDescLen == nil {
			length, _ := strconv.Atoi(m[1])
			options.MaxDescLen = &length
		}
	}
}
