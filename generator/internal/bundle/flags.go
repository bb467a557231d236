package bundle

import (
	"regexp"
	"slices"
	"strings"

	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
)

// FlagUse is one place where a container's command line sets a flag.
type FlagUse struct {
	// List is command or args. The use takes Count items from Index on.
	List         string
	Index, Count int
	Value        string
}

// FindFlag returns the uses of a flag, last first, so that they can be removed
// in turn. Go programs take one dash or two alike.
func FindFlag(container *object.Node, flag string) []FlagUse {
	return flagsOf(container)[flagKey(flag)]
}

func flagKey(flag string) string { return strings.TrimLeft(flag, "-") }

// flagsOf is FindFlag for every flag, by its flagKey.
func flagsOf(container *object.Node) map[string][]FlagUse {
	uses := map[string][]FlagUse{}
	for _, list := range []string{"args", "command"} {
		words := object.Texts(container, list)
		for i := len(words) - 1; i >= 0; i-- {
			name, value, joined := strings.Cut(words[i], "=")
			if !strings.HasPrefix(name, "-") {
				continue
			}
			use := FlagUse{List: list, Index: i, Count: 1, Value: value}
			if !joined && i+1 < len(words) && !strings.HasPrefix(words[i+1], "-") {
				use.Count, use.Value = 2, words[i+1]
			}
			uses[flagKey(name)] = append(uses[flagKey(name)], use)
		}
	}
	return uses
}

// FlagPlace returns where a new flag goes: at the end of args, unless a "--"
// ends the flags before that.
func FlagPlace(container *object.Node) (list string, index int) {
	for _, list := range []string{"command", "args"} {
		// An init such as tini has a "--" of its own, before the program.
		words := object.Texts(container, list)
		if i := slices.Index(words, "--"); i >= 0 && (list != "command" || i > 1 && !strings.Contains(words[0], "tini") && !strings.Contains(words[0], "init")) {
			return list, i
		}
	}
	return "args", len(object.Items(container, "args"))
}

var shell = regexp.MustCompile(`(^|/)(ba|a|da|z)?sh$`)

func runsShellLine(container *object.Node) bool {
	words := slices.Concat(object.Texts(container, "command"), object.Texts(container, "args"))
	line := slices.IndexFunc(words, func(word string) bool { return strings.HasPrefix(word, "-") && strings.HasSuffix(word, "c") })
	return line > 0 && shell.MatchString(words[0]) && !strings.Contains(strings.Join(words, " "), "$@")
}

// refuseShell reports a container that runs a shell line, where a flag of ours
// would go to the shell and never reach the program.
func (b *builder) refuseShell(c Container, pos diag.Pos, what string) {
	if runsShellLine(c.Node()) {
		b.report.Errorf(pos, "%s cannot reach the program: the container %s of %s runs a shell line; use an environment variable in that line, or run the program directly", what, c.Name(), c.Workload.ID())
	}
}

// AsBoolean reads the use as that of a boolean flag, after which a bare word is
// an argument of its own.
func (u FlagUse) AsBoolean() FlagUse {
	if u.Value != "true" && u.Value != "false" && !strings.HasPrefix(u.Value, "$(") {
		u.Count = 1
	}
	return u
}

// Remove takes the use out of the container.
func (u FlagUse) Remove(container *object.Node) {
	list := object.Get(container, u.List)
	if list.Content = slices.Delete(list.Content, u.Index, u.Index+u.Count); len(list.Content) == 0 {
		object.Delete(container, u.List)
	}
}

// setEnv gives a variable a literal value, where it stands or at the end.
func setEnv(container *object.Node, name, value string) {
	if object.Named(object.Items(container, "env"), name) < 0 {
		object.Append(container, object.Path{"env"}, newVariable(name))
	}
	for _, variable := range object.Items(container, "env") {
		if object.Text(variable, "name") == name {
			setLiteral(variable, value)
		}
	}
}

func newVariable(name string) *object.Node {
	variable := object.Map()
	object.Set(variable, object.String(name), "name")
	return variable
}

func setLiteral(variable *object.Node, value string) {
	object.Delete(variable, "valueFrom")
	object.Set(variable, object.String(value), "value")
}

// Variable returns NAME for a value that is exactly $(NAME) and that the
// container's env defines, or "".
func Variable(container *object.Node, value string) string {
	name := strings.TrimSuffix(strings.TrimPrefix(value, "$("), ")")
	if value != "$("+name+")" || object.Named(object.Items(container, "env"), name) < 0 {
		return ""
	}
	return name
}
