package chart

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/bundle-gen/bundle-gen/generator/internal/kube/kinds"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
)

var firstVersion = regexp.MustCompile(`\d+\.\d+\.\d+(-[0-9A-Za-z.-]+)?`)

// standIn takes the place of an absent dependency that values can switch off, since Helm wants
// it even then. Where it is on, the render fails with err. It reports whether it added one.
func (c *Chart) standIn(folder string, dependency *object.Node, err error) bool {
	name := object.Text(dependency, "name")
	if object.Text(dependency, "condition") == "" || !kinds.IsLabel(name) {
		return false
	}
	version := firstVersion.FindString(object.Text(dependency, "version"))
	metadata := map[string]string{"apiVersion": "v2", "name": name, "version": cmp.Or(version, "0.0.0")}
	failure := "the dependency " + name + " is absent"
	c.Files[folder+"charts/"+name+"/"+metadataFile] = object.JSON(object.From(metadata))
	c.Files[folder+"charts/"+name+"/templates/absent.yaml"] = []byte(`{{ fail "` + failure + `" }}`)
	c.absent[failure] = err
	return true
}

// absentIn returns the error of a dependency whose stand-in made Helm fail, or nil.
func (c *Chart) absentIn(said string) error {
	for _, failure := range slices.Sorted(maps.Keys(c.absent)) {
		if strings.Contains(said, failure) {
			return c.absent[failure]
		}
	}
	return nil
}
