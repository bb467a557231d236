package config

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/kinds"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
)

// Head is as much of the config as the sources need. The rest has to wait for
// them, since it can use their CRDs. Complete adds it.
type Head struct {
	APIVersion string    `key:"apiVersion"`
	Name       string    `key:"name"`
	Sources    Sources   `key:"sources"`
	Markers    Markers   `key:"markers"`
	Templates  []string  `key:"templates"`
	Output     Output    `key:"output"`
	KeptChart  KeptChart `key:"keptChart"`

	// Dir is the folder that holds the file, as the user named it.
	Dir string

	document document
	// places has where each key is written.
	places map[string]diag.Pos
	// problems are the errors in the head's own keys.
	problems    problems
	standsInFor string
}

// Sources says where the install is described.
type Sources struct {
	Go        []string    `key:"go"`
	Manifests []string    `key:"manifests"`
	Chart     ChartSource `key:"chart"`
	OLM       string      `key:"olm"`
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

var headKeys = keysOf(reflect.TypeFor[Head]())

func isHeadKey(key string) bool { return slices.Contains(headKeys, key) }

// Load reads the head of the config in dir. If that has an error, it returns all
// errors of the config, and the head too unless a file cannot be read.
func Load(dir string, overrides Overrides) (*Head, error) {
	if info, err := os.Stat(dir); err == nil && !info.IsDir() {
		return nil, diag.Errorf(diag.Pos{File: dir}, "not a folder; name the folder that contains %s", FileName)
	}
	file := filepath.Join(dir, FileName)
	text, err := object.ReadFile(file)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, diag.Errorf(diag.Pos{File: file},
			"no such file; name the folder that contains it, "+
				"or write one with `bundle-gen init` (generate also takes DIR/..., for every service below DIR)")
	}
	if err != nil {
		return nil, err
	}
	return parseHead(dir, text, overrides)
}

func parseHead(dir string, text []byte, overrides Overrides) (*Head, error) {
	layers, err := readLayers(dir, text)
	if err != nil {
		return nil, err
	}
	doc, err := recipe{dir: dir, layers: layers, overrides: overrides, files: fileCache{}}.compose()
	if err != nil {
		return &Head{Dir: dir, document: doc}, err
	}
	head := decodeHead(doc)
	if head.problems.any() {
		return head, head.Check()
	}
	return head, nil
}

// decodeHead decodes and checks the head's keys.
func decodeHead(doc document) *Head {
	d := decoder{config: Defaults(doc.dir), origins: doc.origins}
	d.config.document = doc
	d.decodeKeys(doc.tree, isHeadKey)
	if d.config.Sources.OLM != "" && !doc.sourcesRead {
		// The bundle has its say in these, so they cannot be judged yet.
		d.excuse("name", "installModes")
		d.excuse(doc.usesName...)
	}
	d.validateAPIVersions(doc.trees)
	d.validateName()
	d.settleOutput()
	d.validateSources()
	d.validateOwnCharts()

	head := d.config.Head
	head.problems = d.problems
	return &head
}

func (d *decoder) validateAPIVersions(layers []*object.Node) {
	for _, tree := range layers { // merging would hide all but the last
		if n := object.Get(tree, "apiVersion"); !object.IsNull(n) && n.Value != APIVersion {
			d.errorAt(d.origins[n], "unknown apiVersion %q; this bundle-gen reads %s", n.Value, APIVersion)
		}
	}
	if d.config.APIVersion == "" {
		d.errorf("apiVersion", "apiVersion is missing; add `apiVersion: %s`", APIVersion)
	}
}

func (d *decoder) validateName() {
	switch name := d.config.Name; {
	case name == "":
		d.errorf("name", "name is missing; add the service's name, such as `name: widget-controller`")
	case !kinds.IsLabel(name):
		d.errorf("name", "invalid name %q: %s", name, kinds.LabelRule)
	}
}

func (d *decoder) validateSources() {
	sources := d.config.Sources
	none := len(sources.Go) == 0 && len(sources.Manifests) == 0 && sources.OLM == "" && sources.Chart.Path == ""
	if none && !d.settled["sources.go"] && !d.settled["sources.manifests"] && !d.settled[ChartSourceKey] {
		d.errorf("sources", "no source; add `sources: {go: [./...]}` or `sources: {manifests: [PATH]}`, "+
			"or name a chart with `sources: {chart: PATH}`")
	}
	d.refuseEmptyPaths("sources.go", sources.Go)
	d.refuseEmptyPaths("sources.manifests", sources.Manifests)
}

func (d *decoder) refuseEmptyPaths(key string, paths []string) {
	for i, path := range paths {
		if path == "" {
			d.errorf(Item(key, i), "%s has an empty path; remove it", key)
		}
	}
}

// HasTwins reports whether the config lists any, for which the Go sources keep their structs.
func (h *Head) HasTwins() bool { return len(asItems(object.Get(h.document.tree, "twins"))) > 0 }

// PatchFiles returns the files that the config names as patches.
func (h *Head) PatchFiles() []string {
	var files []string
	for _, list := range []object.Path{{"patches"}, {"olm", "patches"}} {
		for _, entry := range asItems(object.Get(h.document.tree, list...)) {
			if file := object.Text(entry, "path"); file != "" {
				files = append(files, file)
			}
		}
	}
	return files
}

// IssuesCertificates reports whether the install is to provide the webhooks' certificate.
func (h *Head) IssuesCertificates() bool {
	return object.Text(h.document.tree, "certificates") != string(NoCertificates)
}

// Pos returns the place of a key, given as a dotted path with list indexes
// (sources.go.0), or of its nearest parent that the file has.
func (h *Head) Pos(key string) diag.Pos {
	for ; key != ""; key = parentKey(key) {
		if pos := h.places[key]; pos.File != "" {
			return pos
		}
	}
	return diag.Pos{File: cmp.Or(h.standsInFor, filepath.Join(h.Dir, FileName))}
}

// StandInFor is for a config that no file holds. Messages then name the path in place of that file.
func (h *Head) StandInFor(path string) { h.standsInFor = path }

// Item returns the key of a list's item, for Pos.
func Item(key string, i int) string { return key + "." + strconv.Itoa(i) }

func parentKey(key string) string {
	if i := strings.LastIndex(key, "."); i >= 0 {
		return key[:i]
	}
	return ""
}
