package bundle

import (
	"strings"
	"testing"
)

func TestWhatHoldsDataIsNoHook(t *testing.T) {
	const (
		helm  = ", annotations: {helm.sh/hook: pre-install, helm.sh/hook-delete-policy: hook-succeeded, team: x}"
		argo  = ", annotations: {argocd.argoproj.io/hook: PreSync, argocd.argoproj.io/hook-delete-policy: HookFailed}"
		noted = "helm-hook"
		path  = "metadata.annotations"
	)
	hookedCRD := strings.Replace(widgetCRD, "widgets.acme.io", "widgets.acme.io"+helm, 1)
	check(t, at("a", path), []example{
		{name: "a CRD", sources: app + hookedCRD, show: at("widgets.acme.io", path),
			want: "[{team: x}]", notes: noted},
		{name: "a resource of its kind", sources: app + widgetCRD + doc("Widget", "a"+argo, ""), want: "[]"},
		{name: "a Namespace", sources: app + doc("Namespace", "a"+helm, ""), want: "[{team: x}]", notes: noted},
		{name: "not by a patch either", sources: app + widgetCRD + doc("Widget", "a", ""), want: "[]", notes: noted,
			config: patches("Widget/a, patch: {metadata: {annotations: {helm.sh/hook: pre-install}}}")},
		{name: "any other object stays one", sources: app + doc("ConfigMap", "a"+argo, ""),
			want: "[{argocd.argoproj.io/hook: PreSync, argocd.argoproj.io/hook-delete-policy: HookFailed}]"},
	})
}
