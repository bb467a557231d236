package format

import "github.com/bundle-gen/bundle-gen/generator/internal/diag"

// Unguarded is the note of a format that cannot hold the policies which refuse to delete what is in use.
var Unguarded = diag.NewNote("in-use-left-out",
	"An OLM bundle or a chart that you keep lacks the policies that refuse to delete what is in use.",
	"have its users apply the ValidatingAdmissionPolicies and their bindings from `bundle-gen render --parts cluster`")
