package plan

import (
	"slices"

	"github.com/bundle-gen/bundle-gen/generator/internal/config/offer"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/stored"
)

// Instance is one object of one install.
type Instance struct {
	*Entry
	Variant *Variant
	// Patch leads from BaseTree to Tree.
	Patch object.Patch
	Tree  *object.Node
}

// BaseInstall is the install that every patch starts from: cluster scope, in
// the service's default namespace.
func (p *Plan) BaseInstall() offer.Install {
	return offer.Install{Mode: offer.AllNamespaces, Namespace: p.Offer.Namespace, Parts: offer.Parts}
}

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
func (p *Plan) Instances(in offer.Install) ([]Instance, error) {
	watched := slices.Clone(in.Watched)
	if i := slices.Index(watched, in.Namespace); i > 0 {
		watched = slices.Insert(slices.Delete(watched, i, i+1), 0, in.Namespace)
	}
	var instances []Instance
	for _, e := range p.Entries {
		v := e.Variants[CaseOf(in.Mode)]
		if v == nil || !e.isIn(in) {
			continue
		}
		places := []string{""}
		if v.PerNamespace {
			places = watched
		}
		base := p.BaseTree(e)
		for _, this := range places {
			patch, tree, err := v.apply(base, in, this)
			if err != nil {
				return nil, err
			}
			instance := Instance{e, v, patch, tree}
			instance.settleRules(in)
			instances = append(instances, instance)
		}
	}
	return instances, nil
}

// apply fills the variant's patch, adds an operation for each link that it
// leaves wrong, and applies it all.
func (v *Variant) apply(base *object.Node, in offer.Install, this string) (object.Patch, *object.Node, error) {
	patch := slices.Clone(v.Patch)
	for i := range patch {
		patch[i].Value = object.Copy(patch[i].Value)
		object.Walk(patch[i].Value, func(_ object.Path, n *object.Node) bool {
			if text := parseHole(n); text != nil {
				*n = *text.Fill(in, this)
			}
			return true
		})
	}
	tree, err := patch.Apply(base)
	if err != nil {
		return nil, nil, err
	}
	var relink object.Patch
	for _, link := range v.Links {
		if value := link.Text.Fill(in, this); !link.OnlyRenamed && !object.Equal(object.Get(tree, link.Path...), value) {
			relink = append(relink, object.Put(tree, link.Path, value))
		}
	}
	tree, err = relink.Apply(tree)
	return append(patch, relink...), tree, err
}

// NamespaceTree returns the Namespace object of an install.
func (p *Plan) NamespaceTree(in offer.Install) *object.Node {
	tree := stored.Form(p.Namespace.Renamed(in.Namespace).Root)
	if label := (object.Path{"metadata", "labels", namespaceLabel}); object.Get(tree, label...) != nil {
		object.Set(tree, object.String(in.Namespace), label...)
	}
	return tree
}
