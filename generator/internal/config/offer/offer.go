// Package offer describes one install of a service. It takes what the user
// asked for, and gives a checked Install or the reason for refusing it.
package offer

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/kinds"
)

// Scope is how far an install reaches.
type Scope string

// The install scopes.
const (
	ClusterScope   Scope = "cluster"
	NamespaceScope Scope = "namespace"
)

// Mode is an install mode, as OLM names them.
type Mode string

// The install modes.
const (
	AllNamespaces   Mode = "AllNamespaces"
	OwnNamespace    Mode = "OwnNamespace"
	SingleNamespace Mode = "SingleNamespace"
	MultiNamespace  Mode = "MultiNamespace"
)

// Modes lists every mode.
var Modes = []Mode{AllNamespaces, OwnNamespace, SingleNamespace, MultiNamespace}

// Part is a share of an install that one kind of person applies.
type Part string

// The parts.
const (
	CRDs       Part = "crds"
	Cluster    Part = "cluster"
	Controller Part = "controller"
)

// Parts lists every part.
var Parts = []Part{CRDs, Cluster, Controller}

// Option names objects that an install holds only on request.
type Option string

// The options.
const (
	AggregatedRoles Option = "aggregatedRoles"
	InstallerRole   Option = "installerRole"
	// ChartOnly objects are switched on by a chart value, and by nothing else.
	ChartOnly Option = "chartOnly"
)

// Reasons for refusing an install. The chart fails with the same words.
const (
	BadScope       = `invalid install scope %q; use "cluster" or "namespace"`
	BadNamespace   = `invalid namespace %q: ` + kinds.LabelRule
	BadWatched     = `invalid namespace %q in watchNamespace: ` + kinds.LabelRule
	WatchInCluster = `watchNamespace (--watch-namespace) is set, ` +
		`but installScope (--install-scope) is "cluster", which watches every namespace; ` +
		`set the scope to "namespace" or clear the list`
	ModeNotOffered = `install mode %s is not offered by this service, which offers: %s; ` +
		`choose another scope or watch list`
	InstallerScope = `the installer role is for tenants, but installScope (--install-scope) is "cluster"; ` +
		`set the scope to "namespace"`
)

// Request is an install as the user asks for it. Zero values take the defaults.
type Request struct {
	Scope           string
	Namespace       string
	Watch           []string // an item may itself be a comma-separated list
	Parts           []string
	CreateNamespace bool
	AggregatedRoles bool
	InstallerRole   bool
}

// Offer is what a service allows, and its defaults.
type Offer struct {
	Namespace string
	Modes     []Mode
	// WatchesOwn is set if the binary watches its own namespace whatever it is told.
	WatchesOwn bool
}

// DefaultScope is cluster scope, unless the service does not offer it.
func (o Offer) DefaultScope() Scope {
	if o.Has(AllNamespaces) {
		return ClusterScope
	}
	return NamespaceScope
}

// Has reports whether the service offers any of the modes.
func (o Offer) Has(modes ...Mode) bool {
	return slices.ContainsFunc(modes, func(m Mode) bool { return slices.Contains(o.Modes, m) })
}

// ModeList returns the offered modes for a message.
func (o Offer) ModeList() string {
	names := make([]string, len(o.Modes))
	for i, mode := range o.Modes {
		names[i] = string(mode)
	}
	return strings.Join(names, ", ")
}

// Example returns a request for a mode, with made-up namespaces to watch.
func (o Offer) Example(mode Mode) Request {
	others := []string{"watched", "also-watched", "other"}
	others = slices.DeleteFunc(others, func(name string) bool { return name == o.Namespace })
	switch mode {
	case AllNamespaces:
		return Request{Scope: string(ClusterScope)}
	case SingleNamespace:
		return Request{Scope: string(NamespaceScope), Watch: others[:1]}
	case MultiNamespace:
		return Request{Scope: string(NamespaceScope), Watch: others[:2]}
	}
	return Request{Scope: string(NamespaceScope)}
}

// Install is a checked request.
type Install struct {
	Mode      Mode
	Namespace string
	// Watch is what the binary is told to watch. It is empty in cluster scope.
	Watch []string
	// Watched is Watch, and the install namespace if the binary adds that itself.
	Watched         []string
	Parts           []Part
	Options         []Option
	CreateNamespace bool
	// Widest also holds every rule and object that the service's own values can switch on.
	Widest bool
}

// Resolve checks a request against the offer, and reports all that is wrong with it.
func (o Offer) Resolve(r Request) (Install, error) {
	in := Install{Namespace: r.Namespace, Watch: splitList(r.Watch), CreateNamespace: r.CreateNamespace}
	var errs []error
	if in.Namespace == "" {
		in.Namespace = o.Namespace
	}
	if !kinds.IsLabel(in.Namespace) {
		errs = append(errs, fmt.Errorf(BadNamespace, in.Namespace))
	}
	for _, namespace := range in.Watch {
		if !kinds.IsLabel(namespace) {
			errs = append(errs, fmt.Errorf(BadWatched, namespace))
		}
	}
	for _, part := range splitList(r.Parts) {
		if !slices.Contains(Parts, Part(part)) {
			errs = append(errs, fmt.Errorf("unknown part %q%s", part, diag.Suggest(part, Parts)))
		}
		in.Parts = append(in.Parts, Part(part))
	}
	if r.Parts == nil {
		in.Parts = Parts
	} else if len(in.Parts) == 0 {
		errs = append(errs, fmt.Errorf("the list of parts is empty%s", diag.Suggest("", Parts)))
	}
	if r.AggregatedRoles {
		in.Options = append(in.Options, AggregatedRoles)
	}
	if r.InstallerRole {
		in.Options = append(in.Options, InstallerRole)
	}
	errs = append(errs, o.setMode(&in, r))
	return in, errors.Join(errs...)
}

func (o Offer) setMode(in *Install, r Request) error {
	scope := Scope(r.Scope)
	if scope == "" {
		scope = o.DefaultScope()
	}
	switch {
	case scope != ClusterScope && scope != NamespaceScope:
		return fmt.Errorf(BadScope, scope)
	case scope == ClusterScope && len(in.Watch) > 0:
		return errors.New(WatchInCluster)
	case scope == ClusterScope && r.InstallerRole:
		return errors.New(InstallerScope)
	case scope == ClusterScope:
		in.Mode = AllNamespaces
	case len(in.Watch) > 1:
		in.Mode = MultiNamespace
	case len(in.Watch) == 1 && in.Watch[0] != in.Namespace:
		in.Mode = SingleNamespace
	default:
		in.Mode = OwnNamespace
		in.Watch = []string{in.Namespace}
	}
	in.Watched = in.Watch
	if scope == NamespaceScope && o.WatchesOwn && !slices.Contains(in.Watch, in.Namespace) {
		in.Watched = append(slices.Clone(in.Watch), in.Namespace)
	}
	if !o.Has(in.Mode) {
		return fmt.Errorf(ModeNotOffered, in.Mode, o.ModeList())
	}
	return nil
}

// splitList splits items at commas, trims them, and drops empty and repeated ones.
func splitList(items []string) []string {
	var list []string
	seen := map[string]bool{"": true}
	for item := range strings.SplitSeq(strings.Join(items, ","), ",") {
		item = strings.TrimSpace(item)
		if !seen[item] {
			seen[item] = true
			list = append(list, item)
		}
	}
	return list
}
