package config

import (
	"path/filepath"
	"reflect"
	"slices"

	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
)

// Output says where each format goes.
type Output struct {
	// Folders has one for each format that is on.
	Folders map[OutputKey]Folder
	// Holds are sources that lie in an output folder on purpose.
	Holds []string `key:"holds"`
}

// Folder is a path relative to the config. It is empty for a format that is off.
type Folder string

// OutputKey is a format's key under `output:`.
type OutputKey string

var outputKeys []OutputKey

// DefineOutput gives a format its key under `output:`, which takes a folder, true
// or false. Call it in a package's variables. The format is off until a config asks for it.
func DefineOutput(key OutputKey) OutputKey {
	outputKeys = append(outputKeys, key)
	return key
}

// The formats that the config's other keys have a bearing on.
var (
	KustomizeOutput = DefineOutput("kustomize")
	HelmOutput      = DefineOutput("helm")
	OLMOutput       = DefineOutput("olm")
	KymaOutput      = DefineOutput("kyma")
)

// CRDChartOutput is the CRDs' own chart. It has no key: `crds.placement` puts it beside the main one.
const CRDChartOutput OutputKey = "helm-crds"

// OutputIn returns the formats that every service has, each in its folder below parent.
func OutputIn(parent string) Output {
	return Output{Folders: map[OutputKey]Folder{
		KustomizeOutput: KustomizeOutput.folderIn(parent),
		HelmOutput:      HelmOutput.folderIn(parent),
	}}
}

const defaultParent = "deploy"

func (k OutputKey) folderIn(parent string) Folder { return Folder(parent + "/" + string(k)) }

// setBy is the whole key that gives the format its folder.
func (k OutputKey) setBy() string {
	if k == CRDChartOutput {
		return "crds.placement"
	}
	return "output." + string(k)
}

// FolderOf returns a format's folder, or "" if it is off.
func (h *Head) FolderOf(key OutputKey) Folder {
	if key != CRDChartOutput {
		return h.Output.Folders[key]
	}
	// The sources ask too, before `crds:` is decoded.
	placement := Placement(object.Text(h.document.tree, "crds", "placement"))
	chart := h.FolderOf(HelmOutput)
	if placement != InOwnChart || chart == "" {
		return ""
	}
	return Folder(filepath.Clean(string(chart)) + "-crds")
}

// AllOutputs returns every format.
func AllOutputs() []OutputKey {
	afterChart := slices.Index(outputKeys, HelmOutput) + 1
	return slices.Insert(slices.Clone(outputKeys), afterChart, CRDChartOutput)
}

// Outputs returns the formats that are on.
func (h *Head) Outputs() []OutputKey {
	return slices.DeleteFunc(AllOutputs(), func(key OutputKey) bool { return h.FolderOf(key) == "" })
}

// OutputFolders returns the folders of the formats that are on.
func (h *Head) OutputFolders() []string {
	var folders []string
	for _, key := range h.Outputs() {
		folders = append(folders, string(h.FolderOf(key)))
	}
	return folders
}

// keysOfOutput returns those that `output:` takes.
func keysOfOutput() []string {
	var keys []string
	for _, key := range outputKeys {
		keys = append(keys, string(key))
	}
	return append(keys, "holds")
}

func (d *decoder) decodeOutput(n *object.Node, key string) {
	output := &d.config.Output
	for _, e := range d.entries(n, key) {
		switch {
		case !slices.Contains(keysOfOutput(), e.name):
			d.errorf(e.key, "unknown key %q%s", e.name, diag.Suggest(e.name, keysOfOutput()))
		case e.name == "holds":
			d.decode(e.value, reflect.ValueOf(&output.Holds).Elem(), e.key)
		case !object.IsNull(e.value):
			d.decodeFolder(e.value, OutputKey(e.name))
		}
	}
}

// decodeFolder takes a path, false for none, or true for the default.
func (d *decoder) decodeFolder(n *object.Node, key OutputKey) {
	folders := d.config.Output.Folders
	on, isBool := parseBool(n.Value)
	switch {
	case !d.isScalar(n, key.setBy()):
	case n.Value == "":
		d.errorf(key.setBy(), "%s is empty; name a folder, or turn the format off with false", key.setBy())
	case !isBool:
		folders[key] = Folder(n.Value)
	case !on:
		delete(folders, key)
		d.off = append(d.off, key)
	case !key.hasSection():
		folders[key] = key.folderIn(defaultParent)
	}
}

// hasSection reports whether the format is turned on by a top-level key of its name.
func (k OutputKey) hasSection() bool { return slices.Contains(switchingSections, string(k)) }

// settleOutput turns on the formats whose section is there, and no others that have one.
func (d *decoder) settleOutput() {
	folders := d.config.Output.Folders
	if d.config.HasOwnChart() && object.IsNull(object.Get(d.config.document.tree, "output", string(HelmOutput))) {
		delete(folders, HelmOutput)
	}
	for _, key := range outputKeys {
		isThere := object.Get(d.config.document.tree, string(key)) != nil
		switch {
		case !key.hasSection():
		case !isThere && folders[key] != "":
			d.errorf(key.setBy(), "%s needs the section `%s:`; add it, or remove the key", key.setBy(), key)
		case isThere && folders[key] == "" && !slices.Contains(d.off, key):
			folders[key] = key.folderIn(defaultParent)
		}
	}
}

// validateOutputFolders refuses a folder that holds what the writer must not touch.
func (d *decoder) validateOutputFolders() {
	c := d.config
	sources := slices.DeleteFunc(c.sourcePaths(), c.Held())
	slices.Sort(sources)
	var earlier []string
	for _, output := range c.Outputs() {
		key, written := output.setBy(), c.FolderOf(output)
		folder := c.Abs(string(written))
		if filepath.IsAbs(string(written)) {
			d.errorf(key, "%s is an absolute path; make it relative to the config", key)
		}
		if Within(folder, c.Abs(".")) {
			d.errorf(key, "%s (%s) contains the config; give the format a folder of its own", key, written)
		}
		for _, source := range sources {
			if Within(folder, c.Abs(source)) {
				d.errorf(key, "%s (%s) contains the source %s; move one of them, or list the source under output.holds",
					key, written, source)
			}
		}
		for _, other := range earlier {
			if Within(folder, other) || Within(other, folder) {
				d.errorf(key, "%s (%s) overlaps another format's folder; give each its own", key, written)
			}
		}
		earlier = append(earlier, folder)
	}
}
