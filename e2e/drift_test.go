//go:build e2e

package e2e

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"regexp"
	"slices"
	"strings"

	rbacv1 "k8s.io/api/rbac/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/bundle-gen/bundle-gen/internal/fixture"
)

// checkHelmIsSteady fails the test if repeating the release's last install or
// upgrade conflicts or changes anything. args are the chart and that command's values.
func (c cluster) checkHelmIsSteady(helm, release, namespace string, args ...any) {
	c.t.Helper()
	shipped := c.objects(helm, "get", "manifest", release, "-n", namespace)
	c.reportDrift(helm, c.drift(shipped, func() []string {
		if _, stderr, err := c.try(words(helm, "upgrade", release, "-n", namespace, words(args...))...); err != nil {
			return []string{stderr}
		}
		return nil
	}))
}

// checkKubectlIsSteady fails the test if applying the YAML a second time
// conflicts or changes anything. flags are "" or "--server-side".
func (c cluster) checkKubectlIsSteady(yaml, flags string) {
	c.t.Helper()
	c.reportDrift("kubectl apply "+flags, c.kubectlDrift(yaml, flags))
}

func (c cluster) reportDrift(tool string, problems []string) {
	c.t.Helper()
	if len(problems) > 0 {
		c.t.Errorf("a second run of %s:\n%s", tool, strings.Join(problems, "\n"))
	}
}

func (c cluster) kubectlDrift(yaml, flags string) []string {
	c.t.Helper()
	shipped := fixture.Parse(c.t, []byte(yaml))
	return c.drift(shipped, func() []string {
		stdout, stderr, err := c.with(yaml).try(words("kubectl apply -f -", flags)...)
		if err != nil {
			return []string{stderr}
		}
		var problems []string
		// kubectl prints a line for each object, in their order.
		for i, line := range strings.Split(strings.TrimSpace(stdout), "\n") {
			steady := strings.HasSuffix(line, " unchanged") || strings.HasSuffix(line, " serverside-applied")
			if !steady && !isAlwaysConfigured(shipped[i]) {
				problems = append(problems, line)
			}
		}
		return problems
	})
}

// keptAsWritten matches what a bundle leaves in its author's spelling, and the server stores in another.
var keptAsWritten = regexp.MustCompile(`"value":""|"host(IPC|Network|PID)":false|"cpu":("\d+000m"|\d)`)

// isAlwaysConfigured reports whether client-side apply sends a patch each time.
// That the patch changes nothing is still checked.
func isAlwaysConfigured(o fixture.Object) bool {
	// The server adds defaults to the items of a list that these have, and kubectl compares that list whole.
	kinds := []string{"ValidatingWebhookConfiguration", "MutatingWebhookConfiguration", "ValidatingAdmissionPolicy", "NetworkPolicy"}
	return slices.Contains(kinds, o.GetKind()) ||
		len(fixture.At(o, "spec", "volumeClaimTemplates")) > 0 ||
		o.GetKind() == "PodDisruptionBudget" || // its selector is marked as one to replace
		o.GetKind() == "Secret" && o.Object["stringData"] != nil || // it is stored under data
		o.GetKind() != "CustomResourceDefinition" && keptAsWritten.MatchString(asJSON(o))
}

// isRespelled reports whether the server holds a shipped scalar in its own spelling.
func isRespelled(path string, shipped, live any) bool {
	key := path[strings.LastIndex(path, ".")+1:]
	if live == nil {
		return keptAsWritten.MatchString(asJSON(map[string]any{key: shipped})) && key != "cpu"
	}
	written, err := resource.ParseQuantity(fmt.Sprint(shipped))
	return err == nil && strings.Contains(path, ".resources.") && written.String() == live
}

// drift lets others fill in their fields, applies again, and returns each
// conflict, each change, and each shipped field that the cluster does not hold.
func (c cluster) drift(shipped fixture.Install, applyAgain func() (problems []string)) []string {
	c.t.Helper()
	c.fillIn(shipped)
	before := c.settledObjects(shipped)
	problems := applyAgain()
	after := c.liveObjects(shipped)
	for i, o := range shipped {
		if wasWritten(before[i], after[i]) {
			problems = append(problems, fixture.Key(o)+" was changed")
		}
		fields := maps.Clone(o.Object)
		if o.GetKind() == "Secret" {
			delete(fields, "stringData")
		}
		problems = append(problems, notHeld(fixture.Key(o)+" ", fields, after[i].Object)...)
	}
	return problems
}

// wasWritten reports whether an object has a new version for another reason than
// its status, which the control plane writes in its own time.
func wasWritten(before, after fixture.Object) bool {
	if reflect.DeepEqual(before.Object["status"], after.Object["status"]) {
		return before.GetResourceVersion() != after.GetResourceVersion()
	}
	withoutStatus := func(o fixture.Object) map[string]any {
		o = o.DeepCopy()
		o.SetResourceVersion("")
		delete(o.Object, "status")
		return o.Object
	}
	return !reflect.DeepEqual(withoutStatus(before), withoutStatus(after))
}

// notHeld lists the shipped fields that the live object lacks or has otherwise.
func notHeld(path string, shipped, live any) []string {
	var problems []string
	switch wanted := shipped.(type) {
	case map[string]any:
		if fields, ok := live.(map[string]any); ok {
			for _, key := range slices.Sorted(maps.Keys(wanted)) {
				problems = append(problems, notHeld(path+"."+key, wanted[key], fields[key])...)
			}
			return problems
		}
	case []any:
		if items, ok := live.([]any); ok && len(items) == len(wanted) {
			for i := range wanted {
				problems = append(problems, notHeld(fmt.Sprintf("%s[%d]", path, i), wanted[i], items[i])...)
			}
			return problems
		}
	default:
		if shipped != nil && shipped == live || isRespelled(path, shipped, live) {
			return nil
		}
	}
	return []string{fmt.Sprintf("%s is shipped as %.60q, and is %.60q", path, asJSON(shipped), asJSON(live))}
}

func asJSON(value any) string {
	text, _ := json.Marshal(value) // it came from JSON
	return string(text)
}

func asDocuments(objects fixture.Install) string {
	var text strings.Builder
	for _, o := range objects {
		text.WriteString("---\n" + asJSON(o) + "\n")
	}
	return text.String()
}

// liveObjects returns the objects as the cluster has them, in the same order.
func (c cluster) liveObjects(shipped fixture.Install) fixture.Install {
	c.t.Helper()
	var names fixture.Install
	for _, o := range shipped {
		name := o.NewEmptyInstance().(fixture.Object)
		name.SetName(o.GetName())
		name.SetNamespace(o.GetNamespace())
		names = append(names, name)
	}
	got := c.with(asDocuments(names)).objects(words("kubectl get -o json -f -")...)
	if !got[0].IsList() {
		return got
	}
	list, err := got[0].ToList()
	fixture.Must(c.t, err)
	var live fixture.Install
	for i := range list.Items {
		live = append(live, &list.Items[i])
	}
	return live
}

// settledObjects is liveObjects, once the controller manager has filled in the aggregated roles.
func (c cluster) settledObjects(shipped fixture.Install) fixture.Install {
	c.t.Helper()
	var live fixture.Install
	eventually(c.t, "the aggregated roles", func() error {
		live = c.liveObjects(shipped)
		var roles []rbacv1.ClusterRole
		for _, o := range live.OfKind("ClusterRole") {
			roles = append(roles, fixture.As[rbacv1.ClusterRole](c.t, o))
		}
		for _, role := range roles {
			for _, member := range roles {
				if gathers(role, member) && len(fixture.Beyond(member.Rules, role.Rules)) > 0 {
					return fmt.Errorf("%s lacks the rules of %s", role.Name, member.Name)
				}
			}
		}
		return nil
	})
	return live
}

func gathers(role, member rbacv1.ClusterRole) bool {
	if role.AggregationRule == nil {
		return false
	}
	return slices.ContainsFunc(role.AggregationRule.ClusterRoleSelectors, func(s metav1.LabelSelector) bool {
		selector, err := metav1.LabelSelectorAsSelector(&s)
		return err == nil && selector.Matches(labels.Set(member.Labels))
	})
}

// fillIn stands in for a CA injector and an autoscaler, under a field manager of
// its own: every webhook, conversion and APIService gets a CA, and every scaled
// workload its largest number of pods.
func (c cluster) fillIn(shipped fixture.Install) {
	c.t.Helper()
	ca := base64.StdEncoding.EncodeToString(c.plane.Config.CAData)
	for _, o := range shipped {
		fields := map[string]any{}
		for i := range fixture.At(o, "webhooks") {
			fields[fmt.Sprintf("/webhooks/%d/clientConfig/caBundle", i)] = ca
		}
		if len(fixture.At(o, "spec", "conversion", "webhook")) > 0 {
			fields["/spec/conversion/webhook/clientConfig/caBundle"] = ca
		}
		if o.GetKind() == "APIService" && !slices.Contains(fixture.At(o, "spec", "insecureSkipTLSVerify"), true) {
			fields["/spec/caBundle"] = ca
		}
		for _, scaler := range shipped.OfKind("HorizontalPodAutoscaler") {
			target := fixture.At(scaler, "spec", "scaleTargetRef")[0].(map[string]any)
			if target["kind"] == o.GetKind() && target["name"] == o.GetName() {
				fields["/spec/replicas"] = fixture.At(scaler, "spec", "maxReplicas")[0]
			}
		}
		c.setAsInjector(o, fields)
	}
}

// setAsInjector sets fields, by their JSON pointers.
func (c cluster) setAsInjector(o fixture.Object, fields map[string]any) {
	c.t.Helper()
	var patch []map[string]any
	for path, value := range fields {
		patch = append(patch, map[string]any{"op": "add", "path": path, "value": value})
	}
	if len(patch) > 0 {
		command := words("kubectl patch -f - --field-manager injector --type json -p", []string{asJSON(patch)})
		c.with(asJSON(o)).run(command...)
	}
}
