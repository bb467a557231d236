//go:build e2e

package e2e

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/bundle-gen/bundle-gen/internal/fixture"
)

// withCRDs generates a service from CRDs in the corpus, and a controller that may read a resource.
func withCRDs(t *testing.T, dir, config string, crds ...string) service {
	t.Helper()
	sources := "install.yaml"
	for _, pattern := range crds {
		sources += ", '" + filepath.Join(fixture.Corpus(t, fixture.Operators[0].Name), "../../crds", pattern) + "'"
	}
	fixture.Write(t, dir+"/bundle-gen.yaml", "apiVersion: bundle-gen/v1\nname: it\nwatch: {env: W}\nsources: {manifests: ["+sources+"]}\n"+config)
	fixture.Write(t, dir+"/install.yaml", `---
{apiVersion: apps/v1, kind: Deployment, metadata: {name: it}, spec: {selector: {matchLabels: {a: b}}, template: {metadata: {labels: {a: b}}, spec: {serviceAccountName: it, containers: [{name: c, image: i}]}}}}
---
{apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRole, metadata: {name: it}, rules: [{apiGroups: [application.giantswarm.io], resources: [appcatalogs, apps], verbs: [get, list]}]}
---
{apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRoleBinding, metadata: {name: it}, subjects: [{kind: ServiceAccount, name: it, namespace: default}],
  roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: it}}
`)
	return generated(t, dir)
}

// migrate runs the command on what the cluster stores.
func (c cluster) migrate(s service, kinds, flags string) (string, error) {
	out, stderr, err := c.with(c.run(words("kubectl get -A -o", kinds)...)).try(words("bundle-gen migrate -f -", []string{s.dir}, flags)...)
	if err != nil {
		err = fmt.Errorf("%w: %s", err, stderr)
	}
	return out, err
}

func TestCatalogsMoveIntoNamespaces(t *testing.T) {
	t.Parallel()
	const (
		old  = "giantswarm/*_app*.yaml"
		twin = "namespaceScope: {drop: [appcatalogs]}\ntwins:\n- of: AppCatalog\n  kind: Catalog\n  references: [{kind: App, field: spec.catalog, namespaceField: spec.catalogNamespace}]\n"
	)
	for i, each := range []struct{ name, crds, config, output string }{
		{"generated", old, twin, "yaml"},
		{"published", "giantswarm/*.yaml", twin + "  fallbackNamespaces: [default, giantswarm]\n  fields: [{from: spec.storage, to: 'spec.repositories[0]'}]\n", "json"},
	} {
		t.Run(each.name, func(t *testing.T) {
			s, c := withCRDs(t, t.TempDir(), "", old), startCluster(t)
			install := words(helms[i], "upgrade --install it -n ops", s.chart())
			c.run(install...)
			c.awaitCRDs()
			for _, team := range []string{"a", "b"} {
				c.with(fmt.Sprintf(`---
{apiVersion: application.giantswarm.io/v1alpha1, kind: AppCatalog, metadata: {name: of-%[1]s, labels: {team: %[1]s}}, spec: {title: t, description: d, logoURL: l, storage: {type: helm, URL: u}}}
---
{apiVersion: application.giantswarm.io/v1alpha1, kind: App, metadata: {name: web, namespace: %[1]s}, spec: {catalog: of-%[1]s, name: web, namespace: web, version: v, kubeConfig: {inCluster: true}}}
`, team)).run(words("kubectl apply -f -")...)
			}
			c.run(words("kubectl patch app web -n a --type merge -p", []string{`{"metadata": {"finalizers": ["example.com/f"]}}`})...)
			stored := func() string {
				return c.run("kubectl", "get", "appcatalogs,apps", "-A", "-o", "jsonpath={..uid} {..finalizers} {..storage} {..kubeConfig} {..catalog}")
			}
			before := stored()

			withCRDs(t, s.dir, each.config, each.crds)
			c.run(install...)
			c.awaitCRDs()
			kinds := each.output + " appcatalogs,catalogs,apps"
			eventually(t, "the twin", func() error { _, _, err := c.try("kubectl", "get", "catalogs"); return err })
			_, err := c.migrate(s, kinds, "--report")
			fixture.Equal(t, "the report before", strings.HasPrefix(fmt.Sprint(err), "exit status 1"), true)
			twins, err := c.migrate(s, kinds, "--namespace-label team")
			fixture.Must(t, err)
			c.with(twins).run(words("kubectl apply -f -")...)

			again, err := c.migrate(s, kinds, "--namespace-label team")
			fixture.Equal(t, "a second run", fmt.Sprint(again, err), "<nil>")
			_, err = c.migrate(s, kinds, "--report")
			fixture.Must(t, err)
			fixture.Equal(t, "what was stored", stored(), before)
			fixture.Equal(t, "the referrers", c.run(words("kubectl get apps -A -o jsonpath={..catalogNamespace}")...), "a b")
			c.refused("use the namespaced Catalog", words("kubectl get appcatalogs --warnings-as-errors")...)

			c.run(words("kubectl create role everything --verb * --resource *.* -n a")...)
			c.run(words("kubectl create rolebinding everything --role everything --user tenant-a -n a")...)
			fixture.Equal(t, "the admin's part", c.run(s.render("--install-scope namespace --parts cluster")...), "")
			c.as("tenant-a").run(words(helms[i], "install it -n a", s.chart(), tenantValues)...)
			tenant := c.as(strings.TrimSpace(c.run(words("kubectl create token it -n a")...)))
			fixture.Equal(t, "the tenant's catalogs", tenant.run(words("kubectl get catalogs -n a -o jsonpath={..metadata.name}")...), "of-a")
			for _, elsewhere := range []string{"catalogs -n b", "catalogs -A", "appcatalogs"} {
				tenant.refused("Forbidden", words("kubectl get", elsewhere)...)
			}
			c.run(words("kubectl delete catalog of-b -n b")...)
			fixture.Equal(t, "after a twin is deleted", stored(), before)
		})
	}
}

func TestANewNamespaceFieldIsValidated(t *testing.T) {
	t.Parallel()
	s, c := withCRDs(t, t.TempDir(), "twins: [{of: AppCatalog, kind: Catalog, references: [{kind: App, field: spec.catalog, namespaceField: spec.home}]}]", "giantswarm/*_app*.yaml"), startCluster(t)
	c.apply(c.run(s.render("--parts crds")...))
	c.awaitCRDs()
	for home, valid := range map[string]bool{"": true, "team-a": true, "Team_A": false, strings.Repeat("a", 64): false} {
		_, stderr, err := c.with("---\n{apiVersion: application.giantswarm.io/v1alpha1, kind: App, metadata: {name: web}, spec: {home: '" + home + "', catalog: c, name: w, namespace: w, version: v, kubeConfig: {inCluster: true}}}").try(words("kubectl create --dry-run=server -f -")...)
		fixture.Equal(t, home+stderr, err == nil, valid)
	}
}

const (
	legacyObjects = "crossplane/kubernetes.crossplane.io_objects.yaml"
	// No pod serves the conversion webhook here.
	noConversion = "patches: [{target: CustomResourceDefinition/objects.kubernetes.crossplane.io, patch: [{op: remove, path: /spec/conversion}]}]\n"
)

func managedObject(name, spec string) string {
	return fmt.Sprintf("---\n{apiVersion: kubernetes.crossplane.io/v1alpha2, kind: Object, metadata: {name: %s}, spec: {forProvider: {manifest: {apiVersion: v1, kind: ConfigMap}}, %s}}\n", name, spec)
}

func TestManagedObjectsMoveIntoNamespaces(t *testing.T) {
	t.Parallel()
	s, c := withCRDs(t, t.TempDir(), noConversion, legacyObjects), startCluster(t)
	c.apply(c.run(s.render("-n ops")...))
	c.awaitCRDs()
	c.apply(managedObject("deleted", "writeConnectionSecretToRef: {name: s, namespace: a}") + managedObject("kept", "deletionPolicy: Orphan") + managedObject("paused", "managementPolicies: []"))
	stored := words("kubectl get objects.kubernetes.crossplane.io -o jsonpath={..uid}{..spec}")
	before := c.run(stored...)

	withCRDs(t, s.dir, noConversion+`managementPolicies: {}
twins:
- of: Object
  group: kubernetes.m.crossplane.io
  allowHiding: true
  fields: [{to: spec.providerConfigRef.kind, default: ClusterProviderConfig}, {drop: spec.writeConnectionSecretToRef.namespace}]
`, "crossplane/*.yaml")
	c.apply(c.run(s.render("-n ops")...))
	c.awaitCRDs()
	twins, err := c.migrate(s, "yaml objects.kubernetes.crossplane.io", "-n a")
	fixture.Must(t, err)
	c.apply(twins)
	fixture.Equal(t, "the twins' policies", c.run(words("kubectl get objects.kubernetes.m.crossplane.io -n a -o jsonpath={.items[*].spec.managementPolicies}")...),
		`["*"] ["Observe","Create","Update","LateInitialize"] []`)
	fixture.Equal(t, "what was stored", c.run(stored...), before)
	again, err := c.migrate(s, "yaml objects.kubernetes.crossplane.io,objects.kubernetes.m.crossplane.io", "-n a")
	fixture.Equal(t, "a second run", fmt.Sprint(again, err), "<nil>")
}

func TestTheAPIServerEnforcesManagementPolicies(t *testing.T) {
	t.Parallel()
	actions := []string{"Observe", "Create", "Update", "Delete", "LateInitialize", "*"}
	// Each set is written by its actions' first letters.
	supported := strings.Split("*,OCUDL,OCUD,OCUL,OCU,OCDL,OCD,OCL,OC,OUL,OU,OD,OL,O,", ",")
	s, c := withCRDs(t, t.TempDir(), noConversion, legacyObjects), startCluster(t)
	c.apply(c.run(s.render("--parts crds")...))
	c.awaitCRDs()
	for _, name := range []string{"corrected", "deleted"} {
		c.apply(strings.Replace(managedObject(name, "managementPolicies: [Create]"), "metadata: {", "metadata: {finalizers: [example.com/f], ", 1))
	}

	// Without the enum, the rules must refuse an unknown word themselves.
	withoutEnum := strings.Replace(noConversion, "}]}]", "}, {op: remove, path: /spec/versions/1/schema/openAPIV3Schema/properties/spec/properties/managementPolicies/items/enum}]}]", 1)
	for _, patches := range []string{noConversion, withoutEnum} {
		withCRDs(t, s.dir, patches+"managementPolicies: {}", legacyObjects)
		c.apply(c.run(s.render("--parts crds")...))
		create := words("kubectl create --dry-run=server -o name -f -")
		eventually(t, "the rule", func() error {
			_, stderr, _ := c.with(managedObject("o", "managementPolicies: [Update]") + managedObject("p", "managementPolicies: [Observe, Bogus]")).try(create...)
			return want(strings.Count(stderr, `use one of: ["*"], [Observe, Create, Update, Delete, LateInitialize]`) == map[string]int{noConversion: 1, withoutEnum: 2}[patches], "%s", stderr)
		})
		var all string
		var wanted []string
		for bits := range 64 {
			var letters, list string
			for i, action := range actions {
				if bits>>i&1 == 1 {
					letters, list = letters+action[:1], "'"+action+"', "+list+"'"+action+"', "
				}
			}
			if all += managedObject(fmt.Sprint("o", bits), "managementPolicies: ["+list+"]"); slices.Contains(supported, letters) {
				wanted = append(wanted, fmt.Sprint("object.kubernetes.crossplane.io/o", bits))
			}
		}
		accepted, _, _ := c.with(all).try(create...)
		fixture.Equal(t, "the accepted sets", strings.Fields(accepted), wanted)
		fixture.Equal(t, "their number", len(wanted), 15)
	}
	patch := func(name, text string) []string {
		return []string{"kubectl", "patch", "objects", name, "--type", "merge", "-p", text}
	}
	c.refused("unsupported managementPolicies", patch("corrected", `{"spec": {"managementPolicies": ["Delete"]}}`)...)
	c.run(patch("corrected", `{"spec": {"managementPolicies": ["Observe"]}}`)...)
	c.run(words("kubectl delete objects deleted --wait=false")...)
	c.run(append(patch("deleted", `{"status": {"observedGeneration": 1}}`), "--subresource", "status")...)
	c.run(patch("deleted", `{"metadata": {"finalizers": null}}`)...)
	c.refused("NotFound", words("kubectl get objects deleted")...)
}
