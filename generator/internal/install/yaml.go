package install

import (
	"cmp"

	"github.com/bundle-gen/bundle-gen/generator/internal/config/offer"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/kinds"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/workload"
)

// FromObjects takes objects over, and puts those without a namespace into the
// given one, or else into the likeliest. Its Mode is empty.
func FromObjects(objects []*object.Object, namespace string, scopes map[string]kinds.Scope) *Install {
	r := &Install{
		Install: offer.Install{Namespace: cmp.Or(namespace, likeliestNamespace(objects)), Parts: offer.Parts},
		Catalog: kinds.NewCatalog(objects, scopes),
	}
	for _, o := range objects {
		r.place(o)
		r.Objects = append(r.Objects, &Object{Object: o, Source: o, Part: r.partOf(o)})
	}
	r.index()
	return r
}

// place gives an object the namespace that the API server would store it with.
func (r *Install) place(o *object.Object) {
	switch {
	case r.Catalog.Scope(r.Catalog.Resource(o.ID().GroupKind)) == kinds.Cluster:
		object.Delete(o.Root, "metadata", "namespace")
	case o.Namespace() == "":
		object.Set(o.Root, object.String(r.Namespace), "metadata", "namespace")
	}
}

// partOf takes an object that was placed.
func (r *Install) partOf(o *object.Object) offer.Part {
	switch namespace := o.Namespace(); {
	case o.Is(kinds.CRD):
		return offer.CRDs
	case namespace == "", namespace != r.Namespace && kinds.IsSystemNamespace(namespace):
		return offer.Cluster
	}
	return offer.Controller
}

// likeliestNamespace is that of a workload, or else the one in which a binding expects its account.
func likeliestNamespace(objects []*object.Object) string {
	accounts := map[string]bool{}
	for _, w := range workload.All(objects) {
		if w.Namespace() != "" {
			return w.Namespace()
		}
		accounts[w.AccountName()] = true
	}
	for _, o := range objects {
		for _, subject := range object.Items(o.Root, "subjects") {
			namespace := object.Text(subject, "namespace")
			if namespace != "" && accounts[object.Text(subject, "name")] {
				return namespace
			}
		}
	}
	return "default"
}
