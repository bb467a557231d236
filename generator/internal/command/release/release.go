// Package release makes the files that a release publishes. It takes a plan and
// its formats' files, and gives the same bytes for the same input.
package release

import (
	"archive/tar"
	"bytes"
	"cmp"
	"compress/gzip"
	"errors"
	"maps"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/bundle-gen/bundle-gen/generator/internal/bundle"
	"github.com/bundle-gen/bundle-gen/generator/internal/config"
	"github.com/bundle-gen/bundle-gen/generator/internal/config/offer"
	"github.com/bundle-gen/bundle-gen/generator/internal/format"
	"github.com/bundle-gen/bundle-gen/generator/internal/install"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/kinds"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
	"github.com/bundle-gen/bundle-gen/generator/internal/plan"
)

// installs are the YAML files. A service has those that it offers, and that hold something.
var installs = []struct {
	file  string
	mode  offer.Mode
	parts []string
}{
	{"cluster.yaml", offer.AllNamespaces, nil},
	{"namespaced.yaml", offer.OwnNamespace, nil},
	{"tenant.yaml", offer.OwnNamespace, []string{string(offer.Controller)}},
	{"admin.yaml", offer.OwnNamespace, []string{string(offer.Cluster)}},
	{"crds.yaml", "", []string{string(offer.CRDs)}},
}

// Files returns a release. folders holds the files of each output folder.
func Files(p *plan.Plan, folders map[string]format.Files) (format.Files, error) {
	var out format.Output
	cfg := p.Config
	for _, each := range installs {
		if each.mode != "" && !p.Offer.Has(each.mode) {
			continue
		}
		request := p.Offer.Example(cmp.Or(each.mode, p.Offer.Modes[0]))
		request.Parts, request.CreateNamespace = each.parts, each.parts == nil && !kinds.IsSystemNamespace(p.Offer.Namespace)
		in, err := p.Offer.Resolve(request)
		r, renderErr := install.FromPlan(p, in, func(tree *object.Node) *object.Node { return tree })
		if err = errors.Join(err, renderErr); err != nil {
			return nil, err
		}
		if docs := r.Trees(); len(docs) > 0 {
			comment := ""
			if each.parts == nil && slices.ContainsFunc(r.Objects, func(o *install.Object) bool { return r.CRDOf(o.ID().GroupKind) != nil }) {
				comment = "Apply crds.yaml first: kubectl cannot create a resource in the same run as its CRD."
			}
			out.AddYAML(each.file, comment, docs...)
		}
	}
	version := strings.TrimPrefix(cfg.Version, "v")
	for _, a := range []struct{ folder, root, extension string }{
		{string(cfg.Output.Helm), cfg.ChartName(), ".tgz"},
		{string(cfg.CRDChart()), cfg.ChartName() + "-crds", ".tgz"},
		{string(cfg.Output.Kustomize), cfg.Name + "-kustomize", ".tar.gz"},
		{string(cfg.Output.OLM), cfg.Name + "-olm", ".tar.gz"},
		{string(cfg.Output.Kyma), cfg.Name + "-kyma", ".tar.gz"},
	} {
		if a.folder != "" {
			data, err := archive(a.root, folders[a.folder])
			out.Add(a.root+"-"+version+a.extension, data, err)
		}
	}
	out.Add("images.txt", images(p), nil)
	return out.Files, out.Err
}

// Names matches the files of any of a service's releases.
func Names(cfg *config.Config) *regexp.Regexp {
	pattern := `^(images\.txt|` + cfg.ChartName() + `(-crds)?-\d+\..*\.tgz|` + cfg.Name + `-(kustomize|olm|kyma)-\d+\..*\.tar\.gz` // both are DNS labels
	for _, each := range installs {
		pattern += "|" + regexp.QuoteMeta(each.file)
	}
	return regexp.MustCompile(pattern + ")$")
}

// images lists those of every install, with what RELATED_IMAGE_ variables name.
func images(p *plan.Plan) []byte {
	refs := map[string]bool{}
	for _, e := range p.Entries {
		for _, in := range p.Cases {
			if v := e.Variants[in]; v != nil {
				for _, workload := range bundle.Workloads([]*object.Object{{Root: v.Tree}}) {
					for _, related := range bundle.Images(workload) {
						refs[related.Image+"\n"] = true
					}
				}
			}
		}
	}
	return []byte(strings.Join(slices.Sorted(maps.Keys(refs)), ""))
}

// archive packs files below one folder, with no owner and no time of day.
func archive(root string, files format.Files) ([]byte, error) {
	var out bytes.Buffer
	compressed := gzip.NewWriter(&out)
	w := tar.NewWriter(compressed)
	for _, name := range slices.Sorted(maps.Keys(files)) {
		if err := w.WriteHeader(&tar.Header{Name: root + "/" + name, Mode: 0o644, Size: int64(len(files[name])), ModTime: time.Unix(0, 0)}); err != nil {
			return nil, err
		}
		if _, err := w.Write(files[name]); err != nil {
			return nil, err
		}
	}
	err := errors.Join(w.Close(), compressed.Close())
	return out.Bytes(), err
}
