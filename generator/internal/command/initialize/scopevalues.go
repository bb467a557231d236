package initialize

import (
	"bytes"
	"context"
	"regexp"
	"slices"

	"github.com/bundle-gen/bundle-gen/generator/internal/config"
	"github.com/bundle-gen/bundle-gen/generator/internal/format/helm/template"
	"github.com/bundle-gen/bundle-gen/generator/internal/install"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/rbac"
)

// scopeValues are those by which a kept chart's users choose its scope today. The partials must follow
// them, or an upgrade would make a namespaced install a cluster-wide one.
type scopeValues struct {
	// toggle is a boolean, which means namespace scope if it is narrow. It is nil if the chart has none.
	toggle object.Path
	narrow bool
	// list names the watched namespaces, as a list or as text. It is nil if the chart has none.
	list   object.Path
	isText bool
}

// The names of the values that are worth a render each.
var (
	toggleName = regexp.MustCompile(`(?i)namespace|scope|cluster|global`)
	listName   = regexp.MustCompile(`(?i)((watch|target|scope).*namespaces?|namespaces?.*watch|^namespaces)$`)
)

const probeWatched = "probe-watched"

// findScopeValues tries the chart's values, since their names tell too little.
func (a *adoption) findScopeValues(ctx context.Context, r *probed) scopeValues {
	var found scopeValues
	defaults, _ := object.ParseLoosely("", r.chart.Files["values.yaml"]) // lint says what is wrong with it
	if len(defaults) == 0 || a.controllerIn(r) == nil {
		return found
	}
	isWide := a.reachesEverywhere(r)
	object.Walk(defaults[0], func(path object.Path, n *object.Node) bool {
		isBoolean := !object.IsString(n) && (n.Value == "true" || n.Value == "false")
		isEmpty := !object.IsMap(n) && len(n.Content) == 0 && (n.Value == "" || object.IsNull(n))
		switch {
		case found.toggle == nil && isBoolean && toggleName.MatchString(path.Last()):
			flipped := n.Value == "false"
			tried := r.with(ctx, path, object.Bool(flipped))
			if a.hasRights(tried) && a.reachesEverywhere(tried) != isWide {
				found.toggle, found.narrow = slices.Clone(path), flipped == isWide
			}
		case found.list == nil && isEmpty && len(path) > 0 && listName.MatchString(path.Last()):
			value := object.String(probeWatched)
			if object.IsList(n) {
				value = object.List(value)
			}
			if a.mentionsWatched(r.with(ctx, path, value)) {
				found.list, found.isText = slices.Clone(path), !object.IsList(n)
			}
		}
		return object.IsMap(n)
	})
	return found
}

// with returns what the chart renders with one more value. That is nothing if it refuses.
func (r *probed) with(ctx context.Context, path object.Path, value *object.Node) *probed {
	values := object.Map()
	object.Set(values, value, path...)
	release := r.release
	release.Values = append(slices.Clone(release.Values), config.Values{Root: values})
	objects, _ := r.chart.Render(ctx, release)
	return &probed{chart: r.chart, objects: objects}
}

// grantsIn returns those of the chart's controller.
func (a *adoption) grantsIn(r *probed) (*install.Install, rbac.Grants) {
	controller := a.controllerIn(r)
	if controller == nil {
		return nil, nil
	}
	in := install.FromObjects(object.CopyAll(r.objects), probeNamespace, nil)
	return in, in.GrantsTo(rbac.Account(probeNamespace, controller.AccountName()))
}

func (a *adoption) hasRights(r *probed) bool {
	_, grants := a.grantsIn(r)
	return len(grants) > 0
}

// reachesEverywhere reports whether the controller may watch something in every namespace.
func (a *adoption) reachesEverywhere(r *probed) bool {
	in, grants := a.grantsIn(r)
	return slices.ContainsFunc(grants, func(g rbac.Grant) bool {
		watches := slices.DeleteFunc(rbac.Singles(g.Rules), func(right rbac.Rule) bool {
			return right.Verbs[0] != "watch" && right.Verbs[0] != "*"
		})
		return g.Namespace() == "" && len(rbac.Split(watches, in.Catalog).Namespaced) > 0
	})
}

func (a *adoption) mentionsWatched(r *probed) bool {
	controller := a.controllerIn(r)
	return controller != nil && bytes.Contains(object.JSON(controller.Pod()), []byte(probeWatched))
}

func (v scopeValues) isFound() bool { return v.toggle != nil || v.list != nil }

// pairs returns the keys of a partial's dict that follow the values, each with its expression.
func (v scopeValues) pairs() []string {
	if !v.isFound() {
		return []string{"installScope", ".Values.installScope", "watchNamespace", ".Values.watchNamespace"}
	}
	read := template.Pipeline(".Values").Read
	if v.list == nil {
		scopes := template.QuoteAll("cluster", "namespace")
		if !v.narrow {
			slices.Reverse(scopes)
		}
		// ternary takes only a boolean, and the chart's own `if` also took a string or null.
		isOff := template.Not(read(v.toggle...))
		return []string{"installScope", string(template.Call("ternary", append(scopes, isOff)...).AsOperand())}
	}
	signs := []template.Pipeline{read(v.list...)}
	if v.toggle != nil && v.narrow {
		signs = append(signs, read(v.toggle...))
	} else if v.toggle != nil {
		signs = append(signs, template.Not(read(v.toggle...)))
	}
	isWide := template.Not(template.Any(signs...))
	scope := template.Call("ternary", template.Quote("cluster"), template.Quote("namespace"), isWide)
	return []string{"installScope", string(scope.AsOperand()), "watchNamespace", string(read(v.list...))}
}

// namespaceValues returns keptChart.namespaceValues, or nil.
func (v scopeValues) namespaceValues() *object.Node {
	if !v.isFound() {
		return nil
	}
	values := object.Map()
	if v.toggle != nil {
		object.Set(values, object.Bool(v.narrow), v.toggle...)
	}
	if v.list != nil && v.isText {
		object.Set(values, object.String("[[ .WatchList ]]"), v.list...)
	} else if v.list != nil {
		object.Set(values, object.String("[[ .Watched ]]"), v.list...)
	}
	return values
}
