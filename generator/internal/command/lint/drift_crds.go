package lint

import (
	"fmt"
	"slices"
	"strings"

	"github.com/bundle-gen/bundle-gen/generator/internal/install"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/crd"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/kinds"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
)

func (d drift) compareCRDs() {
	for _, source := range d.Sources.OfKind(kinds.CRD) {
		if own := d.Find(kinds.CRD, "", source.Name()); own != nil {
			d.compareVersions(own, source)
		} else {
			d.lacks(d.placeOf(kinds.CRD), source.Label(), d.toAddCRD(), "the chart does not install this CRD")
		}
	}
	for _, own := range d.OfKind(kinds.CRD) {
		if d.Sources.Find(kinds.CRD, "", own.Name()) == nil {
			d.exceeds(own.Pos, own.Label(), "the chart installs this CRD, and the sources do not")
		}
	}
}

func (d drift) compareVersions(own, source *install.Object) {
	served, wanted := crd.Served(own.Object), crd.Served(source.Object)
	for _, name := range wanted {
		if !slices.Contains(served, name) {
			d.lacks(own.Pos, own.Label(), d.toUpdateCRD(), "the chart does not serve its version %s", name)
			continue
		}
		inChart, inSources := crd.Version(own.Object, name), crd.Version(source.Object, name)
		if fields := partsBeyond(inSources, inChart); len(fields) > 0 {
			d.lacks(own.Pos, own.Label(), d.toUpdateCRD(), "in the chart, its version %s lacks %s", name, someOf(fields))
		}
		if fields := partsBeyond(inChart, inSources); len(fields) > 0 {
			d.exceeds(own.Pos, own.Label(), "in the chart, its version %s has %s, and the sources do not",
				name, someOf(fields))
		}
	}
	for _, name := range served {
		if !slices.Contains(wanted, name) {
			d.exceeds(own.Pos, own.Label(), "the chart serves its version %s, and the sources do not", name)
		}
	}
}

// partsBeyond returns the subresources and the fields that a version has, and the other lacks.
func partsBeyond(version, other *object.Node) []string {
	var parts []string
	for name := range object.Fields(version, "subresources") {
		if object.Get(other, "subresources", name) == nil {
			parts = append(parts, "the subresource "+name)
		}
	}
	return append(parts, fieldsBeyond("", crd.Schema(version), crd.Schema(other))...)
}

// fieldsBeyond names only the outermost of the fields that the other schema lacks, or has with another type.
func fieldsBeyond(path string, schema, other *object.Node) []string {
	kind, otherKind := object.Text(schema, "type"), object.Text(other, "type")
	if kind != otherKind && kind != "" && otherKind != "" {
		return []string{path + " as " + kind}
	}
	var fields []string
	for name, child := range object.Fields(schema, "properties") {
		below := strings.TrimPrefix(path+"."+name, ".")
		if counterpart := object.Get(other, "properties", name); counterpart != nil {
			fields = append(fields, fieldsBeyond(below, child, counterpart)...)
		} else if path != "" || !slices.Contains([]string{"apiVersion", "kind", "metadata"}, name) { // every kind has these
			fields = append(fields, below)
		}
	}
	for _, key := range []string{"items", "additionalProperties"} {
		if child := object.Get(schema, key); object.IsMap(child) {
			fields = append(fields, fieldsBeyond(path+"[]", child, object.Get(other, key))...)
		}
	}
	return fields
}

// someOf lists the first few.
func someOf(words []string) string {
	const shown = 5
	if len(words) <= shown {
		return strings.Join(words, ", ")
	}
	return fmt.Sprintf("%s and %d more", strings.Join(words[:shown], ", "), len(words)-shown)
}
