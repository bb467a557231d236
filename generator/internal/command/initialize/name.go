package initialize

import (
	"cmp"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/bundle-gen/bundle-gen/generator/internal/config"
	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/image"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/kinds"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
)

var guessedName = diag.NewNote("init-name", "`init` guessed the service's name.", "correct `name:` if it is wrong")

// commonWords are in the names of many operators, and so tell none from another.
var commonWords = strings.Fields(`operator controller controllers manager k8s kube kubernetes chart charts cmd
	main io com org dev net sh github gitlab ghcr docker quay gcr registry latest system sigs x`)

// ownWords returns the words of a name that tell it from others.
func ownWords(name string) []string {
	return slices.DeleteFunc(wordsOf(name), func(word string) bool { return slices.Contains(commonWords, word) })
}

func shareAWord(a, b []string) bool {
	return slices.ContainsFunc(a, func(word string) bool { return slices.Contains(b, word) })
}

func asName(text string) string { return kinds.Fit(strings.Join(wordsOf(text), "-"), kinds.NameLimit) }

var majorVersion = regexp.MustCompile(`/v\d+$`)

// lastOf returns the name at the end of a module's or an image's path. One like "operator" takes its owner's too.
func lastOf(place string) string {
	owner, name := path.Split(majorVersion.ReplaceAllString(place, ""))
	if len(ownWords(name)) == 0 && owner != "" && !strings.Contains(path.Base(owner), ".") {
		return asName(path.Base(owner) + "-" + name)
	}
	return asName(name)
}

// withoutSuffix takes off what a scaffold adds to the operator's name.
func withoutSuffix(name string) string {
	name = asName(name)
	for _, suffix := range []string{"-controller-manager", "-helm-chart", "-chart"} {
		name = strings.TrimSuffix(name, suffix)
	}
	return name
}

// repoNames returns those of the repository's module and folder.
func (a *adoption) repoNames() []string {
	folder := cmp.Or(a.repo, a.Dir)
	if a.layout != nil {
		folder = a.layout.root
	}
	return []string{lastOf(a.code.Module()), asName(filepath.Base(config.RealPath(folder)))}
}

// vote is a name, where it is from, and how surely users call the operator that.
type vote struct {
	name, from string
	weight     int
}

func (a *adoption) votes() []vote {
	repo := a.repoNames()
	votes := []vote{{withoutSuffix(a.chartName), "the chart's name", 8}, {repo[0], "the Go module's name", 6}}
	if a.repo != "" {
		project := object.Text(firstDocument(filepath.Join(a.repo, "PROJECT")), "projectName")
		votes = append(votes, vote{asName(project), "PROJECT", 5})
	}
	if a.main != nil {
		name := withoutSuffix(a.main.Workload.Name())
		published := lastOf(image.Split(a.main.Image()).Repository)
		// The suffix is the scaffold's, unless it is in another of the names too.
		if !slices.Contains([]string{published, repo[0], repo[1], a.chartName}, name) {
			name = strings.TrimSuffix(name, "-manager")
		}
		votes = append(votes, vote{name, "the controller's name", 4}, vote{published, "the image", 3})
	}
	return append(votes, vote{repo[1], "the folder's name", 2})
}

// findName takes the name that has the most weight behind it. One like "operator" is the last resort.
func (a *adoption) findName() {
	votes := slices.DeleteFunc(a.votes(), func(v vote) bool { return v.name == "" })
	votes = object.Narrow(votes, func(v vote) bool { return len(ownWords(v.name)) > 0 })
	votes = append(votes, vote{"controller", "nothing better", 0})
	weights := map[string]int{}
	from := map[string][]string{}
	for _, v := range votes {
		weights[v.name] += v.weight
		from[v.name] = append(from[v.name], v.from)
	}
	a.cfg.Name = slices.MaxFunc(votes, func(x, y vote) int { return weights[x.name] - weights[y.name] }).name
	a.report.Note(guessedName.At(nowhere,
		"guessed the name %s, from %s", a.cfg.Name, strings.Join(from[a.cfg.Name], ", ")))
}
