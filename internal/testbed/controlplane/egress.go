package controlplane

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"sync"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/apimachinery/pkg/util/rand"

	"github.com/bundle-gen/bundle-gen/internal/testbed/kubeapi"
	"github.com/bundle-gen/bundle-gen/internal/testbed/sandbox"
)

// Egress is the proxy through which the API server makes every call of its own. It leads a
// Service's address to a process that stands for a pod, and refuses any other address.
// So webhooks are called as they are shipped, and no call leaves this machine.
type Egress struct {
	listener net.Listener

	guard    sync.Mutex
	backends []Backend
}

// Backend is a process that stands for a pod.
type Backend interface {
	IsSelectedBy(*corev1.Service) bool
	DialTarget(ctx context.Context, port intstr.IntOrString) (net.Conn, error)
}

func listenForEgress(dir string) (*Egress, error) {
	name := filepath.Join(dir, "egress")
	if runtime.GOOS == "linux" { // a socket's path is limited to about 100 bytes, and Linux needs none
		name = "@bundle-gen-egress-" + rand.String(16)
	}
	listener, err := net.Listen("unix", name)
	if err != nil {
		return nil, fmt.Errorf("%w; set TMPDIR to a folder with a shorter path", err)
	}
	return &Egress{listener: listener}, nil
}

// egressConfig is as much of an EgressSelectorConfiguration as we use.
type egressConfig struct {
	metav1.TypeMeta
	Selections []egressSelection `json:"egressSelections"`
}

type egressSelection struct {
	Name       string `json:"name"`
	Connection struct {
		Protocol  string `json:"proxyProtocol"`
		Transport struct {
			UDS struct {
				Name string `json:"udsName"`
			} `json:"uds"`
		} `json:"transport"`
	} `json:"connection"`
}

func (e *Egress) writeConfig(path string) error {
	config := egressConfig{
		TypeMeta: metav1.TypeMeta{APIVersion: "apiserver.k8s.io/v1beta1", Kind: "EgressSelectorConfiguration"},
	}
	// A webhook that has a Service counts as in the cluster, and one with a URL as of the control plane.
	for _, name := range []string{"cluster", "controlplane"} {
		selection := egressSelection{Name: name}
		selection.Connection.Protocol = "HTTPConnect"
		selection.Connection.Transport.UDS.Name = e.listener.Addr().String()
		config.Selections = append(config.Selections, selection)
	}
	return writeJSON(path, config)
}

// Add makes a process answer for the Services that select it, until remove is called.
func (e *Egress) Add(b Backend) (remove func()) {
	e.guard.Lock()
	defer e.guard.Unlock()
	e.backends = append(e.backends, b)
	return func() {
		e.guard.Lock()
		defer e.guard.Unlock()
		e.backends = slices.DeleteFunc(e.backends, func(other Backend) bool { return other == b })
	}
}

func (e *Egress) close() { _ = e.listener.Close() }

func (e *Egress) serve(client *kubeapi.Client) {
	for {
		caller, err := e.listener.Accept()
		if err != nil {
			return
		}
		go e.connect(client, caller)
	}
}

func (e *Egress) connect(client *kubeapi.Client, caller net.Conn) {
	defer func() { _ = caller.Close() }()
	// The caller says no more until it has our answer, so the buffer keeps nothing back.
	request, err := http.ReadRequest(bufio.NewReader(caller))
	if err != nil {
		return
	}
	pod, err := e.dial(request.Context(), client, request.RequestURI)
	if err != nil {
		// The API server puts these words into its own error, where the user reads them.
		fmt.Fprintf(caller, "HTTP/1.1 503 %s\r\n\r\n", err)
		return
	}
	fmt.Fprint(caller, "HTTP/1.1 200 OK\r\n\r\n")
	sandbox.Splice(caller, pod)
}

func (e *Egress) dial(ctx context.Context, client *kubeapi.Client, address string) (net.Conn, error) {
	ip, port, err := net.SplitHostPort(address)
	if err != nil {
		return nil, err
	}
	services, err := kubeapi.Services.List(ctx, client, "")
	if err != nil {
		return nil, errors.New("the Services cannot be read")
	}
	for _, service := range services {
		if service.Spec.ClusterIP == ip {
			return e.dialService(ctx, &service, port)
		}
	}
	return nil, fmt.Errorf("%s is outside the trial", address)
}

func (e *Egress) dialService(ctx context.Context, service *corev1.Service, port string) (net.Conn, error) {
	e.guard.Lock()
	backends := slices.Clone(e.backends)
	e.guard.Unlock()

	selected := slices.IndexFunc(backends, func(b Backend) bool { return b.IsSelectedBy(service) })
	if selected < 0 {
		return nil, fmt.Errorf("the Service %s selects no pod that runs", service.Name)
	}
	for _, p := range service.Spec.Ports {
		if strconv.Itoa(int(p.Port)) == port {
			return backends[selected].DialTarget(ctx, p.TargetPort)
		}
	}
	return nil, fmt.Errorf("the Service %s has no port %s", service.Name, port)
}
