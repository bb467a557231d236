// Package config reads bundle-gen.yaml. It takes a service's folder and gives
// a checked Config, or all of the file's errors with their lines.
package config

import (
	"path/filepath"
	"strings"

	"github.com/bundle-gen/bundle-gen/generator/internal/config/offer"
	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/kinds"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/workload"
)

// The config's file name and format version.
const (
	FileName   = "bundle-gen.yaml"
	APIVersion = "bundle-gen/v1"
)

// Config is bundle-gen.yaml. docs/config.md describes each key.
type Config struct {
	APIVersion         string                 `key:"apiVersion"`
	Name               string                 `key:"name"`
	Preset             string                 `key:"preset"`
	Extends            []string               `key:"extends"`
	Data               map[string]string      `key:"data"`
	Version            string                 `key:"version"`
	BareVersion        bool                   `key:"bareVersion"`
	Namespace          string                 `key:"namespace"`
	Image              string                 `key:"image"`
	Sources            Sources                `key:"sources"`
	Markers            Markers                `key:"markers"`
	Controller         string                 `key:"controller"`
	Watch              Watch                  `key:"watch"`
	InstallModes       []offer.Mode           `key:"installModes"`
	NamespaceScope     NamespaceScope         `key:"namespaceScope"`
	SplitRoles         bool                   `key:"splitRoles"`
	Tiers              map[string]Tier        `key:"tiers"`
	Grants             []Grant                `key:"grants"`
	ResourceScopes     map[string]kinds.Scope `key:"resourceScopes"`
	KeepNames          []string               `key:"keepNames"`
	References         References             `key:"references"`
	Certificates       Certificates           `key:"certificates"`
	Overlays           map[string]Overlay     `key:"overlays"`
	Chart              Chart                  `key:"chart"`
	CRDs               CRDs                   `key:"crds"`
	Values             []Value                `key:"values"`
	Patches            []Patch                `key:"patches"`
	Templates          []string               `key:"templates"`
	Files              []File                 `key:"files"`
	Lint               Lint                   `key:"lint"`
	DefaultConfig      *DefaultConfig         `key:"defaultConfig"`
	Twins              []Twin                 `key:"twins"`
	ManagementPolicies *ManagementPolicies    `key:"managementPolicies"`
	OLM                *OLM                   `key:"olm"`
	Kyma               *Kyma                  `key:"kyma"`
	Output             Output                 `key:"output"`
	FileNames          map[string]string      `key:"fileNames"`
	ChartOnly          *object.Node           `key:"chartOnly"`

	// Dir is the folder that holds the file, as the user named it.
	Dir     string
	Service Service
	// Inputs are the real paths of the manifests that were read.
	Inputs []string

	layers    []layer
	overrides Overrides
	merged    *object.Node
	// templates has the index in Templates of each template's folder.
	templates map[string]int
	places    map[string]diag.Pos
	ownValues valueIndex
	// valueSettings holds the flags and variables that values set.
	valueSettings map[string]bool
}

// Sources says where the install is described.
type Sources struct {
	Go        []string `key:"go"`
	Manifests []string `key:"manifests"`
	OLM       string   `key:"olm"`
	// IgnoreDependencies accepts an OLM bundle that depends on others.
	IgnoreDependencies bool `key:"ignoreDependencies"`
}

// Markers holds the options that controller-gen takes on its command line.
type Markers struct {
	RoleName                   string `key:"roleName"`
	GenerateEmbeddedObjectMeta bool   `key:"generateEmbeddedObjectMeta"`
	IgnoreUnexportedFields     bool   `key:"ignoreUnexportedFields"`
	MaxDescLen                 *int   `key:"maxDescLen"`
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
		Scope: o.InstallScope, Namespace: o.Namespace, Watch: o.WatchNamespace, Parts: o.Parts,
		CreateNamespace: o.CreateNamespace, AggregatedRoles: o.AggregatedRoles, InstallerRole: o.InstallerRole,
	}
	if r.Scope == "" && len(r.Watch) > 0 {
		r.Scope = string(offer.NamespaceScope)
	}
	return r
}

// Overrides are the command line's settings, which win over the file's.
type Overrides struct{ Version, Image string }

// NoVersion is the version of a service that names none.
const NoVersion = "0.0.0"

// VersionGiven reports whether the version came from the command line.
func (c *Config) VersionGiven() bool { return c.overrides.Version != "" }

// Defaults returns the config of a service in dir before any key is read.
func Defaults(dir string) *Config {
	return &Config{
		Version:        NoVersion,
		NamespaceScope: NamespaceScope{LimitClusterWrites: true, Suffix: true},
		References:     References{Guess: true},
		Certificates:   AutoCertificates,
		Output:         Output{Kustomize: "deploy/kustomize", Helm: "deploy/helm"},
		CRDs:           CRDs{Placement: InTemplates, Keep: true},
		Dir:            dir,
		places:         map[string]diag.Pos{},
		SplitRoles:     true,
		Chart:          Chart{Names: FixedNames},
	}
}

// Pos returns the place of a key, given as a dotted path with list indexes
// (sources.go.0), or of its nearest parent that the file has.
func (c *Config) Pos(key string) diag.Pos {
	for ; key != ""; key = parentKey(key) {
		if pos := c.places[key]; pos.File != "" {
			return pos
		}
	}
	return diag.Pos{File: filepath.Join(c.Dir, FileName)}
}

func parentKey(key string) string { return key[:max(strings.LastIndex(key, "."), 0)] }
