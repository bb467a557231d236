package verify

import (
	"strings"
	"testing"

	"github.com/bundle-gen/bundle-gen/generator/internal/config/offer"
	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
	"github.com/bundle-gen/bundle-gen/generator/internal/install"
	"github.com/bundle-gen/bundle-gen/generator/internal/source/manifests"
	"github.com/bundle-gen/bundle-gen/internal/fixture"
)

// podReader is a role on pods, and a binding of one kind, with the name of a ClusterRole and a subject.
func podReader(kind, role, subject string) string {
	namespace := ""
	if kind == "RoleBinding" {
		namespace = ", namespace: home"
	}
	return `---
{apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRole, metadata: {name: app-pod-reader},
 rules: [{apiGroups: [""], resources: [pods], verbs: [get, list]}]}
---
{apiVersion: rbac.authorization.k8s.io/v1, kind: ` + kind + `, metadata: {name: pods` + namespace + `},
 roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: "` + role + `"},
 subjects: [{kind: ServiceAccount, ` + subject + `}]}
`
}

func TestAWrongNameInABindingIsTheCause(t *testing.T) {
	const (
		wide, reader = "ClusterRoleBinding", "app-pod-reader"
		misspelt     = "name: ap, namespace: home"
		addRule      = "add the rule"
	)
	account := func(name string) string {
		return "---\n{apiVersion: v1, kind: ServiceAccount, metadata: {name: " + name + ", namespace: home}}\n"
	}
	for _, each := range []struct {
		name, more     string
		mode           offer.Mode
		requests, want string
	}{
		{"a misspelt account", podReader(wide, reader, misspelt), all, "!list pods -; !get pods a p",
			"ClusterRoleBinding/pods: it grants ClusterRole/app-pod-reader to ServiceAccount home/ap, " +
				"but the controller runs as ServiceAccount home/app"},
		{"in namespace scope", podReader(wide, reader, misspelt), single, "!get pods watched p", "make that subject name"},
		{"another name", podReader(wide, reader, "name: manager, namespace: home"), all, "!list pods -", "home/manager"},
		{"a wrong namespace", podReader(wide, reader, "name: app, namespace: far"), all, "!list pods -", "far/app"},
		{"what kustomize left alone", podReader(wide, reader, "name: manager, namespace: system"), all, "!list pods -",
			"system/manager"},
		{"the default account", podReader(wide, reader, "name: default, namespace: home"), all, "!list pods -", "home/default"},
		{"a RoleBinding", podReader("RoleBinding", reader, misspelt), all, "!get pods home p", "RoleBinding/pods"},
		{"a built-in role", podReader(wide, "system:auth-delegator", misspelt), all,
			"!create tokenreviews.authentication.k8s.io -", "system:auth-delegator to ServiceAccount home/ap,"},
		{"a misspelt serviceAccountName", account("apps") + podReader(wide, reader, "name: apps, namespace: home"), all,
			"!list pods -", "correct the controller's serviceAccountName"},
		{"a misspelt role", podReader(wide, "pod-raeder", "name: app, namespace: home"), all, "!list pods -",
			"make its roleRef name ClusterRole/app-pod-reader"},

		{"the role lacks the right too", podReader(wide, reader, misspelt), all, "!delete pods a p", addRule},
		{"the binding holds elsewhere", podReader("RoleBinding", reader, misspelt), all, "!get pods a p", addRule},
		{"someone else's account", podReader(wide, reader, "name: prometheus, namespace: far"), all, "!list pods -", addRule},
		{"an account for other pods", account("agent") + podReader(wide, reader, "name: agent, namespace: home"), all,
			"!list pods -", addRule},
		{"someone else's role", podReader(wide, "monitoring", "name: app, namespace: home"), all, "!list pods -", addRule},
	} {
		t.Run(each.name, func(t *testing.T) {
			j := judgeOf(t, "", map[string]string{"app.yaml": each.more})
			o := observed(t, j, each.mode, strings.Split(each.requests, "; ")...)
			says(t, j.findings(o), "app.yaml:", "[forbidden]", "request: ", each.want)
			fixture.Equal(t, "whether the right is lent", j.isCuredByRight(o, o.requests[0]), true)
		})
	}
}

func TestAWrongNameThatOnlyTheChartHas(t *testing.T) {
	j := judgeOf(t, "", nil)
	o := observed(t, j, all, "!list nodes -")
	var report diag.Report
	chart := strings.Replace(sources, "ServiceAccount, name: app", "ServiceAccount, name: manager", 1)
	o.installed = install.FromObjects(manifests.Parse("chart.yaml", []byte(chart), &report), "", nil)
	fixture.Must(t, report.Err())
	says(t, j.findings(o), "chart.yaml:", "ClusterRoleBinding/app", "to ServiceAccount home/manager")
}

func TestAWrongNameIsIgnoredByItsBindingOrItsResource(t *testing.T) {
	files := map[string]string{"app.yaml": podReader("ClusterRoleBinding", "app-pod-reader", "name: ap, namespace: home")}
	for _, label := range []string{"ClusterRoleBinding/pods", "Resource/pods"} {
		j := judgeOf(t, "lint: {ignore: [{rule: forbidden, object: "+label+", reason: It only asks.}]}", files)
		says(t, j.findings(observed(t, j, all, "!list pods -")))
	}
}
