package gopackages

import (
	"errors"
	"go/token"
	"go/types"
	"path/filepath"
	"strings"
	"testing"

	"sigs.k8s.io/controller-tools/pkg/loader"
	"sigs.k8s.io/controller-tools/pkg/markers"

	"github.com/bundle-gen/bundle-gen/internal/fixture"
)

// Without this test, such a release would only make every run slower.
func TestControllerToolsStillHasItsPrivateFields(t *testing.T) {
	const advice = "update newSeed in handover.go for this release of controller-tools"
	defer func() {
		if cause := recover(); cause != nil {
			t.Fatalf("%v; %s", cause, advice)
		}
	}()
	dir := fixture.Folder(t, map[string]string{
		"go.mod":       "module example.com/app\n\ngo 1.22\n",
		"api/types.go": "// +groupName=example.com\npackage api\n\nimport \"example.com/app/part\"\n\ntype Widget part.Size\n",
		"part/part.go": "package part\n\ntype Size int32\n",
	})
	roots, err := Load(t.Context(), token.NewFileSet(), []string{filepath.Join(dir, "api")})
	if err != nil {
		t.Fatalf("%v; %s", err, advice)
	}
	// These read the loader's own fields.
	roots[0].Imports()["example.com/app/part"].NeedTypesInfo()
	roots[0].NeedTypesInfo()
	if got := roots[0].Types.Scope().Lookup("Widget").Type().Underlying().String(); got != "int32" {
		t.Fatalf("Widget is of the type %s; %s", got, advice)
	}
}

func TestFoldersOf(t *testing.T) {
	files := map[string]string{}
	for _, name := range []string{"a.go", "b/b.go", "c/c_test.go", "_d/d.go", "testdata/e.go", "b/vendor/f/f.go"} {
		files[name] = "package a"
	}
	dir := fixture.Folder(t, files)
	for pattern, want := range map[string][]string{
		dir:                       {dir},
		filepath.Join(dir, "..."): {dir, filepath.Join(dir, "b")},
		filepath.Join(dir, "c"):   nil,
		"example.com/app":         nil,
	} {
		got, err := foldersOf(pattern)
		fixture.Equal(t, pattern, got, want)
		fixture.Equal(t, "whether it is left to the go command", errors.Is(err, errUnusual), want == nil)
	}
}

func TestOnlyWhatAnAPIReachesKeepsItsFields(t *testing.T) {
	dir := fixture.Folder(t, map[string]string{
		"go.mod":       "module example.com/app\n\ngo 1.22\n",
		"api/types.go": "// +groupName=example.com\npackage api\n\nimport \"example.com/app/part\"\n\ntype Widget part.Lid\n",
		"part/part.go": strings.ReplaceAll(`package part
// before
type Pot struct {
	// inside Pot
	Knob
	Size int ~json:"size"~
}
// between
type Lid struct {
	// inside Lid
	Knobs []Knob ~json:"knobs"~
}
type Knob struct{ Turns int ~json:"turns"~ }`, "~", "`"),
	})
	roots, err := Load(t.Context(), token.NewFileSet(), []string{filepath.Join(dir, "api")})
	fixture.Must(t, err)
	part := roots[0].Imports()["example.com/app/part"]
	part.NeedTypesInfo()
	for name, want := range map[string][]string{"Lid": {"Knobs"}, "Knob": {"Turns"}, "Pot": {"Knob", "HollowedOut"}} {
		var got []string
		for field := range part.Types.Scope().Lookup(name).Type().Underlying().(*types.Struct).Fields() {
			got = append(got, field.Name())
		}
		fixture.Equal(t, name, got, want)
	}
	var comments []string
	for _, group := range part.Syntax[0].Comments {
		comments = append(comments, strings.TrimSpace(group.Text()))
	}
	fixture.Equal(t, "the comments", comments, []string{"before", "between", "inside Lid"})
}

func TestWhatAnAPIsOwnPackageKeeps(t *testing.T) {
	const source = `// +groupName=example.com
package api
type Kind struct {
	Meta ~json:",inline"~
	Spec Spec ~json:"spec"~
}
type Meta struct{ Name string ~json:"name"~ }
type Spec struct{ Key [Length]byte ~json:"key"~ }
type Unused struct{ Size int ~json:"size"~ }
type Marked struct {
	// +kubebuilder:rbac:groups=a,resources=b,verbs=get
	Size int ~json:"size"~
}
type Colour string
const (
	Length int = 4
)
const (
	Red Colour = "red"
)
const (
	// +kubebuilder:rbac:groups=a,resources=b,verbs=get
	Blue Colour = "blue"
)
`
	for name, each := range map[string]struct {
		more      string
		constants []string
	}{
		"without an enum": {"", []string{"Blue", "Length"}},
		"with an enum":    {"// +k8s:enum\ntype Shade string\n", []string{"Blue", "Length", "Red"}},
	} {
		dir := fixture.Folder(t, map[string]string{
			"go.mod":   "module example.com/api\n\ngo 1.22\n",
			"types.go": strings.ReplaceAll(source, "~", "`"),
			"more.go":  "package api\n" + each.more,
		})
		roots, err := Load(t.Context(), token.NewFileSet(), []string{dir})
		fixture.Must(t, err)
		roots[0].NeedTypesInfo()
		scope := roots[0].Types.Scope()
		var constants, hollow []string
		for _, declared := range scope.Names() {
			found := scope.Lookup(declared)
			if _, isConstant := found.(*types.Const); isConstant {
				constants = append(constants, declared)
			}
			if body, ok := found.Type().Underlying().(*types.Struct); ok && body.Field(0).Name() == "HollowedOut" {
				hollow = append(hollow, declared)
			}
		}
		fixture.Equal(t, name+": the constants", constants, each.constants)
		fixture.Equal(t, name+": the hollow structs", hollow, []string{"Unused"})
	}
}

// controller-tools drops the comments that start before the end of a node, so no node may reach past a brace.
func TestMarkersBelowWhatWasEmptiedStillCount(t *testing.T) {
	const below = "// +mark\n\n// Below has a marker in a comment of its own.\ntype Below string\n"
	for name, emptied := range map[string]string{
		"a struct":                "type Unused struct {\n\tSize int\n}\n\n",
		"one without fields":      "type U struct{}\n",
		"one that embeds another": "type Unused struct {\n\t// Below is embedded.\n\tBelow\n}\n",
		"constants":               "const (\n\t// Red is one.\n\tRed Below = \"red\"\n)\n",
	} {
		dir := fixture.Folder(t, map[string]string{
			"go.mod":       "module example.com/app\n\ngo 1.22\n",
			"api/types.go": "// +groupName=example.com\npackage api\n\nimport \"example.com/app/part\"\n\ntype W part.Below\n" + emptied + below,
			"part/part.go": "package part\n" + emptied + below,
		})
		roots, err := Load(t.Context(), token.NewFileSet(), []string{filepath.Join(dir, "api")})
		fixture.Must(t, err)
		collector := &markers.Collector{Registry: new(markers.Registry)}
		fixture.Must(t, collector.Define("mark", markers.DescribesType, struct{}{}))
		for _, p := range []*loader.Package{roots[0], roots[0].Imports()["example.com/app/part"]} {
			var marked []string
			fixture.Must(t, markers.EachType(collector, p, func(info *markers.TypeInfo) {
				if info.Markers.Get("mark") != nil {
					marked = append(marked, info.Name)
				}
			}))
			fixture.Equal(t, name+" in "+p.Name, marked, []string{"Below"})
		}
	}
}
