package config

import (
	"fmt"
	"maps"
	"slices"
)

// fileCache holds the files that a config names, by their paths.
type fileCache map[string]cachedFile

// cachedFile keeps an error until something asks for the file. So it is reported
// with that key's advice, and only by a run that needs the file.
type cachedFile struct {
	data []byte
	err  error
}

// load returns a file, which it reads the first time.
func (c fileCache) load(path string) ([]byte, error) {
	file, known := c[path]
	if !known {
		file.data, file.err = readFile(path)
		c[path] = file
	}
	return file.data, file.err
}

// namedFiles returns the files that the stages after the sources ask for.
func (c *Config) namedFiles() []string {
	var files []string
	patches := c.Patches
	if c.DefaultConfig != nil {
		files = append(files, c.DefaultConfig.File)
	}
	if c.OLM != nil {
		files = append(files, c.OLM.Base, c.OLM.Icon)
		patches = slices.Concat(patches, c.OLM.Patches)
	}
	if c.Kyma != nil {
		files = append(files, c.Kyma.Security)
	}
	for _, p := range patches {
		files = append(files, p.Path)
	}
	for name := range c.templates {
		files = append(files, c.templatePath(name))
	}
	return slices.DeleteFunc(files, func(file string) bool { return file == "" })
}

// readNamedFiles is the config's last look at the disk for a file's content.
func (d *decoder) readNamedFiles() {
	c := d.config
	d.listTemplates()
	d.readKeptName()
	// Another config of the same service may be in use by now.
	c.document.files = maps.Clone(c.document.files)
	for _, file := range c.namedFiles() {
		_, _ = c.document.files.load(c.Path(file)) // ReadFile returns the error
	}
}

// ReadFile returns a file that the config names, as it was when the config was
// completed. The caller must not change the bytes.
func (c *Config) ReadFile(file string) ([]byte, error) {
	path := c.Path(file)
	cached, known := c.document.files[path]
	if !known {
		return nil, fmt.Errorf("%s is not among the files that the config names", path)
	}
	return cached.data, cached.err
}
