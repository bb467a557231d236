package kustomize

import (
	"regexp"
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
	// kustomize can select it by its own identity, and by the base's. That is the same if it is not from the base.
	id, baseID object.ID
	fields     []followed
}

func (s *sighting) answersTo(id object.ID) bool { return id == s.id || id == s.baseID }

func (w *writer) sightingsIn(installs []written) map[*plan.Entry][]*sighting {
	seen := map[*plan.Entry][]*sighting{}
	for _, of := range installs {
		for i, instance := range of.instances {
			id := object.IDOf(instance.Tree)
			s := &sighting{Instance: instance, in: of.Install, id: id, baseID: id}
			if w.inBase(instance.Entry) && !of.isFurtherCopy(i) {
				s.baseID = w.baseID(instance.Entry)
			}
			seen[instance.Entry] = append(seen[instance.Entry], s)
		}
	}
	return seen
}

// writeFollow writes the transformers that a user's overlay runs after its own
// `namespace:` and `namePrefix:`. One folder serves every install that we wrote.
func (w *writer) writeFollow(installs []written) {
	seen := w.sightingsIn(installs)
	transformers := refuseNameSuffix(w.plan.Entries, seen)
	f := newFollower(w, seen, len(installs))
	for _, e := range w.plan.Entries {
		transformers = append(transformers, w.restore(e, seen[e])...)
		f.follow(seen[e])
	}
	if replacements := f.replacements(); len(replacements) > 0 {
		transformers = append(transformers, transformer{Replacements: replacements})
	}

	var docs []*object.Node
	for i, t := range transformers {
		t.TypeMeta = metav1.TypeMeta{APIVersion: "builtin", Kind: "PatchTransformer"}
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

// suffixesAnnotation is on an object during a build once a nameSuffix has changed it.
const suffixesAnnotation = "internal.config.kubernetes.io/suffixes"

// refuseNameSuffix makes a build fail in which a nameSuffix stands after the namespace in a name.
// A replacement would take it off again, and two installs would share the object.
// kustomize has no way to fail with a message but a patch that tests a field of that name.
func refuseNameSuffix(entries []*plan.Entry, seen map[*plan.Entry][]*sighting) []transformer {
	var names []string
	for _, e := range entries {
		isNamespaced := func(s *sighting) bool { return s.in.Mode != offer.AllNamespaces }
		if e.Suffixed && slices.ContainsFunc(seen[e], isNamespaced) {
			names = append(names, regexp.QuoteMeta(e.Object.Name()))
		}
	}
	if len(names) == 0 {
		return nil
	}
	slices.Sort(names)
	const reason = "nameSuffix is not supported in namespace scope, where names end in the namespace; use namePrefix"
	test := object.Patch{{Op: "test", Path: object.Path{reason}, Value: object.Bool(true)}}
	suffixed := &types.Selector{AnnotationSelector: suffixesAnnotation}
	suffixed.Name = `.*(` + strings.Join(slices.Compact(names), "|") + `)\..+`
	return []transformer{{Patch: string(object.JSON(test.Node())), Target: suffixed}}
}

// restore undoes what kustomize should not have done to an object.
func (w *writer) restore(e *plan.Entry, sightings []*sighting) []transformer {
	patch := w.restoringPatch(e)
	if len(patch) == 0 {
		return nil
	}
	var transformers []transformer
	done := map[string]bool{}
	for _, s := range sightings {
		selected := w.baseID(e)
		if s.id.Kind != selected.Kind { // a patch selects by the present kind
			selected.Kind = s.id.Kind
			selected.Namespace = ""
		}
		if !done[selected.Kind] {
			done[selected.Kind] = true
			text := string(object.JSON(patch.Node()))
			if s.id.Namespace != "" {
				selected.Kind += "(" + hiddenIn + ".*)?"
			}
			transformers = append(transformers, transformer{Patch: text, Target: target(selected)})
		}
	}
	return transformers
}

func (w *writer) restoringPatch(e *plan.Entry) object.Patch {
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
		set("namespace", "") // so that there is one to remove
		patch = append(patch, object.Remove(object.Path{"metadata", "namespace"}))
	}
	return patch
}

// knownClusterScoped reports whether every kustomize knows that the kind has no
// namespace. Its list of built-in kinds lacks the newer ones.
func knownClusterScoped(k object.GroupKind) bool {
	return k.Group == kinds.RBACGroup || k.Group == "" || kinds.IsWebhooks(k) || k == kinds.CRD || k == kinds.APIService
}
