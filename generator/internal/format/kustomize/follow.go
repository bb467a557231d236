package kustomize

import (
	"slices"
	"strconv"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/kustomize/api/types"

	"github.com/bundle-gen/bundle-gen/generator/internal/config/offer"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/kinds"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
	"github.com/bundle-gen/bundle-gen/generator/internal/plan"
)

// transformer is the config of one of kustomize's built-in transformers.
type transformer struct {
	metav1.TypeMeta `json:",inline"`
	Metadata        types.ObjectMeta    `json:"metadata"`
	Patch           string              `json:"patch,omitempty"`
	Target          *types.Selector     `json:"target,omitempty"`
	Replacements    []types.Replacement `json:"replacements,omitempty"`
}

// sighting is an entry's object in one of the installs that we wrote.
type sighting struct {
	plan.Instance
	in offer.Install
	// ids are those by which kustomize can select it: its own, then the base's.
	ids    []object.ID
	fields []followed
}

// writeFollow writes the transformers that a user's overlay runs after its own
// `namespace:` and `namePrefix:`. One folder serves every install that we wrote.
func (w *writer) writeFollow() {
	seen := map[*plan.Entry][]*sighting{}
	for _, written := range w.installs {
		for i, instance := range written.instances {
			s := &sighting{Instance: instance, in: written.Install, ids: []object.ID{object.IDOf(instance.Tree)}}
			if inBase(instance.Entry) && (i == 0 || written.instances[i-1].Entry != instance.Entry) {
				s.ids = append(s.ids, object.IDOf(w.plan.BaseTree(instance.Entry)))
			}
			seen[instance.Entry] = append(seen[instance.Entry], s)
		}
	}
	var transformers []transformer
	f := newFollower(w, seen)
	for _, e := range w.plan.Entries {
		transformers = append(transformers, w.restore(e, seen[e])...)
		f.follow(seen[e])
	}
	if replacements := f.replacements(); len(replacements) > 0 {
		transformers = append(transformers, transformer{Replacements: replacements})
	}
	var docs []*object.Node
	for i, t := range transformers {
		t.APIVersion, t.Kind = "builtin", "PatchTransformer"
		if t.Patch == "" {
			t.Kind = "ReplacementTransformer"
		}
		t.Metadata.Name = "follow-" + strconv.Itoa(i+1)
		docs = append(docs, object.From(t))
	}
	var k types.Kustomization
	if len(docs) > 0 {
		k.Resources = []string{"transformers.yaml"}
		w.AddYAML("follow/transformers.yaml", "", docs...)
	}
	w.writeKustomization("follow", w.header("follow", w.plan.BaseInstall()), k)
}

// restore undoes what kustomize should not have done to an object.
func (w *writer) restore(e *plan.Entry, sightings []*sighting) []transformer {
	id := e.Object.ID()
	var patch object.Patch
	set := func(field, value string) {
		patch = append(patch, object.Op{Op: "add", Path: object.Path{"metadata", field}, Value: object.String(value)})
	}
	if e.Fixed && id.GroupKind != kinds.CRD && id.GroupKind != kinds.APIService {
		set("name", id.Name)
	}
	switch {
	case id.Namespace != "":
		set("namespace", id.Namespace)
	case w.plan.Catalog.ClusterScoped(id.GroupKind) && !knownClusterScoped(id.GroupKind):
		set("namespace", "")
		patch = append(patch, object.Remove(object.Path{"metadata", "namespace"}))
	}
	var transformers []transformer
	var done []string
	for _, s := range sightings {
		selected := object.IDOf(w.plan.BaseTree(e))
		if kind := s.ids[0].Kind; kind != selected.Kind { // a patch selects by the present kind
			selected.Kind, selected.Namespace = kind, ""
		}
		if len(patch) > 0 && !slices.Contains(done, selected.Kind) {
			done = append(done, selected.Kind)
			transformers = append(transformers, transformer{Patch: string(object.JSON(patch.Node())), Target: target(selected)})
		}
	}
	return transformers
}

// knownClusterScoped reports whether every kustomize knows that the kind has no
// namespace. Its list of built-in kinds lacks the newer ones.
func knownClusterScoped(k object.GroupKind) bool {
	return k.Group == kinds.RBACGroup || k.Group == "" || kinds.IsWebhooks(k) || k == kinds.CRD || k == kinds.APIService
}

// selectorFor returns a selector that finds the sighting's object, and finds it
// in no install where it lacks the field: kustomize fails on a missing field.
func selectorFor(s *sighting, field followed, all []*sighting) (types.TargetSelector, bool) {
	lacking := slices.DeleteFunc(slices.Clone(all), func(other *sighting) bool {
		return slices.ContainsFunc(other.fields, field.equal)
	})
	id := s.ids[len(s.ids)-1]
	if len(lacking) > 0 && s.Suffixed {
		id = s.ids[0]
	}
	selector := types.TargetSelector{Select: &types.Selector{ResId: resID(id)}}
	marked := func(s *sighting) string { return object.Text(s.Tree, "metadata", "annotations", plan.CaseAnnotation) }
	for _, other := range lacking {
		switch {
		case !slices.Contains(other.ids, id):
		case marked(s) == "" && marked(other) != "":
			selector.Select.AnnotationSelector = "!" + plan.CaseAnnotation
		case marked(s) != marked(other):
			selector.Select.AnnotationSelector = plan.CaseAnnotation + "=" + marked(s)
		case s.Suffixed && !slices.Contains(s.ids, other.ids[0]):
			if reject := resID(other.ids[0]); !slices.ContainsFunc(selector.Reject, func(r *types.Selector) bool { return r.ResId == reject }) {
				selector.Reject = append(selector.Reject, &types.Selector{ResId: reject})
			}
		default:
			return selector, false
		}
	}
	return selector, true
}

// namedLists are those that a user's strategic merge patch may reorder.
var namedLists = []string{"containers", "initContainers", "env", "volumes", "webhooks"}

// fieldPath spells a path as replacements want it.
func fieldPath(tree *object.Node, path object.Path) string {
	steps := make([]string, len(path))
	for i, step := range path {
		name := object.Text(tree, path[:i+1].At("name")...)
		switch {
		case i > 0 && name != "" && slices.Contains(namedLists, path[i-1]) && object.IsList(object.Get(tree, path[:i]...)):
			step = "[name=^" + name + "$]"
		case strings.Contains(step, "."):
			step = "[" + step + "]"
		}
		steps[i] = step
	}
	return strings.Join(steps, ".")
}
