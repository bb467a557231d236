// Package envtest gives generator.Verify its control plane. Import it for that effect:
//
//	import _ "github.com/bundle-gen/bundle-gen/generator/envtest"
//
// It stands apart since controller-runtime is large, and defines the flag -kubeconfig
// in every program that imports it.
package envtest

import (
	"time"

	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/envtest"

	"github.com/bundle-gen/bundle-gen/internal/testbed/controlplane"
	"github.com/bundle-gen/bundle-gen/internal/testbed/portcache"
)

func init() {
	portcache.Restore()
	controlplane.Register(driver{})
}

type driver struct{}

// startLimit is for a machine that is very busy. The caller has a limit of its own.
const startLimit = 3 * time.Minute

// Launch uses envtest's ControlPlane, and not its Environment, which a variable
// can send to the cluster of the user's kubeconfig.
func (driver) Launch(etcd, apiServer controlplane.Server) (admin *rest.Config, stop func(), err error) {
	plane := envtest.ControlPlane{
		Etcd: &envtest.Etcd{
			Path:         etcd.Program,
			DataDir:      etcd.Dir,
			Out:          etcd.Log,
			Err:          etcd.Log,
			StartTimeout: startLimit,
		},
		APIServer: &envtest.APIServer{
			Path:         apiServer.Program,
			CertDir:      apiServer.Dir,
			Out:          apiServer.Log,
			Err:          apiServer.Log,
			StartTimeout: startLimit,
		},
	}
	for name, value := range apiServer.Flags {
		plane.APIServer.Configure().Set(name, value)
	}
	if err := plane.Start(); err != nil {
		return nil, nil, err
	}
	stop = func() { _ = plane.Stop() } // the programs' guards end them in any case
	user, err := plane.AddUser(envtest.User{Name: "admin", Groups: []string{"system:masters"}}, nil)
	if err != nil {
		stop()
		return nil, nil, err
	}
	return user.Config(), stop, nil
}
