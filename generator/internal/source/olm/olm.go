// Package olm is the source for a registry+v1 bundle. It takes the bundle's
// folder, and gives what OLM would install for all namespaces, and the config
// keys that make the other modes come out as OLM's do.
package olm

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/operator-framework/api/pkg/operators/v1alpha1"

	"github.com/bundle-gen/bundle-gen/generator/internal/config"
	"github.com/bundle-gen/bundle-gen/generator/internal/config/offer"
	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/kinds"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/olmrules"
	"github.com/bundle-gen/bundle-gen/generator/internal/source/manifests"
)

// Settings are config keys, which the user's own replace.
type Settings struct {
	Name    string `json:"name"`
	Version string `json:"version,omitempty"`
	Watch   struct {
		Env        string `json:"env,omitempty"`
		Annotation string `json:"annotation"`
	} `json:"watch"`
	InstallModes   []offer.Mode           `json:"installModes"`
	Tiers          map[string]config.Tier `json:"tiers"`
	Certificates   config.Certificates    `json:"certificates"`
	NamespaceScope struct {
		LimitClusterWrites bool `json:"limitClusterWrites"`
	} `json:"namespaceScope"`
}

type reader struct {
	dir    string
	report *diag.Report
	csv    *object.Object
	spec   v1alpha1.ClusterServiceVersionSpec
	// namespace stands for the install namespace.
	namespace string
	objects   []*object.Object
	// servers are the Deployments that serve webhooks.
	servers  []*object.Object
	settings Settings
}

// IsBundle reports whether a folder looks like a bundle.
func IsBundle(dir string) bool {
	text, _ := object.ReadFile(filepath.Join(dir, "metadata", "annotations.yaml"))
	entries, _ := os.ReadDir(filepath.Join(dir, "manifests"))
	isCSV := func(e os.DirEntry) bool { return strings.Contains(e.Name(), ".clusterserviceversion.") }
	return strings.Contains(string(text), olmrules.BundlePrefix) || slices.ContainsFunc(entries, isCSV)
}

// Read reads sources.olm. It returns nothing if the key is absent, or on an error.
func Read(cfg *config.Head, report *diag.Report) ([]*object.Object, *Settings) {
	if cfg.Sources.OLM == "" {
		return nil, nil
	}
	r := reader{dir: cfg.Path(cfg.Sources.OLM), report: new(diag.Report)}
	defer report.Merge(r.report)
	if info, err := os.Stat(filepath.Join(r.dir, "manifests")); err != nil || !info.IsDir() {
		report.Errorf(cfg.Pos("sources.olm"),
			"source %s is not an OLM bundle; name the folder that contains manifests/ and metadata/", cfg.Sources.OLM)
		return nil, nil
	}
	for _, step := range []func(){
		r.readManifests,
		func() { r.check(cfg.Sources.IgnoreDependencies) },
		r.readSettings,
		r.addDeployments,
		r.addPermissions,
		r.addWebhooks,
		func() { r.mountCertificates(cfg) },
	} {
		step()
		if r.report.Failed() {
			return nil, nil
		}
	}
	return r.objects, &r.settings
}

func (r *reader) readManifests() {
	folder := filepath.Join(r.dir, "manifests")
	entries, err := os.ReadDir(folder)
	r.report.Add(err)
	for _, entry := range entries {
		path := filepath.Join(folder, entry.Name())
		if entry.IsDir() {
			r.report.Errorf(diag.Pos{File: path}, "a bundle's manifests/ cannot contain a folder; move its files up")
		}
		if entry.IsDir() || !manifests.IsManifestFile(path) {
			continue
		}
		for _, o := range manifests.ReadPath(path, r.report) {
			switch {
			case o.Is(olmrules.CSV) && r.csv != nil:
				r.report.Errorf(o.Pos, "a second ClusterServiceVersion, after that at %s; a bundle has one", r.csv.Pos)
			case o.Is(olmrules.CSV):
				r.csv = o
			case !olmrules.Allows(o.ID().Kind):
				r.report.Errorf(o.Pos,
					"OLM refuses a bundle that contains the kind %s; move it to sources.manifests", o.ID().Kind)
			default:
				object.Delete(o.Root, "metadata", "namespace") // OLM puts them all into the install namespace
				r.objects = append(r.objects, o)
			}
		}
	}
	switch {
	case r.report.Failed():
	case r.csv == nil:
		r.report.Errorf(diag.Pos{File: folder},
			"no ClusterServiceVersion; a bundle has one. For plain manifests, use sources.manifests")
	default:
		if err := object.Decode(object.Get(r.csv.Root, "spec"), &r.spec); err != nil {
			r.report.Errorf(r.csv.PosOf("spec"), "this ClusterServiceVersion is malformed: %w", err)
		}
	}
}

// metadata returns a file of metadata/, whose Root is nil if the bundle lacks it.
func (r *reader) metadata(name string) *object.Object {
	file := filepath.Join(r.dir, "metadata", name)
	text, _ := object.ReadFile(file)
	docs, err := object.Parse(file, text)
	r.report.Add(err)
	o := &object.Object{Pos: diag.Pos{File: file, Line: 1}}
	if len(docs) > 0 {
		o.Root = docs[0]
	}
	return o
}

func (r *reader) readSettings() {
	s := &r.settings
	stem, _, _ := strings.Cut(r.csv.Name(), ".")
	annotations := object.TextMap(r.metadata("annotations.yaml").Root, "annotations")
	s.Name = strings.ReplaceAll(cmp.Or(annotations[olmrules.BundlePrefix+"package.v1"], stem), ".", "-")
	s.Version = object.Text(r.csv.Root, "spec", "version")
	s.Watch.Annotation = olmrules.TargetNamespaces
	s.Certificates = config.CertManager
	s.Tiers = map[string]config.Tier{}
	for _, mode := range offer.Modes {
		supported := v1alpha1.InstallMode{Type: v1alpha1.InstallModeType(mode), Supported: true}
		if slices.Contains(r.spec.InstallModes, supported) {
			s.InstallModes = append(s.InstallModes, mode)
		}
	}
	if len(s.InstallModes) == 0 {
		r.report.Errorf(r.csv.PosOf("spec", "installModes"),
			"the bundle supports no install mode; mark at least one as supported")
	}
	r.namespace = object.Text(r.csv.Root, "metadata", "annotations", olmrules.SuggestedNamespace)
	if !kinds.IsLabel(r.namespace) {
		r.namespace = kinds.Fit(s.Name+"-system", kinds.NameLimit)
	}
}

// add makes an object, which counts as lying at a path of the CSV.
func (r *reader) add(kind object.GroupKind, name string, at ...string) *object.Object {
	o := &object.Object{Root: object.New(kind, name), Pos: r.csv.PosOf(at...)}
	r.objects = append(r.objects, o)
	return o
}

func (r *reader) find(kind object.GroupKind, name string) *object.Object {
	for _, o := range r.objects {
		if o.Is(kind) && o.Name() == name {
			return o
		}
	}
	return nil
}
