package chart

import (
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/Masterminds/semver/v3"

	"github.com/bundle-gen/bundle-gen/generator/internal/config"
	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
)

// addDependencies does what `helm dependency build` would for the local ones that charts/ lacks.
// folder is where the chart lies in c.Files, and origin is where it lies on disk.
func (l *loader) addDependencies(c *Chart, folder, origin string, metadata *object.Node) error {
	vendored, err := l.vendored(origin, below(c.Files, folder))
	if err != nil {
		return err
	}
	l.open = append(l.open, config.RealPath(origin))
	defer func() { l.open = l.open[:len(l.open)-1] }()

	for _, dependency := range object.Items(metadata, "dependencies") {
		name := object.Text(dependency, "name")
		if slices.Contains(vendored, name) {
			continue
		}
		pos := diag.Pos{File: filepath.Join(origin, metadataFile), Line: dependency.Line}
		local, isLocal := strings.CutPrefix(object.Text(dependency, "repository"), "file://")
		if !filepath.IsAbs(local) {
			local = filepath.Join(origin, local)
		}
		switch {
		case !isLocal || isArchive(origin) || !filepath.IsLocal(name):
			err := diag.Errorf(pos, "the dependency %s is not in the chart's folder charts/, "+
				"and nothing is downloaded; run `helm dependency build %s`", name, origin)
			if !c.standIn(folder, dependency, err) {
				return err
			}
			vendored = append(vendored, name)
			continue
		case !Is(local):
			return diag.Errorf(pos,
				"the dependency %s should be in the folder %s, and that is not a chart; correct its repository",
				name, local)
		}
		if err := l.borrow(c, folder+"charts/"+name+"/", local); err != nil {
			return err
		}
		if err := checkVersion(dependency, c.Files[folder+"charts/"+name+"/"+metadataFile], pos); err != nil {
			return err
		}
		vendored = append(vendored, name) // an alias names it again
	}
	return nil
}

// checkVersion refuses what `helm dependency build` would.
// `helm template` would go on, and pass over the dependency's condition.
func checkVersion(dependency *object.Node, metadata []byte, pos diag.Pos) error {
	docs, _ := object.ParseLoosely("", metadata) // borrow has parsed it
	wanted, has := object.Text(dependency, "version"), object.Text(docs[0], "version")
	allowed, constraintErr := semver.NewConstraint(wanted)
	version, versionErr := semver.NewVersion(has)
	if constraintErr == nil && versionErr == nil && !allowed.Check(version) {
		return diag.Errorf(pos, "the dependency %s must have the version %s, and has %s; correct one of them",
			object.Text(dependency, "name"), wanted, has)
	}
	return nil
}

// borrow copies a local chart into a folder of c.
func (l *loader) borrow(c *Chart, folder, origin string) error {
	files, err := l.read(origin)
	if err != nil {
		return err
	}
	metadata, err := metadataOf(origin, files)
	if err != nil {
		return err
	}
	for name, text := range files {
		c.Files[folder+name] = text
	}
	c.borrowed[folder] = origin
	return l.addDependencies(c, folder, origin, metadata)
}

// vendored returns the names of the charts in charts/. Helm gets their archives as they
// are, so each is unpacked here once, to hold it to the limits.
func (l *loader) vendored(origin string, files Files) ([]string, error) {
	var names []string
	for _, file := range slices.Sorted(maps.Keys(files)) {
		var inner Files
		var err error
		place := filepath.Join(origin, file)
		switch {
		case isIn("charts/*.tgz", file):
			inner, err = l.unpack(place, files[file])
		case isIn("charts/*/"+metadataFile, file):
			inner, place = below(files, path.Dir(file)+"/"), filepath.Dir(place)
		default:
			continue
		}
		if err == nil {
			_, err = l.vendored(place, inner)
		}
		if err != nil {
			return nil, err
		}
		metadata, err := metadataOf(place, inner)
		if err != nil {
			return nil, err
		}
		l.sawRemoteSchema = l.sawRemoteSchema || hasRemoteSchema(inner)
		names = append(names, object.Text(metadata, "name"))
	}
	return names, nil
}

func isIn(pattern, file string) bool {
	matches, _ := path.Match(pattern, file) // the patterns are ours
	return matches
}

// below returns the files in a folder, which is empty or ends in a slash.
func below(files Files, folder string) Files {
	inner := Files{}
	for name, text := range files {
		if rest, isBelow := strings.CutPrefix(name, folder); isBelow {
			inner[rest] = text
		}
	}
	return inner
}

const schemaFile = "values.schema.json"

// hasRemoteSchema reports whether a values schema among the files refers to another file.
func hasRemoteSchema(files Files) bool {
	found := false
	for name, text := range files {
		if path.Base(name) != schemaFile {
			continue
		}
		schema, err := object.FromJSON(text)
		if err != nil {
			continue // Helm says what is wrong with it
		}
		object.Walk(schema, func(at object.Path, n *object.Node) bool {
			if len(at) == 0 || !object.IsString(n) {
				return true
			}
			isElsewhere := at.Last() == "$ref" && !strings.HasPrefix(n.Value, "#")
			isOwnDialect := at.Last() == "$schema" && !strings.Contains(n.Value, "://json-schema.org/")
			found = found || isElsewhere || isOwnDialect
			return true
		})
	}
	return found
}
