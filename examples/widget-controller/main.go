// Command widget-controller is a small controller that works in cluster scope
// and in namespace scope.
package main

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"strings"

	"k8s.io/client-go/kubernetes/scheme"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/healthz"
	"sigs.k8s.io/controller-runtime/pkg/log/zap"
	ctrlwebhook "sigs.k8s.io/controller-runtime/pkg/webhook"

	"github.com/bundle-gen/bundle-gen/examples/widget-controller/api/v1alpha1"
	"github.com/bundle-gen/bundle-gen/examples/widget-controller/internal/controller"
	"github.com/bundle-gen/bundle-gen/examples/widget-controller/internal/webhook"
)

func main() {
	if err := run(); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func run() error {
	namespace := os.Getenv("POD_NAMESPACE")
	options := ctrl.Options{
		Cache:                         cache.Options{DefaultNamespaces: watchedNamespaces()},
		LeaderElectionID:              "widget-controller.widgets.example.com",
		LeaderElectionNamespace:       namespace,
		LeaderElectionReleaseOnCancel: true,
	}
	var server ctrlwebhook.Options
	flag.BoolVar(&options.LeaderElection, "leader-elect", false, "let only one replica reconcile")
	flag.StringVar(&options.Metrics.BindAddress, "metrics-bind-address", "0", "the metrics' address, or 0 for none")
	flag.StringVar(&options.HealthProbeBindAddress, "health-probe-bind-address", "0", "the probes' address, or 0 for none")
	flag.StringVar(&server.Host, "webhook-host", "", "the webhook's host")
	flag.IntVar(&server.Port, "webhook-port", 9443, "the webhook's port")
	flag.StringVar(&server.CertDir, "webhook-cert-path", "", "the folder with the webhook's tls.crt and tls.key")
	clusterFeatures := flag.Bool("cluster-features", true, "count the cluster's nodes, which needs cluster-wide access")
	flag.Parse()
	ctrl.SetLogger(zap.New())

	v1alpha1.AddToScheme(scheme.Scheme)
	options.WebhookServer = ctrlwebhook.NewServer(server)
	config, err := ctrl.GetConfig()
	if err != nil {
		return err
	}
	manager, err := ctrl.NewManager(config, options)
	if err != nil {
		return err
	}
	reconciler := controller.Reconciler{Client: manager.GetClient(), CountNodes: *clusterFeatures}
	err = errors.Join(reconciler.Register(manager), manager.AddHealthzCheck("ping", healthz.Ping), manager.AddReadyzCheck("ping", healthz.Ping))
	if os.Getenv("ENABLE_WEBHOOKS") != "false" {
		err = errors.Join(err, webhook.Validator{Namespace: namespace}.Register(manager))
	}
	if err != nil {
		return err
	}
	return manager.Start(ctrl.SetupSignalHandler())
}

// watchedNamespaces reads the watch setting. nil means every namespace.
func watchedNamespaces() map[string]cache.Config {
	list := os.Getenv("WATCH_NAMESPACE")
	if list == "" {
		return nil
	}
	namespaces := map[string]cache.Config{}
	for name := range strings.SplitSeq(list, ",") {
		namespaces[name] = cache.Config{}
	}
	return namespaces
}
