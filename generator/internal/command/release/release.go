// Package release makes the files that a release publishes. It takes a plan and
// its formats' files, and gives the same bytes for the same input.
package release

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/bundle-gen/bundle-gen/generator/internal/config"
	"github.com/bundle-gen/bundle-gen/generator/internal/config/offer"
	"github.com/bundle-gen/bundle-gen/generator/internal/format"
	"github.com/bundle-gen/bundle-gen/generator/internal/install"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/kinds"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/workload"
	"github.com/bundle-gen/bundle-gen/generator/internal/plan"
)

// manifest is one of a release's YAML files. It holds some parts of an install, or all if parts is nil.
type manifest struct {
	file string
	// mode is empty if any will do.
	mode  offer.Mode
	parts []string
}

// manifests lists them all. A service has those that it offers, and that hold something.
var manifests = []manifest{
	{file: "cluster.yaml", mode: offer.AllNamespaces},
	{file: "namespaced.yaml", mode: offer.OwnNamespace},
	{file: "tenant.yaml", mode: offer.OwnNamespace, parts: []string{string(offer.Controller)}},
	{file: "admin.yaml", mode: offer.OwnNamespace, parts: []string{string(offer.Cluster)}},
	{file: "crds.yaml", parts: []string{string(offer.CRDs)}},
}

const imagesFile = "images.txt"

// archiveOf returns the top folder of a format's archive, and the archive's extension.
// Its name is that folder's, with the version.
func archiveOf(cfg *config.Config, key config.OutputKey) (root, extension string) {
	switch key {
	case config.HelmOutput:
		return cfg.ChartName(), ".tgz"
	case config.CRDChartOutput:
		return cfg.ChartName() + "-crds", ".tgz"
	default:
		return cfg.Name + "-" + string(key), ".tar.gz"
	}
}

// versionOf returns the version in an archive's name. Helm's repositories expect a chart's own there.
func versionOf(cfg *config.Config, key config.OutputKey) string {
	if key == config.HelmOutput || key == config.CRDChartOutput {
		return cfg.ChartVersion()
	}
	return strings.TrimPrefix(cfg.Version, "v")
}

// Files returns a release. folders holds the files of each output folder.
func Files(p *plan.Plan, folders map[string]format.Files) (format.Files, error) {
	var out format.Output
	for _, m := range manifests {
		if err := m.addTo(&out, p); err != nil {
			return nil, err
		}
	}
	for _, key := range p.Config.Outputs() {
		root, extension := archiveOf(p.Config, key)
		data, err := archive(root, folders[string(p.Config.FolderOf(key))])
		out.Add(root+"-"+versionOf(p.Config, key)+extension, data, err)
	}
	out.Add(imagesFile, images(p), nil)
	return out.Files, out.Err
}

func (m manifest) addTo(out *format.Output, p *plan.Plan) error {
	mode := cmp.Or(m.mode, p.Offer.Modes[0])
	if !p.Offer.Has(mode) {
		return nil
	}
	isWhole := m.parts == nil
	request := p.Offer.Example(mode)
	request.Parts = m.parts
	request.CreateNamespace = isWhole && !kinds.IsSystemNamespace(p.Offer.Namespace)
	in, err := p.Offer.Resolve(request)
	if err != nil {
		return err
	}
	r, err := install.FromPlan(p, in, nil)
	if err != nil {
		return err
	}

	comment := ""
	needsCRD := func(o *install.Object) bool { return r.CRDOf(o.ID().GroupKind) != nil }
	if isWhole && slices.ContainsFunc(r.Objects, needsCRD) {
		comment = "Apply crds.yaml first: kubectl cannot create a resource in the same run as its CRD."
	}
	if docs := r.Trees(); len(docs) > 0 {
		out.AddYAML(m.file, comment, docs...)
	}
	return nil
}

// Names matches the files of any of a service's releases.
func Names(cfg *config.Config) *regexp.Regexp {
	patterns := []string{regexp.QuoteMeta(imagesFile)}
	for _, m := range manifests {
		patterns = append(patterns, regexp.QuoteMeta(m.file))
	}
	for _, key := range config.AllOutputs() {
		root, extension := archiveOf(cfg, key)
		patterns = append(patterns, regexp.QuoteMeta(root)+`-\d+\..*`+regexp.QuoteMeta(extension))
	}
	return regexp.MustCompile("^(" + strings.Join(patterns, "|") + ")$")
}

// images lists those of every install, with what RELATED_IMAGE_ variables name.
func images(p *plan.Plan) []byte {
	var objects []*object.Object
	for _, e := range p.Entries {
		for _, in := range p.Cases {
			if v := e.Variants[in]; v != nil {
				objects = append(objects, &object.Object{Root: v.Tree})
			}
		}
	}
	var lines []string
	for _, w := range workload.All(objects) {
		for _, named := range w.Images() {
			lines = append(lines, named.Image+"\n")
		}
	}
	slices.Sort(lines)
	return []byte(strings.Join(slices.Compact(lines), ""))
}
