package twin

import (
	"fmt"
	"go/format"
	"slices"
	"strconv"
	"strings"

	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
	"github.com/bundle-gen/bundle-gen/generator/internal/source/markers"
)

// NoteDeclarations prints the Go that the API packages lack for the pair. Once it
// is added, the sources give the same CRDs themselves.
func (p Pair) NoteDeclarations(crd *object.Object, apis []markers.API, report *diag.Report) {
	for _, api := range apis {
		advised := map[string]bool{} // references may share a type
		if original, found := api.Structs[p.Original.Kind]; found && p.Made && api.Group == p.Original.Group {
			where := "to this package"
			if p.Twin.Group != api.Group {
				where = fmt.Sprintf("to a package %s with +groupName=%s, which imports the types from this one", api.Version, p.Twin.Group)
			}
			report.Notef(original.Pos, "the controller needs Go types for the twin; add these %s, register both with the scheme, and regenerate the deep copies:\n\n%s",
				where, p.typeDeclarations(crd, original))
		}
		for _, r := range p.References {
			parent, key := r.NamespaceField.Split()
			if holder, found := api.StructAt(r.From.Kind, parent.Steps()); found && api.Group == r.From.Group && slices.Contains(r.Added, api.Version) && !advised[holder.Name+"."+key] {
				advised[holder.Name+"."+key] = true
				report.Notef(holder.Pos, "the controller needs a Go field for %s; add this to %s:\n\n%s", r.NamespaceField, holder.Name, p.fieldDeclaration(r))
			}
		}
	}
}

func (p Pair) typeDeclarations(crd *object.Object, original markers.Struct) []byte {
	n := namesOf(crd)
	lines := []string{"object:root=true", "resource:scope=Namespaced,path=" + n.Plural + listArgument("shortName", n.ShortNames) + listArgument("categories", n.Categories)}
	// The others, such as columns and subresources, hold for the twin as they are.
	for _, marker := range original.Markers {
		if !strings.HasPrefix(marker, "resource") && !strings.HasPrefix(marker, "object:root") {
			lines = append(lines, marker)
		}
	}
	var fields, meta string
	for _, f := range original.Fields {
		if fields += f.Source + "\n"; strings.HasSuffix(f.Type, ".TypeMeta") {
			meta = strings.TrimSuffix(f.Type, "TypeMeta")
		}
	}
	text := fmt.Appendf(nil, "// %[1]s is the namespaced twin of %[2]s.\n// +kubebuilder:%[3]s\ntype %[1]s struct {\n%[4]s}\n\n"+
		"// %[1]sList is a list of %[1]s.\n// +kubebuilder:object:root=true\ntype %[1]sList struct {\n"+
		"%[5]sTypeMeta `json:\",inline\"`\n%[5]sListMeta `json:\"metadata,omitempty\"`\nItems []%[1]s `json:\"items\"`\n}\n",
		p.Twin.Kind, p.Original.Kind, strings.Join(lines, "\n// +kubebuilder:"), fields, meta)
	if formatted, err := format.Source(text); err == nil {
		return formatted
	}
	return text
}

func listArgument(name string, items []string) string {
	if len(items) == 0 {
		return ""
	}
	return "," + name + "=" + strings.Join(items, ";")
}

func (p Pair) fieldDeclaration(r Reference) string {
	_, key := r.NamespaceField.Split()
	name := strings.NewReplacer("-", "", "$", "").Replace(key)
	return fmt.Sprintf("\t// %s\n\t// +optional\n\t// +kubebuilder:validation:MaxLength=%d\n\t// +kubebuilder:validation:Pattern=`%s`\n\t%s string `json:%s`\n",
		p.description(r), namespaceLength, namespacePattern, strings.ToUpper(name[:min(len(name), 1)])+name[min(len(name), 1):], strconv.Quote(key+",omitempty"))
}
