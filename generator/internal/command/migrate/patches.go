package migrate

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/bundle-gen/bundle-gen/generator/internal/kube/crd"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
)

// Change is a stored resource that the migration changes.
type Change struct {
	// Tree is the whole resource, for kubectl apply.
	Tree *object.Node
	// Patch changes only what differs, and fails if that or a reference was edited since.
	Patch object.Patch
}

// patchOf returns the patch from a resource as it was stored to what it is now.
func (m *Migration) patchOf(stored, now *object.Node) object.Patch {
	var names []*object.Node
	for _, u := range m.uses(&object.Object{Root: stored}) {
		names = append(names, object.Get(u.item, inItem(u.Field)...))
	}
	var tests object.Patch
	object.Walk(stored, func(path object.Path, n *object.Node) bool {
		if slices.Contains(names, n) {
			tests = append(tests, object.Op{Op: "test", Path: slices.Clone(path), Value: n})
		}
		return true
	})

	changes := object.Diff(stored, now)
	for _, op := range changes {
		// The API server takes a test for null as one that the field is absent.
		was := cmp.Or(object.Get(stored, op.Path...), object.From(nil))
		tests = append(tests, object.Op{Op: "test", Path: op.Path, Value: was})
	}
	return append(tests, changes...)
}

// Script returns the changes as kubectl commands for a POSIX shell. It runs them all, and fails if one did.
func (m *Migration) Script(changes []Change) []byte {
	if len(changes) == 0 {
		return nil
	}
	script := []byte("failed=0\n")
	for _, change := range changes {
		id := object.IDOf(change.Tree)
		resource := m.bundle.Catalog.Resource(id.GroupKind)
		// With the version, the paths mean what they did in the input.
		name := resource.Plural + "." + crd.VersionOf(change.Tree) + "." + resource.Group + "/" + id.Name
		script = fmt.Appendf(script, "kubectl patch %s", shellWord(name))
		if id.Namespace != "" {
			script = fmt.Appendf(script, " --namespace=%s", shellWord(id.Namespace))
		}
		// The API server's own words for a failed test name neither the resource nor the cause.
		complaint := id.String() + " was not patched; if it has changed since it was read, run migrate again"
		script = fmt.Appendf(script, " --type=json --patch=%s ||\n  { failed=1; printf '%%s\\n' %s >&2; }\n",
			shellWord(string(object.JSON(change.Patch.Node()))), shellWord(complaint))
	}
	return append(script, "test \"$failed\" = 0\n"...)
}

func shellWord(text string) string { return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'" }
