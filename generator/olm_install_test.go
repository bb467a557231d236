package generator_test

import (
	"encoding/base64"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/operator-framework/api/pkg/operators/v1alpha1"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/bundle-gen/bundle-gen/internal/fixture"
)

// The tests here are of what OLM v0 checks and derives at install, beyond the validators.

const (
	webhookCerts = "/tmp/k8s-webhook-server/serving-certs"
	apiCerts     = "/apiserver.local.config/certificates"
)

// olmHook is a configuration of the type Validating or Mutating, with one webhook.
func olmHook(kind, name, service string) string {
	return fmt.Sprintf(`{apiVersion: admissionregistration.k8s.io/v1, kind: %sWebhookConfiguration, metadata: {name: %s},
  webhooks: [{name: %s, sideEffects: None, admissionReviewVersions: [v1], clientConfig: {service: {name: %[2]s, namespace: home}},
  rules: [{apiGroups: [example.com], apiVersions: [v1], operations: [CREATE], resources: [pots]}]}]}`, kind, service, name)
}

func olmService(name, app string, target int) string {
	return fmt.Sprintf(`{apiVersion: v1, kind: Service, metadata: {name: %s, namespace: home},
  spec: {selector: {app: %s}, ports: [{port: 443, targetPort: %d}]}}`, name, app, target)
}

// olmServer is a Deployment with a webhook, and with further fields in its container and its pod.
func olmServer(name, container, pod string) string {
	workload := deployment(name, "{name: manager, image: 'example.com/app:1', "+container+"}")
	workload = strings.Replace(workload, "serviceAccountName: app,", "serviceAccountName: app, "+pod, 1)
	return strings.Join(list(workload, olmService("hooks", name, 9443), olmHook("Validating", "a.b.c", "hooks")), "\n---\n")
}

func firstPod(csv v1alpha1.ClusterServiceVersionSpec) corev1.PodSpec {
	return csv.InstallStrategy.StrategySpec.DeploymentSpecs[0].Spec.Template.Spec
}

func TestKindsThatOLMInstalls(t *testing.T) {
	_, extras, notes := bundled(t, service(t, withOLM, controller,
		"{apiVersion: console.openshift.io/v1, kind: ConsolePlugin, metadata: {name: x}}",
		"{apiVersion: monitoring.coreos.com/v1, kind: PodMonitor, metadata: {name: x}}",
		"{apiVersion: serving.knative.dev/v1, kind: Service, metadata: {name: x}}"))
	fixture.Equal(t, "extras", extras.Keys(), list("ConsolePlugin/x"))
	contains(t, notes, "leaves out PodMonitor/x", "leaves out Service/x")

	dir := bundleWith(t, list("AllNamespaces"), "")
	fixture.Write(t, dir+"/b/manifests/more.yaml", stream(
		"{apiVersion: console.openshift.io/v1, kind: ConsolePlugin, metadata: {name: x}}",
		"{apiVersion: monitoring.coreos.com/v1, kind: PodMonitor, metadata: {name: x}}"))
	fixture.Equal(t, "read from a bundle", len(render(t, dir, clusterWide).OfKind("ConsolePlugin", "PodMonitor")), 2)
}

func TestWebhooksShareOneServiceUnderOLM(t *testing.T) {
	converted := strings.Replace(pots, "group: example.com,", `group: example.com, conversion: {strategy: Webhook,
  webhook: {conversionReviewVersions: [v1], clientConfig: {service: {name: more, namespace: home}}}},`, 1)
	dir := service(t, "version: 1.0.0\nolm: {}\n", olmServer("my.app", "", ""), converted,
		olmService("more", "my.app", 8443), olmHook("Validating", "a.b.c", "more"))
	csv, _, _ := bundled(t, dir)
	var got []string
	for _, w := range csv.WebhookDefinitions {
		got = append(got, fmt.Sprintf("%s %s %d:%s", w.GenerateName, w.DeploymentName, w.ContainerPort, w.TargetPort))
	}
	fixture.Equal(t, "definitions", got,
		list("a.b.c my-app 443:9443", "a-2.b.c my-app 444:8443", "convert.pots.example.com my-app 444:8443"))
	called := validBundle(t, dir).V1CRDs[0].Spec.Conversion.Webhook.ClientConfig.Service
	fixture.Equal(t, "the CRD's Service", fmt.Sprint(called.Name, ":", *called.Port), "my-app-service:444")
}

func TestServersAreRenamedForOLM(t *testing.T) {
	long := strings.Repeat("a", 56)
	docs := list(
		olmServer(long, "env: [{name: OWN_DEPLOYMENT, value: "+long+"}, {name: NAMESPACE, value: home}]", ""),
		granted("{apiGroups: [apps], resources: [deployments], resourceNames: ["+long+"], verbs: [get]}"),
		`{apiVersion: autoscaling.k8s.io/v1, kind: VerticalPodAutoscaler, metadata: {name: x, namespace: home},
  spec: {targetRef: {apiVersion: apps/v1, kind: Deployment, name: `+long+`}}}`)
	csv, extras, notes := bundled(t, service(t, withOLM, docs...))
	spec := csv.InstallStrategy.StrategySpec
	name := spec.DeploymentSpecs[0].Name
	fixture.Equal(t, "the name's length", len(name), 55)
	fixture.Equal(t, "what names it", list(
		csv.WebhookDefinitions[0].DeploymentName,
		firstPod(csv).Containers[0].Env[0].Value,
		spec.Permissions[0].Rules[0].ResourceNames[0],
		fixture.Strings(extras.Get(t, "VerticalPodAutoscaler/x"), "spec targetRef name")[0],
	), list(name, name, name, name))
	fixture.Equal(t, "rights for the old name", resourcesOf(spec.ClusterPermissions), list())
	contains(t, notes, "Deployment/"+long+" is named "+name)
	failsCleanly(t, service(t, withOLM+"keepNames: [Deployment/"+long+"]\n", docs...), "cannot include Deployment/"+long, "keepNames")

	csv, _, _ = bundled(t, service(t, withOLM, deployment(long, "{name: manager, image: 'a:1'}")))
	fixture.Equal(t, "without webhooks", csv.InstallStrategy.StrategySpec.DeploymentSpecs[0].Name, long)

	for id, doc := range map[string]string{
		"Service/app-service":     olmService("app-service", "app", 8080),
		"Secret/app-service-cert": "{apiVersion: v1, kind: Secret, metadata: {name: app-service-cert, namespace: home}}",
		"Role/app-service-cert":   role("home/app-service-cert", rule("", "pods", "get")),
	} {
		csv, _, notes = bundled(t, service(t, withOLM, olmServer("app", "", ""), doc))
		fixture.Equal(t, "beside "+id, csv.WebhookDefinitions[0].DeploymentName, "app-2")
		contains(t, notes, "would overwrite "+id)
	}
}

func TestOLMsServiceSelectsTheServer(t *testing.T) {
	server := olmServer("app", "", "")
	shared := strings.NewReplacer("matchLabels: {app: app}", "matchLabels: {of: us}", "{labels: {", "{labels: {of: us, ")
	for name, c := range map[string]struct {
		docs []string
		want map[string]string
	}{
		"expressions alone": {
			list(strings.Replace(server, "matchLabels: {app: app}", "matchExpressions: [{key: app, operator: Exists}]", 1)),
			map[string]string{"app": "app"},
		},
		"labels of its own": {list(shared.Replace(server)), map[string]string{"of": "us"}},
		"labels that others have": {
			list(shared.Replace(server), shared.Replace(deployment("worker", "{name: w, image: 'w:1'}"))),
			map[string]string{"app": "app", "of": "us"},
		},
	} {
		csv, _, _ := bundled(t, service(t, withOLM, c.docs...))
		fixture.Equal(t, name, csv.InstallStrategy.StrategySpec.DeploymentSpecs[0].Spec.Selector.MatchLabels, c.want)
	}
}

// mountsIn prints each container's mounts as container:path=volume:secret.
func mountsIn(pod corev1.PodSpec) []string {
	mounts := list()
	for _, c := range append(pod.InitContainers, pod.Containers...) {
		for _, mount := range c.VolumeMounts {
			for _, volume := range pod.Volumes {
				if volume.Name != mount.Name {
					continue
				}
				text := c.Name + ":" + mount.MountPath + "=" + volume.Name
				if volume.Secret != nil {
					text += ":" + volume.Secret.SecretName
				}
				mounts = append(mounts, text)
			}
		}
	}
	return mounts
}

func TestVolumesYieldToOLMs(t *testing.T) {
	const config = withOLM + "certificates: none\n"
	for _, c := range []struct {
		mount, pod, note string
		want             []string
	}{
		{mount: "{name: v, mountPath: " + webhookCerts + "/}", pod: "volumes: [{name: v, secret: {secretName: s}}],"},
		{
			mount: "{name: v, mountPath: " + apiCerts + "}",
			pod:   "volumes: [{name: v, emptyDir: {}}], initContainers: [{name: i, image: 'i:1', volumeMounts: [{name: v, mountPath: /v}]}],",
			want:  list("i:/v=v"),
		},
		{
			mount: "{name: webhook-cert, mountPath: /ca}",
			pod:   "volumes: [{name: webhook-cert, configMap: {name: ca}}],",
			want:  list("manager:/ca=own-webhook-cert"),
		},
		{
			mount: "{name: webhook-cert, mountPath: /tls}",
			pod:   "volumes: [{name: webhook-cert, secret: {secretName: s}}],",
			want:  list("manager:/tls=webhook-cert:s"),
			note:  "OLM replaces the volume webhook-cert of Deployment/app",
		},
		{
			mount: "{name: v, mountPath: /tls}",
			pod:   "volumes: [{name: v, secret: {secretName: from-openshift}}],",
			want:  list("manager:/tls=v:app-service-cert"),
		},
	} {
		server := strings.Replace(olmServer("app", "volumeMounts: ["+c.mount+"]", c.pod), "{name: hooks, namespace: home},\n",
			"{name: hooks, namespace: home, annotations: {service.beta.openshift.io/serving-cert-secret-name: from-openshift}},\n", 1)
		csv, _, notes := bundled(t, service(t, config, server))
		fixture.Equal(t, c.mount, mountsIn(firstPod(csv)), list(c.want...))
		fixture.Equal(t, "volumes for "+c.mount, len(firstPod(csv).Volumes), len(c.want))
		contains(t, notes, c.note)
	}
}

func TestWhatWouldStopAnOLMInstall(t *testing.T) {
	guarded := strings.Replace(olmServer("app", "", ""), "[example.com]", "[operators.coreos.com]", 1)
	failsCleanly(t, service(t, withOLM, guarded), "ValidatingWebhookConfiguration/hooks", "the API group operators.coreos.com")

	unserved := strings.NewReplacer("served: true", "served: false", "group: example.com,", `group: example.com, conversion: {
  strategy: Webhook, webhook: {conversionReviewVersions: [v1], clientConfig: {service: {name: hooks, namespace: home}}}},`).Replace(pots)
	failsCleanly(t, service(t, withOLM, olmServer("app", "", ""), unserved), "pots.example.com", "serves no version")

	for _, c := range []struct{ settings, base, message string }{
		{settings: "labels: {a: b c}", message: `"b c" is not a valid label key or value`},
		{settings: "annotations: {a b: c}", message: `"a b" is not a valid annotation key`},
		{settings: "annotations: {a: " + strings.Repeat("b", 256<<10) + "}", message: "Deployment/app, where they would pass the limit"},
		{settings: "annotations: {olm.skipRange: soon}", message: `olm.skipRange is "soon"`},
		{base: "customresourcedefinitions: {required: [{name: lids, kind: Lid, version: v1}]}", message: `requires the CRD "lids"`},
		{base: "apiservicedefinitions: {owned: [{group: a.b, version: v1, deploymentName: gone}]}", message: `no Deployment "gone"`},
	} {
		dir := service(t, "version: 1.0.0\nolm: {base: base.yaml, "+c.settings+"}\n", controller)
		fixture.Write(t, dir+"/base.yaml",
			"{apiVersion: operators.coreos.com/v1alpha1, kind: ClusterServiceVersion, metadata: {name: a}, spec: {"+c.base+"}}")
		failsCleanly(t, dir, c.message)
	}
}

func TestBundlesKeepBothCertificateFolders(t *testing.T) {
	const hook = `  webhookdefinitions: [{type: ValidatingAdmissionWebhook, generateName: a.b.c, deploymentName: small,
    sideEffects: None, admissionReviewVersions: [v1], rules: [{apiGroups: [a.b], apiVersions: [v1], operations: [CREATE], resources: [c]}]}]`
	both := func(container, volume, secret string) []string {
		return list(container+":"+webhookCerts+"="+volume+":"+secret, container+":"+apiCerts+"=apiservice-cert:"+secret)
	}
	const ours = "small-webhook-cert"
	for _, c := range []struct {
		name, config, pod, secret string
		want                      []string
	}{
		{name: "no folder named", pod: "containers: [{", secret: ours, want: both("c", "webhook-serving-cert", ours)},
		{name: "no certificates", config: "certificates: none\n", pod: "containers: [{"},
		{
			name: "a sidecar", pod: "containers: [{name: b, image: b}, {", secret: ours,
			want: append(both("b", "webhook-serving-cert", ours), both("c", "webhook-serving-cert", ours)...),
		},
		{
			name: "the second folder named", pod: "containers: [{args: [--tls=" + apiCerts + "], ",
			secret: "small-service-cert", want: both("c", "webhook-cert", "small-service-cert"),
		},
		{
			name:   "a Secret at the first",
			pod:    "volumes: [{name: v, secret: {secretName: s}}], containers: [{volumeMounts: [{name: v, mountPath: " + webhookCerts + "}], ",
			secret: "s", want: both("c", "v", "s"),
		},
		{
			name:   "a Secret where a flag says",
			pod:    "volumes: [{name: v, secret: {secretName: s}}], containers: [{args: [--cert-dir, /v], volumeMounts: [{name: v, mountPath: /v}], ",
			secret: "s", want: append(list("c:/v=v:s"), both("c", "webhook-serving-cert", "s")...),
		},
		{
			name:   "a volume of OLM's name",
			pod:    "volumes: [{name: webhook-cert, emptyDir: {}}], containers: [{volumeMounts: [{name: webhook-cert, mountPath: /v}], ",
			secret: ours, want: append(list("c:/v=webhook-cert:"+ours), both("c", "webhook-serving-cert", ours)...),
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			dir := bundleWith(t, list("AllNamespaces"), hook)
			fixture.Write(t, dir+"/b/manifests/csv.yaml", strings.Replace(fixture.Read(t, dir, "b/manifests/csv.yaml"), "containers: [{", c.pod, 1))
			fixture.Write(t, dir+"/bundle-gen.yaml", fixture.Read(t, dir, "bundle-gen.yaml")+c.config)
			install := render(t, dir, clusterWide)
			var workload appsv1.Deployment
			fixture.Must(t, runtime.DefaultUnstructuredConverter.FromUnstructured(install.OfKind("Deployment")[0].Object, &workload))
			fixture.Equal(t, "mounts", mountsIn(workload.Spec.Template.Spec), list(c.want...))
			if c.secret == "" {
				return
			}
			fixture.Equal(t, "the issued Secret", fixture.Strings(install.OfKind("Certificate")[0], "spec secretName"), list(c.secret))
			fixture.Equal(t, "files", fixture.Strings(install.OfKind("Deployment")[0], "spec template spec volumes secret items path"),
				list("apiserver.crt", "apiserver.key"))
		})
	}

	dir := bundleWith(t, list("AllNamespaces"), hook)
	fixture.Write(t, dir+"/bundle-gen.yaml", fixture.Read(t, dir, "bundle-gen.yaml")+"olm: {}\n")
	csv, _, _ := bundled(t, dir)
	fixture.Equal(t, "volumes, as a bundle again", len(firstPod(csv).Volumes), 0)
}

func TestBundleTooLargeForOLM(t *testing.T) {
	noise := make([]byte, 500<<10)
	_, err := rand.NewChaCha8([32]byte{}).Read(noise)
	fixture.Must(t, err)
	large := func(name string) string {
		data := base64.StdEncoding.EncodeToString(noise)
		return fmt.Sprintf("{apiVersion: v1, kind: ConfigMap, metadata: {name: %s}, data: {a: '%s'}}", name, data)
	}
	generate(t, service(t, withOLM, controller, large("a")))
	failsCleanly(t, service(t, withOLM, controller, large("a"), large("b")), "OLM v0 refuses over 1024")
}
