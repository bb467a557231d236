package initialize

import (
	"cmp"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/bundle-gen/bundle-gen/generator/internal/bundle"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/kinds"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/workload"
	"github.com/bundle-gen/bundle-gen/generator/internal/source/manifests"
)

// filesAround returns a workload's file, and those near it that install the same controller.
// A folder often holds samples too, and alternatives that define the same objects.
func (l *layout) filesAround(first string) []string {
	folder := path.Dir(first)
	near := l.filesIn(folder)
	if !slices.ContainsFunc(near, l.hasBinding) && depthOf(folder) > 1 && !isAside(folder) {
		folder = path.Dir(folder) // each kind may have a folder of its own
		near = l.filesIn(folder)
	}
	// Alternatives share the start of their names, as in all-operator.yaml and all-rbac.yaml.
	shared := func(file string) int { return sharedStart(strings.Split(file, "-"), strings.Split(first, "-")) }
	slices.SortStableFunc(near, func(a, b string) int { return cmp.Or(shared(b)-shared(a), len(a)-len(b)) })

	objects, _ := l.read(first)
	objects = slices.Clone(objects)
	controller := bundle.Candidates(objects)[0]
	isApart := func(o *object.Object) bool { return !joins(o, controller, objects) }
	taken := []string{first}
	for _, file := range near {
		more, err := l.read(file)
		if err == nil && len(more) > 0 && !slices.ContainsFunc(more, isApart) {
			objects = append(objects, more...)
			taken = append(taken, file)
		}
	}
	slices.Sort(taken)
	return l.asFolders(taken)
}

// filesIn returns those below a folder that are no part of a kustomization or of samples.
func (l *layout) filesIn(folder string) []string {
	return slices.DeleteFunc(slices.Clone(l.files), func(file string) bool {
		isAround := func(place string) bool { return isWithin(folder, place) && isWithin(place, file) }
		return !isWithin(folder, file) || isAside(strings.TrimPrefix(file, folder+"/")) ||
			slices.ContainsFunc(l.kustomizations, isAround)
	})
}

func sharedStart(a, b []string) int {
	n := 0
	for n < min(len(a), len(b)) && a[n] == b[n] {
		n++
	}
	return n
}

// joins reports whether an object belongs to the install that the others begin.
func joins(o *object.Object, controller workload.Workload, others []*object.Object) bool {
	id := o.ID()
	switch {
	case slices.ContainsFunc(others, func(other *object.Object) bool { return other.ID().Label() == id.Label() }):
		return false
	case len(bundle.Candidates([]*object.Object{o})) > 0:
		// Another part of the operator has an account, or lies in the namespace that the controller has for itself.
		hasOwnNamespace := id.Namespace != "" && id.Namespace != "default" && id.Namespace == controller.Namespace()
		return hasOwnNamespace || shareAWord(ownWords(id.Name), ownWords(controller.Name()))
	case id.GroupKind == kinds.Secret:
		isEmpty := object.Get(o.Root, "data") == nil && object.Get(o.Root, "stringData") == nil
		return holdsText(controller.Root, id.Name) || isEmpty
	}
	return slices.Contains(installKinds, id.GroupKind) ||
		id.Group == kinds.RBACGroup || id.Group == kinds.AdmissionGroup
}

func holdsText(root *object.Node, text string) bool {
	found := false
	object.Walk(root, func(_ object.Path, n *object.Node) bool {
		found = found || object.Text(n) == text
		return !found
	})
	return found
}

// installKinds are the other kinds that an install has. Any else in such a folder is more likely a sample.
var installKinds = []object.GroupKind{
	kinds.Namespace, kinds.ServiceAccount, kinds.Service, kinds.ConfigMap, kinds.Budget, kinds.NetworkPolicy,
	kinds.CRD, kinds.APIService, kinds.Certificate, kinds.Issuer, kinds.ServiceMonitor,
	{Group: "scheduling.k8s.io", Kind: "PriorityClass"}, {Group: "autoscaling", Kind: "HorizontalPodAutoscaler"},
	{Group: "networking.k8s.io", Kind: "IngressClass"}, {Group: "storage.k8s.io", Kind: "CSIDriver"},
}

// asFolders names the outermost folders that hold nothing but these files, so that a future file comes along.
func (l *layout) asFolders(files []string) []string {
	var entries []string
	for _, file := range files {
		if slices.ContainsFunc(entries, func(entry string) bool { return isWithin(entry, file) }) {
			continue
		}
		entry := file
		for entry != "." && l.holdsJust(path.Dir(entry), files) {
			entry = path.Dir(entry)
			if slices.Contains(l.kustomizations, entry) {
				break
			}
		}
		entries = append(entries, entry)
	}
	return entries
}

// holdsJust reports whether reading a folder gives those of the files that lie in it, and no others.
func (l *layout) holdsJust(folder string, files []string) bool {
	inside := slices.DeleteFunc(slices.Clone(files), func(file string) bool { return !isWithin(folder, file) })
	slices.Sort(inside)
	if slices.Contains(l.kustomizations, folder) {
		return slices.Equal(slices.Sorted(slices.Values(l.contentsOf(folder).local)), inside)
	}
	// Other files will come to lie at the root of a repository, and beside a folder.
	isShared := func(file string) bool { return path.Dir(file) == folder }
	if folder == "." && isRepo(l.root) || !slices.ContainsFunc(inside, isShared) {
		return false
	}
	return slices.Equal(l.manifestsIn(folder), inside)
}

// manifestsIn returns all that reading a folder would take in, also where the layout does not look.
func (l *layout) manifestsIn(folder string) []string {
	var files []string
	_ = fs.WalkDir(os.DirFS(l.root), folder, func(place string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case place == folder:
		case strings.HasPrefix(entry.Name(), ".") && entry.IsDir():
			return fs.SkipDir
		case !strings.HasPrefix(entry.Name(), ".") && manifests.IsManifestFile(place):
			files = append(files, place)
		}
		return nil
	})
	slices.Sort(files)
	return files
}
