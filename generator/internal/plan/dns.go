package plan

import (
	"slices"
	"strings"

	"github.com/bundle-gen/bundle-gen/generator/internal/kube/kinds"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
)

// linkDNS links a value that is a Service's DNS name, alone or as the host of an
// address or URL. prefix is the text before the value in its field.
func (l *linker) linkDNS(path object.Path, prefix, value string) bool {
	if scheme, rest, ok := strings.Cut(value, "://"); ok && !strings.ContainsAny(scheme, " \n=") {
		host := strings.TrimLeft(rest, "/")
		prefix, value = prefix+value[:len(value)-len(host)], host
	}
	end := strings.IndexAny(value+"/", ":/")
	if strings.ContainsAny(value, " \n,") {
		return false
	}
	labels, after := strings.Split(value[:end], "."), value[end:]
	at := slices.Index(labels[min(2, len(labels)):], "svc") + 1 // of the namespace
	qualified := at > 0
	switch {
	case len(labels) == 1 && (strings.HasSuffix(prefix, "/") || isPort(after)):
		target, found := l.find(kinds.Service, l.id.Namespace, labels[0])
		return found && l.add(path, false, literal(prefix), l.nameOf(target), literal(after))
	case !qualified && len(labels) != 2:
		return false
	case !qualified:
		at = 1
	}
	target, found := l.find(kinds.Service, labels[at], labels[at-1])
	name := literal(labels[at-1])
	if found {
		name = l.nameOf(target)
	} else if !qualified {
		return false
	}
	before, behind := strings.Join(append(labels[:at-1:at-1], ""), "."), strings.Join(append([]string{""}, labels[at+1:]...), ".")
	// A StatefulSet's pod is named after it: <name>-<ordinal>.
	pod := []Piece{literal(prefix + before)}
	if cut := strings.LastIndex(before, "-"); cut > 0 && found && strings.Trim(before[cut+1:], "0123456789") == "." {
		if set, ok := l.find(kinds.StatefulSet, labels[at], before[:cut]); ok {
			pod = []Piece{literal(prefix), l.nameOf(set), literal(before[cut:])}
		}
	}
	return l.add(path, false, append(pod, name, literal("."), l.namespaceOf(labels[at], target, found), literal(behind+after))...)
}

func isPort(s string) bool {
	return len(s) > 1 && s[0] == ':' && strings.Trim(s[1:], "0123456789") == ""
}
