// Package plain is the format of `render`. It takes a plan and one install, and
// gives its objects, in an order that applies.
package plain

import (
	"slices"

	"github.com/bundle-gen/bundle-gen/generator/internal/install"
	"github.com/bundle-gen/bundle-gen/generator/internal/object"
	"github.com/bundle-gen/bundle-gen/generator/internal/plan"
)

// Objects returns the install's objects. They are shared, and must not be changed.
func Objects(p *plan.Plan, in install.Install) ([]*object.Node, error) {
	instances, err := p.Instances(in)
	if err != nil {
		return nil, err
	}
	var docs []*object.Node
	if in.CreateNamespace {
		docs = append(docs, p.NamespaceTree(in))
	}
	for _, instance := range instances {
		if slices.Contains(in.Parts, instance.Variant.Part) {
			docs = append(docs, instance.Tree)
		}
	}
	return docs, nil
}
