package installerrbac

import (
	"strings"
	"testing"

	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
	"github.com/bundle-gen/bundle-gen/generator/internal/install"
	"github.com/bundle-gen/bundle-gen/generator/internal/source/manifests"
	"github.com/bundle-gen/bundle-gen/internal/fixture"
)

func TestWhatHelmNeeds(t *testing.T) {
	const (
		rbac    = "rbac.authorization.k8s.io"
		hook    = "helm.sh/hook: pre-install"
		named   = "{apiGroups: [''], resources: [pods/exec], resourceNames: [r], verbs: [create]}"
		role    = "{apiVersion: " + rbac + "/v1, kind: Role, metadata: {name: r}, rules: [" + named + "]}\n---\n"
		binding = "{apiVersion: " + rbac + "/v1, kind: RoleBinding, metadata: {name: b, annotations: {}}, roleRef: {kind: Role, name: r}}"
		job     = "{apiVersion: batch/v1, kind: Job, metadata: {name: j, annotations: {}}}"
		policy  = "{apiVersion: admissionregistration.k8s.io/v1, kind: ValidatingAdmissionPolicy, metadata: {name: p}, " +
			"spec: {paramKind: {apiVersion: v1, kind: ConfigMap}}}"
	)
	annotated := func(manifest, annotations string) string {
		return strings.Replace(manifest, "annotations: {}", "annotations: {"+annotations+"}", 1)
	}
	// A question is verb, group, resource and name.
	for _, c := range []struct {
		manifests, question string
		chart               Chart
		want                bool
	}{
		{job, "watch,batch,jobs,", Chart{}, false},
		{job, "watch,batch,jobs,", Chart{Waits: true}, true},
		{annotated(job, hook), "watch,batch,jobs,", Chart{}, true},
		{annotated(job, hook), "get,,pods/log,", Chart{}, false},
		{annotated(job, hook+", helm.sh/hook-output-log-policy: hook-failed"), "get,,pods/log,", Chart{}, true},
		{role + binding, "bind," + rbac + ",roles,r", Chart{}, false},
		{role + annotated(binding, hook), "bind," + rbac + ",roles,r", Chart{}, true},
		{role + annotated(binding, hook), "bind," + rbac + ",roles,other", Chart{}, false},
		{role + annotated(binding, hook), "bind," + rbac + ",roles,other", Chart{AnyName: true}, true},
		{binding, "bind," + rbac + ",roles,other", Chart{AnyName: true}, false},
		{role, "create,,pods/exec,other", Chart{}, false},
		{role, "create,,pods/exec,other", Chart{AnyName: true}, true},
		{policy, "get,,configmaps,*", Chart{}, true},
		{policy, "get,,configmaps,other", Chart{}, false},
	} {
		var report diag.Report
		objects := manifests.Parse("test", []byte("---\n"+c.manifests), &report)
		fixture.Must(t, report.Err())
		needs := Needs{}
		needs.Helm(install.FromObjects(objects, "ops", nil), c.chart)
		q := strings.Split(c.question, ",")
		got := fixture.Can(append(needs[""], needs["ops"]...), q[0], q[1], q[2], strings.Fields(q[3])...)
		fixture.Equal(t, c.question+" for "+c.manifests, got, c.want)
	}
}
