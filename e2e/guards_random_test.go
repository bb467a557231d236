//go:build e2e

package e2e

import (
	"context"
	"fmt"
	"math/rand/v2"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"testing"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/bundle-gen/bundle-gen/internal/fixture"
	"github.com/bundle-gen/bundle-gen/internal/testbed/addons"
	"github.com/bundle-gen/bundle-gen/internal/testbed/controlplane"
	"github.com/bundle-gen/bundle-gen/internal/testbed/kubeapi"
	"github.com/bundle-gen/bundle-gen/internal/testbed/tether"
)

const marketFolder = "testdata/guards"

// placed is a resource of the service in marketFolder. A Store has no namespace.
type placed struct{ kind, namespace, name string }

func (p placed) with(spec string) string {
	return fmt.Sprintf("---\n{apiVersion: market.example.com/v1, kind: %s, metadata: {name: %s, namespace: '%s'}, spec: {%s}}\n",
		p.kind, p.name, p.namespace, spec)
}

// isGuarded asks the API server whether it would refuse the delete.
func (p placed) isGuarded(ctx context.Context, t fixture.T, client *kubeapi.Client) bool {
	t.Helper()
	mapping, err := client.Find(ctx, schema.GroupVersionKind{Group: "market.example.com", Version: "v1", Kind: p.kind})
	fixture.Must(t, err)
	err = client.In(mapping, p.namespace).Delete(ctx, p.name, metav1.DeleteOptions{DryRun: []string{metav1.DryRunAll}})
	if !apierrors.IsForbidden(err) {
		fixture.Must(t, err)
	}
	return err != nil
}

// market is random resources and references.
type market struct {
	*rand.Rand
	text    strings.Builder
	targets []placed
	// searches has, for each reference without a namespace, what it could mean, in order.
	searches [][]placed
}

var covered = []string{"ops", "a", "b"}

func (m *market) oneOf(choices ...string) string { return choices[m.IntN(len(choices))] }

// reference returns the two fields of one. fallbacks are where it looks without a namespace.
func (m *market) reference(names []string, nameKey, namespaceKey string, fallbacks ...string) string {
	name := m.oneOf(names...)
	if m.IntN(2) == 0 {
		return fmt.Sprintf("%s: %s, %s: %s", nameKey, name, namespaceKey, m.oneOf(covered...))
	}
	var search []placed
	for _, namespace := range fallbacks {
		search = append(search, placed{"Shop", namespace, name})
	}
	m.searches = append(m.searches, append(search, placed{"Store", "", name}))
	empty := []string{"", ", " + namespaceKey + ": ''"}
	if namespaceKey == "storeNamespace" { // which is nullable
		empty = append(empty, ", storeNamespace: null")
	}
	return nameKey + ": " + name + m.oneOf(empty...)
}

// addRound adds a few resources with names of their own, so that rounds do not touch each other.
func (m *market) addRound(round int) {
	names := []string{fmt.Sprint("x", round), fmt.Sprint("y", round), fmt.Sprint("z", round)}
	for _, name := range names {
		for _, target := range []placed{{"Store", "", name}, {"Shop", "ops", name}, {"Shop", "a", name}, {"Shop", "b", name}} {
			if m.IntN(2) == 0 {
				continue
			}
			spec := ""
			if m.IntN(4) == 0 {
				spec = m.reference(names, "parent-store", "in", strings.Fields(target.namespace)...)
			}
			m.targets = append(m.targets, target)
			m.text.WriteString(target.with(spec))
		}
	}
	for i := range m.IntN(4) {
		order := placed{"Order", m.oneOf(covered...), fmt.Sprint("o", round, "-", i)}
		stops := make([]string, m.IntN(3))
		for j := range stops {
			stops[j] = "{" + m.reference(names, "name", "namespace", "a", "b") + "}"
		}
		routes := "routes: [{stops: null}, {}, {stops: [" + strings.Join(stops, ", ") + "]}]"
		if len(stops) == 0 {
			routes = m.oneOf(routes, "routes: null")
		}
		if m.IntN(2) == 0 {
			routes += ", " + m.reference(names, "store", "storeNamespace", order.namespace)
		}
		m.text.WriteString(order.with(routes))
	}
}

// isHidden reports whether a reference would mean the resource, were it not for one that it finds first.
func (m *market) isHidden(target placed) bool {
	return slices.ContainsFunc(m.searches, func(search []placed) bool {
		at := slices.Index(search, target)
		return at > 0 && slices.ContainsFunc(search[:at], func(earlier placed) bool { return slices.Contains(m.targets, earlier) })
	})
}

var usedLine = regexp.MustCompile(`(?m)^  (\w+)/(\S+)(?: in (\S+))? \(used by`)

func TestTheGuardRefusesWhatMigrateCallsInUse(t *testing.T) {
	t.Parallel()
	s, c := service{dir: marketFolder}, startCluster(t)
	c.apply(c.run(s.render("--parts crds")...))
	c.awaitCRDs()
	c.apply(c.run(s.render("--parts cluster")...))

	m := market{Rand: rand.New(rand.NewPCG(1, 2))}
	for round := range 60 {
		m.addRound(round)
	}
	// A policy has seen every referrer of a kind once it has seen the last.
	var last []placed
	for i, referrer := range []placed{{"Order", "a", "last"}, {"Shop", "a", "last"}, {"Store", "", "last"}} {
		twin, original := placed{"Shop", "b", fmt.Sprint("twin", i)}, placed{"Store", "", fmt.Sprint("original", i)}
		last = append(last, twin, original)
		m.text.WriteString(twin.with("") + original.with(""))
		name, namespace := "parent-store", "in"
		if referrer.kind == "Order" {
			name, namespace = "store", "storeNamespace"
		}
		m.text.WriteString(referrer.with(name + ": " + twin.name + ", " + namespace + ": b"))
		referrer.name += "-too"
		m.text.WriteString(referrer.with(name + ": " + original.name))
	}
	for _, o := range fixture.Parse(t, []byte(m.text.String())) {
		fixture.Must(t, c.plane.Client.Apply(t.Context(), o))
	}
	for _, target := range last {
		eventually(t, fmt.Sprint("the guard of ", target), func() error {
			return want(target.isGuarded(t.Context(), t, c.plane.Client), "it can be deleted")
		})
	}

	report, _ := c.migrate(s, "yaml stores,shops,orders", "--report")
	inUse := map[placed]bool{}
	for _, match := range usedLine.FindAllStringSubmatch(report, -1) {
		inUse[placed{match[1], match[3], match[2]}] = true
	}
	counts := map[string]int{}
	for _, target := range m.targets {
		switch isGuarded := target.isGuarded(t.Context(), t, c.plane.Client); {
		case isGuarded == inUse[target]:
			counts[fmt.Sprint("in use: ", isGuarded)]++
		case isGuarded && m.isHidden(target):
			counts["hidden"]++
		default:
			t.Errorf("%v: guarded is %t, and in use %t", target, isGuarded, inUse[target])
		}
	}
	t.Log(counts)
	fixture.Equal(t, "the number of outcomes that were tried", len(counts), 3)

	t.Run("nothing is stuck", func(t *testing.T) { checkNothingIsStuck(c.in(t)) })
	t.Run("any kind", func(t *testing.T) { checkSecretsInUse(c.in(t)) })
}

func checkNothingIsStuck(c cluster) {
	c.run(words("kubectl create namespace circle")...)
	c.apply(placed{"Shop", "circle", "hen"}.with("parent-store: egg") + placed{"Shop", "circle", "egg"}.with("parent-store: hen") +
		placed{"Shop", "circle", "self"}.with("parent-store: self") +
		placed{"Order", "circle", "owner"}.with("store: owned") + placed{"Shop", "circle", "owned"}.with(""))
	c.guards("shop hen -n circle", "Shop circle/egg")
	c.guards("shop egg -n circle", "Shop circle/hen")
	c.guards("shop owned -n circle", "Order circle/owner")
	c.run(words("kubectl delete shop self -n circle")...)

	uid := c.run(words("kubectl get order owner -n circle -o jsonpath={.metadata.uid}")...)
	owner := `{"metadata": {"ownerReferences": [{"apiVersion": "market.example.com/v1", "kind": "Order", "name": "owner", "blockOwnerDeletion": true, "uid": "` + uid + `"}]}}`
	c.run(words("kubectl patch shop owned -n circle --type merge -p", []string{owner})...)
	c.deletes("order owner -n circle --cascade=foreground")
	c.deletes("namespace circle")

	// Without its referrers' CRD, a policy cannot be evaluated.
	c.deletes("crd stores.market.example.com")
	c.apply(placed{"Shop", "a", "unused"}.with(""))
	c.run(words("kubectl delete shop unused -n a")...)
}

func checkSecretsInUse(c cluster) {
	for _, name := range words("listed plain typed other") {
		c.run(words("kubectl create secret generic -n elsewhere", name)...)
	}
	c.apply(placed{"Order", "elsewhere", "other"}.with("keyRef: {kind: ConfigMap, name: other}") +
		placed{"Order", "elsewhere", "plain"}.with("keyRef: {name: plain}, keys: [x, listed]") +
		placed{"Order", "elsewhere", "typed"}.with("keyRef: {kind: Secret, name: typed}"))
	c.guards("secret typed -n elsewhere", "Order elsewhere/typed names this Secret in spec.keyRef.name or spec.keys[]")
	c.guards("secret plain -n elsewhere", "Order elsewhere/plain")
	c.guards("secret listed -n elsewhere", "Order elsewhere/plain")
	c.run(words("kubectl delete secret other -n elsewhere")...)
}

// BenchmarkDelete times the delete of a Shop that none of the Orders in its namespace names.
func BenchmarkDelete(b *testing.B) {
	ctx := b.Context()
	binaries, err := controlplane.Find(ctx, nil)
	fixture.Must(b, err)
	owner, err := tether.New("bundle-gen-e2e")
	fixture.Must(b, err)
	b.Cleanup(owner.Close)
	plane, err := controlplane.Start(ctx, owner, binaries, nil)
	fixture.Must(b, err)
	b.Cleanup(plane.Stop)

	await := func(condition func() bool) {
		fixture.Must(b, kubeapi.Poll(ctx, func(context.Context) (bool, error) { return condition(), nil }))
	}
	apply := func(text string) {
		for _, o := range fixture.Parse(b, []byte(text)) {
			await(func() bool { return plane.Client.Apply(ctx, o) == nil }) // its CRD may be new
		}
	}
	install, err := exec.Command("bundle-gen", "render", marketFolder).Output()
	fixture.Must(b, err)
	apply(string(install))
	fixture.Must(b, addons.Namespace(ctx, plane.Client, "busy", nil))
	free := placed{"Shop", "busy", "free"}
	apply(free.with(""))

	made := 0
	for _, referrers := range []int{1, 200, 2000} {
		used := placed{"Shop", "busy", fmt.Sprint("used-by-", referrers)}
		apply(used.with(""))
		for ; made < referrers-1; made++ {
			apply(placed{"Order", "busy", fmt.Sprint("o", made)}.with("store: other"))
		}
		apply(placed{"Order", "busy", used.name}.with("store: " + used.name))
		made++
		await(func() bool { return used.isGuarded(ctx, b, plane.Client) })
		b.Run(fmt.Sprint(referrers), func(b *testing.B) {
			for b.Loop() {
				fixture.Equal(b, "it is refused", free.isGuarded(ctx, b, plane.Client), false)
			}
		})
	}
}
