package kustomize

import (
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/api/types"

	"github.com/bundle-gen/bundle-gen/generator/internal/config/offer"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
	"github.com/bundle-gen/bundle-gen/generator/internal/plan"
)

// source is where a replacement reads a value: a field of an object, or else text.
type source struct {
	of          object.ID
	field, text string
}

func (s source) selector() *types.SourceSelector {
	return &types.SourceSelector{ResId: resID(s.of), FieldPath: s.field}
}

// step copies one source into a field, or between the delimiters in it.
type step struct {
	from      source
	delimiter string
	index     int
}

// Indexes that make a replacement prepend or append.
const (
	atStart = -1
	atEnd   = 1000
)

// phase orders replacements.
type phase int

const (
	// renaming comes first, since the others read names.
	renaming phase = iota
	// copying steps are independent of each other.
	copying
	// rebuilding steps put one field together and must run in order.
	rebuilding
)

// followed is a field that kustomize does not follow by itself.
type followed struct {
	path  string
	phase phase
	steps []step
}

func (f followed) equal(other followed) bool {
	return f.path == other.path && slices.Equal(f.steps, other.steps)
}

type replacement struct {
	from    source
	targets []*types.TargetSelector
}

// follower turns links into kustomize replacements.
type follower struct {
	// anchors are the objects that every install has exactly one of. Only those
	// can be a source, which kustomize must find once.
	anchors   map[*plan.Entry]object.ID
	namespace source
	phases    [3][]*replacement
	done      map[string]bool
}

func newFollower(w *writer, seen map[*plan.Entry][]*sighting, installs int) *follower {
	f := &follower{anchors: map[*plan.Entry]object.ID{}, done: map[string]bool{}}
	for _, e := range w.plan.Entries {
		sightings := seen[e]
		isCopied := slices.ContainsFunc(sightings, func(s *sighting) bool { return s.Variant.PerNamespace })
		if !w.inBase(e) || len(sightings) != installs || isCopied {
			continue
		}
		f.anchors[e] = w.baseID(e)
		isController := w.plan.Controller != nil && e.Source == w.plan.Controller.Workload.Object
		if e.Base.Part == offer.Controller && (isController || f.namespace.field == "") {
			f.namespace = source{of: f.anchors[e], field: "metadata.namespace"}
		}
	}
	return f
}

// follow adds the replacements for one entry.
func (f *follower) follow(sightings []*sighting) {
	for _, s := range sightings {
		for _, link := range s.Variant.Links {
			if field := f.field(s, link); len(field.steps) > 0 {
				s.fields = append(s.fields, field)
			}
		}
	}
	for _, s := range sightings {
		for _, field := range s.fields {
			selector, ok := selectorFor(s, field, sightings)
			selector.FieldPaths = []string{field.path}
			if key := string(object.JSON(object.From(selector))); ok && !f.done[key] {
				f.done[key] = true
				f.add(field, selector)
			}
		}
	}
}

func (f *follower) field(s *sighting, link plan.Link) followed {
	path, first := link.Path, link.Text[0]
	switch {
	case isNative(s.Entry, link) || f.namespace.field == "":
		return followed{}
	case first.Of == s.Entry && slices.Equal(path, object.Path{"metadata", "name"}):
		if s.in.Mode == offer.AllNamespaces {
			return followed{}
		}
		return followed{"metadata.name", renaming, []step{{f.namespace, ".", strings.Count(first.Value, ".") + 1}}}
	case first.Kind == plan.WatchedNamespaces:
		if s.in.Mode != offer.OwnNamespace {
			return followed{}
		}
		return followed{fieldPath(s.Tree, path.Index(0)), copying, []step{{from: f.namespace}}}
	}
	// Sources and the text between them alternate, starting and ending with text.
	texts := []string{""}
	var sources []source
	dotted := false
	for _, piece := range link.Text {
		id, anchored := f.anchors[piece.Of]
		switch {
		case piece.Kind == plan.InstallNamespace:
			sources = append(sources, f.namespace)
			texts = append(texts, "")
		case anchored:
			sources = append(sources, source{of: id, field: "metadata.name"})
			texts = append(texts, "")
			dotted = dotted || piece.Of.Suffixed || strings.Contains(id.Name, ".")
		default:
			texts[len(texts)-1] += plan.Text{piece}.Fill(s.in, "").Value
		}
	}
	if steps, ok := inPlace(texts, sources, dotted); ok {
		return followed{fieldPath(s.Tree, path), copying, steps}
	}
	return followed{fieldPath(s.Tree, path), rebuilding, rebuild(texts, sources)}
}

// isNative reports whether kustomize follows a link by itself. From a watched namespace
// it does not find a hidden ClusterRole, which lies in the install's.
func isNative(e *plan.Entry, link plan.Link) bool {
	copies := e.Variants[plan.WatchingOthers]
	isOutOfSight := copies != nil && copies.PerNamespace && link.Path.EndsWith("roleRef", "name")
	return link.Native && !isOutOfSight
}

// inPlace returns steps that each replace one source where it stands. That needs
// a delimiter that has the source to itself.
func inPlace(texts []string, sources []source, dotted bool) ([]step, bool) {
	if len(sources) == 1 && texts[0] == "" && texts[1] == "" {
		return []step{{from: sources[0]}}, true
	}
	var steps []step
	for i, from := range sources {
		for _, d := range []string{".", "/", "=", ":"} {
			starts := strings.HasSuffix(texts[i], d) || i == 0 && texts[i] == ""
			ends := strings.HasPrefix(texts[i+1], d) || i == len(sources)-1 && texts[i+1] == ""
			if starts && ends && (d != "." || !dotted) {
				steps = append(steps, step{from, d, strings.Count(strings.Join(texts[:i+1], ""), d)})
				break
			}
		}
	}
	return steps, len(steps) == len(sources)
}

// rebuild returns steps that start the field afresh from its first source, and
// add the rest around it.
func rebuild(texts []string, sources []source) []step {
	steps := []step{{from: sources[0]}}
	for i, from := range sources[1:] {
		steps = append(steps, step{from, texts[i+1], atEnd})
	}
	if last := texts[len(sources)]; last != "" {
		steps = append(steps, step{source{text: last[1:]}, last[:1], atEnd})
	}
	if cut := len(texts[0]) - 1; cut >= 0 {
		steps = append(steps, step{source{text: texts[0][:cut]}, texts[0][cut:], atStart})
	}
	return steps
}

func (f *follower) add(field followed, selector types.TargetSelector) {
	list := &f.phases[field.phase]
	for _, s := range field.steps {
		target := selector
		if s.delimiter != "" {
			target.Options = &types.FieldOptions{Delimiter: s.delimiter, Index: s.index}
		}
		i := slices.IndexFunc(*list, func(r *replacement) bool { return r.from == s.from })
		if i < 0 || field.phase == rebuilding {
			i = len(*list)
			*list = append(*list, &replacement{from: s.from})
		}
		(*list)[i].targets = append((*list)[i].targets, &target)
	}
}

func (f *follower) replacements() []types.Replacement {
	var all []types.Replacement
	for _, r := range slices.Concat(f.phases[:]...) {
		out := types.Replacement{Targets: r.targets}
		if r.from.field == "" {
			out.SourceValue = &r.from.text
		} else {
			out.Source = r.from.selector()
		}
		all = append(all, out)
	}
	if f.namespace.field != "" {
		all = append(all, claim(f.namespace))
	}
	return all
}
