// Command lamp-controller is a small controller whose Helm chart is written by hand.
package main

import (
	"errors"
	"flag"
	"log"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/kubernetes/scheme"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/healthz"
	"sigs.k8s.io/controller-runtime/pkg/log/zap"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	lampv1 "github.com/bundle-gen/bundle-gen/examples/lamp-controller/api/v1"
)

func main() {
	options := ctrl.Options{LeaderElectionID: "lamp.lamps.example.com"}
	flag.BoolVar(&options.LeaderElection, "leader-elect", false, "let only one replica reconcile")
	flag.StringVar(&options.Metrics.BindAddress, "metrics-bind-address", "0", "where to serve metrics")
	flag.StringVar(&options.HealthProbeBindAddress, "health-probe-bind-address", "0", "where to serve the probes")
	flag.Func("namespaces", "the namespaces to watch, separated by commas (default all)", func(list string) error {
		options.Cache.DefaultNamespaces = map[string]cache.Config{}
		for name := range strings.SplitSeq(list, ",") {
			options.Cache.DefaultNamespaces[name] = cache.Config{}
		}
		return nil
	})
	flag.Parse()
	ctrl.SetLogger(zap.New())

	scheme.Scheme.AddKnownTypes(lampv1.GroupVersion, &lampv1.Lamp{}, &lampv1.LampList{})
	metav1.AddToGroupVersion(scheme.Scheme, lampv1.GroupVersion)
	manager, err := ctrl.NewManager(ctrl.GetConfigOrDie(), options)
	if err != nil {
		log.Fatal(err)
	}
	reconciler := reconcile.AsReconciler(manager.GetClient(), lighter{manager.GetClient()})
	err = errors.Join(
		ctrl.NewControllerManagedBy(manager).For(&lampv1.Lamp{}).Complete(reconciler),
		ctrl.NewWebhookManagedBy(manager, &lampv1.Lamp{}).WithValidator(colourCheck{}).Complete(),
		manager.AddHealthzCheck("ping", healthz.Ping),
		manager.AddReadyzCheck("ping", healthz.Ping))
	if err == nil {
		err = manager.Start(ctrl.SetupSignalHandler())
	}
	if err != nil {
		log.Fatal(err)
	}
}
