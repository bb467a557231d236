// Package bundle joins the sources. It takes the manifests' and the markers'
// objects and gives a Bundle: the whole install in cluster scope, with what was
// learned about it.
package bundle

import (
	"slices"

	"github.com/bundle-gen/bundle-gen/generator/internal/bundle/twin"
	"github.com/bundle-gen/bundle-gen/generator/internal/config"
	"github.com/bundle-gen/bundle-gen/generator/internal/config/offer"
	"github.com/bundle-gen/bundle-gen/generator/internal/config/patch"
	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/kinds"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
	"github.com/bundle-gen/bundle-gen/generator/internal/source/manifests"
	"github.com/bundle-gen/bundle-gen/generator/internal/source/markers"
)

// Bundle is a service's install in cluster scope.
type Bundle struct {
	Config  *config.Config
	Offer   offer.Offer
	Catalog *kinds.Catalog
	// Objects are sorted by ID. One that follows the install namespace has no
	// namespace of its own; references to it still say SourceNamespace.
	Objects []*object.Object
	// SourceNamespace is what the sources call the install namespace.
	SourceNamespace string
	// Namespace is the install namespace's own object, which is in no part.
	Namespace *object.Object
	// Controller is the main container. It is nil in a bundle without a workload.
	Controller *Container
	// Watchers are the containers that are told what to watch.
	Watchers []Watcher
	// Kept holds the objects whose names must never change.
	Kept map[object.ID]bool
	// Serving is set if we supplied the webhooks' certificate.
	Serving *Serving
	// DefaultConfig is the resource that configures the operator, or nil.
	DefaultConfig *object.Object
	// Twins are the cluster-scoped kinds that move into namespaces.
	Twins []twin.Pair
	// Ties are the service's own values.
	Ties []Tie
	// ScopedPatches are the user's patches for one scope, which the plan applies.
	ScopedPatches []patch.Patch
	// MarksNote names the labels and annotations of an installer that were left out, if any.
	MarksNote string

	byID map[object.ID]*object.Object
}

// builder holds what the steps of Build share.
type builder struct {
	*Bundle
	marked *markers.Result
	report *diag.Report
	// unserved are the objects to which markers added a webhook.
	unserved []*object.Object
	// marks are what an installer put on the sources' objects.
	marks map[mark]bool
	// applied are the patches for both scopes.
	applied []patch.Patch
	// rechecking is set where the config has made or changed the objects.
	rechecking bool
}

// Build makes the Bundle. It takes the objects over, and returns nil if it
// reported an error. marked is nil for a service without Go sources.
func Build(cfg *config.Config, objects []*object.Object, marked *markers.Result, report *diag.Report) *Bundle {
	b := builder{Bundle: &Bundle{Config: cfg, Objects: objects}, marked: marked, report: report}
	for _, step := range []func(){
		b.checkObjects,
		b.mergeCRDs,
		b.findController,
		b.relocate,
		b.addTwins,
		b.addDefaultConfig,
		b.supplyWorkload,
		b.supplyAccounts,
		b.mergeRoles,
		b.mergeWebhooks,
		b.supplyWebhookServices,
		b.supplyCertificate,
		b.setImage,
		b.checkAllImages,
		b.findInstallerMarks,
		b.applyPatches,
		b.dropInstallerMarks,
		b.settleRepeats,
		b.tidyWorkloads,
		b.tieValues,
		b.vetResult,
		b.supplyAccounts, // a patch or a value may have named another
		b.mirrorRights,
		b.enforcePolicies,
		b.stripDescriptions,
		b.warnOfLargeCRDs,
		b.sort,
		b.findWatchers,
		b.findKept,
		b.checkDefaultConfig,
	} {
		if step(); report.Failed() {
			return nil
		}
	}
	return b.Bundle
}

func (b *builder) sort() {
	slices.SortFunc(b.Objects, func(x, y *object.Object) int { return x.ID().Compare(y.ID()) })
}

// Find returns the object, or nil. The namespace of one that follows the
// install namespace is "".
func (b *Bundle) Find(kind object.GroupKind, namespace, name string) *object.Object {
	return b.byID[object.ID{GroupKind: kind, Namespace: namespace, Name: name}]
}

// Resolve returns the object that a reference in the sources means, or nil.
func (b *Bundle) Resolve(kind object.GroupKind, namespace, name string) *object.Object {
	if o := b.Find(kind, namespace, name); o != nil || !b.Follows(namespace) {
		return o
	}
	return b.Find(kind, "", name)
}

// Follows reports whether the sources' objects in a namespace go to the install namespace.
func (b *Bundle) Follows(namespace string) bool {
	return namespace == "" || namespace == "default" || namespace == b.SourceNamespace
}

// OfKind returns the objects of the kinds.
func (b *Bundle) OfKind(wanted ...object.GroupKind) []*object.Object {
	var found []*object.Object
	for _, o := range b.Objects {
		if slices.Contains(wanted, o.ID().GroupKind) {
			found = append(found, o)
		}
	}
	return found
}

func (b *builder) add(o *object.Object) *object.Object {
	b.Objects = append(b.Objects, o)
	b.byID[o.ID()] = o
	return o
}

// NewObject returns an object of ours that has only its identity and our label.
func (b *Bundle) NewObject(kind object.GroupKind, namespace, name string) *object.Object {
	root := object.New(kind, name)
	if namespace != "" {
		object.Set(root, object.String(namespace), "metadata", "namespace")
	}
	object.Set(root, object.String(b.Config.Name), "metadata", "labels", "app.kubernetes.io/name")
	return &object.Object{Root: root, Pos: b.Config.Pos("")}
}

// ownName returns the name for an object of ours: the service's, and a suffix.
func (b *builder) ownName(kind object.GroupKind, suffix string) string {
	return kinds.NameFor(kind, b.Config.Name+suffix)
}

// FromTemplate returns the objects of one of our templates, or of the user's
// that replaces it.
func (b *Bundle) FromTemplate(name string, data any, report *diag.Report) []*object.Object {
	text, err := b.Config.Render(name, data)
	report.Add(err)
	var parsing diag.Report
	objects := manifests.Parse(name, text, &parsing)
	for _, o := range objects {
		o.Pos = b.Config.Pos("")
		o.Origins = OriginsOf(&object.Object{Root: o.Root, Pos: diag.Pos{File: o.Pos.File, Via: "template " + name}})
		recheck(o.Root, diag.Pos{File: name}, &parsing)
	}
	if parsing.Failed() {
		report.Errorf(b.Config.Pos("templates"), "template %s must render Kubernetes objects; in its output: %w", name, parsing.Err())
		return nil
	}
	return objects
}

// addFromTemplate adds a template's objects, but for those that the sources
// have. It returns those that the caller goes on to use, or nil if one is missing.
func (b *builder) addFromTemplate(name string, data any, needed ...object.ID) []*object.Object {
	for _, o := range b.FromTemplate(name, data, b.report) {
		if b.byID[o.ID()] == nil {
			b.add(o)
		}
	}
	var found []*object.Object
	for _, id := range needed {
		if found = append(found, b.byID[id]); b.byID[id] == nil {
			b.report.Errorf(b.Config.Pos("templates"), "template %s must render %s, without a namespace", name, id)
			return nil
		}
	}
	return found
}
