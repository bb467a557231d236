package olm

import (
	"cmp"
	"slices"
	"strings"

	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/kinds"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/olmrules"
)

// check refuses a bundle that is incomplete, or that needs what only OLM provides.
func (r *reader) check(ignoreDependencies bool) {
	for i, crd := range r.spec.CustomResourceDefinitions.Owned {
		if r.find(kinds.CRD, crd.Name) == nil {
			r.report.Errorf(r.csv.PosOf(olmrules.OwnedCRDs.Index(i)...),
				"the bundle owns the CRD %s, which its manifests/ lacks; add it", crd.Name)
		}
	}
	if len(r.spec.APIServiceDefinitions.Owned) > 0 {
		r.report.Errorf(r.csv.PosOf("spec", "apiservicedefinitions"),
			"the bundle owns an APIService, which neither OLM v1 nor bundle-gen can install from a bundle; "+
				"use the operator's plain manifests")
	}
	if len(r.spec.InstallStrategy.StrategySpec.DeploymentSpecs) == 0 {
		r.report.Errorf(r.csv.PosOf("spec", "install"),
			"the bundle installs no Deployment; is this a base for operator-sdk, and not a built bundle?")
	}
	if !ignoreDependencies {
		r.checkDependencies()
	}
}

func (r *reader) checkDependencies() {
	for _, kind := range []string{"customresourcedefinitions", "apiservicedefinitions"} {
		path := object.Path{"spec", kind, "required"}
		for i, required := range object.Items(r.csv.Root, path...) {
			name := cmp.Or(object.Text(required, "name"), object.Text(required, "kind"))
			r.refuseDependency(r.csv.PosOf(path.Index(i)...), name)
		}
	}

	dependencies := r.metadata("dependencies.yaml")
	for i, n := range object.Items(dependencies.Root, "dependencies") {
		r.refuseDependency(dependencies.PosOf(object.Path{"dependencies"}.Index(i)...), describe(n))
	}

	properties := r.metadata("properties.yaml")
	r.checkProperties(properties.Pos, object.Items(properties.Root, "properties"))

	annotation := object.Path{"metadata", "annotations", "olm.properties"}
	inCSV, _ := object.FromJSON([]byte(object.Text(r.csv.Root, annotation...))) // most have none
	r.checkProperties(r.csv.PosOf(annotation...), object.Items(inCSV))
}

// requiring are the types of the properties that are dependencies.
var requiring = []string{"olm.gvk.required", "olm.package.required", "olm.constraint"}

func (r *reader) checkProperties(pos diag.Pos, properties []*object.Node) {
	for _, n := range properties {
		if slices.Contains(requiring, object.Text(n, "type")) {
			r.refuseDependency(pos, describe(n))
		}
	}
}

func (r *reader) refuseDependency(pos diag.Pos, what string) {
	r.report.Errorf(pos, "the bundle depends on %s, which only OLM can resolve; "+
		"if you install that yourself, add `ignoreDependencies: true` under sources", what)
}

// describe names a dependency or a property.
func describe(n *object.Node) string {
	name := cmp.Or(object.Text(n, "value", "packageName"), object.Text(n, "value", "kind"))
	return strings.TrimSpace(object.Text(n, "type") + " " + name)
}
