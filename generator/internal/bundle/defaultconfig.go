package bundle

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"

	"github.com/bundle-gen/bundle-gen/generator/internal/config/offer"
	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/crd"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/kinds"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/rbac"
	"github.com/bundle-gen/bundle-gen/generator/internal/source/manifests"
)

const defaultName = "default"

// CRDOf returns the bundle's CRD of a kind, or nil.
func (b *Bundle) CRDOf(kind object.GroupKind) *object.Object {
	if !b.Catalog.Defines(kind) {
		return nil
	}
	return b.Find(kinds.CRD, "", b.Catalog.Resource(kind).String())
}

// FindKind returns the bundle's CRD that Kind or Kind.group names.
func (b *Bundle) FindKind(name string) (*object.Object, error) {
	var found []*object.Object
	var names []string
	for _, c := range b.Catalog.Customs {
		if names = append(names, c.Kind); name == c.Kind || name == c.Kind+"."+c.Group {
			found = append(found, b.CRDOf(c.GroupKind()))
		}
	}
	switch len(found) {
	case 0:
		return nil, fmt.Errorf("the bundle has no CRD of the kind %s%s", name, diag.Suggest(name, names))
	case 1:
		return found[0], nil
	}
	return nil, fmt.Errorf("several CRDs have the kind %s; write it with its group, such as %s.%s", name, name, kinds.CustomOf(found[0]).Group)
}

// addDefaultConfig adds the resource, in place of a manifest of the same one.
func (b *builder) addDefaultConfig() {
	settings := b.Config.DefaultConfig
	if settings == nil {
		return
	}
	o := b.readDefaultConfig()
	if o == nil {
		return
	}
	kind := o.ID().GroupKind
	if !b.Catalog.Defines(kind) {
		b.report.Errorf(o.PosOf("kind"), "the default configuration is a %s of %q, and the bundle has no such CRD; add it to the sources", kind.Kind, kind.Group)
		return
	}
	object.Set(o.Root, object.String(cmp.Or(settings.Name, o.Name(), defaultName)), "metadata", "name")
	if namespace := cmp.Or(settings.Namespace, o.Namespace()); b.Follows(namespace) || namespace == b.Offer.Namespace || b.Catalog.ClusterScoped(kind) {
		object.Delete(o.Root, "metadata", "namespace")
	} else {
		object.Set(o.Root, object.String(namespace), "metadata", "namespace")
	}
	b.Objects = slices.DeleteFunc(b.Objects, func(other *object.Object) bool { return other.ID() == o.ID() })
	b.DefaultConfig = b.add(o)
	if settings.Singleton {
		allowOnly(b.CRDOf(kind), o.Name())
	}
}

func (b *builder) readDefaultConfig() *object.Object {
	settings, pos := b.Config.DefaultConfig, b.Config.Pos("defaultConfig")
	if settings.File != "" {
		text, err := b.Config.ReadFile(settings.File)
		if err != nil {
			b.report.Errorf(b.Config.Pos("defaultConfig.file"), "defaultConfig.file: %w; paths are relative to the config", err)
			return nil
		}
		objects := manifests.Parse(b.Config.Path(settings.File), text, b.report)
		if len(objects) != 1 && !b.report.Failed() {
			b.report.Errorf(pos, "%s holds %d objects; the default configuration is one", settings.File, len(objects))
		}
		return append(objects, nil)[0]
	}
	name := settings.Kind
	if group, _, grouped := strings.Cut(settings.APIVersion, "/"); grouped {
		name += "." + group
	}
	definition, err := b.FindKind(name)
	if err != nil {
		b.report.Errorf(b.Config.Pos("defaultConfig.kind"), "defaultConfig: %w", err)
		return nil
	}
	root, custom := object.Map(), kinds.CustomOf(definition)
	version := cmp.Or(append([]string{settings.APIVersion[strings.LastIndex(settings.APIVersion, "/")+1:]}, crd.Served(definition)...)...)
	object.Set(root, object.String(custom.Group+"/"+version), "apiVersion")
	object.Set(root, object.String(custom.Kind), "kind")
	if settings.Spec != nil || object.Get(crd.Schema(crd.Version(definition, version)), "properties", "spec") != nil {
		object.Set(root, cmp.Or(object.Copy(settings.Spec), object.Map()), "spec")
	}
	return &object.Object{Root: root, Pos: pos}
}

// allowOnly makes a CRD refuse to create a resource of any other name. One that
// is stored already can still be updated, and so lose its finalizers.
func allowOnly(definition *object.Object, name string) {
	for _, version := range object.Items(definition.Root, "spec", "versions") {
		object.Append(version, object.Path{"schema", "openAPIV3Schema", "x-kubernetes-validations"}, object.From(apiextensionsv1.ValidationRule{
			Rule:            "oldSelf.hasValue() || self.metadata.name == " + strconv.Quote(name),
			OptionalOldSelf: new(true),
			Message:         "a " + kinds.CustomOf(definition).Kind + " must be named " + name,
		}))
	}
}

// checkDefaultConfig judges the resource once patches and values have had their say.
func (b *builder) checkDefaultConfig() {
	o := b.DefaultConfig
	if o == nil {
		return
	}
	b.Kept[o.ID()] = true // the operator looks it up by name
	kind, pos := o.ID().GroupKind, b.Config.Pos("defaultConfig")
	for _, problem := range crd.New(b.CRDOf(kind)).Check(o.Root) {
		b.report.Errorf(o.PosOf(problem.Path...), "the API server would refuse the default configuration: %s", problem.Text)
	}
	if o.Name() != defaultName {
		b.report.Notef(pos, "the default configuration is named %s; users and Kyma look for one named %s, which `defaultConfig: {name: %[2]s}` gives", o.Name(), defaultName)
	}
	switch {
	case b.Catalog.ClusterScoped(kind):
		b.report.Notef(pos, "%s is cluster-scoped, so all installs share one default configuration, and a tenant cannot create it; a namespaced kind avoids both", kind.Kind)
	case o.Namespace() == "" && !b.Offer.WatchesOwn && b.Offer.Has(offer.SingleNamespace, offer.MultiNamespace) && !b.readsAtHome(kind):
		b.report.Notef(pos, "the default configuration lies in the install namespace, where a controller that watches others cannot read it; grant that by a Role, or set watch.ownNamespace if the binary watches its own too")
	}
	if b.guards(kind) {
		b.report.Notef(pos, "a webhook of the controller must admit the default configuration, so `helm install` needs --wait")
	}
}

// readsAtHome reports whether a Role lets the controller read a kind in its own namespace.
func (b *builder) readsAtHome(kind object.GroupKind) bool {
	resource := b.Catalog.Resource(kind)
	return b.Controller == nil || slices.ContainsFunc(b.BindingsOf(b.AccountOf(b.Controller.Workload)), func(binding *object.Object) bool {
		granted, _ := b.Grants(binding)
		return binding.Is(kinds.RoleBinding) && binding.Namespace() == "" && len(rbac.Within(granted, rbac.New(resource.Group, resource.Plural, rbac.Read))) > 0
	})
}

// guards reports whether a webhook of the bundle must answer before a kind is created.
func (b *builder) guards(kind object.GroupKind) bool {
	resource := b.Catalog.Resource(kind)
	names := func(rule *object.Node, key, word string) bool {
		return slices.ContainsFunc(object.Texts(rule, key), func(s string) bool { return s == word || s == "*" })
	}
	for _, o := range b.OfKind(kinds.ValidatingWebhooks, kinds.MutatingWebhooks) {
		for _, hook := range object.Items(o.Root, "webhooks") {
			for _, rule := range object.Items(hook, "rules") {
				if object.Text(hook, "failurePolicy") != "Ignore" && names(rule, "apiGroups", resource.Group) && names(rule, "resources", resource.Plural) && names(rule, "operations", "CREATE") {
					return true
				}
			}
		}
	}
	return false
}
