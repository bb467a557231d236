package patch

import (
	"fmt"
	"reflect"
	"slices"

	jsonpatch "github.com/evanphx/json-patch/v5"
	"k8s.io/apimachinery/pkg/util/strategicpatch"

	"github.com/bundle-gen/bundle-gen/generator/internal/kube/kinds"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/vet"
)

// Directive is the key that says how a map or a list's item merges.
const Directive = "$patch"

// The values of Directive.
const (
	Delete  = "delete"
	Replace = "replace"
	Merge   = "merge"
)

// merge applies a part of an object: as a strategic merge patch where the kind's
// type is known, else as a JSON merge patch.
func merge(tree, body *object.Node) ([]byte, error) {
	tree = object.Copy(tree)
	body = object.Copy(body)
	shape, strategic := kinds.Shapes[object.IDOf(tree).GroupKind]
	r := resolver{strategic: strategic}
	var meta strategicpatch.LookupPatchMeta
	if strategic {
		meta = strategicpatch.PatchMetaFromStruct{T: shape}
	}
	r.resolveMap(nil, body, tree, meta)
	switch {
	case r.err != nil:
		return nil, r.err
	case strategic:
		return strategicpatch.StrategicMergePatch(object.JSON(tree), object.JSON(body), reflect.New(shape).Interface())
	}
	return jsonpatch.MergePatch(object.JSON(tree), object.JSON(body))
}

// resolver carries out the directives that the libraries get wrong. A JSON merge patch
// knows none. A strategic one leaves them in place, or drops the map that holds them,
// wherever the object has nothing to merge with.
type resolver struct {
	strategic bool
	err       error
}

func (r *resolver) refuse(path object.Path, format string, args ...any) {
	if r.err == nil {
		r.err = fmt.Errorf("%s: %s", vet.Dotted(path), fmt.Sprintf(format, args...))
	}
}

// directive returns the value of a map's Directive, or "".
func (r *resolver) directive(path object.Path, n *object.Node) string {
	for key, value := range object.Fields(n) {
		switch {
		case !vet.IsDirective(key, value):
		case key == "$extend":
			r.refuse(path.At(key), "only chart.patches have this directive; write the keys out")
		case key != Directive && !r.strategic:
			r.refuse(path.At(key), "this kind's lists do not merge, so only %s works here", Directive)
		case key == Directive && !slices.Contains([]string{Delete, Replace, Merge}, value.Value):
			r.refuse(path.At(key), "unknown directive %q; write %s or %s", value.Value, Delete, Replace)
		}
	}
	return object.Text(n, Directive)
}

// resolveMap prepares a map of the patch, and the object's map that it merges into.
// meta is nil where the type is unknown.
func (r *resolver) resolveMap(path object.Path, patch, original *object.Node, meta strategicpatch.LookupPatchMeta) {
	if r.directive(path, patch) == Merge {
		object.Delete(patch, Directive)
	}
	for key, value := range object.Fields(patch) {
		at := path.At(key)
		old := object.Get(original, key)
		switch directive := r.directive(at, value); {
		case vet.IsDirective(key, value):
		case directive == Delete:
			object.Set(patch, object.From(nil), key)
		case directive == Replace, old == nil, old.Kind != value.Kind:
			object.Delete(original, key)
			written := len(object.Items(value))
			r.resolveNew(at, value)
			if written > 0 && len(value.Content) == 0 { // it only deleted from a list that is not there
				object.Set(patch, object.From(nil), key)
			}
		case object.IsMap(value):
			r.resolveMap(at, value, old, fieldMeta(meta, key))
		case object.IsList(value):
			itemMeta, mergeKey := listMeta(meta, key)
			if replaces := r.resolveList(at, value, old, itemMeta, mergeKey); replaces {
				object.Delete(original, key)
			}
		}
	}
}

// resolveList prepares a list of the patch, and reports whether it takes the place of the object's.
func (r *resolver) resolveList(
	path object.Path, patch, original *object.Node, meta strategicpatch.LookupPatchMeta, mergeKey string,
) (replaces bool) {
	if slices.ContainsFunc(patch.Content, ReplacesList) {
		r.resolveNew(path, patch)
		return true
	}
	for i, item := range patch.Content {
		at := path.Index(i)
		directive := r.directive(at, item)
		match := slices.IndexFunc(original.Content, func(old *object.Node) bool {
			return mergeKey != "" && object.Equal(object.Get(old, mergeKey), object.Get(item, mergeKey))
		})
		switch {
		case object.IsNull(item) && mergeKey != "":
			r.refuse(path, "it has an empty item; remove it")
		case directive == Delete && mergeKey == "":
			r.refuse(at, "this list is replaced as a whole; list the items that stay, or use a JSON patch")
		case directive == Delete:
		case match < 0:
			r.resolveNew(at, item)
		case directive == Replace: // of this item alone, which keeps its place
			r.resolveNew(at, item)
			original.Content[match] = object.Copy(item)
		default:
			r.resolveMap(at, item, original.Content[match], meta)
		}
	}
	return false
}

// ReplacesList reports whether an item is the bare directive that has its list replace the object's.
func ReplacesList(item *object.Node) bool {
	return object.Text(item, Directive) == Replace && len(item.Content) == 2
}

// resolveNew takes the directives out of a part that merges with nothing, and what they delete.
func (r *resolver) resolveNew(path object.Path, n *object.Node) {
	for i, item := range slices.Backward(object.Items(n)) {
		at := path.Index(i)
		switch {
		case r.directive(at, item) == Delete || ReplacesList(item):
			n.Content = slices.Delete(n.Content, i, i+1)
		case r.strategic:
			r.resolveNew(at, item)
		case object.IsString(object.Get(item, Directive)):
			// What lies deeper in the list of a custom resource may be a patch that it holds as data.
			object.Delete(item, Directive)
		}
	}
	var gone []string
	for key, value := range object.Fields(n) {
		if vet.IsDirective(key, value) || r.directive(path.At(key), value) == Delete {
			gone = append(gone, key)
		} else {
			r.resolveNew(path.At(key), value)
		}
	}
	for _, key := range gone {
		object.Delete(n, key)
	}
}

func fieldMeta(meta strategicpatch.LookupPatchMeta, key string) strategicpatch.LookupPatchMeta {
	if meta == nil {
		return nil
	}
	field, _, err := meta.LookupPatchMetadataForStruct(key)
	if err != nil {
		return nil
	}
	return field
}

// listMeta returns what is known of a list's items, and the key by which they merge, or "".
func listMeta(meta strategicpatch.LookupPatchMeta, key string) (strategicpatch.LookupPatchMeta, string) {
	if meta == nil {
		return nil, ""
	}
	item, list, err := meta.LookupPatchMetadataForSlice(key)
	if err != nil {
		return nil, ""
	}
	return item, list.GetPatchMergeKey()
}
