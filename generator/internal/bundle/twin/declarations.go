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

var missingGo = diag.NewNote("twin-needs-go",
	"The API packages lack the Go types for a twin, or the Go field for a reference to it.",
	"add the Go code that the note prints, and regenerate the deep copies")

// NoteDeclarations prints the Go that the API packages lack for the pair. Once it
// is added, the sources give the same CRDs themselves.
func (p Pair) NoteDeclarations(crd *object.Object, apis []markers.API, report *diag.Report) {
	for _, api := range apis {
		p.noteTypes(crd, api, report)
		p.noteFields(api, report)
	}
}

func (p Pair) noteTypes(crd *object.Object, api markers.API, report *diag.Report) {
	original, found := api.Structs[p.Original.Kind]
	if !found || !p.Made || api.Group != p.Original.Group {
		return
	}
	where := "to this package"
	if p.Twin.Group != api.Group {
		where = fmt.Sprintf("to a package %s with +groupName=%s, which imports the types from this one",
			api.Version, p.Twin.Group)
	}
	note := missingGo.At(original.Pos, "the controller needs Go types for the twin")
	report.Note(note.Advise("add these %s, register both with the scheme, and regenerate the deep copies:\n\n%s",
		where, p.typeDeclarations(crd, original)))
}

func (p Pair) noteFields(api markers.API, report *diag.Report) {
	advised := map[string]bool{} // references may share a type
	for _, r := range p.References {
		if api.Group != r.From.Group || !slices.Contains(r.Added, api.Version) {
			continue
		}
		path := r.NamespaceField.Path()
		keys := slices.DeleteFunc(slices.Clone(path.Parent()), object.IsItemStep)
		holder, found := api.StructAt(r.From.Kind, keys)
		field := holder.Name + "." + path.Last()
		if !found || advised[field] {
			continue
		}
		advised[field] = true
		note := missingGo.At(holder.Pos, "the controller needs a Go field for %s", r.NamespaceField)
		report.Note(note.Advise("add this to %s:\n\n%s", holder.Name, p.fieldDeclaration(r)))
	}
}

// typesText takes the twin's kind, its original's, its markers, its fields, and the prefix of metav1's types.
const typesText = `// %[1]s is the namespaced twin of %[2]s.
// +kubebuilder:%[3]s
type %[1]s struct {
%[4]s}

// %[1]sList is a list of %[1]s.
// +kubebuilder:object:root=true
type %[1]sList struct {
%[5]sTypeMeta ` + "`json:\",inline\"`" + `
%[5]sListMeta ` + "`json:\"metadata,omitempty\"`" + `
Items []%[1]s ` + "`json:\"items\"`" + `
}
`

func (p Pair) typeDeclarations(crd *object.Object, original markers.Struct) []byte {
	n := namesOf(crd)
	arguments := listArgument("shortName", n.ShortNames) + listArgument("categories", n.Categories)
	lines := []string{"object:root=true", "resource:scope=Namespaced,path=" + n.Plural + arguments}
	// The others, such as columns and subresources, hold for the twin as they are.
	for _, marker := range original.Markers {
		if !strings.HasPrefix(marker, "resource") && !strings.HasPrefix(marker, "object:root") {
			lines = append(lines, marker)
		}
	}
	var fields, meta string
	for _, f := range original.Fields {
		fields += f.Source + "\n"
		if strings.HasSuffix(f.Type, ".TypeMeta") {
			meta = strings.TrimSuffix(f.Type, "TypeMeta")
		}
	}
	markerLines := strings.Join(lines, "\n// +kubebuilder:")
	text := fmt.Appendf(nil, typesText, p.Twin.Kind, p.Original.Kind, markerLines, fields, meta)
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
	key := r.NamespaceField.Path().Last()
	lines := []string{
		"// " + p.description(r),
		"// +optional",
		"// +kubebuilder:validation:MaxLength=" + strconv.Itoa(namespaceLength),
		"// +kubebuilder:validation:Pattern=`" + namespacePattern + "`",
		fmt.Sprintf("%s string `json:%q`", goName(key), key+",omitempty"),
	}
	return "\t" + strings.Join(lines, "\n\t") + "\n"
}

// goName returns the name of an exported field for a key.
func goName(key string) string {
	name := strings.NewReplacer("-", "", "$", "").Replace(key)
	if name == "" {
		return ""
	}
	return strings.ToUpper(name[:1]) + name[1:]
}
