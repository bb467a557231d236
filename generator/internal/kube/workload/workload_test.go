package workload

import (
	"testing"

	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
	"github.com/bundle-gen/bundle-gen/internal/fixture"
)

func parsed(t *testing.T, text string) *object.Object {
	t.Helper()
	docs, err := object.Parse("test.yaml", []byte(text))
	fixture.Must(t, err)
	return &object.Object{Root: docs[0]}
}

// deployment returns the Deployment app in the namespace home, with the fields of a pod template.
func deployment(t *testing.T, template string) Workload {
	t.Helper()
	const head = "{apiVersion: apps/v1, kind: Deployment, metadata: {name: app, namespace: home}, "
	return Workload{parsed(t, head+"spec: {template: {"+template+"}}}")}
}

// container returns the only container of a Deployment, with the fields.
func container(t *testing.T, fields string) Container {
	t.Helper()
	return deployment(t, "spec: {containers: [{name: manager, "+fields+"}]}").Containers()[0]
}

func TestWhereAKindHasItsPod(t *testing.T) {
	for _, c := range []struct{ name, kind, want string }{
		{"a Pod is its own", "apiVersion: v1, kind: Pod", "spec"},
		{"a StatefulSet has a template", "apiVersion: apps/v1, kind: StatefulSet", "spec.template.spec"},
		{"a CronJob has it in its Job", "apiVersion: batch/v1, kind: CronJob", "spec.jobTemplate.spec.template.spec"},
		{"a Service runs no pods", "apiVersion: v1, kind: Service", ""},
		{"nor does another group's Deployment", "apiVersion: acme.io/v1, kind: Deployment", ""},
	} {
		w, isWorkload := Of(parsed(t, "{"+c.kind+"}").Root)
		fixture.Equal(t, c.name, []any{w.PodPath().Dotted(), isWorkload}, []any{c.want, c.want != ""})
	}
}

func TestTheAccountOfAPod(t *testing.T) {
	for _, c := range []struct{ name, pod, want string }{
		{"without one it is the namespace's", "", "default"},
		{"the deprecated field counts", "serviceAccount: old", "old"},
		{"the present field counts for more", "serviceAccount: old, serviceAccountName: new", "new"},
	} {
		fixture.Equal(t, c.name, deployment(t, "spec: {"+c.pod+"}").AccountName(), c.want)
	}
}

func TestWhatSelectsAPod(t *testing.T) {
	w := deployment(t, "metadata: {labels: {app: a, tier: b}}")
	for _, c := range []struct {
		name, namespace, selector string
		want                      bool
	}{
		{"some of its labels do", "home", "{app: a}", true},
		{"one label that differs does not", "home", "{app: a, tier: c}", false},
		{"a Service without a selector does not", "home", "{}", false},
		{"a Service in another namespace does not", "away", "{app: a}", false},
	} {
		service := parsed(t, "{metadata: {namespace: "+c.namespace+"}, spec: {selector: "+c.selector+"}}")
		fixture.Equal(t, c.name, w.IsSelectedBy(service, "spec", "selector"), c.want)
	}
}

func TestTheMainContainer(t *testing.T) {
	const declaresB = "metadata: {annotations: {kubectl.kubernetes.io/default-container: b}}, "
	isOurs := func(c Container) bool { return c.Image() == "ours" }
	for _, c := range []struct{ name, metadata, pod, want string }{
		{"it is the first if nothing tells", "", "containers: [{name: a}, {name: b}]", "a"},
		{"it is no proxy", "", "containers: [{name: rbac-proxy}, {name: b}]", "b"},
		{"it has a usual name", "", "containers: [{name: a}, {name: manager}]", "manager"},
		{"it has the workload's name", "", "containers: [{name: a}, {name: app}]", "app"},
		{"a hint counts for more than a name", "", "containers: [{name: manager}, {name: b, image: ours}]", "b"},
		{"kubectl's annotation counts for most", declaresB, "containers: [{name: a, image: ours}, {name: b}]", "b"},
		{"it is no init container", declaresB, "containers: [{name: a}], initContainers: [{name: b, image: ours}]",
			"a"},
	} {
		fixture.Equal(t, c.name, deployment(t, c.metadata+"spec: {"+c.pod+"}").Main(isOurs).Name(), c.want)
	}
}

func TestAContainerIsFoundAgainByItsName(t *testing.T) {
	manager := container(t, "image: a")
	for _, c := range []struct{ name, containers, want string }{
		{"a sidecar went before it", "[{name: proxy}, {name: manager}]", "spec.template.spec.containers[1]"},
		{"another took its place", "[{name: proxy}]", ""},
	} {
		same, found := manager.In(deployment(t, "spec: {containers: "+c.containers+"}").Root)
		fixture.Equal(t, c.name, []any{same.Path.Dotted(), found}, []any{c.want, c.want != ""})
	}
}

func TestMounts(t *testing.T) {
	const volumes = "volumes: [{name: tmp, emptyDir: {}}, {name: tls, secret: {secretName: cert}}]"
	for _, c := range []struct{ name, mount, want string }{
		{"a mount knows its volume's Secret", "{name: tls, mountPath: /tls}", "/tls=cert"},
		{"a slash at the end does not count", "{name: tmp, mountPath: /tmp/}", "/tmp="},
		{"a mount without a volume is none", "{name: gone, mountPath: /gone}", ""},
	} {
		w := deployment(t, "spec: {containers: [{volumeMounts: ["+c.mount+"]}], "+volumes+"}")
		got := ""
		for _, mount := range w.Containers()[0].Mounts() {
			got += mount.Folder + "=" + mount.Volume.Secret
		}
		fixture.Equal(t, c.name, got, c.want)
	}
}

func TestWhereAWorkloadNamesAnImage(t *testing.T) {
	for _, c := range []struct {
		name, fields, image string
		want                []string
	}{
		{"in a variable too", "image: a/b, env: [{name: SELF, value: a/b}]", "a/b", []string{"image", "value"}},
		{"a bare word in a variable is no image", "image: app, env: [{name: APP, value: app}]", "app",
			[]string{"image"}},
		{"another tag is another image", "image: 'a/b:2'", "a/b:1", nil},
		{"no image is not one", "env: [{name: EMPTY}]", "", nil},
	} {
		var got []string
		for _, path := range container(t, c.fields).Workload.ImagePaths(c.image) {
			got = append(got, path.Last())
		}
		fixture.Equal(t, c.name, got, c.want)
	}
}

func TestRelatedImages(t *testing.T) {
	for _, c := range []struct {
		name, variable string
		want           []NamedImage
	}{
		{"one is named after its variable", "name: RELATED_IMAGE_MY_DB, value: a/db", []NamedImage{{"my-db", "a/db"}}},
		{"another variable holds none", "name: DB_IMAGE, value: a/db", []NamedImage{}},
		{"a reference to a variable is none", "name: RELATED_IMAGE_DB, value: $(REGISTRY)/db", []NamedImage{}},
	} {
		got := container(t, "image: a/app, env: [{"+c.variable+"}]").Workload.Images()
		fixture.Equal(t, c.name, got, append([]NamedImage{{"manager", "a/app"}}, c.want...))
	}
}
