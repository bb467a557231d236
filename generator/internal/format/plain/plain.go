// Package plain is the format of `render`. It takes a plan and one install, and
// gives that install as YAML, in an order that applies.
package plain

import (
	"slices"

	"github.com/bundle-gen/bundle-gen/generator/internal/install"
	"github.com/bundle-gen/bundle-gen/generator/internal/object"
	"github.com/bundle-gen/bundle-gen/generator/internal/plan"
)

// Render returns the install's objects.
func Render(p *plan.Plan, in install.Install) ([]byte, error) {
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
	return object.Stream(docs)
}
