package verify

import (
	"context"
	"errors"
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/bundle-gen/bundle-gen/generator/internal/config/offer"
	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
	"github.com/bundle-gen/bundle-gen/generator/internal/install"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/kinds"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
	"github.com/bundle-gen/bundle-gen/internal/testbed/addons"
	"github.com/bundle-gen/bundle-gen/internal/testbed/kubeapi"
)

// tenantUser installs the controller part in namespace scope, and has no right outside its namespaces.
const tenantUser = "tenant"

func (t *trial) hasTenant() bool { return t.planned.Mode != offer.AllNamespaces }

// plannedAs returns the plan's object of the same identity, or nil.
func (t *trial) plannedAs(o *object.Object) *install.Object {
	id := o.ID()
	return t.planned.Find(id.GroupKind, id.Namespace, id.Name)
}

// install fills the cluster. What the API server refuses is among the trial's refusals, and no error.
func (t *trial) install(ctx context.Context) error {
	s, err := t.Format.stage(ctx, t)
	if err != nil {
		return err
	}
	t.installed = install.FromObjects(s.objects, t.planned.Namespace, t.Plan.Config.ResourceScopes)
	if err := t.furnish(ctx); err != nil || len(t.refusals) > 0 {
		return err
	}
	if err := s.byAdmin(ctx); err != nil || len(t.refusals) > 0 {
		return err
	}
	if t.hasTenant() && s.byTenant != nil {
		if err := t.admitTenant(ctx, s.installerRole); err != nil {
			return err
		}
		if err := s.byTenant(ctx); err != nil || len(t.refusals) > 0 {
			return err
		}
	}
	for _, crd := range t.installed.OfKind(kinds.CRD) {
		if err := addons.AwaitCRD(ctx, t.plane.Client, crd.Name()); err != nil {
			return err
		}
	}
	return t.settleAccess(ctx)
}

// settleAccess waits until the roles hold, so that no request is refused for having come too soon.
func (t *trial) settleAccess(ctx context.Context) error {
	if err := addons.Aggregate(ctx, t.plane.Client); err != nil {
		return err
	}
	return t.plane.AwaitRBAC(ctx)
}

// admitTenant does what docs/tenants.md asks of an admin.
func (t *trial) admitTenant(ctx context.Context, installerRole string) error {
	for _, namespace := range distinct(append([]string{t.planned.Namespace}, t.planned.Watched...)) {
		for _, role := range distinct([]string{"admin", installerRole}) {
			if err := t.plane.Bind(ctx, tenantUser, namespace, kinds.ClusterRole.Kind, role); err != nil {
				return err
			}
		}
	}
	return t.settleAccess(ctx)
}

// distinct returns the words in order, each once, and without the empty one.
func distinct(words []string) []string {
	words = slices.Compact(slices.Sorted(slices.Values(words)))
	return slices.DeleteFunc(words, func(word string) bool { return word == "" })
}

// furnish gives the cluster what it holds before the install: namespaces, verify.manifests and stand-ins.
func (t *trial) furnish(ctx context.Context) error {
	namespaces := slices.Concat([]string{t.planned.Namespace, t.elsewhere}, t.watched)
	for _, o := range t.installed.Objects {
		isCreated := t.installed.Find(kinds.Namespace, "", o.Namespace()) != nil
		if !isCreated {
			namespaces = append(namespaces, o.Namespace())
		}
	}
	for _, name := range distinct(namespaces) {
		if err := addons.Namespace(ctx, t.plane.Client, name, t.planned.NamespaceLabels(name)); err != nil {
			return err
		}
	}
	if err := t.applyManifests(ctx); err != nil {
		return err
	}

	for _, o := range t.installed.Objects {
		if t.installed.Catalog.Defines(o.ID().GroupKind) || kinds.IsBuiltin(o.ID().GroupKind) {
			continue
		}
		err := t.provideKind(ctx, o.Object)
		if _, isMissing := errors.AsType[*kubeapi.NotServed](err); isMissing {
			t.refusals = append(t.refusals, refusal{object: o.Object, cause: err})
		} else if err != nil {
			return err
		}
	}
	return nil
}

// provideKind makes stand-ins for the object's kind if that is an add-on's. The error is *NotServed if it has none.
func (t *trial) provideKind(ctx context.Context, o *object.Object) error {
	kind := schema.FromAPIVersionAndKind(object.Text(o.Root, "apiVersion"), o.ID().Kind)
	if _, err := t.plane.Find(ctx, kind); err == nil {
		return nil
	}
	if err := addons.StandIns(ctx, t.plane.Client, kind.GroupVersion()); err != nil {
		return err
	}
	_, err := t.plane.Find(ctx, kind)
	return err
}

// applyManifests applies verify.manifests, their CRDs and Namespaces first.
// Those of the service's own kinds have to wait for its CRDs and webhooks.
func (t *trial) applyManifests(ctx context.Context) error {
	comesFirst := func(o *object.Object) bool { return o.Is(kinds.CRD) || o.Is(kinds.Namespace) }
	for _, first := range []bool{true, false} {
		for _, o := range t.Manifests {
			if comesFirst(o) != first || t.installed.Catalog.Defines(o.ID().GroupKind) {
				continue
			}
			if err := t.applyManifest(ctx, o); err != nil {
				return err
			}
		}
	}
	return nil
}

// applyManifest puts an object without a namespace into the install's, and beside the samples.
func (t *trial) applyManifest(ctx context.Context, o *object.Object) error {
	places := distinct(append([]string{t.planned.Namespace}, t.watched...))
	if written := o.Namespace(); written == t.Plan.Offer.Namespace {
		places = []string{t.planned.Namespace}
	} else if written != "" {
		places = []string{written}
	}
	err := t.provideKind(ctx, o)
	for _, namespace := range places {
		if err == nil {
			err = addons.Namespace(ctx, t.plane.Client, namespace, nil)
		}
		if err == nil {
			err = t.apply(ctx, t.plane.Client, o, namespace)
		}
	}
	if err != nil {
		return diag.Errorf(o.Pos, "verify.manifests: the API server refuses %s: %w; "+
			"correct it, or add what it needs to verify.manifests", o.ID().Label(), err)
	}
	return nil
}

// applyAll applies a part of the install. A resource of the service's own whose webhook
// does not answer yet waits for the controller, as it would for a second `kubectl apply`.
func (t *trial) applyAll(ctx context.Context, client *kubeapi.Client, objects []*object.Object) error {
	for _, o := range objects {
		err := t.apply(ctx, client, o, o.Namespace())
		switch {
		case ctx.Err() != nil:
			return ctx.Err()
		case isWebhookFailure(err) && t.installed.Catalog.Defines(o.ID().GroupKind):
			t.postponed = append(t.postponed, o)
		case err != nil:
			t.refusals = append(t.refusals, refusal{object: o, cause: err, byTenant: client != t.plane.Client})
		}
	}
	return nil
}

func (t *trial) apply(ctx context.Context, client *kubeapi.Client, o *object.Object, namespace string) error {
	resource, err := toUnstructured(o, namespace)
	if err == nil {
		err = client.Apply(ctx, resource)
	}
	switch {
	case err != nil:
		return err
	case o.Is(kinds.CRD):
		return addons.AwaitCRD(ctx, t.plane.Client, o.Name())
	case o.Is(kinds.Namespace):
		return addons.Namespace(ctx, t.plane.Client, o.Name(), nil)
	}
	return nil
}

func toUnstructured(o *object.Object, namespace string) (*unstructured.Unstructured, error) {
	resource := new(unstructured.Unstructured)
	if err := resource.UnmarshalJSON(object.JSON(o.Root)); err != nil {
		return nil, err
	}
	resource.SetNamespace(namespace)
	return resource, nil
}
