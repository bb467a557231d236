package bundle

import (
	"cmp"
	"slices"
	"strings"

	"github.com/bundle-gen/bundle-gen/generator/internal/config"
	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/kinds"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/rbac"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/workload"
	"github.com/bundle-gen/bundle-gen/generator/internal/source/markers"
)

var newMarkerRole = diag.NewNote("new-marker-role",
	"The RBAC markers match no role in the manifests, so they get a new one.",
	"name the ClusterRole that they belong in under markers.roleName")

// mergeRoles puts the markers' rules into the manifests' roles, or into new
// ones that the controller is bound to. ClusterRoles come first among the marked.
func mergeRoles(
	cfg *config.Config, set *Set, controller workload.Workload, marked []*object.Object, report *diag.Report,
) {
	account := set.AccountOf(controller)
	mainName := cmp.Or(cfg.Markers.RoleName, cfg.Name)
	filled := map[*object.Object]bool{}
	for _, source := range marked {
		unnamed := source.Name() == markers.UnnamedRole
		wanted := wantedRole{ID: source.ID(), rules: rbac.Of(source), anyName: unnamed && cfg.Markers.RoleName == ""}
		meansInstall := wanted.Namespace == placeholderNamespace || wanted.Namespace == set.defaultNamespace
		if meansInstall || set.Follows(wanted.Namespace) {
			wanted.Namespace = ""
		}
		if unnamed {
			wanted.Name = mainName
		}

		role := sameRole(cfg, set, account, wanted, report)
		isNew := role == nil
		if isNew {
			role = set.add(set.NewObject(wanted.GroupKind, wanted.Namespace, nameForRole(set, wanted.ID)))
		}
		granted, origins := wanted.rules, source.Origins
		if filled[role] { // two spellings of the install namespace
			granted = append(rbac.Of(role), granted...)
			origins = slices.Concat(role.Origins, origins)
		}
		filled[role] = true
		role.Origins = origins
		object.Set(role.Root, rbac.Node(granted), "rules")

		if isNew || unnamed {
			set.bind(role, account)
		}
		if unnamed && role.Is(kinds.ClusterRole) {
			mainName = role.Name()
		}
	}
}

// wantedRole is a role as the markers describe it.
type wantedRole struct {
	object.ID
	rules []rbac.Rule
	// anyName is set if the name is only our guess.
	anyName bool
}

// couldBeNamed reports whether controller-gen's command line and kustomize's prefix may have made the name.
func (w wantedRole) couldBeNamed(name, service string) bool {
	if w.anyName {
		return name == w.Name || strings.HasSuffix(name, "manager-role") || name == service+"-role"
	}
	return name == w.Name || strings.HasSuffix(name, "-"+w.Name)
}

// nameForRole keeps Roles in different namespaces apart by name too, since a
// user's kustomize overlay first gathers them all in one namespace.
func nameForRole(set *Set, id object.ID) string {
	hasName := func(o *object.Object) bool { return o.Name() == id.Name }
	if id.Namespace != "" && slices.ContainsFunc(set.OfKind(kinds.Role), hasName) {
		id.Name += "-" + id.Namespace
	}
	return set.freeName(id)
}

// sameRole finds the manifests' role that controller-gen wrote from the same markers, or returns nil.
func sameRole(
	cfg *config.Config, set *Set, account *object.Object, wanted wantedRole, report *diag.Report,
) *object.Object {
	if role := set.byID[wanted.ID]; role != nil {
		return role
	}
	held, dangling := rolesOf(set.access().Of(account), wanted.ID)
	fits := func(name string) bool { return wanted.couldBeNamed(name, cfg.Name) }
	for _, role := range slices.Concat(held, set.OfKind(wanted.GroupKind)) {
		movedByKustomize := role.Namespace() == "" && role.Pos != cfg.Pos("")
		if fits(role.Name()) && (role.Namespace() == wanted.Namespace || movedByKustomize) {
			return role
		}
	}

	isMain := wanted.anyName && wanted.GroupKind == kinds.ClusterRole
	if isMain {
		if role := mostAlike(held, wanted.rules); role != nil {
			return role
		}
		dangling = object.Narrow(dangling, fits)
	} else {
		dangling = slices.DeleteFunc(dangling, func(name string) bool { return !fits(name) })
	}
	// The manifests may bind the role, and leave it to the markers.
	if len(dangling) == 1 && (fits(dangling[0]) || strings.HasPrefix(dangling[0], cfg.Name)) {
		return set.add(set.NewObject(wanted.GroupKind, wanted.Namespace, dangling[0]))
	}
	if isMain && len(held) > 0 {
		const message = "no ClusterRole in the manifests matches the RBAC markers, so their rules go into a new one"
		report.Note(newMarkerRole.At(cfg.Pos("sources.go"), message).
			Advise("if they belong in %s, add `markers: {roleName: %s}`", held[0].ID(), held[0].Name()))
	}
	return nil
}

// rolesOf returns the roles of one kind that the bindings grant, and the names
// of those that neither the bundle nor Kubernetes has.
func rolesOf(bindings []rbac.Binding, like object.ID) (held []*object.Object, dangling []string) {
	for _, b := range bindings {
		_, forUsers := rbac.UserFacing(b.Ref.Name)
		isBuiltin := forUsers || strings.HasPrefix(b.Ref.Name, "system:")
		switch {
		case b.Ref.GroupKind != like.GroupKind:
		case b.Role != nil:
			held = append(held, b.Role)
		case !isBuiltin && b.Namespace() == like.Namespace:
			dangling = append(dangling, b.Ref.Name)
		}
	}
	return held, dangling
}

// mostAlike returns the role that shares most rights with the rules, if that is
// more than half of either's.
func mostAlike(roles []*object.Object, granted []rbac.Rule) *object.Object {
	countRights := func(rules []rbac.Rule) int { return len(rbac.Singles(rules)) }
	var best *object.Object
	most := 0
	for _, role := range roles {
		own := rbac.Of(role)
		shared := rbac.Shared(own, granted)
		if shared > most && 2*shared > min(countRights(own), countRights(granted)) {
			best, most = role, shared
		}
	}
	return best
}
