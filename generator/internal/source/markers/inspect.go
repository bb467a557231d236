package markers

import (
	"cmp"
	"go/ast"
	"reflect"
	"regexp"
	"slices"
	"strings"

	rbacv1 "k8s.io/api/rbac/v1"
	"sigs.k8s.io/controller-tools/pkg/markers"
	"sigs.k8s.io/controller-tools/pkg/rbac"
	"sigs.k8s.io/controller-tools/pkg/webhook"

	"github.com/bundle-gen/bundle-gen/generator/internal/config/offer"
	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/kinds"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
)

var (
	blockComment = diag.NewNote("marker-in-block-comment", "A marker is in a `/* */` comment, where it has no effect.",
		"write it in a `//` comment")
	noGroupName = diag.NewNote("no-group-name",
		"A package has a resource's markers, but no API group.",
		"add a +groupName marker above the package clause")
)

// inspect looks for the mistakes that controller-tools passes over in silence
// or reports without a place, and finds the API packages.
func (s *reading) inspect() {
	for _, root := range s.roots {
		collected, err := markers.PackageMarkers(s.collector, root)
		if err != nil {
			root.AddError(err)
			continue
		}
		group, isAPI := collected.Get("groupName").(string)
		if isAPI {
			s.apis = append(s.apis, root)
		}
		if version, _ := collected.Get("versionName").(string); isAPI && s.cfg.HasTwins() {
			s.declared = append(s.declared, API{
				Group:   group,
				Version: cmp.Or(version, root.Name),
				Structs: s.structsOf(root.Syntax),
			})
		}
		for _, file := range root.Syntax {
			for _, comments := range file.Comments {
				for _, comment := range comments.List {
					s.inspectComment(comment, collected, isAPI)
				}
			}
			if isAPI {
				s.findHubs(file, group)
			}
		}
	}
}

func (s *reading) inspectComment(comment *ast.Comment, collected markers.MarkerValues, isAPI bool) {
	text := strings.TrimSpace(strings.TrimPrefix(comment.Text, "//"))
	if block, ok := strings.CutPrefix(text, "/*"); ok && strings.HasPrefix(strings.TrimSpace(block), "+kubebuilder:") {
		note := blockComment.At(s.placeOf(comment.Pos()), "a marker in a /* */ comment has no effect")
		s.report.Note(note.Advise("write it after //"))
	}
	if !strings.HasPrefix(text, "+kubebuilder:") {
		return
	}
	pos := s.placeOf(comment.Pos())
	if !isAPI && (strings.HasPrefix(text, "+kubebuilder:resource:") || text == "+kubebuilder:subresource:status") {
		s.report.Note(noGroupName.At(pos, "this package has no +groupName marker, so its types give no CRD"))
	}
	definition := s.collector.Lookup(text, markers.DescribesPackage)
	if definition != rbac.RuleDefinition && definition != webhook.ConfigDefinition {
		if definition == nil && resemblesRBACOrWebhook(text) {
			s.report.Errorf(pos,
				"bad marker: it looks like an RBAC or webhook marker, but is not one; "+
					"write it like +kubebuilder:rbac:groups=apps,resources=deployments,verbs=get")
		}
		return
	}
	value, err := definition.Parse(text)
	if err != nil {
		s.report.Errorf(pos, "bad marker: %w", err)
		return
	}
	if !slices.ContainsFunc(collected[definition.Name], func(v any) bool { return reflect.DeepEqual(v, value) }) {
		s.report.Errorf(pos,
			"this marker is inside a declaration or directly above one, where controller-gen ignores it; "+
				"put it at the top level with a blank line after it, or delete it")
	}
	switch v := value.(type) {
	case rbac.Rule:
		s.inspectRule(v, text, pos)
		s.rememberRule(v, pos)
	case webhook.Config:
		s.inspectWebhook(v, pos)
	}
}

func resemblesRBACOrWebhook(marker string) bool {
	return strings.Contains(marker, "verbs=") ||
		strings.HasPrefix(marker, "+kubebuilder:rbac") ||
		strings.HasPrefix(marker, "+kubebuilder:webhook:")
}

var emptyNamespace = regexp.MustCompile(`[:,]\s*namespace=\s*("")?\s*(,|$)`)

func (s *reading) inspectRule(rule rbac.Rule, text string, pos diag.Pos) {
	namesResources := len(rule.Groups) > 0 && len(rule.Resources) > 0 && !slices.Contains(rule.Resources, "")
	switch {
	case emptyNamespace.MatchString(text):
		s.report.Errorf(pos,
			"bad marker: namespace= is empty; name a namespace, "+
				"or remove the argument for a rule that applies in every watched namespace")
	case rule.Namespace != "" && !kinds.IsLabel(rule.Namespace):
		s.report.Errorf(pos, "bad marker: "+offer.BadNamespace, rule.Namespace)
	case len(rule.Verbs) == 0 || slices.Contains(rule.Verbs, ""):
		s.report.Errorf(pos, "bad marker: a verb is empty; list them like verbs=get;list")
	case len(rule.URLs) > 0 && (rule.Namespace != "" || len(rule.Resources)+len(rule.Groups) > 0):
		s.report.Errorf(pos, "bad marker: urls= cannot go with groups, resources or namespace; give it a marker of its own")
	case len(rule.URLs) == 0 && !namesResources:
		s.report.Errorf(pos, `bad marker: a rule needs groups and resources; write groups="" for the core group`)
	}
}

// rememberRule records a marker under the role that it goes into.
func (s *reading) rememberRule(rule rbac.Rule, pos diag.Pos) {
	written := rbacv1.PolicyRule{
		APIGroups:       slices.Clone(rule.Groups),
		Resources:       rule.Resources,
		NonResourceURLs: rule.URLs,
		Verbs:           rule.Verbs,
	}
	if i := slices.Index(rule.Groups, "core"); i >= 0 {
		written.APIGroups[i] = ""
	}
	role := rule.Namespace + "/" + cmp.Or(rule.RoleName, UnnamedRole)
	s.origins[role] = append(s.origins[role], object.Origin{Rule: object.From(written), Pos: pos})
}

func (s *reading) inspectWebhook(w webhook.Config, pos diag.Pos) {
	var err error
	if w.Mutating {
		_, err = w.ToMutatingWebhook()
	} else {
		_, err = w.ToValidatingWebhook()
	}
	switch effects := strings.ToLower(w.SideEffects); {
	case err != nil:
		s.report.Errorf(pos, "bad marker: %w", err)
	case effects != "none" && effects != "noneondryrun":
		s.report.Errorf(pos, "bad marker: a webhook needs sideEffects=None or sideEffects=NoneOnDryRun")
	case w.TimeoutSeconds < 0 || w.TimeoutSeconds > 30:
		s.report.Errorf(pos, "bad marker: timeoutSeconds must be between 1 and 30")
	}
}

// findHubs records the types with a Hub method, which is how controller-runtime
// knows that it must serve a conversion webhook.
func (s *reading) findHubs(file *ast.File, group string) {
	for _, decl := range file.Decls {
		method, ok := decl.(*ast.FuncDecl)
		if !ok || method.Name.Name != "Hub" || method.Recv.NumFields() != 1 {
			continue
		}
		receiver := method.Recv.List[0].Type
		if pointer, ok := receiver.(*ast.StarExpr); ok {
			receiver = pointer.X
		}
		if name, ok := receiver.(*ast.Ident); ok {
			s.hubs = append(s.hubs, object.GroupKind{Group: group, Kind: name.Name})
		}
	}
}
