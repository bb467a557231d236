// Package config reads bundle-gen.yaml. It takes a service's folder and gives
// a checked Config, or all of the file's errors with their lines.
package config

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
	"github.com/bundle-gen/bundle-gen/generator/internal/install"
	"github.com/bundle-gen/bundle-gen/generator/internal/kinds"
	"github.com/bundle-gen/bundle-gen/generator/internal/object"
)

// The config's file name and format version.
const (
	FileName   = "bundle-gen.yaml"
	APIVersion = "bundle-gen/v1"
)

// Config is bundle-gen.yaml. docs/config.md describes each key.
type Config struct {
	APIVersion     string                 `key:"apiVersion"`
	Name           string                 `key:"name"`
	Version        string                 `key:"version"`
	Namespace      string                 `key:"namespace"`
	Image          string                 `key:"image"`
	Sources        Sources                `key:"sources"`
	Markers        Markers                `key:"markers"`
	Controller     string                 `key:"controller"`
	Watch          Watch                  `key:"watch"`
	InstallModes   []install.Mode         `key:"installModes"`
	NamespaceScope NamespaceScope         `key:"namespaceScope"`
	ResourceScopes map[string]kinds.Scope `key:"resourceScopes"`
	KeepNames      []string               `key:"keepNames"`
	References     References             `key:"references"`
	Certificates   Certificates           `key:"certificates"`
	Overlays       map[string]Overlay     `key:"overlays"`
	Chart          Chart                  `key:"chart"`
	CRDs           CRDs                   `key:"crds"`
	Values         []Value                `key:"values"`
	Patches        []Patch                `key:"patches"`
	Templates      string                 `key:"templates"`
	Files          []File                 `key:"files"`
	Output         Output                 `key:"output"`

	// Dir is the folder that holds the file, as the user named it.
	Dir   string
	lines map[string]int
}

// Sources says where the install is described.
type Sources struct {
	Go        []string `key:"go"`
	Manifests []string `key:"manifests"`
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
	OwnNamespace bool   `key:"ownNamespace"`
}

// IsSet reports whether the binary can be told.
func (w Watch) IsSet() bool { return w.Env != "" || w.Flag != "" }

// NamespaceScope says what else changes in namespace scope.
type NamespaceScope struct {
	Args               []string          `key:"args"`
	Env                map[string]string `key:"env"`
	Drop               []string          `key:"drop"`
	LimitClusterWrites bool              `key:"limitClusterWrites"`
}

// References controls the guess that an env value or argument names something.
type References struct {
	Guess  bool     `key:"guess"`
	Ignore []string `key:"ignore"`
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
func (o Overlay) Request() install.Request {
	r := install.Request{
		Scope: o.InstallScope, Namespace: o.Namespace, Watch: o.WatchNamespace, Parts: o.Parts,
		CreateNamespace: o.CreateNamespace, AggregatedRoles: o.AggregatedRoles, InstallerRole: o.InstallerRole,
	}
	if r.Scope == "" && len(r.Watch) > 0 {
		r.Scope = string(install.NamespaceScope)
	}
	return r
}

// Output says where each format goes.
type Output struct {
	Kustomize Folder `key:"kustomize"`
	Helm      Folder `key:"helm"`
}

// Folder is a path relative to the config. It is empty for a format that is off.
type Folder string

// CRDChart returns the folder of the CRDs' own chart, beside the main one, or "".
func (c *Config) CRDChart() Folder {
	if c.CRDs.Placement != InOwnChart || c.Output.Helm == "" {
		return ""
	}
	return Folder(filepath.Clean(string(c.Output.Helm)) + "-crds")
}

// OutputFolders returns the folders of the formats that are on.
func (c *Config) OutputFolders() []string {
	var folders []string
	for _, folder := range []Folder{c.Output.Kustomize, c.Output.Helm, c.CRDChart()} {
		if folder != "" {
			folders = append(folders, string(folder))
		}
	}
	return folders
}

// Overrides are the command line's settings, which win over the file's.
type Overrides struct{ Version, Image string }

// Defaults returns the config of a service in dir before any key is read.
func Defaults(dir string) *Config {
	return &Config{
		Version:        "0.0.0",
		NamespaceScope: NamespaceScope{LimitClusterWrites: true},
		References:     References{Guess: true},
		Certificates:   AutoCertificates,
		Output:         Output{Kustomize: "deploy/kustomize", Helm: "deploy/helm"},
		CRDs:           CRDs{Placement: InTemplates, Keep: true},
		Dir:            dir,
		lines:          map[string]int{},
	}
}

// Load reads the config in dir.
func Load(dir string, overrides Overrides) (*Config, error) {
	if info, err := os.Stat(dir); err == nil && !info.IsDir() {
		return nil, diag.Errorf(diag.Pos{File: dir}, "not a folder; name the folder that holds %s", FileName)
	}
	pos := diag.Pos{File: filepath.Join(dir, FileName)}
	data, err := os.ReadFile(pos.File)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, diag.Errorf(pos, "no such file; name the folder that holds it, or write one with `bundle-gen init`")
	}
	if err != nil {
		return nil, err
	}
	return Parse(dir, data, overrides)
}

// Parse reads the text of a config that belongs in dir.
func Parse(dir string, data []byte, overrides Overrides) (*Config, error) {
	c := Defaults(dir)
	docs, err := object.ParseVerbatim(c.Pos("").File, data)
	if err != nil {
		return nil, err
	}
	if len(docs) > 1 {
		return nil, diag.Errorf(diag.Pos{File: c.Pos("").File, Line: docs[1].Line}, "a second document; a config describes one service")
	}
	d := decoder{config: c, broken: map[string]bool{}}
	if len(docs) == 1 {
		d.decodeConfig(docs[0])
	}
	d.validate()
	d.override(overrides)
	return c, d.err()
}

// Pos returns the place of a key, given as a dotted path with list indexes
// (sources.go.0), or of its nearest parent that the file has.
func (c *Config) Pos(key string) diag.Pos {
	for c.lines[key] == 0 && key != "" {
		key = key[:max(strings.LastIndex(key, "."), 0)]
	}
	return diag.Pos{File: filepath.Join(c.Dir, FileName), Line: c.lines[key]}
}
