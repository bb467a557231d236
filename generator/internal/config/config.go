// Package config reads bundle-gen.yaml. It takes a service's folder and gives
// a checked Config, or all of the file's errors with their lines.
//
// That takes two steps, with the sources between them. Load gives the Head, which is
// what the sources need. Complete adds the rest, and reads the files that it names.
package config

import (
	"maps"
	"slices"
	"strings"

	"github.com/bundle-gen/bundle-gen/generator/internal/config/offer"
	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/kinds"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/workload"
)

// The config's file name and format version.
const (
	FileName   = "bundle-gen.yaml"
	APIVersion = "bundle-gen/v1"
)

// Config is bundle-gen.yaml. The package reference describes each key.
type Config struct {
	Head
	Imitation

	Preset             string                 `key:"preset"`
	Extends            []string               `key:"extends"`
	Data               map[string]string      `key:"data"`
	Version            string                 `key:"version"`
	Namespace          string                 `key:"namespace"`
	Image              string                 `key:"image"`
	Controller         string                 `key:"controller"`
	Watch              Watch                  `key:"watch"`
	InstallModes       []offer.Mode           `key:"installModes"`
	NamespaceScope     NamespaceScope         `key:"namespaceScope"`
	Tiers              map[string]Tier        `key:"tiers"`
	Grants             []Grant                `key:"grants"`
	ResourceScopes     map[string]kinds.Scope `key:"resourceScopes"`
	KeepNames          []string               `key:"keepNames"`
	References         References             `key:"references"`
	Certificates       Certificates           `key:"certificates"`
	WithoutWebhooks    WithoutWebhooks        `key:"withoutWebhooks"`
	Overlays           map[string]Overlay     `key:"overlays"`
	Chart              Chart                  `key:"chart"`
	CRDs               CRDs                   `key:"crds"`
	Values             []Value                `key:"values"`
	Patches            []Patch                `key:"patches"`
	Files              []File                 `key:"files"`
	Lint               Lint                   `key:"lint"`
	Verify             Verify                 `key:"verify"`
	DefaultConfig      *DefaultConfig         `key:"defaultConfig"`
	Twins              []Twin                 `key:"twins"`
	InUse              []InUse                `key:"inUse"`
	ManagementPolicies *ManagementPolicies    `key:"managementPolicies"`
	OLM                *OLM                   `key:"olm"`
	Kyma               *Kyma                  `key:"kyma"`

	Service Service
	// Inputs are the real paths of the manifests that were read.
	Inputs []string
	// IsPartial is set if the sources are only a part of the install, whose rest is in a chart.
	IsPartial bool

	// templates has the index in Templates of each template's folder.
	templates map[string]int
	ownValues valueIndex
	// renames are the indexes of the values that move a standard one.
	renames []int
	// valueSettings holds the flags and variables that values set.
	valueSettings map[string]bool
}

// Watch says how the binary is told what to watch.
type Watch struct {
	Env          string `key:"env"`
	Flag         string `key:"flag"`
	Annotation   string `key:"annotation"`
	OwnNamespace bool   `key:"ownNamespace"`
}

// Setting returns the ways in which the binary is told.
func (w Watch) Setting() workload.Watch {
	return workload.Watch{Env: w.Env, Flag: w.Flag, Annotation: w.Annotation}
}

// IsSet reports whether the binary can be told.
func (w Watch) IsSet() bool { return w.Setting().IsSet() }

// NamespaceScope says what else changes in namespace scope.
type NamespaceScope struct {
	Args               []string          `key:"args"`
	Env                map[string]string `key:"env"`
	Drop               []string          `key:"drop"`
	LimitClusterWrites bool              `key:"limitClusterWrites"`
	Suffix             bool              `key:"suffix"`
}

// WithoutWebhooks says how the binary is told to serve no webhooks.
type WithoutWebhooks struct {
	Args []string          `key:"args"`
	Env  map[string]string `key:"env"`
}

// OrUsual returns kubebuilder's way if the config names none. Other programs pass over that variable.
func (w WithoutWebhooks) OrUsual() WithoutWebhooks {
	if len(w.Args)+len(w.Env) == 0 {
		w.Env = map[string]string{"ENABLE_WEBHOOKS": "false"}
	}
	return w
}

// String lists the arguments, then the variables.
func (w WithoutWebhooks) String() string {
	words := slices.Clone(w.Args)
	for _, name := range slices.Sorted(maps.Keys(w.Env)) {
		words = append(words, name+"="+w.Env[name])
	}
	return strings.Join(words, " ")
}

// Tier says where a ClusterRole's rules hold in namespace scope.
type Tier string

// The tiers. A role is split unless the config says otherwise.
const (
	SplitTiers     Tier = "split"
	ClusterTier    Tier = "cluster"
	NamespacedTier Tier = "namespaced"
	NoTier         Tier = "none"
)

// References controls the guess that an env value or argument names something.
type References struct {
	Guess   bool     `key:"guess"`
	Ignore  []string `key:"ignore"`
	Confirm []string `key:"confirm"`
}

// Certificates says who provides the webhooks' serving certificate.
type Certificates string

// The choices for Certificates.
const (
	AutoCertificates Certificates = "auto"
	CertManager      Certificates = "cert-manager"
	NoCertificates   Certificates = "none"
)

// Overlay is a named kustomize overlay: render's settings.
type Overlay struct {
	InstallScope    string   `key:"installScope"`
	Namespace       string   `key:"namespace"`
	WatchNamespace  []string `key:"watchNamespace"`
	Parts           []string `key:"parts"`
	CreateNamespace bool     `key:"createNamespace"`
	AggregatedRoles bool     `key:"aggregatedRoles"`
	InstallerRole   bool     `key:"installerRole"`
}

// Request returns the install that the overlay asks for. A watch list implies
// namespace scope.
func (o Overlay) Request() offer.Request {
	r := offer.Request{
		Scope:           o.InstallScope,
		Namespace:       o.Namespace,
		Watch:           o.WatchNamespace,
		Parts:           o.Parts,
		CreateNamespace: o.CreateNamespace,
		AggregatedRoles: o.AggregatedRoles,
		InstallerRole:   o.InstallerRole,
	}
	if r.Scope == "" && len(r.Watch) > 0 {
		r.Scope = string(offer.NamespaceScope)
	}
	return r
}

// NoVersion is the version of a service that names none.
const NoVersion = "0.0.0"

// NamespaceFor returns the install namespace of a service or a chart that names none.
func NamespaceFor(name string) string { return kinds.Fit(name+"-system", kinds.NameLimit) }

// Defaults returns the config of a service in dir before any key is read.
func Defaults(dir string) *Config {
	return &Config{
		Head: Head{
			Dir:    dir,
			Output: OutputIn(defaultParent),
			places: map[string]diag.Pos{},
		},
		Imitation:      Imitation{SplitRoles: true},
		Version:        NoVersion,
		NamespaceScope: NamespaceScope{LimitClusterWrites: true, Suffix: true},
		References:     References{Guess: true},
		Certificates:   AutoCertificates,
		CRDs:           CRDs{Placement: InTemplates, Keep: true},
		Chart:          Chart{ChartImitation: ChartImitation{Names: FixedNames}},
	}
}
