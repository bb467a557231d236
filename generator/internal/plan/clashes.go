package plan

import (
	"errors"
	"fmt"
	"slices"

	"github.com/bundle-gen/bundle-gen/generator/internal/config/offer"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
)

// Clash is a namespace that holds an object of the bundle for good, and that
// another of the same kind and name may come into.
type Clash struct {
	// ID is that of the object which stays.
	ID   object.ID
	Case Case
	// Watched is set if the other goes into each watched namespace, not into the install's.
	Watched bool
}

// Reason is why an install is refused that has the clash. The chart fails with the same words.
func (c Clash) Reason() string {
	const reason = "the bundle has one %s in %s, and this install would put a second one there; %s, " +
		"or rename one of them in the sources"
	remedy := "install it in another namespace"
	if c.Watched {
		remedy = "watch other namespaces"
	}
	return fmt.Sprintf(reason, c.ID.Label(), c.ID.Namespace, remedy)
}

func findClashes(entries []*Entry, cases []Case) []Clash {
	var clashes []Clash
	for _, c := range cases {
		moving := map[object.ID]*Variant{}
		var staying []object.ID
		for _, e := range entries {
			switch v := e.Variants[c]; {
			case v == nil || e.Suffixed && c != ClusterWide:
			case v.ID().Namespace == "":
				moving[v.ID()] = v
			default:
				staying = append(staying, v.ID())
			}
		}
		for _, id := range staying {
			if other := moving[object.ID{GroupKind: id.GroupKind, Name: id.Name}]; other != nil {
				clashes = append(clashes, Clash{ID: id, Case: c, Watched: other.PerNamespace})
			}
		}
	}
	return clashes
}

// Check returns an error for an install in which one object would replace another.
func (p *Plan) Check(in offer.Install) error {
	var errs []error
	for _, clash := range p.Clashes {
		places := []string{in.Namespace}
		if clash.Watched {
			places = in.Watched
		}
		if clash.Case == CaseOf(in.Mode) && slices.Contains(places, clash.ID.Namespace) {
			errs = append(errs, errors.New(clash.Reason()))
		}
	}
	return errors.Join(errs...)
}
