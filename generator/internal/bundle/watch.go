package bundle

import (
	"regexp"
	"slices"
	"strings"

	"github.com/bundle-gen/bundle-gen/generator/internal/config"
	"github.com/bundle-gen/bundle-gen/generator/internal/config/offer"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/kinds"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/rbac"
)

// Watcher is a container that is told what to watch, through Env or else Flag.
type Watcher struct {
	Container
	Env, Flag string
}

func (b *builder) hasWatchSetting(c Container) bool {
	watch := b.Config.Watch
	return watch.Env != "" && object.Named(object.Items(c.Node(), "env"), watch.Env) >= 0 ||
		watch.Flag != "" && len(FindFlag(c.Node(), watch.Flag)) > 0
}

// WatchAnnotation returns where a workload's pods are told what to watch, or nil.
func (b *Bundle) WatchAnnotation(workload *object.Object) object.Path {
	key := b.Config.Watch.Annotation
	path := kinds.PodMetadata(workload.ID().GroupKind).At("annotations", key)
	if key != "" && (object.Get(workload.Root, path...) != nil || b.Controller != nil && workload == b.Controller.Workload) {
		return path
	}
	return nil
}

// findWatchers clears the watch setting, as cluster scope needs it, and settles
// which modes the service offers.
func (b *builder) findWatchers() {
	for _, workload := range Workloads(b.Objects) {
		if at := b.WatchAnnotation(workload); at != nil {
			object.Set(workload.Root, object.String(""), at...)
		}
		for _, c := range Containers(workload) {
			main := b.Controller != nil && c.Node() == b.Controller.Node()
			if b.Config.Watch.Env+b.Config.Watch.Flag != "" && (main || b.hasWatchSetting(c)) {
				b.Watchers = append(b.Watchers, b.clearWatch(c))
			}
		}
	}
	for _, w := range b.Watchers {
		if w.Flag != "" {
			b.refuseShell(w.Container, b.Config.Pos("watch.flag"), "watch.flag")
		}
	}
	if b.Controller != nil && len(b.Config.NamespaceScope.Args) > 0 {
		b.refuseShell(*b.Controller, b.Config.Pos("namespaceScope.args"), "namespaceScope.args")
	}
	b.Offer.WatchesOwn = b.Config.Watch.OwnNamespace
	b.Offer.Modes = b.modes()
}

func (b *builder) clearWatch(c Container) Watcher {
	w, container := Watcher{c, b.Config.Watch.Env, b.Config.Watch.Flag}, c.Node()
	if w.Flag != "" {
		uses := FindFlag(container, w.Flag)
		if len(uses) == 1 && b.onlyFeeds(container, uses[0]) {
			w.Env, w.Flag, uses = Variable(container, uses[0].Value), "", nil
		}
		for _, use := range uses {
			use.Remove(container)
		}
	}
	if w.Env == "" {
		return w
	}
	env := object.Items(container, "env")
	if i := object.Named(env, w.Env); i < 0 && b.inherits(c, w.Env) || i >= 0 && (object.Text(env[i], "value") != "" || object.Get(env[i], "valueFrom") != nil) {
		setEnv(container, w.Env, "")
	}
	return w
}

// onlyFeeds reports whether a flag takes its value from a variable that is ours
// to set. One that holds the pod's namespace has other readers.
func (b *builder) onlyFeeds(container *object.Node, use FlagUse) bool {
	env := object.Items(container, "env")
	i := object.Named(env, Variable(container, use.Value))
	return i >= 0 && object.Text(env[i], "valueFrom", "fieldRef", "fieldPath") != "metadata.namespace"
}

// inherits reports whether envFrom gives the container the variable from a
// ConfigMap of the bundle.
func (b *builder) inherits(c Container, name string) bool {
	return slices.ContainsFunc(object.Items(c.Node(), "envFrom"), func(from *object.Node) bool {
		source := b.Find(kinds.ConfigMap, c.Workload.Namespace(), object.Text(from, "configMapRef", "name"))
		return source != nil && object.Text(source.Root, "data", name) != ""
	})
}

func (b *builder) modes() []offer.Mode {
	cfg := b.Config
	const advice = "add `watch: {env: WATCH_NAMESPACE}` or `watch: {flag: --watch-namespace}`, whichever the binary reads"
	modes := slices.DeleteFunc(slices.Clone(offer.Modes), func(m offer.Mode) bool { return !slices.Contains(cfg.InstallModes, m) })
	switch confined := b.confined(); {
	case confined && len(modes) == 0:
		b.report.Notef(cfg.Pos("installModes"), "the sources grant the controller its own resources by Role only, so only OwnNamespace is offered; to offer more, grant them by a ClusterRole and its binding")
		return []offer.Mode{offer.OwnNamespace}
	case confined && !slices.Equal(modes, []offer.Mode{offer.OwnNamespace}):
		b.report.Notef(cfg.Pos("installModes"), "the sources grant the controller its own resources by Role only, so it cannot watch any other namespace; grant them by a ClusterRole and its binding, or list only OwnNamespace")
	case len(modes) == 0 && cfg.Watch.IsSet():
		return offer.Modes
	case len(modes) == 0:
		if b.Controller != nil {
			b.report.Notef(cfg.Pos("watch"), "without `watch`, only AllNamespaces is offered: a controller that watches everything crash-loops under a Role; for namespace scope, %s", advice)
		}
		return []offer.Mode{offer.AllNamespaces}
	case !confined && !cfg.Watch.IsSet() && b.Controller != nil && slices.Contains(modes, offer.OwnNamespace):
		b.report.Notef(cfg.Pos("installModes"), "OwnNamespace is offered without `watch`; unless the controller keeps to its namespace by itself, it will crash-loop under its Role; %s", advice)
	}
	return modes
}

// confined reports whether the source is itself a namespace install: the
// controller may list its own resources in its namespace, but not everywhere.
func (b *builder) confined() bool {
	if b.Controller == nil {
		return false
	}
	byRole := false
	for _, binding := range b.BindingsOf(b.AccountOf(b.Controller.Workload)) {
		granted, _ := b.Grants(binding)
		lists := slices.ContainsFunc(b.Catalog.Customs, func(c kinds.Custom) bool {
			return c.Scope == kinds.Namespaced && len(rbac.Within(granted, rbac.New(c.Group, c.Plural, "list"))) > 0
		})
		if lists && binding.Is(kinds.ClusterRoleBinding) {
			return false
		}
		byRole = byRole || lists && binding.Namespace() == ""
	}
	return byRole
}

// The usual names of a watch setting.
var (
	WatchEnv  = regexp.MustCompile(`^([A-Z0-9]+_)*((WATCH|WATCHED|SCOPE)_?NAMESPACES?|NAMESPACES?_TO_WATCH)$`)
	WatchFlag = regexp.MustCompile(`(?i)^(watch(ed)?[-_.]?namespaces?|namespaces?[-_.]to[-_.]watch|namespaces)$`)
)

// GuessWatch returns the setting that a container's manifest shows.
func GuessWatch(c Container) config.Watch {
	for _, env := range object.Items(c.Node(), "env") {
		if name := object.Text(env, "name"); WatchEnv.MatchString(name) {
			return config.Watch{Env: name}
		}
	}
	for _, word := range slices.Concat(object.Texts(c.Node(), "command"), object.Texts(c.Node(), "args")) {
		if flag, _, _ := strings.Cut(word, "="); strings.HasPrefix(flag, "-") && WatchFlag.MatchString(strings.TrimLeft(flag, "-")) {
			return config.Watch{Flag: flag}
		}
	}
	return config.Watch{}
}
