package bundle

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"

	"github.com/bundle-gen/bundle-gen/generator/internal/config"
	"github.com/bundle-gen/bundle-gen/generator/internal/config/offer"
	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/crd"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/kinds"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/rbac"
	"github.com/bundle-gen/bundle-gen/generator/internal/source/manifests"
)

var (
	defaultConfigName = diag.NewNote("default-config-name",
		"The default configuration is not named `default`, which users and Kyma look for.",
		"set `defaultConfig: {name: default}`")
	defaultConfigShared = diag.NewNote("default-config-shared",
		"The default configuration is cluster-scoped, so installs share it.",
		"make its kind namespaced, or have a cluster admin create it once")
	defaultConfigUnread = diag.NewNote("default-config-unread",
		"A controller that watches other namespaces cannot read its default configuration.",
		"grant its kind by a Role in the install namespace, or set watch.ownNamespace")
	defaultConfigWaits = diag.NewNote("default-config-needs-wait",
		"The controller's own webhook must admit the default configuration.",
		"install the chart with `helm install --wait`")
)

const defaultName = "default"

// addDefaultConfig adds the resource, in place of a manifest of the same one. It returns that, or nil.
func addDefaultConfig(cfg *config.Config, set *Set, report *diag.Report) *object.Object {
	settings := cfg.DefaultConfig
	if settings == nil {
		return nil
	}
	var o *object.Object
	if settings.File != "" {
		o = readDefaultConfig(cfg, report)
	} else {
		o = makeDefaultConfig(cfg, set, report)
	}
	if o == nil {
		return nil
	}
	kind := o.ID().GroupKind
	if !set.Catalog.Defines(kind) {
		const undefined = "the default configuration has the kind %s in the group %q, " +
			"and the bundle has no such CRD; add it to the sources"
		report.Errorf(o.PosOf("kind"), undefined, kind.Kind, kind.Group)
		return nil
	}

	object.Set(o.Root, object.String(cmp.Or(settings.Name, o.Name(), defaultName)), "metadata", "name")
	namespace := cmp.Or(settings.Namespace, o.Namespace())
	if set.Follows(namespace) || namespace == set.defaultNamespace || set.Catalog.ClusterScoped(kind) {
		object.Delete(o.Root, "metadata", "namespace")
	} else {
		object.Set(o.Root, object.String(namespace), "metadata", "namespace")
	}
	if settings.Singleton {
		allowOnly(set.CRDOf(kind), o.Name())
	}
	set.remove(o.ID())
	return set.add(o)
}

func readDefaultConfig(cfg *config.Config, report *diag.Report) *object.Object {
	file := cfg.DefaultConfig.File
	text, err := cfg.ReadFile(file)
	if err != nil {
		report.Errorf(cfg.Pos("defaultConfig.file"), "defaultConfig.file: %w; paths are relative to the config", err)
		return nil
	}
	objects := manifests.Parse(cfg.Path(file), text, report)
	switch {
	case report.Failed():
	case len(objects) != 1:
		const notOne = "%s contains %d objects; the default configuration must be one"
		report.Errorf(cfg.Pos("defaultConfig"), notOne, file, len(objects))
	default:
		return objects[0]
	}
	return nil
}

// makeDefaultConfig returns the resource that the config's kind and spec describe.
func makeDefaultConfig(cfg *config.Config, set *Set, report *diag.Report) *object.Object {
	settings := cfg.DefaultConfig
	name, version := settings.Kind, settings.APIVersion
	if group, rest, hasGroup := strings.Cut(settings.APIVersion, "/"); hasGroup {
		name += "." + group
		version = rest
	}
	definition, err := set.FindKind(name)
	if err != nil {
		report.Errorf(cfg.Pos("defaultConfig.kind"), "defaultConfig: %w", err)
		return nil
	}
	if served := crd.Served(definition); version == "" && len(served) > 0 {
		version = served[0]
	}

	custom := kinds.CustomOf(definition)
	root := object.Map()
	object.Set(root, object.String(custom.Group+"/"+version), "apiVersion")
	object.Set(root, object.String(custom.Kind), "kind")
	if settings.Spec != nil || object.Get(crd.Schema(crd.Version(definition, version)), "properties", "spec") != nil {
		object.Set(root, cmp.Or(object.Copy(settings.Spec), object.Map()), "spec")
	}
	return &object.Object{Root: root, Pos: cfg.Pos("defaultConfig")}
}

// allowOnly makes a CRD refuse to create a resource of any other name. One that
// is stored already can still be updated, and so lose its finalizers.
func allowOnly(definition *object.Object, name string) {
	rule := apiextensionsv1.ValidationRule{
		Rule:            "oldSelf.hasValue() || self.metadata.name == " + strconv.Quote(name),
		OptionalOldSelf: new(true),
		Message:         "a " + kinds.CustomOf(definition).Kind + " must be named " + name,
	}
	for _, version := range object.Items(definition.Root, "spec", "versions") {
		object.Append(version, object.Path{"schema", "openAPIV3Schema", "x-kubernetes-validations"}, object.From(rule))
	}
}

// checkDefaultConfig judges the resource once patches and values have had their say.
func checkDefaultConfig(b *Bundle, report *diag.Report) {
	o := b.DefaultConfig
	if o == nil {
		return
	}
	kind, pos := o.ID().GroupKind, b.Config.Pos("defaultConfig")
	for _, problem := range crd.New(b.CRDOf(kind)).Check(o.Root) {
		const refused = "the API server would refuse the default configuration: %s"
		report.Errorf(o.PosOf(problem.Path...), refused, problem.Text)
	}
	note := func(f diag.Finding) { report.Note(f.On(o.ID().Label())) }

	if o.Name() != defaultName {
		note(defaultConfigName.At(pos, "the default configuration is named %s", o.Name()).
			Advise("users and Kyma look for one named %s, which `defaultConfig: {name: %[1]s}` gives", defaultName))
	}
	watchesElsewhere := !b.Offer.WatchesOwn && b.Offer.Has(offer.SingleNamespace, offer.MultiNamespace)
	switch {
	case b.Catalog.ClusterScoped(kind):
		const message = "%s is cluster-scoped, so all installs share one default configuration, " +
			"and a tenant cannot create it"
		note(defaultConfigShared.At(pos, message, kind.Kind).Advise("a namespaced kind avoids both"))
	case o.Namespace() == "" && watchesElsewhere && !readsAtHome(b, kind):
		const message = "the default configuration is in the install namespace, " +
			"where a controller that watches other namespaces cannot read it"
		note(defaultConfigUnread.At(pos, message).
			Advise("grant that by a Role, or set watch.ownNamespace if the controller also watches its own namespace"))
	}
	if admitsCreation(b.Set, kind) {
		const message = "a webhook of the controller must admit the default configuration, " +
			"so `helm install` needs --wait"
		note(defaultConfigWaits.At(pos, message))
	}
}

// readsAtHome reports whether a Role lets the controller read a kind in its own namespace.
func readsAtHome(b *Bundle, kind object.GroupKind) bool {
	if b.Controller == nil {
		return true
	}
	read := b.Access.right(kind, rbac.Read)
	return slices.ContainsFunc(b.Access.OfWorkload(b.Controller.Workload), func(binding rbac.Binding) bool {
		return !binding.IsClusterWide() && binding.Namespace() == "" && len(rbac.Within(binding.Rules, read)) > 0
	})
}
