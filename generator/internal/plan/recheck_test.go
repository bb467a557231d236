package plan_test

import (
	"testing"

	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
	"github.com/bundle-gen/bundle-gen/generator/internal/plan"
	"github.com/bundle-gen/bundle-gen/internal/fixture"
)

// altered changes an object as a format would, in the case of an install that watches its own namespace.
func altered(t *testing.T, p *plan.Plan, label, text string) plan.Altered {
	t.Helper()
	const in = plan.WatchingOwn
	for _, e := range p.Entries {
		if e.Variants[in] == nil || e.Variants[in].ID().Label() != label {
			continue
		}
		a := &plan.Alteration{Pos: p.Config.Pos("name")}
		if a.Deleted[in] = text == deletion; !a.Deleted[in] {
			docs, err := object.Parse("patch", []byte("---\n"+text))
			fixture.Must(t, err)
			patch, err := object.ParsePatch(object.JSON(docs[0]))
			fixture.Must(t, err)
			a.Trees[in], err = patch.Apply(e.Variants[in].Tree)
			fixture.Must(t, err)
		}
		return plan.Altered{e: a}
	}
	t.Fatalf("the plan has no %s", label)
	return nil
}

func TestAFormatsOwnPatchIsRefusedIfItUndoesTheScope(t *testing.T) {
	const hooks, undoes = "ValidatingWebhookConfiguration/hooks", "undoes what namespace scope sets at "
	p := holding("pods nodes", webhooks(hook("pods"))).plan(t)
	for _, c := range []struct{ name, target, patch, want string }{
		{"another variable passes", "Deployment/app", op("add", manager+"/env/0", "{name: A, value: b}"), ""},
		{"a fixed watch setting does not", "Deployment/app", op("replace", manager+"/env/0", "{name: WATCH, value: x}"),
			undoes + "spec.template.spec.containers[0].env[0]"},
		{"a narrower selector passes", hooks, op("add", "/webhooks/0/namespaceSelector/matchLabels", "{k: v}"), ""},
		{"a removed one does not", hooks, op("remove", "/webhooks/0/namespaceSelector", ""),
			undoes + "webhooks[0].namespaceSelector"},
		{"nor a rule for any scope", hooks, op("add", "/webhooks/0/rules/0/scope", "'*'"), undoes + "webhooks[0].rules[0].scope"},
		{"nor a webhook for nodes alone", hooks, op("add", "/webhooks/0/rules", matching("nodes")), "nothing to match"},
		{"a deleted webhook passes", hooks, deletion, ""},
		{"a rule that no Role can hold does not", "Role/app", adding("nodes"), undoes + "rules"},
		{"nor a right that cluster scope lacks", "Role/app", adding("secrets"), "more than cluster scope does"},
		{"nor the deletion of the controller's binding", "RoleBinding/app", deletion, "has no permissions"},
	} {
		t.Run(c.name, func(t *testing.T) {
			var report diag.Report
			p.CheckAltered(altered(t, p, c.target, c.patch), &report)
			checkRefusal(t, report.Err(), c.want)
		})
	}
}
