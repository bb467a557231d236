package plan

import (
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/bundle-gen/bundle-gen/generator/internal/config/offer"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/stored"
)

// Instance is one object of one install.
type Instance struct {
	*Entry
	Variant *Variant
	// This is the watched namespace that a copy is for, or "".
	This string
	// Patch leads from BaseTree to Tree.
	Patch object.Patch
	Tree  *object.Node
}

// BaseInstall is the install that every patch starts from: cluster scope, in
// the service's default namespace. The service need not offer it.
func (p *Plan) BaseInstall() offer.Install {
	return offer.Install{Mode: offer.AllNamespaces, Namespace: p.Offer.Namespace, Parts: offer.Parts}
}

// Holds reports whether an install has the entry, in whatever part.
func (p *Plan) Holds(in offer.Install, e *Entry) bool { return e.isIn(in, p.Config.DefaultAt) }

// BaseTree returns the entry's object as BaseInstall would have it.
func (p *Plan) BaseTree(e *Entry) *object.Node {
	tree := e.Base.Tree
	for _, link := range e.Base.Links {
		value := link.Text.Fill(p.BaseInstall(), "")
		if link.OnlyRenamed || object.Equal(object.Get(tree, link.Path...), value) {
			continue
		}
		if tree == e.Base.Tree {
			tree = object.Copy(tree)
		}
		object.Set(tree, value, link.Path...)
	}
	return tree
}

// Instances returns the objects of an install, whatever their part, in an order
// that applies. An entry's copy in the install namespace comes before its others.
// The install comes from Offer.Resolve, and its Namespace object from NamespaceTree.
func (p *Plan) Instances(in offer.Install) ([]Instance, error) {
	watched := slices.DeleteFunc(slices.Clone(in.Watched), func(name string) bool { return name == in.Namespace })
	if len(watched) < len(in.Watched) {
		watched = slices.Insert(watched, 0, in.Namespace)
	}
	var instances []Instance
	for _, e := range p.Entries {
		if !p.Holds(in, e) {
			continue
		}
		v := e.Variants[CaseOf(in.Mode)]
		places := []string{""}
		if v.PerNamespace {
			places = watched
		}
		base := p.BaseTree(e)
		for _, this := range places {
			patch, tree, err := v.apply(base, func(t Text) *object.Node { return t.Fill(in, this) })
			if err != nil {
				return nil, err
			}
			instance := Instance{Entry: e, Variant: v, This: this, Patch: patch, Tree: tree}
			instance.settleRules(in)
			instances = append(instances, instance)
		}
	}
	return instances, nil
}

// apply fills the variant's patch, adds an operation for each link that it
// leaves wrong, and applies it all.
func (v *Variant) apply(base *object.Node, fill func(Text) *object.Node) (object.Patch, *object.Node, error) {
	patch := v.patch(fill)
	tree, err := patch.Apply(base)
	if err != nil {
		return nil, nil, err
	}
	var relink object.Patch
	for _, link := range v.Links {
		if value := fill(link.Text); !link.OnlyRenamed && !object.Equal(object.Get(tree, link.Path...), value) {
			relink = append(relink, object.Put(tree, link.Path, value))
		}
	}
	tree, err = relink.Apply(tree)
	return append(patch, relink...), tree, err
}

// NamespaceTree returns the Namespace object of an install.
func (p *Plan) NamespaceTree(in offer.Install) *object.Node {
	tree := stored.Form(p.Namespace.Renamed(in.Namespace).Root)
	label := object.Path{"metadata", "labels", corev1.LabelMetadataName}
	if object.Get(tree, label...) != nil {
		object.Set(tree, object.String(in.Namespace), label...)
	}
	return tree
}
