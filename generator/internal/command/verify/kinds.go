package verify

import (
	"net/http"
	"regexp"
	"slices"
	"strings"

	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/kinds"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
)

// A kind that is missing shows in the log alone: a client learns of it from discovery, and then makes no request.
var (
	noSuchKind  = regexp.MustCompile(`no matches for kind \\*"(\w+)\\*" in (?:version|group) \\*"([\w.-]+)`)
	noSuchGroup = regexp.MustCompile(`(?:no matches for |server APIs: )([\w-]+\.[\w.-]+)/v\w+`)
)

// isDecisive reports whether a line is controller-runtime's on a kind that it cannot do without.
func isDecisive(line string) bool {
	return strings.Contains(line, "should be installed before calling Start") || strings.Contains(line, "Reconciler error")
}

// missingKinds returns those that a cache asks for in vain, or that the log's lines which count complain of.
func (j *judge) missingKinds(o *observation, counts func(line string) bool) []symptom {
	var all []symptom
	add := func(kind, group string, evidence ...string) {
		s := j.ofMissingKind(o, kind, group, j.cfg.Pos("verify.manifests"), evidence)
		all = append(slices.DeleteFunc(all, func(earlier symptom) bool { return earlier.cause == s.cause }), s)
	}
	for _, r := range o.requests {
		if r.feedsCache && r.code == http.StatusNotFound {
			add(r.resource().Plural, r.Group, "request: "+o.describe(r))
		}
	}
	for _, line := range o.log {
		if !strings.Contains(line, "no matches for") && !strings.Contains(line, "server APIs: ") || !counts(line) {
			continue
		}
		evidence := lastLines([]string{line}, counts)
		if match := noSuchKind.FindStringSubmatch(line); match != nil {
			add(match[1], match[2], evidence...)
		} else if match := noSuchGroup.FindStringSubmatch(line); match != nil {
			add("", match[1], evidence...)
		}
	}
	slices.SortFunc(all, func(a, b symptom) int { return strings.Compare(a.subject, b.subject) })
	return all
}

// ofMissingKind takes a kind or its plural, or "" if only the group is known.
func (j *judge) ofMissingKind(o *observation, kind, group string, pos diag.Pos, evidence []string) symptom {
	name := strings.TrimPrefix(kind+"."+group, ".")
	f := missingKind.At(pos, "it is needed, and the cluster does not serve it in the version that is asked for")
	f = f.On("Kind/" + name)
	f.Evidence = evidence
	switch isOwn := func(c kinds.Custom) bool { return c.Group == group }; {
	case slices.ContainsFunc(o.planned.Catalog.Customs, isOwn):
		f = f.Advise("its group is the service's own; add its CRD, or that version of it, to the sources")
	case !strings.Contains(group, ".") || kinds.IsBuiltin(object.GroupKind{Group: group}):
		f = f.Advise(
			"its group is built in; use a version that is served, " +
				"or set KUBEBUILDER_ASSETS to a control plane that has this one")
	default:
		f = f.Advise("save the CRD of %s in a file, and list that in verify.manifests: "+
			"`manifests: [testdata/crds]` under `verify:`", name)
	}
	return own(o, missingKind, name, f)
}
