package plan

import (
	"cmp"
	"maps"
	"slices"

	"github.com/bundle-gen/bundle-gen/generator/internal/bundle"
	"github.com/bundle-gen/bundle-gen/generator/internal/config"
	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/workload"
)

// Installer says how the pods of a Union learn what the installer chose.
type Installer struct {
	// WatchAnnotation is the one that it puts on each pod, with the watched namespaces.
	WatchAnnotation string
	// Prefix goes before the name of a variable that we add, if the container has one of that name.
	Prefix string
}

// Tell has a workload's containers read what to watch, and where they run, from their pod.
func (u *Union) Tell(m *Member, installer Installer, report *diag.Report) {
	setting := u.plan.Config.Watch
	pods := workload.Workload{Object: m.Object}
	isTold := false
	for _, c := range pods.Containers() {
		t := podTeller{Container: c, edit: object.Edit(m.Root), installer: installer}
		if watcher, watches := u.watcherFor(m, c); watches {
			t.tellWatched(watcher.Env, setting.Flag)
			t.keepHandovers(watcher)
			isTold = isTold || !c.IsInit()
			if u.HasNamespaceScope() && watcher.Env == "" && c.RunsShellLine() {
				report.Errorf(u.changedAt(m),
					"the patches make the container %s of %s run a shell command, which %s would not reach; "+
						"end that command in \"$@\", and put a word for $0 after it",
					c.Name(), m.ID(), setting.Flag)
			}
		}
		t.tellNamespace()
	}

	needsTelling := m.Entry == u.ControllerEntry() && (setting.Env != "" || setting.Flag != "")
	if needsTelling && !isTold && u.HasNamespaceScope() {
		report.Errorf(u.changedAt(m), "the patches leave %s without its container %s, so nothing tells it "+
			"what to watch; keep that container's name", m.ID(), u.plan.Controller.Name())
	}
}

// ControllerEntry returns the entry of the controller's workload, or nil if the service has none.
func (u *Union) ControllerEntry() *Entry {
	if u.plan.Controller == nil {
		return nil
	}
	return u.plan.EntryOf(u.plan.Controller.Workload.Object)
}

// changedAt returns the place of the patch that changed a member, as far as that is known.
func (u *Union) changedAt(m *Member) diag.Pos {
	return cmp.Or(m.patchedAt, u.plan.Config.Pos("patches"))
}

// watcherFor returns how a container is told what to watch, and whether it is.
// One that a patch added or renamed is told if it has the setting.
func (u *Union) watcherFor(m *Member, c workload.Container) (bundle.Watcher, bool) {
	for _, watcher := range u.plan.Watchers {
		if u.plan.EntryOf(watcher.Workload.Object) == m.Entry && watcher.Name() == c.Name() {
			return watcher, true
		}
	}
	setting := u.plan.Config.Watch.Setting()
	return bundle.Watcher{Env: setting.Env, Flag: setting.Flag}, u.HasNamespaceScope() && setting.IsIn(c)
}

// podTeller changes one container.
type podTeller struct {
	workload.Container
	edit      *object.Editor
	installer Installer
}

// tellWatched makes the setting read the installer's annotation, whatever patches made of it.
// The binary reads the flag if there is one, and the variable then only feeds that.
func (t podTeller) tellWatched(variable, flag string) {
	field := workload.AnnotationField(t.installer.WatchAnnotation)
	var value string
	if variable == "" {
		value = t.define("WATCH_NAMESPACE", field)
	} else {
		t.SetVariable(t.edit, workload.FromField(variable, field))
		value = workload.Reference(variable)
	}
	uses := t.Flags().Uses(flag)
	if flag == "" || len(uses) == 1 && uses[0].Value == value {
		return
	}
	t.RemoveUses(t.edit, uses)
	t.AddArgument(t.edit, flag+"="+value)
}

// keepHandovers puts back the flags that hand the variable to the program, if a patch has dropped them.
func (t podTeller) keepHandovers(watcher bundle.Watcher) {
	for _, flag := range watcher.Handovers {
		if len(t.Flags().Uses(flag)) == 0 {
			t.AddArgument(t.edit, flag+"="+workload.Reference(watcher.Env))
		}
	}
}

// tellNamespace has the downward API give the install namespace to the variables
// and arguments that name it.
func (t podTeller) tellNamespace() {
	for _, v := range t.Variables() {
		if v.Value == UnknownNamespace {
			t.edit.Put(v.Path, workload.FromField(v.Name, workload.NamespaceField))
		}
	}
	settings := object.List()
	for _, list := range []string{"env", "command", "args"} {
		settings.Content = append(settings.Content, object.Items(t.Node(), list)...)
	}
	if len(FillNamespace(object.Copy(settings), "")) > 0 {
		FillNamespace(settings, t.define("INSTALL_NAMESPACE", workload.NamespaceField))
	}
}

// define adds a variable with a field of the pod before all that may use it, and returns the reference to it.
func (t podTeller) define(name, field string) string {
	for slices.ContainsFunc(t.Variables(), func(v workload.Variable) bool { return v.Name == name }) {
		name = t.installer.Prefix + name
	}
	t.edit.Insert(t.Path.At("env"), 0, workload.FromField(name, field))
	return workload.Reference(name)
}

// LostSettings lists what the config sets for one scope, if the union has cluster scope's in every mode.
func (u *Union) LostSettings() []string {
	if !u.SpansScopes() {
		return nil
	}
	cfg := u.plan.Config
	settings := slices.Concat(cfg.NamespaceScope.Args, slices.Sorted(maps.Keys(cfg.NamespaceScope.Env)))
	if slices.ContainsFunc(cfg.Patches, func(p config.Patch) bool { return p.Scope != "" }) {
		settings = append(settings, "the patches for one scope")
	}
	return settings
}

// SeesBeyondWatched reports whether one of a member's webhooks has rules that
// namespace scope would leave out, and the union keeps in every mode.
func (u *Union) SeesBeyondWatched(m *Member, hook *object.Node) bool {
	if !u.SpansScopes() {
		return false
	}
	scoped := m.Entry.Variants[WatchingOthers]
	if scoped == nil {
		return true
	}
	confined := object.NamedItem(object.Items(scoped.Tree, "webhooks"), object.Text(hook, "name"))
	return len(object.Items(confined, "rules")) < len(object.Items(hook, "rules"))
}
