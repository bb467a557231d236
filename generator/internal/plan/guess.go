package plan

import (
	"slices"
	"strings"

	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/kinds"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/workload"
)

var guessedReference = diag.NewNote("guessed-reference",
	"An environment variable or an argument looks like an object's name or the install namespace, "+
		"so it is updated when that changes.",
	"list it under references.confirm if that is right, and under references.ignore if not")

// guess links the env values and arguments that are exactly the source's
// namespace, an object's name or a Service's DNS name.
func (l *linker) guess(envSources map[string]bool) {
	if l.id.GroupKind == kinds.ConfigMap && envSources[l.id.Name] {
		for key, value := range object.Fields(l.tree, "data") {
			l.guessValue(object.Path{"data", key}, key, "", value.Value)
		}
	}
	w, isWorkload := workload.Of(l.tree)
	if !isWorkload {
		return
	}
	for _, c := range w.Containers() {
		for _, v := range c.Variables() {
			l.guessValue(v.Path.At("value"), v.Name, "", v.Value)
		}
		for _, list := range workload.WordLists {
			l.guessWords(c, list)
		}
	}
}

func (l *linker) guessWords(c workload.Container, list string) {
	words := object.Texts(c.Node(), list)
	startsLine := list == "args" && len(object.Items(c.Node(), "command")) == 0
	for i, word := range words {
		path := c.Path.At(list).Index(i)
		flag, value, joined := strings.Cut(word, "=")
		switch {
		case workload.IsFlag(word) && joined:
			l.guessValue(path, flag, flag+"=", value)
		case i > 0 && workload.IsFlag(words[i-1]) && !strings.Contains(words[i-1], "="):
			l.guessValue(path, words[i-1], "", word)
		case i > 0 || startsLine && strings.Contains(word, "."):
			// The first word is a program or a subcommand, unless it is an address.
			l.guessValue(path, word, "", word)
		}
	}
}

// envSourcesOf returns the names of the ConfigMaps that give a container its variables.
func envSourcesOf(workloads []workload.Workload) map[string]bool {
	names := map[string]bool{}
	for _, w := range workloads {
		for _, c := range w.Containers() {
			for _, from := range object.Items(c.Node(), "envFrom") {
				names[object.Text(from, "configMapRef", "name")] = true
			}
		}
	}
	return names
}

var withoutSeparators = strings.NewReplacer("-", "", "_", "")

// guessValue links one value. setting is the variable or flag that it is given to.
func (l *linker) guessValue(path object.Path, setting, prefix, value string) {
	if value == "" || l.Config.IgnoresReference(setting) {
		return
	}
	hint := withoutSeparators.Replace(strings.ToLower(setting))
	saysNamespace := strings.Contains(hint, "namespace") || strings.HasSuffix(hint, "ns")
	target, isName := l.likeliest(value, hint)
	// default and system are common words, so they need the hint.
	isDistinctive := !isName && l.isSourceNamespace(value) && value != "system"
	isNamespace := value == l.SourceNamespace && (saysNamespace || isDistinctive)

	// Each guess links the value if it can, and the first that does counts.
	guesses := []struct {
		what string
		link func() bool
	}{
		{"the install namespace", func() bool {
			return isNamespace && l.add(path, notNative, literal(prefix), Piece{Kind: InstallNamespace})
		}},
		{"the name of " + target.id.String(), func() bool {
			return isName && !saysNamespace && l.add(path, notNative, literal(prefix), l.nameOf(target))
		}},
		{"a namespace and a name", func() bool { return l.linkQualified(path, prefix, value, hint) }},
		{"a Service's DNS name", func() bool { return l.linkDNS(path, prefix, value) }},
	}
	for _, guess := range guesses {
		if guess.link() {
			l.noteGuess(setting, value, guess.what)
			return
		}
	}
}

func (l *linker) noteGuess(setting, value, what string) {
	if !slices.Contains(l.Config.References.Confirm, setting) {
		const message = "%s: guessed that %q in %s is %s, so it is updated when that changes"
		l.report.Note(guessedReference.At(l.entry.Object.Pos, message, l.id, value, setting, what).
			On(l.id.Label()).
			Advise("if it is not, add `references: {ignore: [%s]}`", setting))
	}
}

// linkQualified links namespace/name, if that is one of the bundle's objects.
func (l *linker) linkQualified(path object.Path, prefix, value, hint string) bool {
	namespace, name, _ := strings.Cut(value, "/")
	target, found := l.likeliest(name, hint)
	isOurNamespace := namespace == l.SourceNamespace || strings.HasPrefix(namespace, "$(")
	if !found || target.id.Namespace != "" || !isOurNamespace {
		return false
	}
	// An image is often the namespace's name and the workload's, so those do not count.
	kind := target.id.GroupKind
	isLikely := kind == kinds.ConfigMap || kind == kinds.Secret || strings.Contains(hint, strings.ToLower(kind.Kind))
	if !isLikely || strings.Contains(hint, "image") {
		return false
	}
	namespacePiece := l.namespaceOf(namespace, target, namespace == l.SourceNamespace)
	return l.add(path, notNative, literal(prefix), namespacePiece, literal("/"), l.nameOf(target))
}

// likeliest picks among the objects with a name. Kinds that a program rarely
// knows by name count only if the setting mentions them.
func (l *linker) likeliest(name, hint string) (named, bool) {
	candidates := slices.DeleteFunc(slices.Clone(l.names[name]), func(n named) bool {
		isUnmentionedRole := n.id.Group == kinds.RBACGroup && !strings.Contains(hint, "role")
		return isUnmentionedRole || n.id.GroupKind == kinds.Namespace || n.isExtra()
	})
	isHinted := func(n named) bool { return strings.Contains(hint, strings.ToLower(n.id.Kind)) }
	candidates = object.Narrow(candidates,
		isHinted,
		func(n named) bool { return n.id.GroupKind == kinds.ServiceAccount && isHinted(n) },
		func(n named) bool { return kinds.IsWebhooks(n.id.GroupKind) && strings.Contains(hint, "webhook") },
		func(n named) bool { return n.id.GroupKind == kinds.Service },
		func(n named) bool { return n.id.Namespace == "" && !l.Catalog.ClusterScoped(n.id.GroupKind) })
	if len(candidates) == 0 {
		return named{}, false
	}
	return candidates[0], true
}
