package plan

import (
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/bundle-gen/bundle-gen/generator/internal/bundle"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
)

// scopeWorkloads applies namespaceScope's settings, and tells the watchers
// what to watch.
func (p *planner) scopeWorkloads() {
	if c := p.Controller; c != nil {
		settings := p.Config.NamespaceScope
		p.entries[c.Workload].edit(func(ed editor) {
			ed.setArgs(c.Path, settings.Args)
			for _, name := range slices.Sorted(maps.Keys(settings.Env)) {
				ed.setEnv(c.Path, corev1.EnvVar{Name: name, Value: settings.Env[name]})
			}
		})
	}
	for _, workload := range bundle.Workloads(p.Objects) {
		if at := p.WatchAnnotation(workload); at != nil {
			p.entries[workload].edit(func(ed editor) { ed.put(at, object.String(ed.watchList())) })
		}
	}
	for _, w := range p.Watchers {
		p.entries[w.Workload].edit(func(ed editor) { ed.setWatch(w) })
	}
}

func (e editor) watchList() string {
	if e.in == WatchingOwn {
		return hole(InstallNamespace)
	}
	return hole(WatchList)
}

func (e editor) setWatch(w bundle.Watcher) {
	// The downward API follows a user's overlay. It is no use to a workload
	// that stays in another namespace.
	downward := e.in == WatchingOwn && w.Workload.Namespace() == ""
	value := e.watchList()
	switch {
	case w.Env != "" && downward:
		e.setEnv(w.Path, podNamespace(w.Env))
	case w.Env != "":
		e.setEnv(w.Path, corev1.EnvVar{Name: w.Env, Value: value})
	case downward:
		e.addArg(w.Path, w.Flag+"=$("+e.podNamespaceVariable(w.Path)+")")
	default:
		e.addArg(w.Path, w.Flag+"="+value)
	}
}

func podNamespace(name string) corev1.EnvVar {
	return corev1.EnvVar{Name: name, ValueFrom: &corev1.EnvVarSource{FieldRef: &corev1.ObjectFieldSelector{FieldPath: "metadata.namespace"}}}
}

// podNamespaceVariable returns a variable that holds the pod's namespace,
// adding one if the container has none.
func (e editor) podNamespaceVariable(container object.Path) string {
	env := object.Items(e.Tree, container.At("env")...)
	for _, variable := range env {
		if object.Text(variable, "valueFrom", "fieldRef", "fieldPath") == "metadata.namespace" {
			return object.Text(variable, "name")
		}
	}
	name := "POD_NAMESPACE"
	for object.Named(env, name) >= 0 {
		name = "OWN_" + name
	}
	e.setEnv(container, podNamespace(name))
	return name
}

// setEnv replaces a variable where it stands, since later ones may use it.
func (e editor) setEnv(container object.Path, variable corev1.EnvVar) {
	path, found := container.At("env"), false
	for i, existing := range object.Items(e.Tree, path...) {
		if object.Text(existing, "name") == variable.Name {
			e.put(path.Index(i), object.From(variable))
			found = true
		}
	}
	if !found {
		e.push(path, object.From(variable))
	}
}

// setArgs adds arguments, in place of the container's own uses of their flags.
func (e editor) setArgs(container object.Path, args []string) {
	for _, arg := range args {
		flag, value, joined := strings.Cut(arg, "=")
		if !strings.HasPrefix(flag, "-") {
			continue
		}
		for _, use := range bundle.FindFlag(object.Get(e.Tree, container...), flag) {
			if joined && (value == "true" || value == "false") || !joined && !takesValue(args, arg) {
				use = use.AsBoolean()
			}
			for range use.Count {
				e.remove(container.At(use.List).Index(use.Index))
			}
		}
	}
	for _, arg := range args {
		e.addArg(container, arg)
	}
}

func (e editor) addArg(container object.Path, arg string) {
	list, at := bundle.FlagPlace(object.Get(e.Tree, container...))
	path := container.At(list)
	if at < len(object.Items(e.Tree, path...)) {
		e.Patch = append(e.Patch, object.Op{Op: "add", Path: path.Index(at), Value: object.String(arg)})
		object.Insert(e.Tree, path, at, object.String(arg))
		return
	}
	e.push(path, object.String(arg))
}

func takesValue(args []string, flag string) bool {
	next := slices.Index(args, flag) + 1
	return next < len(args) && !strings.HasPrefix(args[next], "-")
}
