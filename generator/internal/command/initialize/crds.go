package initialize

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/crd"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/kinds"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
	"github.com/bundle-gen/bundle-gen/generator/internal/source/gocode"
)

var addedCRDs = diag.NewNote("init-crds", "`init` added the repository's CRDs to an install that has none.",
	"remove them from sources.manifests if they are installed in another way")

func isCRD(o *object.Object) bool { return o.Is(kinds.CRD) }

// isWholeCRD is false for one without a schema, which is a kustomize patch or waits for the markers.
func isWholeCRD(o *object.Object) bool {
	hasSchema := func(version *object.Node) bool { return crd.Schema(version) != nil }
	return isCRD(o) && slices.ContainsFunc(object.Items(o.Root, "spec", "versions"), hasSchema)
}

// addCommittedCRDs completes an install without CRDs by the files that define the repository's own kinds.
func (a *adoption) addCommittedCRDs() {
	if a.layout == nil || slices.ContainsFunc(a.objects, isCRD) {
		return
	}
	entries := a.layout.committedCRDs(a.isOwnCRD)
	if len(entries) == 0 {
		return
	}
	for _, entry := range entries {
		a.read(a.layout.path(entry))
	}
	a.report.Note(addedCRDs.At(nowhere, "the install has no CRDs, so init added those in %s", some(entries)))
}

// isOwnCRD goes by the Go source's API groups, or else by the controller's rules and the repository's name.
func (a *adoption) isOwnCRD(o *object.Object) bool {
	group := kinds.CustomOf(o).Group
	if groups := groupsOf(a.code); len(groups) > 0 {
		return slices.Contains(groups, group)
	}
	isOfOthers := strings.HasSuffix(group, ".k8s.io") || group == kinds.CertManagerGroup ||
		group == kinds.ServiceMonitor.Group
	return slices.Contains(grantedGroups(a.objects), group) && !isOfOthers || shareAWord(ownWords(group), a.words)
}

func groupsOf(code *gocode.Code) []string {
	var groups []string
	for _, p := range code.Marked {
		if p.Group != "" {
			groups = append(groups, p.Group)
		}
	}
	return groups
}

// grantedGroups returns the API groups that the roles name.
func grantedGroups(objects []*object.Object) []string {
	var groups []string
	for _, o := range objects {
		for _, rule := range object.Items(o.Root, "rules") {
			groups = append(groups, object.Texts(rule, "apiGroups")...)
		}
	}
	return groups
}

// committedCRDs returns the files and folders that define each wanted CRD once.
func (l *layout) committedCRDs(isWanted func(*object.Object) bool) []string {
	var entries []string
	var definitions []*object.Object
	files := slices.DeleteFunc(slices.Clone(l.files), func(file string) bool {
		return !l.mentions(file, kinds.CRD.Group)
	})
	doubt := func(file string) int {
		if strings.Contains("/"+file, "/config/crd") {
			return 0
		}
		return doubtOfPlace(path.Dir(file), nil)
	}
	slices.SortStableFunc(files, func(a, b string) int { return cmp.Compare(doubt(a), doubt(b)) })

	isUnfit := func(o *object.Object) bool {
		isTaken := slices.ContainsFunc(definitions, func(taken *object.Object) bool { return taken.Name() == o.Name() })
		return !isWholeCRD(o) || isTaken || !isWanted(o)
	}
	for _, file := range files {
		// What lies aside is a copy, or the CRDs of an older release.
		if len(entries) > 0 && isAside(file) && path.Dir(file) != path.Dir(entries[0]) {
			continue
		}
		if objects, err := l.read(file); err == nil && len(objects) > 0 && !slices.ContainsFunc(objects, isUnfit) {
			entries = append(entries, file)
			definitions = append(definitions, objects...)
		}
	}
	return l.asFolders(entries)
}

// differInSubstance reports whether the markers' CRD would store or admit other things than the committed one.
// It compares what the markers would replace, without the descriptions.
func differInSubstance(marked, committed *object.Object) bool {
	both := object.CopyAll([]*object.Object{marked, committed})
	crd.StripDescriptions(both)
	for key, value := range object.Fields(both[0].Root, "spec") {
		if !object.Equal(withoutIdle(value), withoutIdle(object.Get(both[1].Root, "spec", key))) {
			return true
		}
	}
	return false
}

// withoutIdle removes the empty parts of a CRD's versions, which mean the same as none.
func withoutIdle(versions *object.Node) *object.Node {
	for _, version := range object.Items(versions) {
		for _, key := range []string{"subresources", "additionalPrinterColumns"} {
			if n := object.Get(version, key); n != nil && len(n.Content) == 0 {
				object.Delete(version, key)
			}
		}
	}
	return versions
}
