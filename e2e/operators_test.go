//go:build e2e

package e2e

import (
	"slices"
	"strings"
	"testing"

	rbacv1 "k8s.io/api/rbac/v1"

	"github.com/bundle-gen/bundle-gen/internal/fixture"
)

// rights is what an account may do in its own namespace, in kube-system, and in
// one that it knows nothing of.
type rights struct {
	home, system, anywhere []rbacv1.PolicyRule
	// ownRoles is what the Roles in its own namespace give.
	ownRoles []rbacv1.PolicyRule
}

func (c cluster) rightsOf(home, account string) rights {
	return rights{home: c.rules(home, account, home), system: c.rules(home, account, "kube-system"), anywhere: c.rules(home, account, "elsewhere")}
}

func (c cluster) sameRights(what, home, account string, source rights) {
	c.t.Helper()
	eventually(c.t, "the source's rights after "+what, func() error {
		got := c.rightsOf(home, account)
		difference := slices.Concat(
			fixture.Beyond(got.home, source.home), fixture.Beyond(source.home, got.home),
			fixture.Beyond(got.system, source.system), fixture.Beyond(source.system, got.system),
			fixture.Beyond(got.anywhere, source.anywhere), fixture.Beyond(source.anywhere, got.anywhere))
		return want(len(difference) == 0, "they differ in %v", difference)
	})
}

func resourceName(rule rbacv1.PolicyRule) string {
	if len(rule.Resources) == 0 {
		return rule.NonResourceURLs[0]
	}
	plural, _, _ := strings.Cut(rule.Resources[0], "/")
	return strings.TrimSuffix(plural+"."+rule.APIGroups[0], ".")
}

// confined checks an install in namespace scope against the source's rights.
// Which resources are cluster-scoped is the API server's word, not ours.
func (c cluster) confined(m mode, account string, source rights, watchesOwn bool) {
	c.t.Helper()
	clusterScoped := c.served(false)
	namespaced := func(rules []rbacv1.PolicyRule) []rbacv1.PolicyRule {
		return slices.DeleteFunc(fixture.Beyond(rules, nil), func(r rbacv1.PolicyRule) bool {
			return len(r.NonResourceURLs) > 0 || slices.Contains(clusterScoped, resourceName(r))
		})
	}
	wide := namespaced(source.anywhere)
	eventually(c.t, "the rights in "+m.name, func() error {
		for _, namespace := range namespaces {
			got := c.rules(m.namespace, account, namespace)
			var needed, allowed []rbacv1.PolicyRule
			limit := source.anywhere
			if namespace == m.namespace {
				needed, limit = source.ownRoles, source.home
				allowed = slices.DeleteFunc(slices.Clone(wide), func(r rbacv1.PolicyRule) bool {
					return resourceName(r) != "leases.coordination.k8s.io" && resourceName(r) != "events"
				})
				if !fixture.Can(got, "update", "coordination.k8s.io", "leases") || !fixture.Can(got, "create", "coordination.k8s.io", "leases") {
					return want(false, "it cannot take its lease")
				}
			}
			if m.watches(namespace) || watchesOwn && namespace == m.namespace {
				needed = slices.Concat(needed, wide)
			}
			lacking, extra := fixture.Beyond(needed, got), slices.Concat(fixture.Beyond(namespaced(got), slices.Concat(needed, allowed)), fixture.Beyond(unnamed(got), limit))
			if len(lacking)+len(extra) > 0 {
				return want(false, "in %s it lacks %v and has also %v", namespace, lacking, extra)
			}
		}
		return nil
	})
}

// unnamed leaves out the rules with resourceNames, which may have taken a suffix.
func unnamed(rules []rbacv1.PolicyRule) []rbacv1.PolicyRule {
	return slices.DeleteFunc(slices.Clone(rules), func(r rbacv1.PolicyRule) bool { return len(r.ResourceNames) > 0 })
}

func TestCorpusOperatorsInstall(t *testing.T) {
	t.Parallel()
	for i, operator := range fixture.Operators {
		t.Run(operator.Name, func(t *testing.T) {
			s, yaml := adopted(t, operator), fixture.Read(t, fixture.Corpus(t, operator.Name))
			c, objects := startCluster(t), fixture.Parse(t, []byte(yaml))
			workload := objects.OfKind("Deployment", "StatefulSet")[0]
			home, account := workload.GetNamespace(), fixture.Strings(workload, "spec template spec serviceAccountName")[0]
			uid := func() string {
				return c.run(words("kubectl get -o jsonpath={.metadata.uid} -n", home, workload.GetKind(), workload.GetName())...)
			}

			// A custom resource beside its CRD needs a second pass.
			_, _, _ = c.with(yaml).try(words("kubectl apply --server-side -f -")...)
			c.awaitCRDs()
			c.apply(yaml)
			source, first := c.rightsOf(home, account), uid()
			if len(fixture.Beyond(source.anywhere, c.rules(home, "nobody", "elsewhere"))) == 0 {
				t.Fatal("the source grants nothing")
			}
			source.ownRoles = objects.OfKind("Role", "RoleBinding").Rules(t, account, home)

			c.apply(c.run(s.render()...))
			c.sameRights("kubectl took over", home, account, source)
			helm := helms[i%2]
			c.run(words(helm, "install it", s.chart(), "-n", home, takeOver(helm))...)
			c.sameRights("Helm took over", home, account, source)
			fixture.Equal(t, "the workload after both took over", uid(), first)
			c.run(words(helm, "uninstall it -n", home)...)
			fixture.Equal(t, "grants that are left", c.grants(account), []string(nil))

			for _, m := range s.modes {
				check := func(what string) {
					if m.scope() == "cluster" {
						c.sameRights(what, m.namespace, account, source)
					} else {
						c.confined(m, account, source, strings.Contains(operator.Extra, "ownNamespace"))
					}
				}
				c.run(words(helm, "install it", s.chart(), m.values(), "--set crds.enabled=false")...)
				check("helm install")
				c.run(words(helm, "uninstall it -n", m.namespace)...)

				rendered := c.run(s.render(m.flags(), "--parts cluster,controller")...)
				c.with(rendered).run(words("kubectl apply --server-side --force-conflicts -f -")...)
				check("kubectl apply")
				c.with(rendered).run(words("kubectl delete -f -")...)
			}
		})
	}
}

func TestRenamedInstallsAreAccepted(t *testing.T) {
	t.Parallel()
	c := startCluster(t)
	c.run(words("kubectl create namespace shared")...)
	for _, name := range []string{"markers", "sprawl"} {
		s := ours(t, name)
		for _, override := range []string{"1e3", strings.Repeat("x", 60)} {
			c.run(words("helm install", name, s.chart(), multi.values(), "--set fullnameOverride="+override)...)
			c.run(words("helm uninstall", name, "-n ops")...)
		}
	}
}

// TestTablesAgreeWithTheAPIServer holds what we know of built-in resources and
// roles against the real ones, through a role that names every served resource.
func TestTablesAgreeWithTheAPIServer(t *testing.T) {
	t.Parallel()
	c := startCluster(t)
	builtin := func(name string) bool {
		return !strings.Contains(name, "example.com") && !strings.Contains(name, "cert-manager") && !strings.Contains(name, "coreos")
	}
	var rules strings.Builder
	var clusterScoped []string
	for _, namespaced := range []bool{true, false} {
		for _, name := range c.served(namespaced) {
			if plural, group, _ := strings.Cut(name, "."); builtin(name) {
				rules.WriteString("- {apiGroups: ['" + group + "'], resources: [" + plural + ", " + plural + "/status], verbs: [get, list, watch, create, update, patch, delete, deletecollection]}\n")
				if !namespaced {
					clusterScoped = append(clusterScoped, name)
				}
			}
		}
	}
	dir := fixture.Service(t, "minimal")
	fixture.Write(t, dir+"/install.yaml", strings.Replace(fixture.Read(t, dir, "install.yaml"), "rules:\n", "rules:\n"+rules.String(), 1))
	stdout, notes, err := c.try(service{dir: dir}.render(ownNamespace.flags(), "--installer-role")...)
	if err != nil || strings.Contains(notes, "unknown") {
		t.Fatalf("%v: %s", err, notes)
	}
	install := fixture.Parse(t, []byte(stdout))
	rulesOf := func(o fixture.Object) []rbacv1.PolicyRule { return fixture.As[rbacv1.Role](t, o).Rules }
	var tier []string
	for _, rule := range fixture.Beyond(rulesOf(install.Get(t, "ClusterRole/kettle-cluster.ops")), nil) {
		tier = append(tier, resourceName(rule))
	}
	fixture.Equal(t, "the cluster tier", slices.Compact(slices.Sorted(slices.Values(tier))), slices.Sorted(slices.Values(append(clusterScoped, "/metrics"))))

	admin, installer := rulesOf(c.objects(words("kubectl get clusterrole admin -o json")...)[0]), rulesOf(install.Get(t, "ClusterRole/kettle-installer.ops"))
	fixture.Equal(t, "what a tenant still lacks", fixture.Beyond(rulesOf(install.Get(t, "Role/ops/kettle")), slices.Concat(admin, installer)), []rbacv1.PolicyRule{})
	var repeated []string
	for _, right := range fixture.Beyond(installer, nil) {
		if len(fixture.Beyond([]rbacv1.PolicyRule{right}, admin)) == 0 {
			repeated = append(repeated, resourceName(right))
		}
	}
	fixture.Equal(t, "what admin has only in recent releases", slices.Compact(slices.Sorted(slices.Values(repeated))),
		[]string{"resourceclaims.resource.k8s.io", "resourceclaimtemplates.resource.k8s.io"})
}
