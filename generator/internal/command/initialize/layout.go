package initialize

import (
	"bytes"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/bundle-gen/bundle-gen/generator/internal/bundle"
	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
	"github.com/bundle-gen/bundle-gen/generator/internal/format"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
	"github.com/bundle-gen/bundle-gen/generator/internal/source/chart"
	"github.com/bundle-gen/bundle-gen/generator/internal/source/manifests"
)

// layout is where a repository has things that could be part of its install.
// Its paths are relative to the root, with forward slashes, and in order.
type layout struct {
	root                            string
	modules, kustomizations, charts []string
	// files are the YAML files outside the charts.
	files []string

	parsed map[string]parsedFile
}

type parsedFile struct {
	objects []*object.Object
	err     error
}

// maxDepth is how many folders deep an install is looked for.
const maxDepth = 7

var (
	// neverInstall are the folders that hold tests, or the files of others.
	neverInstall = regexp.MustCompile(`^([._].*|vendor|node_modules|third[-_]?party|testdata|fixtures?|` +
		`(.*[-_])?(tests?|e2e)([-_].*)?|e2etests?|testing)$`)
	// aside are those that seldom hold the install, but do in a repository that has it nowhere else.
	// Beside the Go lie the workloads that the operator creates.
	aside = regexp.MustCompile(`^(.*(examples?|samples?)|demos?|docs?|` +
		`documentation|site|website|hack|contrib|scripts|tools|` +
		`pkg|internal|assets|bindata|kodata|templates?)$`)
)

func isAside(place string) bool {
	return slices.ContainsFunc(strings.Split(strings.ToLower(place), "/"), aside.MatchString)
}

func layoutOf(root string) *layout {
	l := &layout{root: root, parsed: map[string]parsedFile{}}
	_ = fs.WalkDir(os.DirFS(root), ".", l.visit) // visit returns no error
	return l
}

func (l *layout) visit(place string, entry fs.DirEntry, err error) error {
	switch {
	case err != nil:
		return nil //nolint:nilerr // an unreadable folder is only one place less
	case !entry.IsDir():
		isYAML := slices.Contains([]string{".yaml", ".yml"}, path.Ext(place))
		if isYAML && !strings.HasPrefix(entry.Name(), ".") {
			l.files = append(l.files, place)
		}
		return nil
	case place != "." && neverInstall.MatchString(entry.Name()), strings.Count(place, "/") >= maxDepth:
		return fs.SkipDir
	}

	dir := l.path(place)
	kustomization := manifests.Kustomization(dir)
	if isGenerated(kustomization) || isGenerated(filepath.Join(dir, "Chart.yaml")) {
		return fs.SkipDir
	}
	if exists(dir, "go.mod") || exists(dir, "PROJECT") {
		l.modules = append(l.modules, place)
	}
	if chart.Is(dir) {
		l.charts = append(l.charts, place)
		return fs.SkipDir
	}
	if kustomization != "" {
		l.kustomizations = append(l.kustomizations, place)
	}
	return nil
}

// isGenerated reports whether bundle-gen wrote a file.
func isGenerated(file string) bool {
	text, _ := object.ReadFile(file)
	first, _, _ := bytes.Cut(text, []byte("\n"))
	return bytes.Contains(first, []byte(format.Notice))
}

func (l *layout) path(place string) string { return filepath.Join(l.root, filepath.FromSlash(place)) }

// read parses a file once. Its objects are shared.
func (l *layout) read(file string) ([]*object.Object, error) {
	known, isKnown := l.parsed[file]
	if !isKnown {
		var report diag.Report
		data, err := object.ReadFile(l.path(file))
		report.Add(err)
		known.objects = manifests.Parse(l.path(file), data, &report)
		known.err = report.Err()
		l.parsed[file] = known
	}
	return known.objects, known.err
}

// mentions saves parsing the many files that cannot hold a kind.
func (l *layout) mentions(file, text string) bool {
	data, _ := object.ReadFile(l.path(file))
	return bytes.Contains(data, []byte(text))
}

// hasWorkload is also true for a file that seems to have one, and that cannot be read.
func (l *layout) hasWorkload(file string) bool {
	if !l.mentions(file, "apps/v1") {
		return false
	}
	objects, err := l.read(file)
	return len(bundle.Candidates(objects)) > 0 || err != nil && l.mentions(file, "kind: Deployment")
}

func (l *layout) isUnreadable(file string) bool {
	_, err := l.read(file)
	return err != nil
}

// moduleOf returns the innermost module around a place. Without one, it is the outermost of all, or "".
func (l *layout) moduleOf(place string) string {
	for _, module := range slices.Backward(l.modules) {
		if isWithin(module, place) {
			return module
		}
	}
	modules := slices.DeleteFunc(slices.Clone(l.modules), isAside)
	if len(modules) == 0 {
		return ""
	}
	return slices.MinFunc(modules, func(a, b string) int { return depthOf(a) - depthOf(b) })
}

func isWithin(folder, place string) bool {
	return folder == "." || strings.HasPrefix(place+"/", folder+"/")
}

func depthOf(place string) int {
	if place == "." {
		return 0
	}
	return strings.Count(place, "/") + 1
}

// contents is what a kustomization is made of, as far as that shows without building it.
type contents struct {
	hasWorkload, hasBinding, isRemote bool
	// local are its own entries that lie in the repository.
	local []string
}

func (l *layout) contentsOf(kustomization string, outer ...string) contents {
	var found contents
	if !slices.Contains(l.kustomizations, kustomization) && len(outer) == 0 {
		return found
	}
	doc := firstDocument(manifests.Kustomization(l.path(kustomization)))
	if object.Text(doc, "kind") == "Component" && len(outer) == 0 || slices.Contains(outer, kustomization) {
		return found
	}
	for _, key := range []string{"resources", "bases", "components"} {
		for _, entry := range object.Texts(doc, key) {
			place := path.Join(kustomization, entry)
			var inner contents
			switch {
			case !exists(l.path(place)):
				host, _, _ := strings.Cut(entry, "/")
				found.isRemote = found.isRemote || strings.Contains(host, ":") ||
					strings.Index(host, ".") > 0 && host != entry
				continue
			case manifests.Kustomization(l.path(place)) != "":
				inner = l.contentsOf(place, append(outer, kustomization)...)
			default:
				inner = contents{hasWorkload: l.hasWorkload(place), hasBinding: l.hasBinding(place)}
			}
			found.hasWorkload = found.hasWorkload || inner.hasWorkload
			found.hasBinding = found.hasBinding || inner.hasBinding
			found.isRemote = found.isRemote || inner.isRemote
			if !inner.isRemote && key != "components" {
				found.local = append(found.local, place)
			}
		}
	}
	return found
}

// chartMentions reports whether a template of a chart, or of one inside it, holds a text.
func (l *layout) chartMentions(place string, texts ...string) bool {
	found := false
	_ = fs.WalkDir(os.DirFS(l.root), place, func(file string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || !strings.Contains("/"+file, "/templates/") {
			return nil //nolint:nilerr // an unreadable file is only one hint less
		}
		if found = slices.ContainsFunc(texts, func(text string) bool { return l.mentions(file, text) }); found {
			return fs.SkipAll
		}
		return nil
	})
	return found
}

// installCharts are those that could install a controller: no library, and none of just CRDs or custom resources.
func (l *layout) installCharts() []string {
	return slices.DeleteFunc(slices.Clone(l.charts), func(place string) bool {
		isLibrary := object.Text(l.chartMetadata(place), "type") == "library"
		return isLibrary ||
			!l.chartMentions(place, "kind: Deployment", "kind: StatefulSet", "kind: DaemonSet", "apps/v1")
	})
}

func (l *layout) chartMetadata(place string) *object.Node {
	return firstDocument(filepath.Join(l.path(place), "Chart.yaml"))
}
