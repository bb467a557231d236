package verify

import (
	"bytes"
	"context"
	"slices"
	"strings"

	dto "github.com/prometheus/client_model/go"
	"github.com/prometheus/common/expfmt"
	"github.com/prometheus/common/model"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/bundle-gen/bundle-gen/generator/internal/config"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/rbac"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/workload"
	"github.com/bundle-gen/bundle-gen/internal/testbed/kubeapi"
	"github.com/bundle-gen/bundle-gen/internal/testbed/kubelet"
)

// scraper reads the controller's metrics as Prometheus would. Secure ones need rights only when they are scraped.
type scraper struct {
	ports []int
	token string
	// found is the way that has worked, or nil.
	found *corev1.HTTPGetAction
}

func (w *watch) newScraper(ctx context.Context) (scraper, error) {
	account := rbac.Account(metav1.NamespaceSystem, "bundle-gen-scraper")
	created := corev1.ServiceAccount{ObjectMeta: metav1.ObjectMeta{Name: account.Name}}
	if _, err := kubeapi.ServiceAccounts.Create(ctx, w.plane.Client, account.Namespace, &created); err != nil {
		return scraper{}, err
	}
	rule := rbac.Rule{Verbs: []string{"get"}, NonResourceURLs: []string{"/metrics"}}
	if err := w.plane.Grant(ctx, userOf(account), "", rule); err != nil {
		return scraper{}, err
	}
	token, err := w.plane.Token(ctx, account.Namespace, account.Name)
	ports := metricsPorts(w.containerOf(w.pod), w.Plan.Config.Verify)
	return scraper{ports: ports, token: token}, err
}

// metricsPorts returns the ports that the container and the config name for its metrics, then those that are usual.
// The scraper is on the controller's own loopback, and a port that serves no metrics costs it only a try.
func metricsPorts(c corev1.Container, added config.Verify) []int {
	env := workload.Environment{}
	for _, variable := range c.Env {
		env[variable.Name] = env.Expand(variable.Value)
	}
	for name, value := range added.Env {
		env[name] = workload.Text{Value: value}
	}
	var ports []int
	add := func(port int) {
		if port > 0 && !slices.Contains(ports, port) {
			ports = append(ports, port)
		}
	}
	for _, address := range workload.MetricsAddresses(slices.Concat(c.Command, c.Args, added.Args), env) {
		add(address.Port)
	}
	for _, p := range c.Ports {
		if strings.Contains(p.Name, "metric") || strings.Contains(p.Name, "prom") {
			add(int(p.ContainerPort))
		}
	}
	add(8080)
	add(8443)
	return ports
}

// reconciles returns how often each of controller-runtime's controllers has run, or nil if no metrics answer.
func (s *scraper) reconciles(ctx context.Context, c *kubelet.Container) map[string]float64 {
	for _, way := range s.ways() {
		if text, err := c.Get(ctx, way); err == nil {
			s.found = &way
			return countsBy(text, "controller_runtime_reconcile_total", "controller")
		}
	}
	return nil
}

func (s *scraper) ways() []corev1.HTTPGetAction {
	if s.found != nil {
		return []corev1.HTTPGetAction{*s.found}
	}
	var ways []corev1.HTTPGetAction
	// The other order would put a failed handshake into the log of a server that speaks TLS.
	for _, port := range s.ports {
		for _, scheme := range []corev1.URIScheme{corev1.URISchemeHTTPS, corev1.URISchemeHTTP} {
			ways = append(ways, corev1.HTTPGetAction{
				Scheme:      scheme,
				Port:        intstr.FromInt(port),
				Path:        "/metrics",
				HTTPHeaders: []corev1.HTTPHeader{{Name: "Authorization", Value: "Bearer " + s.token}},
			})
		}
	}
	return ways
}

// countsBy adds up a counter for each value of one of its labels.
func countsBy(text []byte, name, label string) map[string]float64 {
	// The API server has tens of thousands of lines, of which a few are wanted.
	var wanted bytes.Buffer
	for line := range bytes.Lines(text) {
		if bytes.HasPrefix(line, []byte(name+"{")) {
			wanted.Write(line)
		}
	}
	parser := expfmt.NewTextParser(model.UTF8Validation)
	families, _ := parser.TextToMetricFamilies(&wanted) // what does not parse shows no reaction
	counts := map[string]float64{}
	for _, series := range families[name].GetMetric() {
		isWanted := func(pair *dto.LabelPair) bool { return pair.GetName() == label }
		if i := slices.IndexFunc(series.GetLabel(), isWanted); i >= 0 {
			counts[series.GetLabel()[i].GetValue()] += series.GetUntyped().GetValue()
		}
	}
	return counts
}
