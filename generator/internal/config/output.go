package config

import (
	"path/filepath"
	"slices"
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
func (c *Config) CRDChart() Folder {
	if c.CRDs.Placement != InOwnChart || c.Output.Helm == "" {
		return ""
	}
	return Folder(filepath.Clean(string(c.Output.Helm)) + "-crds")
}

// output is a format's folder, and the key that sets it.
type output struct {
	key    string
	folder Folder
}

func (c *Config) outputs() []output {
	all := []output{{"output.kustomize", c.Output.Kustomize}, {"output.helm", c.Output.Helm}, {"crds.placement", c.CRDChart()}, {"output.olm", c.Output.OLM}, {"output.kyma", c.Output.Kyma}}
	return slices.DeleteFunc(all, func(o output) bool { return o.folder == "" })
}

// OutputFolders returns the folders of the formats that are on.
func (c *Config) OutputFolders() []string {
	var folders []string
	for _, o := range c.outputs() {
		folders = append(folders, string(o.folder))
	}
	return folders
}

// settleOutput turns on the formats that have a section, and no others.
func (d *decoder) settleOutput() {
	settle := func(key string, on bool, folder *Folder) {
		switch {
		case !on && *folder != "":
			d.errorf("output."+key, "output.%s needs the section `%[1]s:`; add it, or remove the key", key)
		case on && *folder == "" && !slices.Contains(d.off, "output."+key):
			*folder = Folder("deploy/" + key)
		}
	}
	settle("olm", d.config.OLM != nil, &d.config.Output.OLM)
	settle("kyma", d.config.Kyma != nil, &d.config.Output.Kyma)
}
