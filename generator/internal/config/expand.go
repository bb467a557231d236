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
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/kinds"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
)

// Service is what the strings of an extended file, and the templates of
// objects, can use. docs/fleets.md describes it.
type Service struct {
	Name, Version string
	// ForChart is set in the config that chartOnly gives the chart.
	ForChart bool
	// CRDs are in the order of their kinds.
	CRDs []kinds.Custom
	// Data holds the files that `data:` names, whose shape only their user knows.
	Data map[string]any
}

// origins has the place of each node of the merged layers.
type origins map[*object.Node]diag.Pos

// expansion copies the layers, and runs the templates in their strings.
type expansion struct {
	cfg     *Config
	origins origins
	// early is set before the sources are read. The top-level keys whose strings
	// use the CRDs must then wait.
	early   bool
	waiting map[string]diag.Pos
	// named are the top-level keys whose strings use the name before it is known.
	named  map[string]bool
	report diag.Report
	// dataFiles name the files behind Service.Data, for messages.
	dataFiles []string
}

// last returns the scalar that the last layer with the key gives it.
func (x *expansion) last(key string) string {
	for _, l := range slices.Backward(x.cfg.layers) {
		if n := object.Get(l.root, key); n != nil {
			return n.Value
		}
	}
	return ""
}

// layers returns each layer's tree, with its paths relative to the service.
func (x *expansion) layers() []*object.Node {
	service := &x.cfg.Service
	service.Name, service.Version = x.last("name"), x.cfg.Version
	for _, version := range []string{x.last("version"), x.cfg.overrides.Version} {
		if version != "" && version != "null" {
			service.Version = version
		}
	}
	if booleans[strings.ToLower(x.last("bareVersion"))] {
		service.Version = strings.TrimPrefix(service.Version, "v")
	}
	if x.readData(); x.report.Failed() {
		return nil
	}
	var trees []*object.Node
	for _, l := range x.cfg.layers {
		tree := x.copy(l, "", l.root)
		for _, part := range []*object.Node{tree, object.Get(tree, "chartOnly"), object.Get(tree, "olm")} {
			x.rebase(l, object.Get(part, "icon"))
			x.rebase(l, asItems(object.Get(part, "templates"))...)
			for _, patch := range object.Items(part, "patches") {
				x.rebase(l, object.Get(patch, "path"))
			}
		}
		object.Delete(tree, "extends")
		object.Delete(tree, "preset")
		trees = append(trees, tree)
	}
	return trees
}

func (x *expansion) isOwn(l layer) bool { return l.root == x.cfg.layers[len(x.cfg.layers)-1].root }

// rebase makes paths that lie beside an extended file relative to the service.
func (x *expansion) rebase(l layer, paths ...*object.Node) {
	for _, n := range paths {
		if !object.IsString(n) || n.Value == "" || filepath.IsAbs(n.Value) || x.isOwn(l) {
			continue
		}
		path := beside(l.file, n.Value)
		if rel, err := filepath.Rel(x.cfg.Abs("."), RealPath(path)); err == nil && !strings.HasPrefix(path, presetPrefix) {
			path = rel
		}
		n.Value = filepath.ToSlash(path)
	}
}

func (x *expansion) readData() {
	var merged *object.Node
	for _, l := range x.cfg.layers {
		if n := object.Get(l.root, "data"); n != nil {
			merged = x.origins.merge("data", merged, x.copy(l, "data", n))
		}
	}
	x.cfg.Service.Data = map[string]any{}
	for name, n := range object.Fields(merged) {
		if !object.IsString(n) {
			continue // the decoder reports it
		}
		text, err := x.cfg.ReadFile(n.Value)
		docs, parseErr := object.Parse(x.cfg.Path(n.Value), text)
		switch {
		case errors.Is(err, fs.ErrNotExist):
			x.report.Errorf(x.origins[n], "data %s: no such file; paths are relative to the service's %s", n.Value, FileName)
		case err != nil || parseErr != nil:
			x.report.Add(errors.Join(err, parseErr))
		case len(docs) != 1:
			x.report.Errorf(x.origins[n], "data %s holds %d documents; it must hold one", n.Value, len(docs))
		default:
			var data any
			x.report.Add(object.Decode(docs[0], &data))
			x.cfg.Service.Data[name] = data
			x.dataFiles = append(x.dataFiles, n.Value)
		}
	}
}

// copy returns a node of a layer, which lies below the top-level key.
func (x *expansion) copy(l layer, top string, n *object.Node) *object.Node {
	out := *n
	out.Content = make([]*object.Node, len(n.Content))
	for i, child := range n.Content {
		key := top
		if n == l.root {
			key = n.Content[i-i%2].Value
		}
		out.Content[i] = x.copy(l, key, child)
	}
	// The service's own strings stay text: it can write its name out.
	if object.IsString(n) && strings.Contains(n.Value, "[[") && !x.isOwn(l) && !l.plain {
		out = *x.run(l.posOf(n), top, n.Value)
	}
	x.origins[&out] = l.posOf(n)
	return &out
}

// givesData matches a string whose result is a list, a map or a number.
var givesData = regexp.MustCompile(`(?s)^\s*\[\[.*\btoJson\b[^\]]*\]\]\s*$`)

func (x *expansion) run(pos diag.Pos, top, text string) *object.Node {
	if x.early && strings.Contains(text, ".CRDs") {
		x.waiting[top] = pos
		return object.String(text)
	}
	if x.cfg.Service.Name == "" {
		x.named[top] = true
	}
	result, err := tmpl.Run(top, text, x.cfg.Service)
	if err != nil {
		advice := `a string can use .Name, .Version, .CRDs and .Data, and [[ "[[" ]] gives the brackets themselves`
		if strings.Contains(text, ".Data") && len(x.dataFiles) > 0 {
			advice = "check " + strings.Join(x.dataFiles, " and ")
		}
		x.report.Errorf(pos, "%w; %s", err, advice)
	} else if givesData.MatchString(text) {
		if n, err := object.FromJSON(result); err == nil {
			object.Walk(n, func(_ object.Path, n *object.Node) bool {
				for _, child := range n.Content {
					x.origins[child] = pos
				}
				return true
			})
			return n
		}
	}
	return object.String(string(result))
}

// refuseWaiting reports the keys that use the CRDs, but are needed to find them.
func (x *expansion) refuseWaiting() {
	for _, key := range slices.Sorted(maps.Keys(x.waiting)) {
		if slices.Contains([]string{"name", "version", "data", "sources", "markers", "templates", "output"}, key) {
			x.report.Errorf(x.waiting[key], "%s cannot use .CRDs, which are known only once the sources are read", key)
		}
	}
}
