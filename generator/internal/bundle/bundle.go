// Package bundle joins the sources. It takes the manifests' and the markers'
// objects and gives a Bundle: the whole install in cluster scope, with what was
// learned about it.
package bundle

import (
	"github.com/bundle-gen/bundle-gen/generator/internal/bundle/inuse"
	"github.com/bundle-gen/bundle-gen/generator/internal/config"
	"github.com/bundle-gen/bundle-gen/generator/internal/config/offer"
	"github.com/bundle-gen/bundle-gen/generator/internal/config/patch"
	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/crd"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/kinds"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/vet"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/workload"
	"github.com/bundle-gen/bundle-gen/generator/internal/source/markers"
)

// Bundle is a service's install in cluster scope.
type Bundle struct {
	*Set
	Config *config.Config
	Offer  offer.Offer
	// Access says who holds which of the roles.
	Access Access
	// Controller is the main container. It is nil in a bundle without a workload.
	Controller *workload.Container
	// Watchers are the containers that are told what to watch.
	Watchers []Watcher
	// Kept holds the objects whose names must never change.
	Kept map[object.ID]bool
	// Serving is set if we supplied the webhooks' certificate.
	Serving *Serving
	// DefaultConfig is the resource that configures the operator, or nil.
	DefaultConfig *object.Object
	// Twins are the cluster-scoped kinds that move into namespaces.
	Twins Twins
	// Guards refuse to delete what is in use.
	Guards inuse.Guards
	// Values are the service's own, and what each of them sets.
	Values Values
	// ScopedPatches are the user's patches for one scope, which the plan applies.
	ScopedPatches []patch.Patch
}

// Build makes the Bundle. It takes the objects over, and returns nil if it
// reported an error. marked is nil for a service without Go sources.
func Build(cfg *config.Config, objects []*object.Object, marked *markers.Result, report *diag.Report) *Bundle {
	set, controller := gather(cfg, objects, marked, report)
	if report.Failed() {
		return nil
	}
	whole := complete(cfg, set, controller, marked, report)
	if report.Failed() {
		return nil
	}
	custom := customise(cfg, set, whole, report)
	if report.Failed() {
		return nil
	}
	b := finish(cfg, set, whole, custom, report)
	if report.Failed() {
		return nil
	}
	return b
}

// gather checks the sources' objects, and finds the controller's workload and the install namespace.
func gather(
	cfg *config.Config, objects []*object.Object, marked *markers.Result, report *diag.Report,
) (*Set, *workload.Workload) {
	if !checkSources(objects, report) {
		return nil, nil
	}
	if marked != nil {
		objects = mergeCRDs(objects, marked.CRDs, report)
	}
	if report.Failed() {
		return nil, nil
	}
	sortByID(objects)
	controller, err := findController(cfg, objects, marked != nil)
	if err != nil {
		report.Add(err)
		return nil, nil
	}
	return relocate(cfg, objects, controller, report), controller
}

// completed is what the Bundle has once all that the sources lack is added.
type completed struct {
	controller    *workload.Workload
	twins         Twins
	defaultConfig *object.Object
	serving       *Serving
}

// complete adds what the markers and the config describe, and what an install cannot do without.
func complete(
	cfg *config.Config, set *Set, controller *workload.Workload, marked *markers.Result, report *diag.Report,
) completed {
	whole := completed{controller: controller}
	whole.twins = addTwins(cfg, set, marked, report)
	if report.Failed() {
		return whole
	}
	whole.defaultConfig = addDefaultConfig(cfg, set, report)
	if controller == nil && marked != nil {
		whole.controller = supplyWorkload(cfg, set, report)
	}
	if report.Failed() {
		return whole
	}

	supplyAccounts(set, report)
	var fromMarkers []*object.Object
	if marked != nil {
		mergeRoles(cfg, set, *whole.controller, marked.Roles, report)
		fromMarkers = mergeWebhooks(set, *whole.controller, marked.Webhooks, whole.twins.withTwins(marked.Hubs))
	}
	if whole.controller != nil {
		supplyWebhookServices(cfg, set, *whole.controller, fromMarkers, report)
	}
	whole.serving = supplyCertificate(cfg, set, fromMarkers, report)
	if whole.controller != nil {
		setImage(cfg, set, MainContainer(cfg, *whole.controller), report)
	}
	if report.Failed() {
		return whole
	}
	for _, o := range set.Objects {
		vet.ImagesGiven(o, report)
	}
	return whole
}

// customised is what the user's patches and values leave for the later stages.
type customised struct {
	controller    *workload.Container
	values        Values
	scopedPatches []patch.Patch
}

// customise applies the patches for both scopes, and then the values' defaults.
func customise(cfg *config.Config, set *Set, whole completed, report *diag.Report) customised {
	var custom customised
	// Marks are found before the patches, whose labels are the user's own, and
	// dropped after them, since a patch may remove a mark or select by one.
	marks := installerMarks(set.withNamespace())
	both, scoped := splitByScope(patch.Read(cfg, "patches", cfg.Patches, report))
	custom.scopedPatches = scoped
	applyPatches(set, both, whole.essentials(set), report)
	if report.Failed() {
		return custom
	}
	dropInstallerMarks(set, marks, usedMarks(cfg, set, marks, scoped, report), both, report)

	// A patch may mend a repeat, and counts items as the sources have them.
	for _, o := range set.Objects {
		vet.Report(o, vet.Settle(o.Root), report)
	}
	if report.Failed() {
		return custom
	}
	for _, w := range set.Workloads() {
		tidy(w)
	}
	if whole.controller != nil {
		custom.controller = new(MainContainer(cfg, *whole.controller))
	}
	custom.values = applyValues(cfg, set, custom.controller, whole.essentials(set), report)
	if !report.Failed() {
		checkResult(set, whole.defaultConfig, report)
	}
	return custom
}

// finish does what must see the user's changes, and clears the watch setting, as cluster scope needs it.
func finish(cfg *config.Config, set *Set, whole completed, custom customised, report *diag.Report) *Bundle {
	supplyAccounts(set, report) // a patch or a value may have named another
	mirrorRights(cfg, set, whole.twins)
	mirrorWebhooks(cfg, set, whole.twins, report)
	enforcePolicies(cfg, set.OfKind(kinds.CRD), report)
	if cfg.CRDs.StripDescriptions {
		crd.StripDescriptions(set.OfKind(kinds.CRD))
	}
	for _, o := range set.withNamespace() {
		set.Unhook(o)
	}
	warnOfLargeCRDs(cfg, set.OfKind(kinds.CRD), report)
	sortByID(set.Objects)

	b := &Bundle{
		Set:           set,
		Config:        cfg,
		Access:        set.access(),
		Controller:    custom.controller,
		Serving:       whole.serving,
		DefaultConfig: whole.defaultConfig,
		Twins:         whole.twins,
		Guards:        findGuards(cfg, set, whole.twins, report),
		Values:        custom.values,
		ScopedPatches: custom.scopedPatches,
	}
	b.Watchers = clearWatch(cfg, set, b.Controller, report)
	b.Offer = offerOf(cfg, b.Access, b.Controller, report)
	b.Kept = keptNames(cfg, set, b.DefaultConfig, report)
	checkDefaultConfig(b, report)
	return b
}

// CheckDeletion returns an error if the patch at a place may not delete the object, which may be nil.
func (b *Bundle) CheckDeletion(o *object.Object, patch diag.Pos) error {
	whole := completed{defaultConfig: b.DefaultConfig, serving: b.Serving}
	if b.Controller != nil {
		whole.controller = &b.Controller.Workload
	}
	return whole.essentials(b.Set).checkDeletion(o, patch)
}
