package bundle

import (
	"strings"

	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/kinds"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
)

// recheck checks a tree that the config made or changed at pos.
func recheck(tree *object.Node, pos diag.Pos, report *diag.Report) {
	o := &object.Object{Root: object.Copy(tree), Pos: pos}
	object.Delete(o.Root, "metadata", "namespace") // it may be a hole
	object.Walk(o.Root, func(_ object.Path, n *object.Node) bool { n.Line = 0; return true })
	b := builder{Bundle: &Bundle{Objects: []*object.Object{o}}, report: report, rechecking: true}
	b.checkObjects()
	if report.Failed() {
		return
	}
	checkImages(o, report)
}

func (b *builder) checkAllImages() {
	for _, o := range b.Objects {
		checkImages(o, b.report)
	}
}

// checkImages also catches a patch that names a container which is not there,
// and so adds one.
func checkImages(o *object.Object, report *diag.Report) {
	if kinds.PodSpec(o.ID().GroupKind) == nil {
		return
	}
	var names []string
	for _, c := range Containers(o) {
		names = append(names, c.Name())
	}
	for _, c := range Containers(o) {
		if c.Image() == "" {
			report.Errorf(o.Pos, "the container %q of %s has no image; give it one, or correct its name (the containers are %s)", c.Name(), o.ID(), strings.Join(names, ", "))
		}
	}
}
