package helm

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/bundle-gen/bundle-gen/generator/internal/config"
	"github.com/bundle-gen/bundle-gen/generator/internal/format"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/crd"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/kinds"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/webhook"
	"github.com/bundle-gen/bundle-gen/generator/internal/plan"
)

// Saving is a setting of `crds` that makes a release smaller. The zero value says that none does.
type Saving struct {
	Placement         config.Placement
	StripDescriptions bool
	// Loss says what users lose by it.
	Loss string
}

// savings are in the order of what they lose, least first.
var savings = []Saving{
	{config.InTemplates, true, "empties `kubectl explain`"},
	{config.InFolder, false, "keeps Helm from upgrading the CRDs"},
	{config.InFolder, true, "empties `kubectl explain`, and keeps Helm from upgrading the CRDs"},
	{config.InOwnChart, true, "empties `kubectl explain`, and gives the CRDs a chart of their own to install first"},
}

// lastSaving is for CRDs that no release can hold.
var lastSaving = Saving{config.InOwnChart, false,
	"takes the CRDs out of the chart; apply them with `bundle-gen render --parts crds` and kubectl, " +
		"since no release can store them"}

// Setting returns the value of `crds`, as YAML on one line.
func (s Saving) Setting() string {
	var keys []string
	if s.Placement != config.InTemplates {
		keys = append(keys, "placement: "+string(s.Placement))
	}
	if s.StripDescriptions {
		keys = append(keys, "stripDescriptions: true")
	}
	return "{" + strings.Join(keys, ", ") + "}"
}

// Advice tells the user of an existing config what to do.
func (s Saving) Advice() string {
	switch {
	case s.Placement == "":
		return "no setting of `crds` makes it fit; take its largest objects or files out of the chart"
	case s.Loss == "":
		return "apply the CRDs with `bundle-gen render --parts crds` and kubectl, since no setting makes them smaller"
	}
	return fmt.Sprintf("use `crds: %s`, which %s", s.Setting(), s.Loss)
}

// SmallerRelease returns the setting that loses least and makes the release fit. files are a chart of the plan.
// It never undoes what the config gives up already.
func SmallerRelease(p *plan.Plan, files format.Files) Saving {
	now := p.Config.CRDs
	rest := maps.Clone(files)
	maps.DeleteFunc(rest, func(name string, _ []byte) bool {
		return strings.HasPrefix(strings.TrimPrefix(name, "templates/"), "crds/")
	})
	if len(rest) == len(files) || ReleaseSize(rest) > SafeSize {
		return Saving{}
	}

	texts := map[bool][]byte{}
	for _, s := range savings {
		if !s.goesBeyond(now) || s.Placement == config.InFolder && slices.ContainsFunc(p.Objects, webhook.Converts) {
			continue
		}
		if texts[s.StripDescriptions] == nil {
			texts[s.StripDescriptions] = crdText(p, s.StripDescriptions)
		}
		if s.sizeWith(rest, texts[s.StripDescriptions]) <= SafeSize {
			return s
		}
	}
	last := lastSaving
	last.StripDescriptions = now.StripDescriptions
	if now.Placement == config.InOwnChart {
		last.Loss = ""
	}
	return last
}

func (s Saving) goesBeyond(now config.CRDs) bool {
	if s.Placement == now.Placement {
		return s.StripDescriptions && !now.StripDescriptions
	}
	movesBack := s.Placement == config.InTemplates || now.Placement == config.InOwnChart
	return !movesBack && (s.StripDescriptions || !now.StripDescriptions)
}

// sizeWith estimates the release that holds the CRDs. rest are the chart's other files.
func (s Saving) sizeWith(rest format.Files, crds []byte) int {
	files := format.Files{}
	if s.Placement != config.InOwnChart {
		files = maps.Clone(rest)
	}
	if s.Placement == config.InFolder {
		files["crds/all.yaml"] = crds
	} else {
		files["templates/crds/all.yaml"] = crds
	}
	return ReleaseSize(files)
}

func crdText(p *plan.Plan, stripped bool) []byte {
	definitions := p.OfKind(kinds.CRD)
	if stripped {
		definitions = object.CopyAll(definitions)
		crd.StripDescriptions(definitions)
	}
	var roots []*object.Node
	for _, o := range definitions {
		roots = append(roots, o.Root)
	}
	text, _ := object.Stream(roots) // the chart holds them, so they encode
	return text
}
