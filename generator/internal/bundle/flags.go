package bundle

import (
	"strings"

	"github.com/bundle-gen/bundle-gen/generator/internal/object"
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
	var uses []FlagUse
	for _, list := range []string{"args", "command"} {
		words := object.Texts(container, list)
		for i := len(words) - 1; i >= 0; i-- {
			name, value, joined := strings.Cut(words[i], "=")
			if !strings.HasPrefix(name, "-") || strings.TrimLeft(name, "-") != strings.TrimLeft(flag, "-") {
				continue
			}
			use := FlagUse{List: list, Index: i, Count: 1, Value: value}
			if !joined && i+1 < len(words) && !strings.HasPrefix(words[i+1], "-") {
				use.Count, use.Value = 2, words[i+1]
			}
			uses = append(uses, use)
		}
	}
	return uses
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
