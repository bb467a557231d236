// Package extension is `render --config`. It takes a ClusterExtension, or its
// inline config, and gives the install that OLM v1 would make of it.
//
// The rules are those of operator-controller's internal/operator-controller/config
// and rukpak/bundle/registryv1.go, at commit df2c201d.
package extension

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/bundle-gen/bundle-gen/generator/internal/config/offer"
	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/kinds"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
)

// Kind is that of a whole ClusterExtension.
const Kind = "ClusterExtension"

const watchKey = "watchNamespace"

// Extension is a checked ClusterExtension.
type Extension struct {
	// Empty is set for a file with nothing in it.
	Empty bool
	// Name is empty for an inline config alone.
	Name, Namespace string
	// Watch is empty for all namespaces.
	Watch      string
	deployment *object.Node
}

type reading struct {
	Extension
	doc    *object.Object
	offer  offer.Offer
	report diag.Report
}

// Read checks a file against what a service offers. namespace is the one that
// the user gave beside the file, if any.
func Read(file string, data []byte, offer offer.Offer, namespace string) (*Extension, error) {
	docs, err := object.Parse(file, data)
	if err != nil {
		return nil, err
	}
	if slices.ContainsFunc(docs, isExtension) { // it often comes with its Namespace and its account
		docs = slices.DeleteFunc(docs, func(n *object.Node) bool { return !isExtension(n) })
	}
	if len(docs) > 1 {
		return nil, diag.Errorf(diag.Pos{File: file, Line: docs[1].Line},
			"a second configuration; --config takes one ClusterExtension, or its inline config")
	}
	r := reading{doc: &object.Object{Pos: diag.Pos{File: file, Line: 1}}, offer: offer}
	r.Namespace = cmp.Or(namespace, offer.Namespace)
	r.Empty = len(docs) == 0
	if !r.Empty {
		r.doc.Root = docs[0]
	}
	var inline object.Path
	if isExtension(r.doc.Root) {
		inline = r.readExtension(namespace)
	}
	if !r.report.Failed() {
		r.readInline(inline)
	}
	return &r.Extension, r.report.Err()
}

func isExtension(n *object.Node) bool {
	return object.Text(n, "kind") == Kind && object.Text(n, "apiVersion") != ""
}

func (r *reading) errorf(path object.Path, format string, args ...any) {
	r.report.Errorf(r.doc.PosOf(path...), "%s (this bundle offers %s: %s)",
		fmt.Sprintf(format, args...), r.offer.ModeList(), Advice(r.offer, r.Namespace))
}

// Advice says what watchNamespace can be, for an install in the namespace.
func Advice(offered offer.Offer, namespace string) string {
	var allowed string
	own := offered.Has(offer.OwnNamespace)
	single := offered.Has(offer.SingleNamespace)
	switch {
	case own && single:
		allowed = "one namespace"
	case own:
		allowed = namespace
	case single:
		allowed = "a namespace other than " + namespace
	case offered.Has(offer.AllNamespaces):
		return "leave " + watchKey + " out"
	default:
		return "OLM v1 installs none of these; use --install-scope and --watch-namespace instead"
	}
	if offered.Has(offer.AllNamespaces) {
		allowed += ", or leave it out to watch all"
	}
	return "set " + watchKey + " to " + allowed
}

func (r *reading) readExtension(asked string) object.Path {
	namespace := object.Text(r.doc.Root, "spec", "namespace")
	config := object.Path{"spec", "config"}
	switch pos := r.doc.PosOf("spec", "namespace"); {
	case namespace == "":
		r.report.Errorf(pos, "spec.namespace is missing; name the install namespace")
	case !kinds.IsLabel(namespace):
		r.report.Errorf(pos, "spec.namespace: "+offer.BadNamespace, namespace)
	case asked != "" && asked != namespace:
		r.report.Errorf(pos, "spec.namespace is %s, but --namespace is %s; leave the flag out", namespace, asked)
	}
	r.refuseUnknown(object.Path{"spec"},
		"config", "install", "namespace", "progressDeadlineMinutes", "serviceAccount", "source")
	r.Name = r.doc.Name()
	r.Namespace = namespace
	given := object.Get(r.doc.Root, config...)
	if object.IsNull(given) {
		return config
	}
	r.refuseUnknown(config, "configType", "inline")
	if object.Text(given, "configType") != "Inline" || object.IsNull(object.Get(given, "inline")) {
		r.errorf(config, "spec.config needs `configType: Inline` and an inline config, or must be left out")
	}
	return config.At("inline")
}

func (r *reading) refuseUnknown(path object.Path, known ...string) {
	for key := range object.Fields(r.doc.Root, path...) {
		if !slices.Contains(known, key) {
			r.errorf(path.At(key), "unknown field %q%s", key, diag.Suggest(key, known))
		}
	}
}

func (r *reading) readInline(path object.Path) {
	r.refuseUnknown(path, watchKey, "deploymentConfig")
	r.readDeployment(path.At("deploymentConfig"))
	inline := object.Get(r.doc.Root, path...)
	switch {
	case !r.offer.Has(offer.AllNamespaces, offer.OwnNamespace, offer.SingleNamespace):
		r.errorf(nil, "OLM v1 refuses the bundle")
	case !object.IsNull(inline) && !object.IsMap(inline):
		r.errorf(path, "the inline config must be an object")
	case object.IsMap(inline) && len(inline.Content) == 0:
		r.errorf(path, "the API server refuses an empty inline config; give it a field, or leave spec.config out")
	default:
		r.readWatch(path.At(watchKey))
	}
}

func (r *reading) readWatch(path object.Path) {
	watch := object.Get(r.doc.Root, path...)
	r.Watch = object.Text(watch)
	switch {
	case watch != nil && !r.offer.Has(offer.OwnNamespace, offer.SingleNamespace):
		r.errorf(path, "unknown field %q", watchKey)
	case object.IsNull(watch):
		if !r.offer.Has(offer.AllNamespaces) {
			r.errorf(path, "the required field %q is missing", watchKey)
		}
	case !object.IsString(watch):
		r.errorf(path, "%s must be one name as a string, and %s is not one", watchKey, object.JSON(watch))
	case !kinds.IsLabel(r.Watch):
		r.errorf(path, offer.BadWatched, r.Watch)
	case r.Watch == r.Namespace && !r.offer.Has(offer.OwnNamespace):
		r.errorf(path, "%s must differ from the install namespace", watchKey)
	case r.Watch != r.Namespace && !r.offer.Has(offer.SingleNamespace):
		r.errorf(path, "%s must be the install namespace, not %s", watchKey, r.Watch)
	}
}

// Into puts the extension's install into a request.
func (e *Extension) Into(r *offer.Request) {
	r.Namespace = e.Namespace
	r.Scope = string(offer.ClusterScope)
	if e.Watch != "" {
		r.Scope = string(offer.NamespaceScope)
		r.Watch = []string{e.Watch}
	}
}
