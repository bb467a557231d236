package verify

import (
	"context"
	"fmt"
	"maps"
	"os"
	"regexp"
	"slices"
	"strings"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
	"github.com/bundle-gen/bundle-gen/generator/internal/install"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/kinds"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
	"github.com/bundle-gen/bundle-gen/internal/testbed/controlplane"
	"github.com/bundle-gen/bundle-gen/internal/testbed/kubeapi"
	"github.com/bundle-gen/bundle-gen/internal/testbed/kubelet"
)

var (
	admissionFailure  = regexp.MustCompile(`failed calling webhook \\?"([^"\\]+)\\?": (.*)`)
	conversionFailure = regexp.MustCompile(`conversion webhook for \S+ Kind=(\w+) (?:failed: )?(.*)`)
	// throughProxy is how the API server tells of our proxy's refusal.
	throughProxy = regexp.MustCompile(`proxy error from \S+ while dialing \S+ code \d+: \d+ `)
)

func isWebhookFailure(err error) bool { return err != nil && faultOf(err).name != "" }

func faultOf(err error) webhookFault { return faultIn(err.Error()) }

// faultIn returns a fault without a name if the text tells of none.
func faultIn(text string) webhookFault {
	for _, pattern := range []*regexp.Regexp{admissionFailure, conversionFailure} {
		if match := pattern.FindStringSubmatch(text); match != nil {
			return webhookFault{name: match[1], cause: printable(throughProxy.ReplaceAllString(match[2], ""))}
		}
	}
	return webhookFault{}
}

// calls are the API server's counts by webhook: of all calls, and of those whose failure it passed over.
type calls struct{ made, failedOpen map[string]float64 }

func (w *watch) countCalls(ctx context.Context) (calls, error) {
	if len(w.installed.OfKind(kinds.ValidatingWebhooks, kinds.MutatingWebhooks)) == 0 && !w.writesWebhooks() {
		return calls{}, nil
	}
	text, err := w.plane.Raw(ctx, "/metrics")
	return calls{
		made:       countsBy(text, "apiserver_admission_webhook_admission_duration_seconds_count", "name"),
		failedOpen: countsBy(text, "apiserver_admission_webhook_fail_open_count", "name"),
	}, err
}

// writesWebhooks reports whether the controller has brought webhooks of its own.
func (w *watch) writesWebhooks() bool {
	return w.asked(func(r request) bool { return r.writes() && r.Group == kinds.AdmissionGroup })
}

func risen(before, after map[string]float64) []string {
	names := slices.Sorted(maps.Keys(after))
	return slices.DeleteFunc(names, func(name string) bool { return after[name] <= before[name] })
}

// rehearse creates the samples in a namespace as a dry run. It returns the faults
// that made a creation fail, and the counts before and after.
func (w *watch) rehearse(
	ctx context.Context, sources []*object.Object, namespace string,
) (faults []webhookFault, before, after calls, err error) {
	if before, err = w.countCalls(ctx); err != nil {
		return nil, before, after, err
	}
	for _, source := range sources {
		if s := w.create(ctx, source, namespace, []string{metav1.DryRunAll}); isWebhookFailure(s.refusal) {
			faults = append(faults, faultOf(s.refusal))
			break // the next may take as long to fail
		}
	}
	after, err = w.countCalls(ctx)
	return faults, before, after, err
}

// tryWebhooks returns the webhooks that a sample reaches and that do not answer, whatever their failurePolicy.
func (w *watch) tryWebhooks(ctx context.Context) ([]webhookFault, error) {
	faults, before, after, err := w.rehearse(ctx, slices.Concat(w.Samples, w.postponed), w.watched[0])
	for _, name := range risen(before.failedOpen, after.failedOpen) {
		faults = append(faults, w.failureInLog(name))
	}
	if err == nil {
		err = ctx.Err()
	}
	return faults, err
}

// failureInLog finds the cause of a failure that was passed over, which only the API server's log has.
func (w *watch) failureInLog(name string) webhookFault {
	log, _ := os.ReadFile(w.plane.Path(controlplane.APIServerLog))
	found := webhookFault{name: name, cause: "the API server ignored its failure"}
	for line := range strings.Lines(string(log)) {
		if fault := faultIn(line); fault.name == name && strings.Contains(line, "failing open") {
			found = fault
		}
	}
	return found
}

// tryWebhooksOutside returns the webhooks that are called for a namespace that is not watched.
func (w *watch) tryWebhooksOutside(ctx context.Context) ([]webhookFault, error) {
	if w.elsewhere == "" {
		return nil, nil
	}
	namespaced := slices.DeleteFunc(slices.Clone(w.Samples), func(o *object.Object) bool {
		return w.installed.Catalog.ClusterScoped(o.ID().GroupKind)
	})
	// The controller's own writes raise the counts too, but not just then each time.
	const rounds = 4
	var called []string
	for round := range rounds {
		_, before, after, err := w.rehearse(ctx, namespaced, w.elsewhere)
		if err != nil {
			return nil, err
		}
		now := risen(before.made, after.made)
		if round == 0 {
			called = now
		}
		called = slices.DeleteFunc(called, func(name string) bool { return !slices.Contains(now, name) })
		if len(called) == 0 {
			break
		}
	}
	var faults []webhookFault
	for _, name := range called {
		faults = append(faults, webhookFault{name: name, isOutside: true})
	}
	return faults, nil
}

// tryConversions reads each sample in every version that its CRD converts by a webhook.
func (w *watch) tryConversions(ctx context.Context) []webhookFault {
	var faults []webhookFault
	for _, s := range w.samples {
		crd := w.installed.CRDOf(s.source.ID().GroupKind)
		if s.refusal != nil || crd == nil || object.Text(crd.Root, "spec", "conversion", "strategy") != "Webhook" {
			continue
		}
		for _, version := range object.Items(crd.Root, "spec", "versions") {
			resource := schema.GroupVersionResource{
				Group:    s.resource.Group,
				Version:  object.Text(version, "name"),
				Resource: s.resource.Plural,
			}
			_, err := w.plane.Dynamic.Resource(resource).Namespace(s.namespace).Get(ctx, s.name, metav1.GetOptions{})
			if isWebhookFailure(err) {
				faults = append(faults, faultOf(err))
			}
		}
	}
	return faults
}

// dropOthersWebhooks takes out those that a program answers which does not run here. They would refuse every sample.
func (w *watch) dropOthersWebhooks(ctx context.Context) error {
	for _, resource := range kubeapi.WebhookConfigurations {
		configurations, err := resource.List(ctx, w.plane.Client, "")
		if err != nil {
			return err
		}
		for _, configuration := range configurations {
			for i, webhook := range slices.Backward(configuration.Webhooks) {
				server := w.otherServerOf(webhook.ClientConfig)
				if server == "" {
					continue
				}
				w.note(untried.At(diag.Pos{}, "the webhook %s was not called, since %s answers it", webhook.Name, server))
				removal := kubeapi.Operation{Op: "remove", Path: fmt.Sprintf("/webhooks/%d", i)}
				if err := resource.Patch(ctx, w.plane.Client, "", configuration.Name, removal); err != nil {
					return err
				}
			}
		}
	}
	return nil
}

// otherServerOf names who answers a webhook, or is "" if that is the controller or nobody.
func (w *watch) otherServerOf(config admissionv1.WebhookClientConfig) string {
	ref := config.Service
	if ref == nil {
		return "a server outside the cluster"
	}
	service := w.installed.Find(kinds.Service, ref.Namespace, ref.Name)
	isIt := func(s corev1.Service) bool { return s.Namespace == ref.Namespace && s.Name == ref.Name }
	index := slices.IndexFunc(w.services, isIt)
	if service == nil || index < 0 {
		return ""
	}
	if kubelet.Selects(&w.services[index], w.pod) {
		return w.sidecarBehind(w.services[index], *ref.Port) // the API server fills in the port
	}
	isBehind := func(o *install.Object) bool { return o.Workload().IsSelectedBy(service.Object, "spec", "selector") }
	if others := w.installed.Workloads(); slices.ContainsFunc(others, isBehind) {
		return others[slices.IndexFunc(others, isBehind)].Label()
	}
	return ""
}

func (w *watch) sidecarBehind(service corev1.Service, port int32) string {
	for _, p := range service.Spec.Ports {
		for _, c := range w.pod.Spec.Containers {
			number, _ := kubelet.PortOf(c, p.TargetPort)
			isTarget := func(own corev1.ContainerPort) bool { return int(own.ContainerPort) == number }
			if p.Port == port && c.Name != w.main.Name() && slices.ContainsFunc(c.Ports, isTarget) {
				return "the container " + c.Name
			}
		}
	}
	return ""
}

// noteUncalledWebhooks says which of them the trial proves nothing about.
func (w *watch) noteUncalledWebhooks(ctx context.Context) error {
	counts, err := w.countCalls(ctx)
	if err != nil {
		return err
	}
	for _, resource := range kubeapi.WebhookConfigurations {
		configurations, err := resource.List(ctx, w.plane.Client, "")
		if err != nil {
			return err
		}
		for _, configuration := range configurations {
			for _, webhook := range configuration.Webhooks {
				if counts.made[webhook.Name] == 0 {
					w.uncalled = append(w.uncalled, webhook.Name)
				} else {
					w.called = append(w.called, webhook.Name)
				}
			}
		}
	}
	return nil
}
