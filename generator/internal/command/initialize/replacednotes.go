package initialize

import (
	"fmt"
	"slices"
	"strings"

	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
)

var unfollowedValues = diag.NewNote("init-unfollowed-values",
	"Templates that a partial replaces use values of the kept chart, and a partial reads none.",
	"pass labels and annotations in the partial's dict, and keep a conditional rule in a role of your own")

// anyRelease stands for the release's name in an object's.
const anyRelease = "<release>"

// The ways to keep the effect of a value, for each partial.
const (
	metadataRemedy = "if one adds a label or an annotation, pass that in the dict, under \"labels\" or \"annotations\""
	// A null removes the key, so this also works where the sources have the annotation.
	metadataExample = `, as in "annotations" (dict "KEY" (ternary nil "TEXT" (not .Values.SWITCH)))`

	ruleRemedy = "if one adds a rule, move that rule and its `if` to a role and a binding of your own, with new names; " +
		metadataRemedy + "; the partial always grants every rule of the sources"
	crdRemedy = metadataRemedy + metadataExample + "; if one changes anything else, " +
		"keep your templates and set `keptChart.crds: false`"
	webhookRemedy = metadataRemedy + metadataExample + "; if one sets the CA, pass that under \"caBundle\"; " +
		"if one switches a webhook off or changes it, keep your template to keep that choice, " +
		"because the partial always writes every webhook of the sources"
)

// includeNote says what to delete, and where the include line goes.
func (f *replacement) includeNote() diag.Finding {
	var whole, edits []string
	for _, file := range f.files() {
		if len(f.stays[file]) == 0 {
			whole = append(whole, file)
			continue
		}
		edits = append(edits, fmt.Sprintf("In %s, delete %s, and keep the rest.", file, listOf(f.goes[file])))
	}
	if strings.Contains(strings.Join(edits, ""), anyRelease) {
		edits = append(edits, "Here "+anyRelease+" stands for the name of the Helm release.")
	}
	if len(whole) > 1 {
		edits = append(edits, "Delete "+listOf(whole[1:])+".")
	}
	if len(f.goes) == 0 {
		edits = append(edits, "Delete the chart's own, if it has any.")
	}
	if len(whole) > 0 {
		edits = append(edits, "Replace the text of "+whole[0]+" with this line")
	} else {
		edits = append(edits, "Write this line in a new file, templates/gen-"+f.partial+".yaml")
	}

	advice := "keep any `if` that is around the old objects"
	if len(f.switches) > 0 {
		advice = "keep the `if` on " + listOf(f.switches) + " around it"
	}
	return includeLine.At(diag.Pos{File: f.chartPath},
		"a partial can write %s. %s: {{ %s }}", f.what, strings.Join(edits, " "), f.include).
		Advise("%s", advice)
}

// valueNotes name the values that lose their effect, if there are any.
func (f *replacement) valueNotes() []diag.Finding {
	if len(f.inside) == 0 {
		return nil
	}
	note := unfollowedValues.At(diag.Pos{File: f.chartPath},
		"your templates for %s use these values, and the partial ignores them: %s", f.what, listOf(f.inside))
	return []diag.Finding{note.Advise("%s", f.remedy)}
}

func listOf(names []string) string {
	return strings.Join(slices.Compact(slices.Sorted(slices.Values(names))), ", ")
}
