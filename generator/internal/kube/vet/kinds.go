package vet

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/kinds"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
)

var (
	kindPath    = object.Path{"kind"}
	versionPath = object.Path{"apiVersion"}

	knownGroups = slices.Sorted(maps.Keys(kinds.Spellings))
	// settledGroups get no new kinds, so one that we do not know is a mistake.
	settledGroups = []string{"", "apps", "batch", kinds.RBACGroup, kinds.CRD.Group}
	// apiVersionForm is a version, after a group for all but the core kinds.
	apiVersionForm = regexp.MustCompile(`^([a-z0-9][-a-z0-9.]*/[a-z][-a-z0-9]*|v[0-9][a-z0-9]*)$`)
	// knownVersion is what a group in kinds.Spellings serves, served or may come to serve.
	knownVersion = regexp.MustCompile(`^(v1|autoscaling/v2|.+/v1|.+/v[12](alpha|beta)[0-9]+)$`)
)

// Kind finds a kind or an apiVersion that is one of Kubernetes' or an add-on's, misspelt.
// Read as written, such an object would be passed on as some unknown kind.
func Kind(root *object.Node) []Problem {
	kind := object.IDOf(root).GroupKind
	apiVersion := object.Text(root, "apiVersion")
	siblings := kinds.Spellings[kind.Group]
	wellFormed := apiVersionForm.MatchString(apiVersion)
	if wellFormed && slices.Contains(siblings, kind.Kind) {
		return nil
	}
	if problem, found := misplaced(kind, apiVersion, wellFormed); found {
		return []Problem{problem}
	}
	if !wellFormed {
		const form = "invalid apiVersion %q; write a group and a version in lower case, such as example.com/v1"
		return []Problem{certain(versionPath, form, apiVersion)}
	}
	if meant := misspelt(kind.Kind, siblings); meant != "" {
		return []Problem{certain(kindPath, "%s has no kind %q; did you mean %q?", apiVersion, kind.Kind, meant)}
	}
	if slices.Contains(settledGroups, kind.Group) {
		advice := diag.Suggest(kind.Kind, siblings)
		return []Problem{certain(kindPath, "%s has no kind %q%s", apiVersion, kind.Kind, advice)}
	}
	return nil
}

// misplaced finds a known kind under an apiVersion that is not its own.
func misplaced(kind object.GroupKind, apiVersion string, wellFormed bool) (Problem, bool) {
	home, meant := homeOf(kind)
	if meant == "" || wellFormed && home == kind.Group {
		return Problem{}, false
	}
	const wrong = "the apiVersion of %s is %s, not %q"
	right := strings.TrimPrefix(home+"/v1", "/")
	if home == "autoscaling" {
		right = "autoscaling/v2"
	}
	// Others may name a kind as Kubernetes does, but only in a domain of their own.
	_, knownGroup := kinds.Spellings[kind.Group]
	reserved := knownGroup || !strings.Contains(kind.Group, ".")
	if kinds.IsBuiltin(object.GroupKind{Group: home}) && strings.HasSuffix(kind.Group, ".k8s.io") {
		reserved = true
	}
	switch {
	case reserved || strings.EqualFold(kind.Group, home):
		return certain(versionPath, wrong, meant, right, apiVersion), true
	case wellFormed && diag.Distance(kind.Group, home) <= 3 && !strings.HasSuffix(kind.Group, home):
		return doubtful(doubtfulType, versionPath, wrong+"; check its spelling", meant, right, apiVersion), true
	}
	return Problem{}, false
}

// homeOf returns the group and spelling of a known kind, whatever its case.
func homeOf(kind object.GroupKind) (group, spelling string) {
	for _, group := range slices.Concat([]string{strings.ToLower(kind.Group)}, knownGroups) {
		if group == "extensions" && kind.Group != group { // it is gone, so it is never advice
			continue
		}
		if spelling := miscased(kind.Kind, kinds.Spellings[group]); spelling != "" {
			return group, spelling
		}
	}
	return "", ""
}

// miscased returns the choice that is the word in any case, or "".
func miscased(word string, choices []string) string {
	for _, choice := range choices {
		if strings.EqualFold(word, choice) {
			return choice
		}
	}
	return ""
}

// misspelt returns the nearest choice that is at most a slip or two from the word, or "".
func misspelt(word string, choices []string) string {
	const mostSlips = 2 // two swapped letters count as two
	nearest := ""
	least := mostSlips + 1
	for _, choice := range choices {
		if distance := diag.Distance(word, choice); distance < least {
			nearest = choice
			least = distance
		}
	}
	return nearest
}

// Version finds a version that a known group never had.
func Version(root *object.Node) []Problem {
	kind := object.IDOf(root).GroupKind
	apiVersion := object.Text(root, "apiVersion")
	if !slices.Contains(kinds.Spellings[kind.Group], kind.Kind) || knownVersion.MatchString(apiVersion) {
		return nil
	}
	if !kinds.IsBuiltin(kind) { // an add-on may have a version that is newer than we are
		return []Problem{doubtful(doubtfulType, versionPath, "unknown apiVersion %q; check its spelling", apiVersion)}
	}
	const unknown = "Kubernetes has no %s; `kubectl api-resources` lists the apiVersion of each kind"
	return []Problem{certain(versionPath, unknown, apiVersion)}
}

// Own are the kinds of a bundle's CRDs, each with the versions that are served.
type Own map[object.GroupKind][]string

// Kind finds a resource that is meant to be of one of these kinds, and is not.
func (own Own) Kind(root *object.Node) []Problem {
	kind := object.IDOf(root).GroupKind
	apiVersion := object.Text(root, "apiVersion")
	if served, defined := own[kind]; defined {
		_, version, _ := strings.Cut(apiVersion, "/")
		if slices.Contains(served, version) {
			return nil
		}
		return []Problem{certain(versionPath, "its CRD serves no version %q%s", version, diag.Suggest(version, served))}
	}
	if slices.Contains(kinds.Spellings[kind.Group], kind.Kind) {
		return nil
	}
	var siblings, homes []string
	for other := range own {
		if other.Group == kind.Group {
			siblings = append(siblings, other.Kind)
		} else if strings.EqualFold(other.Kind, kind.Kind) {
			homes = append(homes, other.Group)
		}
	}
	slices.Sort(siblings)
	slices.Sort(homes)

	const noKind = "the bundle's CRDs have no kind %q; did you mean %q?"
	const noGroup = "the bundle's CRD for this kind has the group %s, not %q; check its apiVersion"
	if meant := miscased(kind.Kind, siblings); meant != "" {
		return []Problem{certain(kindPath, noKind, kind.Kind, meant)}
	}
	if len(homes) > 0 && (kinds.IsBuiltin(kind) || !strings.Contains(kind.Group, ".")) {
		return []Problem{certain(versionPath, noGroup, homes[0], kind.Group)}
	}
	// Another bundle may bring a CRD whose name is that near.
	if meant := misspelt(kind.Kind, siblings); meant != "" {
		return []Problem{doubtful(doubtfulType, kindPath, noKind, kind.Kind, meant)}
	}
	if meant := misspelt(kind.Group, homes); meant != "" {
		return []Problem{doubtful(doubtfulType, versionPath, noGroup, meant, kind.Group)}
	}
	return nil
}
