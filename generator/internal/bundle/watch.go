package bundle

import (
	"slices"
	"strings"

	"github.com/bundle-gen/bundle-gen/generator/internal/config"
	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/kinds"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/workload"
)

// Watcher is a container that is told what to watch, through Env or else Flag.
type Watcher struct {
	workload.Container
	Env, Flag string
	// Handovers are the flags by which the container hands Env to its program.
	Handovers []string
}

// WatcherOf returns how the config's watch setting reaches a container.
func WatcherOf(setting workload.Watch, c workload.Container) Watcher {
	w := Watcher{Container: c, Env: setting.Env, Flag: setting.Flag}
	flags := c.Flags()
	if uses := flags.Uses(w.Flag); len(uses) == 1 {
		// A variable that holds the pod's namespace has other readers, so it is not ours to set.
		if v, found := c.VariableIn(uses[0].Value); found && v.Field != workload.NamespaceField {
			w.Env, w.Flag = v.Name, ""
		}
	}
	for _, use := range flags.All {
		// A flag that stands several times makes a list, of which the variable is only one item.
		isOnly := len(flags.Uses(use.Flag)) == 1 && !slices.Contains(flags.Uses(w.Flag), use)
		if isOnly && w.Env != "" && use.Value == workload.Reference(w.Env) {
			w.Handovers = append(w.Handovers, use.Flag)
		}
	}
	return w
}

// HasWatchAnnotation reports whether a workload's pods are told what to watch by an annotation.
func (b *Bundle) HasWatchAnnotation(w workload.Workload) bool {
	return hasWatchAnnotation(b.Config.Watch.Setting(), w, b.Controller)
}

func hasWatchAnnotation(setting workload.Watch, w workload.Workload, controller *workload.Container) bool {
	isController := controller != nil && w.ID() == controller.Workload.ID()
	return setting.Annotation != "" && (isController || object.Get(w.Root, setting.AnnotationPath(w)...) != nil)
}

// clearWatch has every workload watch all namespaces, as cluster scope needs it.
// It returns the containers that namespace scope must tell otherwise.
func clearWatch(cfg *config.Config, set *Set, controller *workload.Container, report *diag.Report) []Watcher {
	var watchers []Watcher
	for _, w := range set.Workloads() {
		watchers = append(watchers, clearWorkload(cfg.Watch.Setting(), set, w, controller)...)
	}
	for _, watcher := range watchers {
		if watcher.Flag != "" && watcher.RunsShellLine() {
			report.Add(ShellError(watcher.Container, cfg.Pos("watch.flag"), "watch.flag"))
		}
	}
	if controller != nil && len(cfg.NamespaceScope.Args) > 0 && controller.RunsShellLine() {
		report.Add(ShellError(*controller, cfg.Pos("namespaceScope.args"), "namespaceScope.args"))
	}
	return watchers
}

// ClearWatch has a changed copy of one of the Bundle's workloads watch all namespaces again.
func (b *Bundle) ClearWatch(w workload.Workload) {
	clearWorkload(b.Config.Watch.Setting(), b.Set, w, b.Controller)
}

func clearWorkload(setting workload.Watch, set *Set, w workload.Workload, controller *workload.Container) []Watcher {
	if hasWatchAnnotation(setting, w, controller) {
		object.Set(w.Root, object.String(""), setting.AnnotationPath(w)...)
	}
	if setting.Env == "" && setting.Flag == "" {
		return nil
	}
	var watchers []Watcher
	for _, c := range w.Containers() {
		isController := controller != nil && w.ID() == controller.Workload.ID() && c.Name() == controller.Name()
		if isController || setting.IsIn(c) || len(inherited(set, c, setting.Env)) > 0 {
			watcher := WatcherOf(setting, c)
			watcher.clear(set)
			watchers = append(watchers, watcher)
		}
	}
	return watchers
}

func (w Watcher) clear(set *Set) {
	edit := object.Edit(w.Workload.Root)
	hadArgs := len(object.Items(w.Node(), "args")) > 0
	w.RemoveUses(edit, w.Flags().Uses(w.Flag))
	if hadArgs && len(object.Items(w.Node(), "args")) == 0 {
		object.Delete(w.Node(), "args")
	}
	if w.Env == "" {
		return
	}
	own, isOwn := w.Variable(w.Env)
	isSet := own.Value != "" || own.From != nil
	if !isOwn {
		isSet = strings.Join(inherited(set, w.Container, w.Env), "") != ""
	}
	if isSet {
		w.SetVariable(edit, workload.Literal(w.Env, ""))
	}
}

// inherited returns the values that envFrom gives a variable, from the bundle's ConfigMaps and Secrets.
// Those of a Secret's data are still encoded.
func inherited(set *Set, c workload.Container, variable string) []string {
	var values []string
	if text, found := c.Inherited(set.ConfigMapsOf(c.Workload))[variable]; found {
		values = append(values, text.Value)
	}
	for _, from := range object.Items(c.Node(), "envFrom") {
		secret := set.Find(kinds.Secret, c.Workload.Namespace(), object.Text(from, "secretRef", "name"))
		key, hasPrefix := strings.CutPrefix(variable, object.Text(from, "prefix"))
		if secret == nil || !hasPrefix {
			continue
		}
		for _, field := range []string{"data", "stringData"} {
			if value := object.Get(secret.Root, field, key); value != nil {
				values = append(values, object.Text(value))
			}
		}
	}
	return values
}
