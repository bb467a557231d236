package config

import (
	"errors"
	"io/fs"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/bundle-gen/bundle-gen/generator/internal/config/tmpl"
	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
)

// expansion is a document in the making. It copies the layers, and runs the
// templates in their strings.
type expansion struct {
	document
	report diag.Report
	// dataFiles name the files behind Service.Data, for messages.
	dataFiles []string
}

// expand returns a layer's tree, with its paths relative to the service.
func (x *expansion) expand(l layer) *object.Node {
	tree := object.Map()
	x.origins[tree] = l.posOf(l.root)
	for i := 0; i < len(l.root.Content); i += 2 {
		key := l.root.Content[i]
		value := l.root.Content[i+1]
		tree.Content = append(tree.Content, x.copy(l, key.Value, key), x.copy(l, key.Value, value))
	}
	object.Delete(tree, "extends")
	object.Delete(tree, "preset")
	if l.section != "" {
		tree = object.Get(tree, l.section)
	}
	if !l.own {
		for _, path := range pathsBesideFile(tree) {
			x.rebase(l, path)
		}
	}
	return tree
}

// pathsBesideFile returns the paths that are relative to the file that names them.
func pathsBesideFile(tree *object.Node) []*object.Node {
	paths := []*object.Node{object.Get(tree, "olm", "icon")}
	paths = append(paths, asItems(object.Get(tree, "templates"))...)
	for _, patch := range slices.Concat(object.Items(tree, "patches"), object.Items(tree, "olm", "patches")) {
		paths = append(paths, object.Get(patch, "path"))
	}
	return paths
}

// rebase makes a path that lies beside an extended file relative to the service.
func (x *expansion) rebase(l layer, n *object.Node) {
	if object.Text(n) == "" || filepath.IsAbs(n.Value) {
		return
	}
	path := beside(l.file, n.Value)
	if !strings.HasPrefix(path, presetPrefix) {
		if rel, err := filepath.Rel(RealPath(x.dir), RealPath(path)); err == nil {
			path = rel
		}
	}
	n.Value = filepath.ToSlash(path)
}

// readData fills Service.Data, which all other strings can use.
func (x *expansion) readData() {
	var merged *object.Node
	for _, l := range x.layers {
		if n := object.Get(l.root, "data"); n != nil {
			merged = x.origins.merge("data", merged, x.copy(l, "data", n))
		}
	}
	x.service.Data = map[string]any{}
	for name, n := range object.Fields(merged) {
		if !object.IsString(n) {
			continue // the decoder reports it
		}
		data, err := x.readDataFile(n.Value, x.origins[n])
		x.report.Add(err)
		x.service.Data[name] = data
		x.dataFiles = append(x.dataFiles, n.Value)
	}
}

func (x *expansion) readDataFile(file string, named diag.Pos) (any, error) {
	path := resolve(x.dir, file)
	text, err := x.files.load(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, diag.Errorf(named, "data %s: no such file; paths are relative to the service's %s", file, FileName)
	}
	if err != nil {
		return nil, err
	}
	docs, err := object.Parse(path, text)
	if err != nil {
		return nil, err
	}
	if len(docs) != 1 {
		return nil, diag.Errorf(named, "data %s contains %d documents; it must contain one", file, len(docs))
	}
	var data any
	err = object.Decode(docs[0], &data)
	return data, err
}

// copy returns a node of a layer, which lies below the top-level key.
func (x *expansion) copy(l layer, top string, n *object.Node) *object.Node {
	var out *object.Node
	if !l.own && strings.Contains(object.Text(n), "[[") {
		out = x.run(l.posOf(n), top, n.Value)
	} else {
		out = new(*n)
		out.Content = make([]*object.Node, len(n.Content))
		for i, child := range n.Content {
			inner := l
			// Each install fills in the templates of these values.
			inner.own = l.own || top == KeptChartKey && child == object.Get(n, "namespaceValues")
			out.Content[i] = x.copy(inner, top, child)
		}
	}
	x.origins[out] = l.posOf(n)
	return out
}

// givesData matches a string whose result is a list, a map or a number.
var givesData = regexp.MustCompile(`(?s)^\s*\[\[.*\btoJson\b[^\]]*\]\]\s*$`)

func (x *expansion) run(pos diag.Pos, top, text string) *object.Node {
	if !x.sourcesRead && strings.Contains(text, ".CRDs") {
		x.waiting[top] = pos
		return object.String(text)
	}
	if x.service.Name == "" {
		x.usesName = append(x.usesName, top)
	}
	result, err := tmpl.Run(top, text, x.service)
	if err != nil {
		x.report.Errorf(pos, "%w; %s", err, x.adviceFor(text))
		return object.String("")
	}
	if givesData.MatchString(text) {
		if n, err := object.FromJSON(result); err == nil {
			x.origins.placeAll(n, pos)
			return n
		}
	}
	return object.String(string(result))
}

func (x *expansion) adviceFor(text string) string {
	if strings.Contains(text, ".Data") && len(x.dataFiles) > 0 {
		return "check " + strings.Join(x.dataFiles, " and ")
	}
	return `a string can use .Name, .Version, .CRDs and .Data, and [[ "[[" ]] gives the brackets themselves`
}

// placeAll gives a node, and all below it, one place.
func (p origins) placeAll(n *object.Node, pos diag.Pos) {
	p[n] = pos
	for _, child := range n.Content {
		p.placeAll(child, pos)
	}
}

// refuseWaiting reports the keys that use the CRDs, but are needed to find them.
func (x *expansion) refuseWaiting() {
	for _, key := range slices.Sorted(maps.Keys(x.waiting)) {
		if isHeadKey(key) || key == "version" || key == "data" {
			x.report.Errorf(x.waiting[key], "%s cannot use .CRDs, which are known only once the sources are read", key)
		}
	}
}
