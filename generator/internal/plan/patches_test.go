package plan_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/bundle-gen/bundle-gen/internal/fixture"
)

const manager = "/spec/template/spec/containers/0"

// op returns one operation of a JSON patch. That of copy is to the path, from the value.
func op(verb, path, value string) string {
	switch verb {
	case "remove":
		return fmt.Sprintf("[{op: remove, path: %s}]", path)
	case "copy":
		return fmt.Sprintf("[{op: copy, path: %s, from: %s}]", path, value)
	}
	return fmt.Sprintf("[{op: %s, path: %s, value: %s}]", verb, path, value)
}

func scoped(scope, target, patch string) string {
	return fmt.Sprintf("{scope: %s, target: %q, patch: %s}", scope, target, patch)
}

func patches(entries ...string) string { return "patches: [" + strings.Join(entries, ", ") + "]" }

func TestAPatchCannotUndoTheWatchSetting(t *testing.T) {
	const overridden = "patch-overridden"
	for _, c := range []struct {
		name               string
		service            service
		patch, want, notes string
	}{
		{"replaced variables get it back", service{}, op("add", manager+"/env", "[{name: A, value: b}]"),
			"manager: A=b WATCH=a,b", ""},
		{"a variable put before it does not take its list", service{}, op("add", manager+"/env/0", "{name: A, value: b}"),
			"manager: A=b WATCH=a,b", ""},
		{"a fixed value is put back", service{}, op("replace", manager+"/env/0", "{name: WATCH, value: x}"),
			"manager: WATCH=a,b", overridden},
		{"a second variable of that name does not count", service{}, op("add", manager+"/env/-", "{name: WATCH, value: x}"),
			"manager: WATCH=a,b", overridden},
		{"a container put before it does not take it", service{}, op("add", manager, "{name: side, image: 'example.com/s:1'}"),
			"side: manager: WATCH=a,b", ""},
		{"a new container with the setting is told", service{},
			op("add", manager, "{name: side, image: 'example.com/s:1', env: [{name: WATCH, value: x}]}"),
			"side: WATCH=a,b manager: WATCH=a,b", overridden},
		{"a second flag is taken out", service{config: byFlag}, op("add", manager+"/args/-", "--watch=x"),
			"manager: --watch=a,b", overridden},
		{"the flag stays before a new --", service{config: byFlag}, op("add", manager+"/args/0", "'--'"),
			"manager: --watch=a,b --", overridden},
		{"a flag that hands the variable over comes back", service{container: "args: ['--in=$(WATCH)'], env: [{name: WATCH}]"},
			op("add", manager+"/args", "[-v]"), "manager: -v --in=$(WATCH) WATCH=a,b", ""},
		{"so does a variable that reads the annotation",
			service{config: byAnnotation, podMetadata: "annotations: {a/watch: ''}", container: annotated},
			op("remove", manager+"/env", ""), "manager: LIST=<metadata.annotations['a/watch']>", ""},
		{"so do namespaceScope's settings", service{config: "namespaceScope: {args: [--mode, narrow]}"},
			op("add", manager+"/args", "[-v]"), "manager: -v --mode narrow WATCH=a,b", ""},
		{"but one that the patch changes is its last word", service{config: "namespaceScope: {args: [--mode=narrow]}"},
			op("add", manager+"/args", "[--mode=mine]"), "manager: --mode=mine WATCH=a,b", ""},
	} {
		t.Run(c.name, func(t *testing.T) {
			s := c.service.with(patches(scoped("namespace", "Deployment/app", c.patch)))
			fixture.Equal(t, "namespace scope", settingsIn(t, s, watching("a", "b")), c.want)
			fixture.Equal(t, "cluster scope", settingsIn(t, s, clusterWide), settingsIn(t, c.service, clusterWide))
			checkNotes(t, s.plan(t), c.notes)
		})
	}
}

func TestAPatchForClusterScopeStaysThere(t *testing.T) {
	s := service{container: "args: [-v]"}.with(patches(scoped("cluster", "Deployment/app", op("add", manager+"/args/0", "--wide"))))
	fixture.Equal(t, "cluster scope", settingsIn(t, s, clusterWide), "manager: --wide -v")
	fixture.Equal(t, "namespace scope", settingsIn(t, s, watching("a")), "manager: -v WATCH=a")
}

func TestClusterScopeWatchesEverythingInSpiteOfAPatch(t *testing.T) {
	for _, c := range []struct{ config, patch, want string }{
		{"", op("add", manager+"/env", "[{name: WATCH, value: x}]"), "manager: -v WATCH="},
		{byFlag, op("add", manager+"/args/-", "--watch=x"), "manager: -v"},
	} {
		s := service{config: c.config, container: "args: [-v]"}.with(patches(scoped("cluster", "Deployment/app", c.patch)))
		fixture.Equal(t, "the settings", settingsIn(t, s, clusterWide), c.want)
		_, report := s.try(t)
		fixture.Equal(t, "whether a note says so", strings.Contains(fmt.Sprint(report.Findings()), "is put back"), true)
	}
}

func TestAPatchMayNotHideTheProgramBehindAShell(t *testing.T) {
	for config, want := range map[string]string{
		byFlag:                            "watch.flag cannot reach the program",
		"namespaceScope: {args: [--one]}": "namespaceScope.args cannot reach the program",
		"watch: {env: WATCH}":             "",
	} {
		shell := scoped("namespace", "Deployment/app", op("add", manager+"/command", "[sh, -c, /manager]"))
		_, report := service{config: config}.with(patches(shell)).try(t)
		checkRefusal(t, report.Err(), want)
	}
}

func TestAPatchCannotWidenAWebhook(t *testing.T) {
	confined := []string{"hooks.ops", "pods@Namespaced where name in (a)"}
	for _, c := range []struct {
		name, patch string
		want        []string
	}{
		{"a removed selector comes back", op("remove", "/webhooks/0/namespaceSelector", ""), confined},
		{"a patch of another field leaves one term", op("add", "/webhooks/0/timeoutSeconds", "3"), confined},
		{"a replaced selector holds beside ours", op("add", "/webhooks/0/namespaceSelector", "{matchLabels: {k: v}}"),
			[]string{"hooks.ops", "pods@Namespaced where k=v,name in (a)"}},
		{"new rules are narrowed", op("add", "/webhooks/0/rules", matching("nodes pods@*")), confined},
		{"a new webhook is limited too", op("add", "/webhooks/0", hook("secrets")),
			[]string{"hooks.ops", "secrets@Namespaced where name in (a)", confined[1]}},
		{"an object with nothing left to match goes", op("add", "/webhooks/0/rules", matching("nodes")), nil},
	} {
		t.Run(c.name, func(t *testing.T) {
			s := service{objects: []string{webhooks(hook("pods"))}}
			p := s.with(patches(scoped("namespace", "ValidatingWebhookConfiguration/hooks", c.patch))).plan(t)
			fixture.Equal(t, "the webhooks", askedOfWebhooks(t, installed(t, p, watching("a"))), c.want)
		})
	}
}

const deletion = "{$patch: delete}"

func adding(text string) string { return op("add", "/rules/-", rule(text)) }

func TestPatchesOfRightsThatKeepTheScope(t *testing.T) {
	for _, c := range []struct {
		name, config string
		want         held
	}{
		{"a rule that both scopes get",
			patches(scoped("cluster", "ClusterRole/app", adding("secrets")), scoped("namespace", "Role/app", adding("secrets"))),
			held{"*": "nodes", "a": "pods secrets"}},
		{"a rule for cluster scope alone", patches(scoped("cluster", "ClusterRole/app", adding("secrets"))),
			held{"*": "nodes", "a": "pods"}},
		{"a rule where cluster scope is not on offer",
			"installModes: [SingleNamespace]\n" + patches(scoped("namespace", "Role/app", adding("secrets"))),
			held{"*": "nodes", "a": "pods secrets"}},
		{"a rule that no Role can hold is left out", patches(scoped("namespace", "Role/app", adding("nodes:delete"))),
			held{"*": "nodes", "a": "pods"}},
		{"the cluster tier may go", patches(scoped("namespace", "ClusterRole*/app-cluster", deletion)), held{"a": "pods"}},
	} {
		t.Run(c.name, func(t *testing.T) {
			p := holding("pods nodes").with(c.config).plan(t)
			fixture.Equal(t, "the rights", heldIn(t, installed(t, p, watching("a"))), c.want)
		})
	}
}

func TestAPatchCannotLiftTheLimitOnClusterWideWrites(t *testing.T) {
	const update = "validatingwebhookconfigurations.admissionregistration.k8s.io:update"
	named := strings.Replace(rule(update), "verbs", "resourceNames: [hooks], verbs", 1)
	for _, c := range []struct{ name, config, rule, want string }{
		{"a rule for all of them", "", rule(update), "not the bundle's own"},
		{"one for the bundle's own", "", named, ""},
		{"without the limit", "namespaceScope: {limitClusterWrites: false}", rule(update), ""},
	} {
		t.Run(c.name, func(t *testing.T) {
			s := holding("pods "+update, webhooks(hook("pods"))).with(c.config)
			_, report := s.with(patches(scoped("namespace", "ClusterRole/app-cluster", "{rules: ["+c.rule+"]}"))).try(t)
			checkRefusal(t, report.Err(), c.want)
		})
	}
}

func TestPatchesThatAreRefused(t *testing.T) {
	const (
		more       = "more than cluster scope does"
		everywhere = "permissions in every namespace"
		powerless  = "no permissions in the namespaces that it is told to watch"
	)
	for _, c := range []struct{ name, scope, target, patch, want string }{
		{"a right that cluster scope lacks", "namespace", "Role/app", adding("secrets"), more},
		{"a right that cluster scope loses", "cluster", "ClusterRole/app", op("add", "/rules", "["+rule("secrets")+"]"), more},
		{"a namespaced right in the cluster tier", "namespace", "ClusterRole/app-cluster", adding("pods"), everywhere},
		{"a built-in role for the cluster tier", "namespace", "ClusterRoleBinding/app-cluster",
			"{roleRef: {name: edit}}", everywhere},
		{"one whose rules we do not list", "namespace", "ClusterRoleBinding/app-cluster", "{roleRef: {name: view}}", everywhere},
		{"rules that the cluster tier gathers", "namespace", "ClusterRole/app-cluster",
			"{aggregationRule: {clusterRoleSelectors: [{matchLabels: {to-edit: 'true'}}]}}", everywhere},
		{"the deletion of a role alone", "namespace", "Role/app", deletion, "which RoleBinding/app still binds"},
		{"a role that only the cluster knows", "namespace", "ClusterRoleBinding/app-cluster", "{roleRef: {name: other}}", more},
		{"our account in the binding of others", "namespace", "ClusterRoleBinding/audit", op("add", "/subjects/-", us), everywhere},
		{"the deletion of the controller's Role and binding", "namespace", "Role*/app", deletion, powerless},
		{"another subject for its binding", "namespace", "RoleBinding/app", "{subjects: [" + auditors + "]}", powerless},
		{"another account for the controller", "namespace", "Deployment/app",
			op("add", "/spec/template/spec/serviceAccountName", "other"), powerless},
		{"another name for its container", "namespace", "Deployment/app", op("add", manager+"/name", "main"),
			`removes the controller's container "manager"`},
		{"a copy of the watched namespace", "namespace", "RoleBinding/app",
			op("copy", "/subjects/0/namespace", "/metadata/namespace"),
			"would be hard-coded"},
	} {
		t.Run(c.name, func(t *testing.T) {
			s := holding("pods nodes", binding("audit", "ClusterRole/edit", auditors))
			_, report := s.with(patches(scoped(c.scope, c.target, c.patch))).try(t)
			checkRefusal(t, report.Err(), c.want)
		})
	}
}
