//go:build e2e

package e2e

import (
	"encoding/json"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"text/template"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/yaml"

	"github.com/bundle-gen/bundle-gen/internal/fixture"
	"github.com/bundle-gen/bundle-gen/internal/testbed/addons"
)

// yamlBlocks returns a page's examples: the files, whose first line is a comment with their path, and the others.
func yamlBlocks(t *testing.T, page string) (files map[string]string, others []string) {
	t.Helper()
	files = map[string]string{}
	blocks := regexp.MustCompile("(?s)```yaml\n(?:# (\\S+)\n)?(.*?)```")
	for _, block := range blocks.FindAllStringSubmatch(fixture.Read(t, fixture.Root("docs", page)), -1) {
		if path, text := block[1], block[2]; path != "" {
			files[path] = text
		} else {
			others = append(others, text)
		}
	}
	return files, others
}

// gitOpsPage is what docs/gitops.md shows.
type gitOpsPage struct {
	objects fixture.Install
	// parent is the kustomization that lists the tenants' overlays.
	parent string
}

func readGitOpsPage(t *testing.T) gitOpsPage {
	t.Helper()
	files, others := yamlBlocks(t, "gitops.md")
	return gitOpsPage{
		objects: fixture.Parse(t, []byte(strings.Join(others, "---\n"))),
		parent:  files["kustomization.yaml"],
	}
}

func (p gitOpsPage) application(t *testing.T, name string) argoApplication {
	return fixture.As[argoApplication](t, p.objects.Get(t, "Application/argocd/"+name))
}

func (p gitOpsPage) release(t *testing.T, namespace, name string) helmRelease {
	return fixture.As[helmRelease](t, p.objects.Get(t, "HelmRelease/"+namespace+"/"+name))
}

func (p gitOpsPage) kustomization(t *testing.T) fluxKustomization {
	var k fluxKustomization
	data, err := p.objects.Get(t, "Kustomization/flux-system/widget-overlays").MarshalJSON()
	fixture.Must(t, err)
	fixture.Must(t, json.Unmarshal(data, &k))
	return k
}

// tenantApplications returns what the ApplicationSet makes of its list.
func (p gitOpsPage) tenantApplications(t *testing.T) (made []argoApplication) {
	t.Helper()
	set := p.objects.Get(t, "ApplicationSet/argocd/widget-tenants")
	text, err := json.Marshal(fixture.At(set, "spec", "template")[0])
	fixture.Must(t, err)
	form, err := template.New("").Option("missingkey=error").Parse(string(text))
	fixture.Must(t, err)
	for _, element := range fixture.At(set, "spec", "generators", "list", "elements") {
		var filled strings.Builder
		fixture.Must(t, form.Execute(&filled, element))
		var app argoApplication
		fixture.Must(t, json.Unmarshal([]byte(filled.String()), &app))
		made = append(made, app)
	}
	return made
}

// writeParent writes the page's parent kustomization, with other resources if any are given.
func (p gitOpsPage) writeParent(t *testing.T, repository string, resources ...string) {
	t.Helper()
	var parent struct {
		Resources []string          `json:"resources"`
		Patches   []json.RawMessage `json:"patches"`
	}
	fixture.Must(t, yaml.UnmarshalStrict([]byte(p.parent), &parent))
	if len(resources) > 0 {
		parent.Resources = resources
	}
	text, err := yaml.Marshal(parent)
	fixture.Must(t, err)
	fixture.Write(t, filepath.Join(repository, "kustomization.yaml"), string(text))
}

// writeOverlays writes those of docs/tenants.md for each tenant.
func writeOverlays(t *testing.T, repository string, tenants ...string) {
	t.Helper()
	files, _ := yamlBlocks(t, "tenants.md")
	for _, tenant := range tenants {
		for _, part := range []string{"admin", "tenant"} {
			var overlay map[string]any
			fixture.Must(t, yaml.Unmarshal([]byte(files["team-a/"+part+"/kustomization.yaml"]), &overlay))
			overlay["namespace"] = tenant
			text, err := yaml.Marshal(overlay)
			fixture.Must(t, err)
			fixture.Write(t, filepath.Join(repository, tenant, part, "kustomization.yaml"), string(text))
		}
	}
}

// argoApplication is what the tests read of an Application.
type argoApplication struct {
	Metadata metav1.ObjectMeta `json:"metadata"`
	Spec     struct {
		Project string `json:"project"`
		Source  struct {
			Path string `json:"path"`
			Helm struct {
				ValuesObject values `json:"valuesObject"`
			} `json:"helm"`
		} `json:"source"`
		Destination struct {
			Namespace string `json:"namespace"`
		} `json:"destination"`
		SyncPolicy struct {
			SyncOptions []string `json:"syncOptions"`
		} `json:"syncPolicy"`
	} `json:"spec"`
}

// sync syncs the Application from a repository's folder.
func (a argoApplication) sync(c cluster, repository string) *application {
	c.t.Helper()
	options := a.Spec.SyncPolicy.SyncOptions
	app := newApplication(a.Metadata.Name, a.Spec.Destination.Namespace)
	app.helm = "helm"
	app.serverSide = slices.Contains(options, "ServerSideApply=true")
	if slices.Contains(options, "CreateNamespace=true") {
		fixture.Must(c.t, addons.Namespace(c.t.Context(), c.plane.Client, app.namespace, nil))
	}

	source := filepath.Join(repository, a.Spec.Source.Path)
	if _, err := os.Stat(filepath.Join(source, "Chart.yaml")); err == nil {
		app.sync(c, words([]string{source}, a.Spec.Source.Helm.ValuesObject.flags(c.t)), "")
	} else {
		app.syncTo(c, c.objects("kustomize", "build", source))
	}
	return app
}

// gitOps is a cluster, and a repository with the example service in it.
type gitOps struct {
	cluster
	page       gitOpsPage
	repository string
}

const widgetsCRD = "crd widgets.widgets.example.com"

// TestGitOps installs the examples of docs/gitops.md. They share names, so they take turns.
func TestGitOps(t *testing.T) {
	t.Parallel()
	shared := gitOps{startCluster(t), readGitOpsPage(t), ours(t, "example").dir}
	shared.startControllers("deployment,replicaset")
	for _, namespace := range strings.Fields("argocd flux-system team-a team-b shop blog") {
		fixture.Must(t, addons.Namespace(t.Context(), shared.plane.Client, namespace, nil))
	}
	writeOverlays(t, shared.repository, "team-a", "team-b")

	for _, step := range []struct {
		name string
		test func(gitOps)
	}{
		{"Flux for the cluster", gitOps.fluxForTheCluster},
		{"Argo CD for the cluster", gitOps.argoForTheCluster},
		{"Argo CD for tenants", gitOps.argoForTenants},
		{"Flux for tenants", gitOps.fluxForTenants},
		{"a tenant's own Kustomization", gitOps.tenantsOwnKustomization},
		{"a parent of overlays", gitOps.parentOfOverlays},
		{"resources follow their CRD", gitOps.resourcesFollowTheirCRD},
		{"the projects' CRDs accept the examples", gitOps.examplesAreValid},
	} {
		t.Run(step.name, func(t *testing.T) {
			g := shared
			g.cluster = g.in(t)
			defer g.run(words("kubectl delete --ignore-not-found", widgetsCRD)...)
			step.test(g)
		})
	}
}

// reconcilesIn checks that an install's controller serves a namespace, and is the one asked about it.
func (g gitOps) reconcilesIn(install, watched string) {
	g.t.Helper()
	// A namespace that Helm has made lacks the cluster's CA, which pods mount.
	fixture.Must(g.t, addons.Namespace(g.t.Context(), g.plane.Client, install, nil))
	running := g.runController(install)
	defer running.stop()
	running.reconciles(watched)
	fixture.Equal(g.t, "who validates in "+watched, g.validator(watched), install)
}

// removes checks that a removal takes the controller of a namespace, and leaves the CRD.
func (g gitOps) removes(namespace string, remove func()) {
	g.t.Helper()
	check := g.stays(widgetsCRD)
	remove()
	check("the removal")
	fixture.Equal(g.t, "the controller", g.state("deployment widget-controller -n "+namespace), "")
}

func (g gitOps) argoForTheCluster() {
	app := g.page.application(g.t, "widget").sync(g.cluster, g.repository)
	defer g.removes("widget-system", func() { app.remove(g.cluster) })
	g.reconcilesIn("widget-system", "shop")
}

func (g gitOps) fluxForTheCluster() {
	release := g.page.release(g.t, "flux-system", "widget")
	release.reconcile(g.cluster, g.repository)
	defer g.removes("widget-system", func() { release.uninstall(g.cluster) })
	g.reconcilesIn("widget-system", "shop")
}

func (g gitOps) argoForTenants() {
	admin := g.page.application(g.t, "widget-admin").sync(g.cluster, g.repository)
	defer admin.remove(g.cluster)
	for _, tenant := range g.page.tenantApplications(g.t) {
		app := tenant.sync(g.cluster, g.repository)
		defer g.removes(app.namespace, func() { app.remove(g.cluster) })

		project := g.page.objects.Get(g.t, "AppProject/argocd/"+tenant.Spec.Project)
		allowed := fixture.Strings(project, "spec destinations namespace")
		for key, o := range app.managed {
			if !slices.Contains(allowed, o.GetNamespace()) {
				g.t.Errorf("the project does not allow %s", key)
			}
		}
	}
	g.reconcilesIn("team-a", "team-a")
	g.reconcilesIn("team-b", "blog")
}

func (g gitOps) admitDeployer() {
	g.t.Helper()
	g.apply(jsonStream(g.t, g.page.objects.OfKind("ServiceAccount", "RoleBinding")))
}

func (g gitOps) fluxForTenants() {
	g.admitDeployer()
	admin, tenant := g.page.release(g.t, "flux-system", "widget-admin"), g.page.release(g.t, "team-a", "widget")
	fixture.Equal(g.t, "the tenant's account", tenant.Spec.ServiceAccountName, "deployer")
	admin.reconcile(g.cluster, g.repository)
	defer admin.uninstall(g.cluster)
	tenant.reconcile(g.cluster, g.repository)
	defer g.removes("team-a", func() { tenant.uninstall(g.cluster) })
	g.reconcilesIn("team-a", "team-a")
}

// tenantsOwnKustomization shows the two effects of Flux's dry run that the page names.
func (g gitOps) tenantsOwnKustomization() {
	const installer = "widget-controller-installer.team-a"
	g.admitDeployer()
	admin := g.page.kustomization(g.t)
	g.page.writeParent(g.t, g.repository, "deploy/kustomize/crd", "team-a/admin")
	fixture.Must(g.t, admin.reconcile(g.cluster, g.repository))
	defer admin.remove(g.cluster, g.repository)
	g.run(words("kubectl create rolebinding installer -n team-a --serviceaccount team-a:deployer --clusterrole", installer)...)

	tenant := admin
	tenant.Spec.Path = "team-a/tenant"
	tenant.user = accountUser("team-a", "deployer")
	if err := tenant.reconcile(g.cluster, g.repository); err == nil || !strings.Contains(err.Error(), "not found") {
		g.t.Errorf("without a stage for Roles, want a Role that is not found, got %v", err)
	}

	_, resource := widget("team-a", "early")
	g.with("---\n"+resource).refused("failed calling webhook", words("kubectl apply --server-side --dry-run=server -f -")...)

	tenant.customStage = []string{"Role"}
	fixture.Must(g.t, tenant.reconcile(g.cluster, g.repository))
	g.removes("team-a", func() { tenant.remove(g.cluster, g.repository) })
}

func (g gitOps) parentOfOverlays() {
	g.page.writeParent(g.t, g.repository)
	app := g.page.application(g.t, "widget-overlays").sync(g.cluster, g.repository)
	g.reconcilesIn("team-a", "team-a")
	g.removes("team-a", func() { app.remove(g.cluster) })
	g.run(words("kubectl delete", widgetsCRD)...)

	kustomization := g.page.kustomization(g.t)
	fixture.Must(g.t, kustomization.reconcile(g.cluster, g.repository))
	g.reconcilesIn("team-b", "team-b")
	g.removes("team-b", func() { kustomization.remove(g.cluster, g.repository) })
}

// earlyHook asks Helm and Argo CD to create an object before all others.
const earlyHook = "annotations: {helm.sh/hook: 'pre-install,pre-upgrade'}"

// withResources generates a service that gets a resource of its own kind in each way that a bundle can.
func withResources(t *testing.T, placement string) string {
	t.Helper()
	definition := fixture.Parse(t, []byte("---\n"+acmeCRD("Widget", "v1")))
	definition[0].SetAnnotations(map[string]string{"helm.sh/hook": "pre-install"})
	dir := acme{
		version: "1.0.0",
		config:  defaultWidget + "templates: more\ncrds: {placement: " + placement + "}",
		objects: []string{
			jsonStream(t, definition),
			acmeResource("Widget", "shipped"),
			acmeResource("Widget", "hooked, "+earlyHook),
		},
	}.folder(t)
	fixture.Write(t, dir+"/more/objects/widget.yaml", "---\n"+acmeResource("Widget", "templated"))
	return generated(t, dir).dir
}

func (g gitOps) resourcesFollowTheirCRD() {
	const definition = "crd widgets.acme.example"
	inBundle := []string{"default", "hooked", "shipped", "templated"}
	inChart := slices.Concat(inBundle, []string{"extra", "extra-hooked", "extra-listed"})
	extras := values{}.set(g.t, "extraObjects", "["+strings.Join([]string{
		acmeResource("Widget", "extra"),
		acmeResource("Widget", "extra-hooked, "+earlyHook),
		"{apiVersion: v1, kind: List, metadata: {}, items: [" + acmeResource("Widget", "extra-listed") + "]}",
	}, ", ")+"]")

	// try installs on a cluster without the CRD, and then once more, which must delete nothing.
	try := func(name string, want []string, install func(c cluster) (remove func())) {
		g.t.Run(name, func(t *testing.T) {
			c := g.in(t)
			defer c.run(words("kubectl delete --ignore-not-found", definition)...)
			defer install(c)()
			got := strings.Fields(c.field("widgets.acme.example -A", "{.items[*].metadata.name}"))
			fixture.Equal(t, "the resources", got, slices.Sorted(slices.Values(want)))

			namespace := c.field("widgets.acme.example -A", "{.items[0].metadata.namespace}")
			check := c.stays(definition, "widgets.acme.example hooked -n "+namespace)
			install(c)
			check("the second time")
		})
	}

	for _, placement := range []string{"templates", "folder", "chart"} {
		repository := withResources(g.t, placement)
		try("Argo CD with "+placement, inChart, func(c cluster) func() {
			if placement == "chart" {
				definitions := g.page.application(c.t, "widget")
				definitions.Spec.Source.Path += "-crds"
				definitions.sync(c, repository)
			}
			example := g.page.application(c.t, "widget")
			example.Spec.Source.Helm.ValuesObject = extras
			app := example.sync(c, repository)
			return func() { app.remove(c) }
		})
		try("Flux with "+placement, inChart, func(c cluster) func() {
			if placement == "chart" {
				definitions := g.page.release(c.t, "flux-system", "widget")
				definitions.Spec.ReleaseName += "-crds"
				definitions.Spec.Chart.Spec.Chart += "-crds"
				definitions.reconcile(c, repository)
			}
			release := g.page.release(c.t, "flux-system", "widget")
			release.Spec.Values = extras
			release.reconcile(c, repository)
			return func() { release.uninstall(c) }
		})
	}

	repository := withResources(g.t, "templates")
	g.page.writeParent(g.t, repository, "deploy/kustomize/default")
	try("Argo CD with kustomize", inBundle, func(c cluster) func() {
		app := g.page.application(c.t, "widget-overlays").sync(c, repository)
		return func() { app.remove(c) }
	})
	try("Flux with kustomize", inBundle, func(c cluster) func() {
		kustomization := g.page.kustomization(c.t)
		fixture.Must(c.t, kustomization.reconcile(c, repository))
		return func() { kustomization.remove(c, repository) }
	})
}

func (g gitOps) examplesAreValid() {
	published := os.Getenv("BUNDLE_GEN_GITOPS_CRDS")
	if published == "" {
		g.t.Skip("BUNDLE_GEN_GITOPS_CRDS names no folder with the CRDs of Argo CD and Flux")
	}
	g.run("kubectl", "apply", "--server-side", "-f", published)
	g.awaitCRDs()
	validate := words("kubectl apply --server-side --dry-run=server --validate=strict -f -")
	accepted := g.with(jsonStream(g.t, g.page.objects)).run(validate...)
	fixture.Equal(g.t, "the number of accepted objects", strings.Count(accepted, "\n"), len(g.page.objects))

	// A mistyped field shows that each schema can tell.
	for _, o := range g.page.objects.Without("ServiceAccount", "RoleBinding") {
		mistyped := o.DeepCopy()
		mistyped.Object["spec"].(map[string]any)["mistyped"] = true
		g.with(jsonStream(g.t, fixture.Install{mistyped})).refused("mistyped", validate...)
	}
}
