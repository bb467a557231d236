package verify

import (
	"context"
	"errors"
	"path/filepath"
	"slices"

	"github.com/bundle-gen/bundle-gen/generator/internal/config/offer"
	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
	"github.com/bundle-gen/bundle-gen/generator/internal/format"
	"github.com/bundle-gen/bundle-gen/generator/internal/install"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
	"github.com/bundle-gen/bundle-gen/generator/internal/source/chart"
	"github.com/bundle-gen/bundle-gen/generator/internal/source/manifests"
)

// Format is a way to install.
type Format interface {
	// prepare writes the format's files below a folder, and looks for its tools.
	prepare(dir string) error
	// stage gets one install ready, and changes nothing in the cluster.
	stage(context.Context, *trial) (staged, error)
}

// staged is one install in one format.
type staged struct {
	objects []*object.Object
	// installerRole is the name of the ClusterRole that an admin binds for a tenant, or "".
	installerRole string
	// byAdmin installs all that no tenant can, and byTenant the rest. There is no tenant in cluster
	// scope, nor where byTenant is nil.
	byAdmin, byTenant func(context.Context) error
}

// Render installs what `render` prints.
type Render struct{}

func (Render) prepare(string) error { return nil }

func (Render) stage(_ context.Context, t *trial) (staged, error) {
	var objects []*object.Object
	for _, o := range t.planned.Objects {
		objects = append(objects, o.Object)
	}
	return t.stagePlain(objects)
}

// Kustomize installs what kustomize builds from the bundle.
type Kustomize struct {
	Files format.Files
	// Overlays has the folder of each mode's kustomization.
	Overlays map[offer.Mode]string

	dir string
}

func (k *Kustomize) prepare(dir string) error {
	k.dir = filepath.Join(dir, "kustomize")
	return chart.Write(k.dir, k.Files)
}

func (k *Kustomize) stage(_ context.Context, t *trial) (staged, error) {
	var building diag.Report
	overlay := k.Overlays[t.planned.Mode]
	objects := manifests.ReadPath(filepath.Join(k.dir, overlay), &building)
	if building.Failed() {
		cause := errors.Unwrap(building.Errors()[0]) // its place is in the scratch copy
		return staged{}, diag.Errorf(t.Plan.Config.Pos("files"),
			"%s: %w; fix the files that you keep in the kustomize bundle", overlay, cause)
	}
	// A tenant can bind only a role that exists, so the plan's order it is.
	rank := func(o *object.Object) int {
		if planned := t.plannedAs(o); planned != nil {
			return slices.Index(t.planned.Objects, planned)
		}
		return len(t.planned.Objects)
	}
	slices.SortStableFunc(objects, func(a, b *object.Object) int { return rank(a) - rank(b) })
	return t.stagePlain(objects)
}

// stagePlain divides objects between the admin and the tenant, who apply them as kubectl would.
func (t *trial) stagePlain(objects []*object.Object) (staged, error) {
	var s staged
	var admins, tenants []*object.Object
	for _, o := range install.FromObjects(objects, t.planned.Namespace, t.Plan.Config.ResourceScopes).Objects {
		part := o.Part
		if planned := t.plannedAs(o.Object); planned != nil {
			part = planned.Part
		}
		if !t.installs(part) {
			continue
		}
		s.objects = append(s.objects, o.Object)
		if part == offer.Controller && t.hasTenant() {
			tenants = append(tenants, o.Object)
		} else {
			admins = append(admins, o.Object)
		}
	}

	role, err := t.plannedInstallerRole()
	if role != nil {
		s.installerRole = role.Name()
		admins = append(admins, role)
	}
	s.byAdmin = func(ctx context.Context) error { return t.applyAll(ctx, t.plane.Client, admins) }
	s.byTenant = func(ctx context.Context) error {
		tenant, err := t.plane.As(tenantUser)
		if err != nil {
			return err
		}
		return t.applyAll(ctx, tenant, tenants)
	}
	return s, err
}

// installs reports whether the trial installs a part. No other part works without the CRDs.
func (t *trial) installs(part offer.Part) bool {
	return part == "" || part == offer.CRDs || slices.Contains(t.planned.Parts, part)
}

// plannedInstallerRole returns nil if the install has no tenant, or the built-in admin role is enough.
func (t *trial) plannedInstallerRole() (*object.Object, error) {
	if !t.hasTenant() {
		return nil, nil
	}
	in := t.planned.Install
	in.Options = []offer.Option{offer.InstallerRole}
	instances, err := t.Plan.Instances(in)
	for _, instance := range instances {
		if instance.Option() == offer.InstallerRole {
			return &object.Object{Root: instance.Tree}, nil
		}
	}
	return nil, err
}
