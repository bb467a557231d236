package plan

import (
	"strings"

	"github.com/bundle-gen/bundle-gen/generator/internal/kube/kinds"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
)

// address is a text that may hold a Service's DNS name: before + host + after.
type address struct {
	before string
	// labels are those of the host.
	labels []string
	after  string
}

// parseAddress takes a host apart from the scheme, user, port and path of an address or URL.
func parseAddress(text string) (address, bool) {
	var a address
	if scheme, rest, isURL := strings.Cut(text, "://"); isURL && !strings.ContainsAny(scheme, " \n=") {
		rest = strings.TrimLeft(rest, "/")
		a.before = strings.TrimSuffix(text, rest)
		text = rest
	}
	authority := text[:strings.IndexAny(text+"/", "/?#")]
	user := authority[:strings.LastIndex(authority, "@")+1]
	a.before += user
	text = strings.TrimPrefix(text, user)

	end := strings.IndexAny(text+"/", ":/?#")
	a.labels = strings.Split(text[:end], ".")
	a.after = text[end:]
	return a, !strings.ContainsAny(text, " \n,")
}

// namespaceLabel returns the index of the label that is the namespace, or -1, and whether "svc" follows it.
func (a address) namespaceLabel() (index int, qualified bool) {
	for i := 2; i < len(a.labels); i++ {
		if a.labels[i] == "svc" {
			return i - 1, true
		}
	}
	if len(a.labels) == 2 {
		return 1, false
	}
	return -1, false
}

// linkDNS links a value that is a Service's DNS name, alone or as the host of an
// address or URL. prefix is the text before the value in its field.
func (l *linker) linkDNS(path object.Path, prefix, value string) bool {
	a, ok := parseAddress(value)
	if !ok {
		return false
	}
	prefix += a.before
	// A bare name counts only where it can be nothing but a host.
	isInURL := strings.HasSuffix(prefix, "/") || strings.Contains(a.before, "://")
	if len(a.labels) == 1 && (isInURL || isPort(a.after)) {
		service, found := l.find(kinds.Service, l.id.Namespace, a.labels[0])
		return found && l.add(path, notNative, literal(prefix), l.nameOf(service), literal(a.after))
	}

	at, qualified := a.namespaceLabel()
	if at < 0 {
		return false
	}
	hostLabels, name, namespace, domain := a.labels[:at-1], a.labels[at-1], a.labels[at], a.labels[at+1:]
	service, found := l.find(kinds.Service, namespace, name)
	if !found && !qualified {
		return false
	}

	var host string
	for _, label := range hostLabels {
		host += label + "."
	}
	text := Text{literal(prefix + host), literal(name)}
	if found {
		text = append(l.podHost(prefix, host, namespace), l.nameOf(service))
	}
	text = append(text, literal("."), l.namespaceOf(namespace, service, found))
	rest := a.after
	if len(domain) > 0 {
		rest = "." + strings.Join(domain, ".") + rest
	}
	return l.add(path, notNative, append(text, literal(rest))...)
}

// podHost returns what stands before a Service's name. A StatefulSet's pod is named after it: <name>-<ordinal>.
func (l *linker) podHost(prefix, host, namespace string) Text {
	cut := strings.LastIndex(host, "-")
	if cut > 0 && isNumber(strings.TrimSuffix(host[cut+1:], ".")) {
		if set, found := l.find(kinds.StatefulSet, namespace, host[:cut]); found {
			return Text{literal(prefix), l.nameOf(set), literal(host[cut:])}
		}
	}
	return Text{literal(prefix + host)}
}

func isNumber(s string) bool { return s != "" && strings.Trim(s, "0123456789") == "" }

func isPort(s string) bool {
	number, hasColon := strings.CutPrefix(s, ":")
	return hasColon && isNumber(number)
}
