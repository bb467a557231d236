package generator

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/bundle-gen/bundle-gen/generator/internal/command/verify"
	"github.com/bundle-gen/bundle-gen/generator/internal/config"
	"github.com/bundle-gen/bundle-gen/generator/internal/config/offer"
	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
	"github.com/bundle-gen/bundle-gen/generator/internal/format"
	"github.com/bundle-gen/bundle-gen/generator/internal/format/kustomize"
	"github.com/bundle-gen/bundle-gen/generator/internal/install"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/kinds"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
	"github.com/bundle-gen/bundle-gen/generator/internal/writer"
)

// afterGenerate returns the output folders as `generate` would leave them, with the user's own files and edits.
func (b *bundles) afterGenerate(needed config.OutputKey, report *diag.Report) map[string]format.Files {
	cfg := b.whole.Config
	if cfg.FolderOf(needed) == "" {
		report.Errorf(cfg.Pos("output."+string(needed)), "--format %s: the service has no such bundle; "+
			"give output.%[1]s a folder, or leave --format out", needed)
	}
	var comparing diag.Report
	generated := b.files()
	folders := writer.Compare(cfg, generated, &comparing).Folders(generated, &comparing)
	report.MergeQuietly(&comparing)
	return folders
}

// helmFormat also lets the values choose what the options have not.
func (o *VerifyOptions) helmFormat(b *bundles, values []config.Values, report *diag.Report) verify.Format {
	cfg := b.chart.Config
	folders := b.afterGenerate(config.HelmOutput, report)
	helm := &verify.Helm{
		Chart:    folders[string(cfg.FolderOf(config.HelmOutput))],
		CRDChart: folders[string(cfg.FolderOf(config.CRDChartOutput))],
		Values:   values,
	}
	o.chooseBy(values, cfg, report)
	return helm
}

// chooseBy takes the install that a chart's values ask for.
func (o *VerifyOptions) chooseBy(layers []config.Values, cfg *config.Config, report *diag.Report) {
	valueOf := func(standard string) (last *object.Node) {
		for _, layer := range layers {
			last = cmp.Or(object.Get(layer.Root, cfg.PathOf(object.Path{standard})...), last)
		}
		return last
	}
	o.Namespace = cmp.Or(o.Namespace, object.Text(valueOf("namespaceOverride")))
	var profile config.Profile
	if cfg.AllowsProfiles() {
		profile = config.Profile(object.Text(valueOf(config.ProfileValue)))
	}
	if profile == config.AdminProfile || profile == config.CRDsProfile {
		report.Errorf(diag.Pos{}, "--values: the profile %s installs no controller to verify; "+
			"pass a tenant's values, and verify installs the admin's part for them", profile)
	}
	if o.choosesMode() {
		return
	}
	o.InstallScope = object.Text(valueOf("installScope"))
	if profile == config.TenantProfile {
		o.InstallScope = string(offer.NamespaceScope)
	}
	if cfg.Chart.IgnoreWatchInCluster && o.InstallScope != string(offer.NamespaceScope) {
		return
	}
	watched := valueOf("watchNamespace")
	o.WatchNamespaces = append(object.Texts(watched), strings.Fields(object.Text(watched))...)
}

// kustomizeFormat gives each install the overlay that is shipped for it, or else a named one.
func kustomizeFormat(b *bundles, installs []*install.Install, report *diag.Report) verify.Format {
	cfg := b.whole.Config
	files := b.afterGenerate(config.KustomizeOutput, report)[string(cfg.FolderOf(config.KustomizeOutput))]
	if report.Failed() {
		return nil
	}
	k := &verify.Kustomize{Files: files, Overlays: map[offer.Mode]string{}}
	shipped := map[offer.Mode]string{offer.AllNamespaces: "default", offer.OwnNamespace: "overlays/namespaced"}
	named := map[string]config.Overlay{}
	for _, in := range installs {
		isPlain := in.Namespace == b.whole.Offer.Namespace && len(in.Options) == 0
		if k.Overlays[in.Mode] = shipped[in.Mode]; isPlain && shipped[in.Mode] != "" {
			continue
		}
		isTaken := func(name string) bool { return files["overlays/"+name+"/kustomization.yaml"] != nil }
		name := kinds.Free("verify-"+strings.ToLower(string(in.Mode)), isTaken)
		named[name] = overlayOf(in.Install)
		k.Overlays[in.Mode] = "overlays/" + name
	}

	cfg.Overlays = named
	var writing diag.Report
	more := kustomize.Format(b.whole, &writing)
	report.MergeQuietly(&writing)
	maps.DeleteFunc(more, func(file string, _ []byte) bool { return files[file] != nil })
	maps.Copy(files, more)
	return k
}

func overlayOf(in offer.Install) config.Overlay {
	overlay := config.Overlay{
		InstallScope:    string(offer.NamespaceScope),
		Namespace:       in.Namespace,
		WatchNamespace:  in.Watch,
		AggregatedRoles: slices.Contains(in.Options, offer.AggregatedRoles),
		InstallerRole:   slices.Contains(in.Options, offer.InstallerRole),
	}
	if in.Mode == offer.AllNamespaces {
		overlay.InstallScope = string(offer.ClusterScope)
	}
	return overlay
}
