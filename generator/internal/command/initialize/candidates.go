package initialize

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/Masterminds/semver/v3"

	"github.com/bundle-gen/bundle-gen/generator/internal/kube/kinds"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
)

// form is how an install is written.
type form int

const (
	asKustomization form = iota
	asFile
	asChart
	// asFolder is a workload's file, and those around it that belong to it.
	asFolder
	// asLocalParts is a kustomization's entries without its remote bases.
	asLocalParts
)

// candidate is a place of the repository that may hold the install.
type candidate struct {
	place string
	form  form
	// doubt is what speaks against it before it is read. The least wins.
	doubt int
	// isPart is set if it shows no binding, and so is hardly a whole install.
	isPart bool
}

// What speaks against a candidate, by its place.
const (
	doubtOfForm      = 10
	doubtOfOtherName = 1
	doubtOfName      = 8
	doubtOfVariant   = 40
	doubtOfPart      = 50
	doubtOfRemote    = 60
	doubtOfAside     = 100
)

const kubebuilderPlace = "config/default"

var (
	// mainWords are in the names of the install that most users take.
	mainWords = strings.Fields("default install installation release bundle cluster native standard kubernetes")
	// variantWords are in those of one for a special case, and of the install of something else.
	variantWords = strings.Fields(`dev devel development debug local ci kind olm openshift ocp redhat marketplace
		operatorhub community certified namespace namespaced singlenamespace minimal experimental legacy old deprecated
		ui dashboard monitoring prometheus grafana alpha fips ha snap snapshots`)
)

var notInWord = regexp.MustCompile(`[^a-z0-9]+`)

func wordsOf(text string) []string {
	return strings.Fields(notInWord.ReplaceAllString(strings.ToLower(text), " "))
}

// candidates returns the places with a workload, the likeliest first. own are the words of the repository's name.
func (l *layout) candidates(own []string) []candidate {
	var all []candidate
	add := func(place string, f form, more int) {
		doubt := doubtOfForm*(int(f)+1) + doubtOfPlace(place, own) + more
		if f == asKustomization && strings.HasSuffix("/"+place, "/"+kubebuilderPlace) {
			doubt -= doubtOfForm
		}
		all = append(all, candidate{place: place, form: f, doubt: doubt, isPart: more == doubtOfPart})
	}
	for _, place := range l.kustomizations {
		found := l.contentsOf(place)
		switch {
		case found.isRemote && found.hasWorkload:
			add(place, asKustomization, doubtOfRemote)
			add(place, asLocalParts, doubtOfRemote)
		case found.isRemote && place == kubebuilderPlace:
			add(place, asKustomization, doubtOfRemote)
		case found.hasWorkload && found.hasBinding || place == kubebuilderPlace:
			add(place, asKustomization, 0)
		case found.hasWorkload:
			add(place, asKustomization, doubtOfPart)
		}
	}
	for _, place := range l.installCharts() {
		add(place, asChart, 0)
	}
	for _, file := range l.files {
		switch {
		case !l.hasWorkload(file):
		case l.hasBinding(file) && slices.Contains(l.contentsOf(path.Dir(file)).local, file):
			add(file, asFile, doubtOfPart)
		case l.hasBinding(file):
			add(file, asFile, 0)
		case slices.Contains(l.kustomizations, path.Dir(file)): // it is a part of that, or a patch
		case l.isUnreadable(file):
			add(file, asFile, doubtOfPart)
		case slices.ContainsFunc(l.filesIn(path.Dir(file)), l.hasBinding):
			add(file, asFolder, 0)
		default:
			add(file, asFolder, doubtOfPart)
		}
	}
	slices.SortStableFunc(all, func(a, b candidate) int {
		return cmp.Or(cmp.Compare(a.doubt, b.doubt), compareVersions(b.place, a.place), len(a.place)-len(b.place))
	})
	return all
}

func doubtOfPlace(place string, own []string) int {
	doubt := depthOf(place)
	if isAside(place) {
		doubt += doubtOfAside
	}
	words := wordsOf(place)
	if !slices.ContainsFunc(words, func(word string) bool { return slices.Contains(mainWords, word) }) {
		doubt += doubtOfName
	}
	if path.Base(place) == "base" { // an overlay completes it
		doubt += doubtOfName
	}
	if !shareAWord(words, own) {
		doubt += doubtOfOtherName
	}
	for _, word := range words {
		if slices.Contains(variantWords, word) && !slices.Contains(own, word) {
			doubt += doubtOfVariant
		}
	}
	return doubt
}

var versionInName = regexp.MustCompile(`\d+\.\d+\.\d+(-(alpha|beta|rc)\.?\d*)?`)

// compareVersions orders the files of a repository that keeps one for each release.
func compareVersions(a, b string) int {
	first, errA := semver.NewVersion(versionInName.FindString(a))
	second, errB := semver.NewVersion(versionInName.FindString(b))
	if errA != nil || errB != nil {
		return 0
	}
	return first.Compare(second)
}

func (l *layout) hasBinding(file string) bool {
	if !l.mentions(file, "RoleBinding") {
		return false
	}
	objects, _ := l.read(file)
	return slices.ContainsFunc(objects, func(o *object.Object) bool { return kinds.IsBinding(o.ID().GroupKind) })
}
