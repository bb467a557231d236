package config

import (
	"path/filepath"
	"slices"

	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
)

// Output says where each format goes.
type Output struct {
	Kustomize Folder `key:"kustomize"`
	Helm      Folder `key:"helm"`
	OLM       Folder `key:"olm"`
	Kyma      Folder `key:"kyma"`
	// Holds are sources that lie in an output folder on purpose.
	Holds []string `key:"holds"`
}

// Folder is a path relative to the config. It is empty for a format that is off.
type Folder string

// CRDChart returns the folder of the CRDs' own chart, beside the main one, or "".
func (h *Head) CRDChart() Folder {
	// The sources ask too, before `crds:` is decoded.
	placement := Placement(object.Text(h.document.tree, "crds", "placement"))
	if placement != InOwnChart || h.Output.Helm == "" {
		return ""
	}
	return Folder(filepath.Clean(string(h.Output.Helm)) + "-crds")
}

// output is a format's folder, and the key that sets it.
type output struct {
	key    string
	folder Folder
}

func (h *Head) outputs() []output {
	all := []output{
		{"output.kustomize", h.Output.Kustomize},
		{"output.helm", h.Output.Helm},
		{"crds.placement", h.CRDChart()},
		{"output.olm", h.Output.OLM},
		{"output.kyma", h.Output.Kyma},
	}
	return slices.DeleteFunc(all, func(o output) bool { return o.folder == "" })
}

// OutputFolders returns the folders of the formats that are on.
func (h *Head) OutputFolders() []string {
	var folders []string
	for _, o := range h.outputs() {
		folders = append(folders, string(o.folder))
	}
	return folders
}

// settleOutput turns on the formats that have a section, and no others.
func (d *decoder) settleOutput() {
	d.settleFolder("olm", &d.config.Output.OLM)
	d.settleFolder("kyma", &d.config.Output.Kyma)
}

func (d *decoder) settleFolder(section string, folder *Folder) {
	key := "output." + section
	hasSection := object.Get(d.config.document.tree, section) != nil
	switch {
	case !hasSection && *folder != "":
		d.errorf(key, "%s needs the section `%s:`; add it, or remove the key", key, section)
	case hasSection && *folder == "" && !slices.Contains(d.off, key):
		*folder = Folder("deploy/" + section)
	}
}

// validateOutputFolders refuses a folder that holds what the writer must not touch.
func (d *decoder) validateOutputFolders() {
	c := d.config
	sources := slices.DeleteFunc(c.sourcePaths(), c.Holds)
	slices.Sort(sources)
	var earlier []string
	for _, out := range c.outputs() {
		folder := c.Abs(string(out.folder))
		if filepath.IsAbs(string(out.folder)) {
			d.errorf(out.key, "%s is an absolute path; make it relative to the config", out.key)
		}
		if Within(folder, c.Abs(".")) {
			d.errorf(out.key, "%s (%s) holds the config; give the format a folder of its own", out.key, out.folder)
		}
		for _, source := range sources {
			if Within(folder, c.Abs(source)) {
				d.errorf(out.key, "%s (%s) holds the source %s; move one of them, or list the source under output.holds",
					out.key, out.folder, source)
			}
		}
		for _, other := range earlier {
			if Within(folder, other) || Within(other, folder) {
				d.errorf(out.key, "%s (%s) overlaps another format's folder; give each its own", out.key, out.folder)
			}
		}
		earlier = append(earlier, folder)
	}
}
