package plan

import (
	"slices"
	"strings"

	"github.com/bundle-gen/bundle-gen/generator/internal/bundle"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/kinds"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
)

// guess links the env values and arguments that are exactly the source's
// namespace, an object's name or a Service's DNS name.
func (l *linker) guess() {
	if !l.Config.References.Guess {
		return
	}
	if l.id.GroupKind == kinds.ConfigMap && l.feedEnv[l.id.Name] {
		for key, value := range object.Fields(l.tree, "data") {
			l.guessValue(object.Path{"data", key}, key, "", value.Value)
		}
	}
	if kinds.PodSpec(l.id.GroupKind) == nil {
		return
	}
	for _, c := range bundle.Containers(&object.Object{Root: l.tree}) {
		for i, env := range object.Items(c.Node(), "env") {
			l.guessValue(c.Path.At("env").Index(i).At("value"), object.Text(env, "name"), "", object.Text(env, "value"))
		}
		for _, list := range []string{"command", "args"} {
			words := object.Texts(c.Node(), list)
			for i, word := range words {
				path := c.Path.At(list).Index(i)
				switch flag, value, joined := strings.Cut(word, "="); {
				case strings.HasPrefix(word, "-") && joined:
					l.guessValue(path, flag, flag+"=", value)
				case i > 0 && strings.HasPrefix(words[i-1], "-") && !strings.Contains(words[i-1], "="):
					l.guessValue(path, words[i-1], "", word)
				case i > 0 || list == "args" && len(object.Items(c.Node(), "command")) == 0 && strings.Contains(word, "."):
					// The first word is a program or a subcommand, unless it is an address.
					l.guessValue(path, word, "", word)
				}
			}
		}
	}
}

// envSources returns the names of the ConfigMaps that give a container its variables.
func (p *planner) envSources() map[string]bool {
	names := map[string]bool{}
	for _, workload := range bundle.Workloads(p.Objects) {
		for _, c := range bundle.Containers(workload) {
			for _, from := range object.Items(c.Node(), "envFrom") {
				names[object.Text(from, "configMapRef", "name")] = true
			}
		}
	}
	return names
}

// guessValue links one value. setting is the variable or flag that it is given to.
func (l *linker) guessValue(path object.Path, setting, prefix, value string) {
	if value == "" || l.Config.IgnoresReference(setting) {
		return
	}
	hint := strings.NewReplacer("-", "", "_", "").Replace(strings.ToLower(setting))
	saysNamespace := strings.Contains(hint, "namespace") || strings.HasSuffix(hint, "ns")
	target, isName := l.likeliest(value, hint)
	// default and system are common words, so they need the hint.
	isNamespace := value == l.SourceNamespace && (saysNamespace || !isName && l.isSourceNamespace(value) && value != "system")
	var what string
	switch {
	case isNamespace && l.add(path, false, literal(prefix), Piece{Kind: InstallNamespace}):
		what = "the install namespace"
	case isName && !saysNamespace && l.add(path, false, literal(prefix), l.nameOf(target)):
		what = "the name of " + target.id.String()
	case l.linkQualified(path, prefix, value, hint):
		what = "a namespace and a name"
	case l.linkDNS(path, prefix, value):
		what = "a Service's DNS name"
	default:
		return
	}
	if slices.Contains(l.Config.References.Confirm, setting) {
		return
	}
	l.report.Notef(l.entry.Object.Pos, "%s: guessed that %q in %s is %s, so it follows the install; if it is not, add `references: {ignore: [%s]}`", l.id, value, setting, what, setting)
}

// linkQualified links namespace/name, if that is one of the bundle's objects.
func (l *linker) linkQualified(path object.Path, prefix, value, hint string) bool {
	namespace, name, _ := strings.Cut(value, "/")
	target, found := l.likeliest(name, hint)
	if !found || strings.Contains(hint, "image") || target.id.Namespace != "" || namespace != l.SourceNamespace && !strings.HasPrefix(namespace, "$(") {
		return false
	}
	// An image is often the namespace's name and the workload's, so those do not count.
	if kind := target.id.GroupKind; kind != kinds.ConfigMap && kind != kinds.Secret && !strings.Contains(hint, strings.ToLower(kind.Kind)) {
		return false
	}
	return l.add(path, false, literal(prefix), l.namespaceOf(namespace, target, namespace == l.SourceNamespace), literal("/"), l.nameOf(target))
}

// likeliest picks among the objects with a name. Kinds that a program rarely
// knows by name count only if the setting mentions them.
func (l *linker) likeliest(name, hint string) (named, bool) {
	hinted := func(n named) bool { return strings.Contains(hint, strings.ToLower(n.id.Kind)) }
	candidates := slices.DeleteFunc(slices.Clone(l.names[name]), func(n named) bool {
		return n.id.Group == kinds.RBACGroup && !strings.Contains(hint, "role") || n.id.GroupKind == kinds.Namespace ||
			n.entry != nil && n.entry.IsExtra()
	})
	candidates = bundle.Narrow(candidates,
		hinted,
		func(n named) bool { return n.id.GroupKind == kinds.ServiceAccount && hinted(n) },
		func(n named) bool { return kinds.IsWebhooks(n.id.GroupKind) && strings.Contains(hint, "webhook") },
		func(n named) bool { return n.id.GroupKind == kinds.Service },
		func(n named) bool { return n.id.Namespace == "" && !l.Catalog.ClusterScoped(n.id.GroupKind) })
	if len(candidates) == 0 {
		return named{}, false
	}
	return candidates[0], true
}
