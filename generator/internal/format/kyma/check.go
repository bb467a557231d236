package kyma

import (
	"regexp"
	"slices"

	apivalidation "k8s.io/apimachinery/pkg/api/validation"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/bundle-gen/bundle-gen/generator/internal/config"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/image"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/kinds"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/workload"
)

// modulectl's rules here mirror internal/common/validation, and contentprovider,
// verifier and crdparser in internal/service, of kyma-project/modulectl at 902c4f8.

var (
	moduleVersion    = regexp.MustCompile(`^\d+\.\d+\.\d+(-[a-zA-Z-][0-9a-zA-Z-]*)?$`)
	managerNamespace = regexp.MustCompile(`^[a-z0-9]+(-[a-z0-9]+)*$`)
)

func (m *module) checkVersion() {
	if !moduleVersion.MatchString(m.Version) || len(m.Version) > 32 {
		m.report.Errorf(m.plan.Config.Pos("version"), "Kyma refuses the version %s: it takes at most 32 characters, "+
			"no build metadata, and a prerelease that starts with a letter and has no dots, such as 1.2.3-rc1", m.Version)
	}
}

// checkLinks refuses a repeated name, since modulectl reads the list as a map.
func (m *module) checkLinks(key string, links []config.Resource) {
	seen := map[string]bool{}
	for i, link := range links {
		if seen[link.Name] {
			m.report.Errorf(m.plan.Config.Pos(config.Item(key, i)),
				"Kyma refuses a second %q in %s; give each a name of its own", link.Name, key)
		}
		seen[link.Name] = true
	}
}

// checkManagerImage looks for the module's version as modulectl does, which gives
// up at the first container whose tag it cannot get.
func (m *module) checkManagerImage(w workload.Workload) {
	containers := slices.DeleteFunc(w.Containers(), workload.Container.IsInit)
	versioned := slices.IndexFunc(containers, func(c workload.Container) bool {
		ref := image.Split(c.Image())
		return ref.Tag == m.Version && ref.Digest == ""
	})
	if versioned < 0 {
		own := m.plan.Controller.Image()
		advice := "set `version:`, and `image:` without a tag or a digest"
		if image.Split(own).Tag == "v"+m.Version {
			advice = "drop the v from the version, or set `bareVersion: true`"
		}
		m.report.Errorf(m.plan.Config.Pos("image"), "Kyma needs the tag of the controller's image to be "+
			"the module's version, %s, and the image is %s; %s", m.Version, own, advice)
		return
	}
	// Containers start in their order, so it is not ours to change.
	for _, c := range containers[:versioned+1] {
		if reason := untaggable(image.Split(c.Image())); reason != "" {
			m.report.Errorf(w.Pos, "Kyma refuses %s: it stops looking for the module's version at the container %s, "+
				"whose image %s %s; change the image, or list the controller's container first",
				w.ID(), c.Name(), c.Image(), reason)
		}
	}
}

// checkScopeLookup refuses what breaks modulectl's search for the default CR's scope.
// It reads that resource as if it were a CRD, and so each object up to its CRD.
func (m *module) checkScopeLookup(manifest []*object.Object) {
	if m.defaultCR == nil {
		return
	}
	read := []*object.Object{m.defaultCR}
	for _, o := range manifest {
		if o.Is(kinds.CRD) && kinds.CustomOf(o).GroupKind() == m.defaultCR.ID().GroupKind {
			break
		}
		read = append(read, o)
	}
	for _, o := range read {
		if path, form := unlikeCRD(o.Root); path != "" {
			m.report.Errorf(o.Pos, "Kyma refuses %s: modulectl reads its %s as a CRD's, where that is %s; "+
				"leave the field out, or give it a default in its schema", o.ID(), path, form)
		}
	}
}

// unlikeCRD returns a field that has another form than in a CRD, and that form.
func unlikeCRD(root *object.Node) (path, form string) {
	spec := object.Get(root, "spec")
	noMap := func(n *object.Node) bool { return !object.IsNull(n) && !object.IsMap(n) }
	noText := func(n *object.Node) bool { return object.IsMap(n) || object.IsList(n) }
	switch {
	case noMap(spec):
		return "spec", "a map"
	case noMap(object.Get(spec, "names")):
		return "spec.names", "a map"
	case noText(object.Get(spec, "names", "kind")):
		return "spec.names.kind", "text"
	case noText(object.Get(spec, "group")):
		return "spec.group", "text"
	case noText(object.Get(spec, "scope")):
		return "spec.scope", "text"
	}
	return "", ""
}

// checkTemplate refuses a ModuleTemplate whose name, labels or annotations the API server would.
func (m *module) checkTemplate(meta *metav1.ObjectMeta) {
	problems := apivalidation.ValidateObjectMeta(meta, false, apivalidation.NameIsDNSSubdomain, field.NewPath("metadata"))
	for _, problem := range problems {
		m.report.Errorf(m.plan.Config.Pos("kyma"), "the API server would refuse ModuleTemplate/%s: %w; "+
			"correct the version, kyma.name or kyma.annotations", meta.Name, problem)
	}
}
