package plan

import (
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/bundle-gen/bundle-gen/generator/internal/bundle"
	"github.com/bundle-gen/bundle-gen/generator/internal/config"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/workload"
)

// scopeWorkloads applies namespaceScope's settings, and tells the watchers what to watch.
func scopeWorkloads(b *bundle.Bundle, entries *table) {
	for _, w := range b.Workloads() {
		isWatcher := func(watcher bundle.Watcher) bool { return watcher.Workload == w }
		isController := b.Controller != nil && w == b.Controller.Workload
		if !isController && !b.HasWatchAnnotation(w) && !slices.ContainsFunc(b.Watchers, isWatcher) {
			continue
		}
		entries.of(w.Object).edit(func(ed *editor) {
			if isController {
				controller, _ := b.Controller.In(ed.Tree)
				ed.applySettings(controller, b.Config.NamespaceScope)
			}
			ed.confineWorkload(b, w)
		})
	}
}

// applySettings gives the controller namespaceScope's arguments and variables, in place of its own.
func (ed *editor) applySettings(c workload.Container, settings config.NamespaceScope) {
	for _, words := range splitArguments(settings.Args) {
		flag, _, _ := strings.Cut(words[0], "=")
		if !workload.IsFlag(flag) {
			continue
		}
		uses := slices.Clone(c.Flags().Uses(flag))
		for i, use := range uses {
			if isSwitch(words) {
				uses[i] = use.AsBoolean()
			}
		}
		c.RemoveUses(ed.Editor, uses)
	}
	for _, arg := range settings.Args {
		c.AddArgument(ed.Editor, arg)
	}
	for _, name := range slices.Sorted(maps.Keys(settings.Env)) {
		c.SetVariable(ed.Editor, object.From(corev1.EnvVar{Name: name, Value: settings.Env[name]}))
	}
}

// keepSettings puts back those of namespaceScope's that a patch has dropped.
// One that the patch has changed is the user's own later word.
func (ed *editor) keepSettings(c workload.Container, settings config.NamespaceScope) {
	flags := c.Flags()
	for _, words := range splitArguments(settings.Args) {
		flag, _, _ := strings.Cut(words[0], "=")
		uses := flags.Uses(flag)
		if len(uses) == 0 && !slices.Contains(c.Words(), words[0]) {
			for _, word := range words {
				ed.pin(c.AddArgument(ed.Editor, word))
			}
		}
		ed.pinUses(c, uses)
	}
	for _, name := range slices.Sorted(maps.Keys(settings.Env)) {
		v, isSet := c.Variable(name)
		if !isSet {
			v.Path = c.SetVariable(ed.Editor, object.From(corev1.EnvVar{Name: name, Value: settings.Env[name]}))
		}
		ed.pin(v.Path)
	}
}

func (ed *editor) pinUses(c workload.Container, uses []workload.FlagUse) {
	for _, use := range uses {
		for _, path := range c.Paths(use) {
			ed.pin(path)
		}
	}
}

// splitArguments gives each flag with its value, if that is a word of its own, and each other word alone.
func splitArguments(args []string) [][]string {
	var split [][]string
	for i := 0; i < len(args); i++ {
		words := []string{args[i]}
		takesNext := workload.IsFlag(args[i]) && !strings.Contains(args[i], "=")
		if takesNext && i+1 < len(args) && !workload.IsFlag(args[i+1]) {
			i++
			words = append(words, args[i])
		}
		split = append(split, words)
	}
	return split
}

// isSwitch reports whether a flag is written as a boolean one.
func isSwitch(words []string) bool {
	_, value, joined := strings.Cut(words[0], "=")
	return len(words) == 1 && (!joined || value == "true" || value == "false")
}

// confineWorkload has a workload watch just what the install does. It changes
// only what is wrong, so it can run again after the user's patches.
func (ed *editor) confineWorkload(b *bundle.Bundle, source workload.Workload) {
	w, _ := workload.Of(ed.Tree)
	setting := b.Config.Watch.Setting()
	if b.Controller != nil && source == b.Controller.Workload {
		if controller, found := b.Controller.In(ed.Tree); found {
			ed.keepSettings(controller, b.Config.NamespaceScope)
		}
	}
	var annotation string
	if b.HasWatchAnnotation(source) || b.HasWatchAnnotation(w) {
		annotation = setting.Annotation
		ed.setWatchAnnotation(setting, source, w)
	}

	ed.variant.Watchers = nil
	for _, c := range w.Containers() {
		told := Watcher{Container: c, Annotation: annotation}
		if watcher, found := watcherIn(b, source, c); found {
			told.Variables, told.Flags = ed.setWatch(watcher)
		}
		for _, v := range c.Variables() {
			if annotation != "" && v.Field == workload.AnnotationField(annotation) {
				told.Variables = append(told.Variables, v.Name)
			}
		}
		// A program may also read the annotation from a file, so one container stands for the pod.
		if len(told.Variables)+len(told.Flags) > 0 || annotation != "" && c.Name() == w.Main().Name() {
			ed.variant.Watchers = append(ed.variant.Watchers, told)
		}
	}
}

// watcherIn returns how a container is told what to watch, and whether it is. A patch may have added it.
func watcherIn(b *bundle.Bundle, source workload.Workload, c workload.Container) (bundle.Watcher, bool) {
	for _, watcher := range b.Watchers {
		if watcher.Workload == source && watcher.Name() == c.Name() {
			watcher.Container = c
			return watcher, true
		}
	}
	setting := b.Config.Watch.Setting()
	return bundle.WatcherOf(setting, c), setting.IsIn(c)
}

// watchList is what the binary is told in the editor's case.
func (ed *editor) watchList() Piece {
	if ed.in == WatchingOwn {
		return Piece{Kind: InstallNamespace}
	}
	return Piece{Kind: WatchList}
}

func (ed *editor) setWatchAnnotation(setting workload.Watch, source, w workload.Workload) {
	ed.putHole(setting.AnnotationPath(w), ed.watchList())
	ed.pin(setting.AnnotationPath(w))

	// The annotation reaches the program only through the variables that read it.
	field := workload.AnnotationField(setting.Annotation)
	for _, original := range source.Containers() {
		for _, v := range original.Variables() {
			if c, found := original.In(ed.Tree); found && v.Field == field && v.Name != setting.Env {
				ed.pin(c.SetVariable(ed.Editor, object.Get(source.Root, v.Path...)))
			}
		}
	}
}

// setWatch tells a container what to watch, and returns the variables and flags by which it does.
func (ed *editor) setWatch(w bundle.Watcher) (variables, flags []string) {
	// The downward API follows a user's overlay. It is no use to a workload
	// that stays in another namespace.
	downward := ed.in == WatchingOwn && w.Workload.Namespace() == ""
	switch {
	case w.Env != "":
		ed.setWatchVariable(w, downward)
		return []string{w.Env}, w.Handovers
	case downward:
		ed.setFlag(w.Container, w.Flag, workload.Reference(ed.podNamespaceVariable(w.Container)))
	default:
		path := ed.setFlag(w.Container, w.Flag, Text{ed.watchList()}.standIn().Value)
		ed.markHole(path, literal(w.Flag+"="), ed.watchList())
	}
	return nil, []string{w.Flag}
}

func (ed *editor) setWatchVariable(w bundle.Watcher, downward bool) {
	if downward {
		ed.pin(w.SetVariable(ed.Editor, workload.FromField(w.Env, workload.NamespaceField)))
	} else {
		path := w.SetVariable(ed.Editor, workload.Literal(w.Env, Text{ed.watchList()}.standIn().Value))
		ed.markHole(path.At("value"), ed.watchList())
		ed.pin(path)
	}

	// A flag would count for more than the variable, unless it hands that over.
	handsOver := func(use workload.FlagUse) bool { return use.Value == workload.Reference(w.Env) }
	w.RemoveUses(ed.Editor, slices.DeleteFunc(slices.Clone(w.Flags().Uses(w.Flag)), handsOver))
	for _, flag := range w.Handovers {
		if uses := w.Flags().Uses(flag); len(uses) > 0 && handsOver(uses[len(uses)-1]) {
			ed.pinUses(w.Container, uses)
		} else {
			ed.setFlag(w.Container, flag, workload.Reference(w.Env))
		}
	}
}

// setFlag leaves a container with flag=value as its only use of the flag, and returns where that lies.
func (ed *editor) setFlag(c workload.Container, flag, value string) object.Path {
	word := flag + "=" + value
	uses := c.Flags().Uses(flag)
	var path object.Path
	if len(uses) == 1 && uses[0].Index < c.EndOfFlags() && c.Words()[uses[0].Index] == word {
		path = c.Paths(uses[0])[0]
	} else {
		c.RemoveUses(ed.Editor, uses)
		path = c.AddArgument(ed.Editor, word)
	}
	ed.pin(path)
	return path
}

// podNamespaceVariable returns a variable that holds the pod's namespace,
// adding one if the container has none.
func (ed *editor) podNamespaceVariable(c workload.Container) string {
	taken := map[string]bool{}
	for _, v := range c.Variables() {
		if v.Field == workload.NamespaceField {
			ed.pin(v.Path)
			return v.Name
		}
		taken[v.Name] = true
	}
	name := "POD_NAMESPACE"
	for taken[name] {
		name = "OWN_" + name
	}
	ed.pin(c.SetVariable(ed.Editor, workload.FromField(name, workload.NamespaceField)))
	return name
}
