package config

import (
	"errors"
	"io/fs"
	"path"
	"path/filepath"
	"reflect"
	"slices"
	"strings"

	"github.com/bundle-gen/bundle-gen/generator/internal/config/offer"
	"github.com/bundle-gen/bundle-gen/generator/internal/config/tmpl"
	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
)

// ChartSource is a chart that the install is read from. Its path alone stands for it too.
type ChartSource struct {
	Path string `key:"path"`
	// Values is a map, or the path of a file with one.
	Values *object.Node `key:"values"`
}

// KeptChart is a chart that its maintainers write by hand, and that we feed and check.
type KeptChart struct {
	Path string `key:"path"`
	// Values are for every install. NamespaceValues go on top in namespace scope, with their
	// templates filled in. Each is a map, or the path of a file with one.
	Values          *object.Node `key:"values"`
	NamespaceValues *object.Node `key:"namespaceValues"`
	Partials        bool         `key:"partials"`
	// CRDs is the folder of the chart that gets plain CRD files, or "".
	CRDs string `key:"crds"`
	// LeavesCRDs is set by `crds: false`: neither files nor a partial get the CRDs.
	LeavesCRDs bool

	// Name is from Chart.yaml. It is set only if the chart is fed.
	Name string
}

// The keys that name a chart, and values for one.
const (
	ChartSourceKey     = "sources.chart"
	KeptChartKey       = "keptChart"
	namespaceValuesKey = "keptChart.namespaceValues"
)

// IsFed reports whether we write files into the chart.
func (k KeptChart) IsFed() bool { return k.Partials || k.CRDs != "" }

// HasCRDPartial reports whether gen.crds gives the CRDs.
func (k KeptChart) HasCRDPartial() bool { return k.Partials && k.CRDs == "" && !k.LeavesCRDs }

// InstallsCRDFiles reports whether Helm installs what lies in the folder of the CRDs, with no template that reads it.
func (k KeptChart) InstallsCRDFiles() bool {
	return Within("crds", k.CRDs) || Within("templates", k.CRDs)
}

// isChartKey reports whether a key may hold just a path in place of its map.
func isChartKey(t reflect.Type) bool {
	return t == reflect.TypeFor[ChartSource]() || t == reflect.TypeFor[KeptChart]()
}

func (d *decoder) decodeChart(n *object.Node, into reflect.Value, key string) {
	if object.IsMap(n) || object.IsList(n) {
		d.decodeStruct(n, into, key)
	} else {
		into.FieldByName("Path").SetString(n.Value)
	}
	if into.FieldByName("Path").String() == "" && !d.isExcused(key+".path") {
		d.errorf(key, "%s needs the chart's folder; write it like `{path: charts/widget}`", key)
	}
	if kept, isKept := into.Addr().Interface().(*KeptChart); isKept {
		if on, isSwitch := parseBool(kept.CRDs); isSwitch && !on {
			kept.CRDs = ""
			kept.LeavesCRDs = true
		}
	}
}

// HasOwnChart reports whether the service has a chart already, so that none is generated unasked.
func (h *Head) HasOwnChart() bool { return h.Sources.Chart.Path != "" || h.KeptChart.Path != "" }

// CanFeed is false if a chart is the only source, since nothing that goes into a kept chart is made from one.
func (h *Head) CanFeed() bool {
	return len(h.Sources.Go)+len(h.Sources.Manifests) > 0 || h.Sources.OLM != "" || h.Sources.Chart.Path == ""
}

// ReadsKeptChart reports whether the install is read from the very chart that is kept.
func (h *Head) ReadsKeptChart() bool {
	source, kept := h.Sources.Chart.Path, h.KeptChart.Path
	return source != "" && kept != "" && h.Abs(source) == h.Abs(kept)
}

// ChartNamespace returns the namespace of the release as which sources.chart is rendered.
func (h *Head) ChartNamespace() string {
	if namespace := object.Text(h.document.tree, "namespace"); namespace != "" {
		return namespace
	}
	return NamespaceFor(h.Name)
}

func (d *decoder) validateOwnCharts() {
	c := d.config
	kept := c.KeptChart
	d.checkValues(ChartSourceKey+".values", c.Sources.Chart.Values)
	d.checkValues(KeptChartKey+".values", kept.Values)
	d.checkValues(namespaceValuesKey, kept.NamespaceValues)
	if hasUnquotedTemplate(kept.NamespaceValues) {
		d.errorf(namespaceValuesKey, "%s: YAML reads an unquoted [[ ]] as a list; put it in quotes", namespaceValuesKey)
	}
	if !kept.IsFed() {
		return
	}
	if !c.CanFeed() {
		d.errorf(KeptChartKey, "keptChart: partials and CRD files are made from sources.go and sources.manifests, "+
			"never from a chart; add those, or remove `partials` and `crds`")
	}
	if filepath.IsAbs(kept.Path) {
		d.errorf(KeptChartKey+".path", "keptChart.path is an absolute path; make it relative to the config")
	}
	startsAtConfig := path.Clean(kept.Path) != "." && Within(kept.Path, kept.CRDs)
	isInside := filepath.IsLocal(kept.CRDs) && path.Clean(kept.CRDs) != "."
	isDependency := Within("charts", kept.CRDs) // Helm takes all that lies there for one
	if kept.CRDs != "" && (!isInside || isDependency || startsAtConfig) {
		d.errorf(KeptChartKey+".crds", "keptChart.crds must be a folder inside the chart, "+
			"written from the chart's own folder; write `crds: crds`")
	}
	if _, isSwitch := parseBool(kept.CRDs); isSwitch {
		d.errorf(KeptChartKey+".crds", "keptChart.crds takes a folder of the chart, as in `crds: crds`, "+
			"or false to leave the chart's CRDs alone; without the key, they go into a partial")
	}
}

func (d *decoder) checkValues(key string, n *object.Node) {
	if n != nil && !object.IsMap(n) && (!object.IsString(n) || n.Value == "") {
		d.errorf(key, "%s must be a map of values, or the path of one file", key)
	}
}

// hasUnquotedTemplate looks for what YAML makes of [[ .Name ]]: a list in a list.
func hasUnquotedTemplate(values *object.Node) bool {
	found := false
	if values != nil {
		object.Walk(values, func(_ object.Path, n *object.Node) bool {
			inner := object.Items(n, "0")
			found = found || object.IsList(n) && len(inner) == 1 && strings.HasPrefix(object.Text(inner[0]), ".")
			return !found
		})
	}
	return found
}

// readKeptName finds the name that the partials' names start with.
func (d *decoder) readKeptName() {
	c := d.config
	if !c.KeptChart.IsFed() || c.KeptChart.Path == "" {
		return
	}
	file := filepath.Join(c.Path(c.KeptChart.Path), "Chart.yaml")
	text, err := readFile(file)
	if err != nil {
		d.errorf(KeptChartKey+".path", "keptChart.path: %s is not a folder with a Chart.yaml; paths are relative to %s",
			c.KeptChart.Path, FileName)
		return
	}
	docs, err := object.ParseLoosely(file, text)
	if err != nil {
		d.list = append(d.list, problem{diag.Pos{File: file}, err})
		return
	}
	if len(docs) > 0 {
		c.KeptChart.Name = object.Text(docs[0], "name")
	}
	if !chartName.MatchString(c.KeptChart.Name) {
		d.errorAt(diag.Pos{File: file}, "the chart needs a name of letters, digits, dots and dashes; correct `name:`")
	}
}

// Values is one layer of a chart's values, and where it was written.
type Values struct {
	Root *object.Node
	Pos  diag.Pos
}

// ParseValues reads a values file as Helm does. Each of its documents is a layer.
func ParseValues(file string, text []byte) ([]Values, error) {
	docs, err := object.ParseLoosely(file, text)
	var layers []Values
	for _, doc := range docs {
		if !object.IsMap(doc) {
			return nil, diag.Errorf(diag.Pos{File: file, Line: doc.Line}, "values must be a map of keys and values")
		}
		if err := checkIndentation(file, doc); err != nil {
			return nil, err
		}
		layers = append(layers, Values{Root: doc, Pos: diag.Pos{File: file}})
	}
	return layers, err
}

// checkIndentation refuses no-break spaces, as pasted from a web page. YAML takes them
// for a part of the key, so that the value would silently land in another place.
func checkIndentation(file string, values *object.Node) (err error) {
	object.Walk(values, func(path object.Path, n *object.Node) bool {
		if err == nil && len(path) > 0 && strings.HasPrefix(path[len(path)-1], "\u00a0") {
			err = diag.Errorf(diag.Pos{File: file, Line: n.Line},
				"the key %q is indented with no-break spaces; use plain spaces", strings.TrimSpace(path[len(path)-1]))
		}
		return err == nil
	})
	return err
}

// SourceValues returns the values with which sources.chart is rendered.
func (h *Head) SourceValues() ([]Values, error) {
	return h.valuesAt(ChartSourceKey+".values", h.Sources.Chart.Values)
}

func (h *Head) valuesAt(key string, n *object.Node) ([]Values, error) {
	switch {
	case n == nil:
		return nil, nil
	case object.IsMap(n):
		return []Values{{Root: n, Pos: h.Pos(key)}}, checkIndentation(h.Pos(key).File, n)
	}
	text, err := readFile(h.Path(n.Value))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, diag.Errorf(h.Pos(key), "%s: no such file %s; paths are relative to %s", key, n.Value, FileName)
	}
	if err != nil {
		return nil, diag.Errorf(h.Pos(key), "%s: %w", key, err)
	}
	return ParseValues(h.Path(n.Value), text)
}

// KeptValues returns the kept chart's values for every install.
func (h *Head) KeptValues() ([]Values, error) {
	return h.valuesAt(KeptChartKey+".values", h.KeptChart.Values)
}

// scopeData is what the strings of keptChart.namespaceValues can use.
type scopeData struct {
	Namespace, WatchList string
	Watched              namespaceList
}

// namespaceList prints as JSON, so that a string which is just that gives a list.
type namespaceList []string

func (l namespaceList) String() string { return string(object.JSON(object.From([]string(l)))) }

// NamespaceValues returns those that put the kept chart into one install of namespace scope.
func (h *Head) NamespaceValues(in offer.Install) ([]Values, error) {
	layers, err := h.valuesAt(namespaceValuesKey, h.KeptChart.NamespaceValues)
	data := scopeData{Namespace: in.Namespace, WatchList: strings.Join(in.Watch, ","), Watched: in.Watch}
	for i, layer := range layers {
		layers[i].Root = object.Copy(layer.Root)
		object.Walk(layers[i].Root, func(_ object.Path, n *object.Node) bool {
			if err == nil && strings.Contains(object.Text(n), "[[") {
				err = fillIn(n, data, layer.Pos)
			}
			return err == nil
		})
	}
	return layers, err
}

// fillIn runs the template in a string.
func fillIn(n *object.Node, data scopeData, pos diag.Pos) error {
	text, err := tmpl.Run(namespaceValuesKey, n.Value, data)
	if err != nil {
		cause, _, _ := strings.Cut(err.Error(), " in type ")
		return diag.Errorf(pos, "%s; a string here can use .Namespace, .WatchList and .Watched", cause)
	}
	filled := object.String(string(text))
	if filled.Value == data.Watched.String() || givesData.MatchString(n.Value) {
		if asData, err := object.FromJSON(text); err == nil {
			filled = asData
		}
	}
	*n = *filled
	return nil
}

// ForPartials returns the config from which the kept chart is fed while a chart is among the sources.
// What names that chart's objects is left out, since the other sources lack them.
func (c *Config) ForPartials() *Config {
	fed := *c
	fed.Sources.Chart = ChartSource{}
	fed.Controller = ""
	fed.Patches = nil
	fed.DefaultConfig = nil
	fed.IsPartial = true
	fed.Values = slices.Clone(c.Values)
	for i, v := range fed.Values {
		fed.Values[i] = Value{Path: v.Path, Type: v.Type, Default: v.Default} // the grants' conditions read these
	}
	return &fed
}

// ForReading returns ForPartials without what the stages add to the sources. A chart that is read back
// with these partials gives the sources' objects, and so gets none of that twice.
func (c *Config) ForReading() *Config {
	plain := c.ForPartials()
	plain.SplitRoles = false
	plain.Grants = nil
	plain.Twins = nil
	plain.ManagementPolicies = nil
	return plain
}
