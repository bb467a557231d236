// Package controlplane runs etcd and kube-apiserver on loopback. It takes their binaries, and gives
// an admin's client, the audit log of every ServiceAccount, and the calls that are made to webhooks.
package controlplane

import (
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/url"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
	"k8s.io/client-go/tools/clientcmd/api"

	"github.com/bundle-gen/bundle-gen/internal/testbed/kubeapi"
	"github.com/bundle-gen/bundle-gen/internal/testbed/tether"
)

// Driver starts and fetches the programs. The package generator/envtest registers the one there is.
type Driver interface {
	Launch(etcd, apiServer Server) (admin *rest.Config, stop func(), err error)
	Download(context.Context, Download) (folder string, err error)
}

// Server is one of the two programs, with an empty folder for its files.
type Server struct {
	Program, Dir string
	Log          io.Writer
	Flags        map[string]string
}

var (
	registered  Driver
	errNoDriver = errors.New(
		`no control plane is linked in; add import _ "github.com/bundle-gen/bundle-gen/generator/envtest"`)
)

// Register sets the driver.
func Register(d Driver) { registered = d }

// The logs in a plane's folder.
const (
	EtcdLog      = "etcd.log"
	APIServerLog = "kube-apiserver.log"
	AuditLog     = "audit.log"
)

// Plane is a running control plane.
type Plane struct {
	// Client is a cluster admin's.
	*kubeapi.Client
	// Tether has the plane's folder. What is started through it ends with the plane.
	Tether *tether.Tether
	Egress *Egress

	stop func()
}

// Start starts a control plane, whose API server gets the further flags.
func Start(ctx context.Context, parent *tether.Tether, binaries Binaries, flags map[string]string) (*Plane, error) {
	// Another program can take a port between envtest's choice of it and its use.
	const tries = 4
	for try := 1; ; try++ {
		p, err := start(ctx, parent, binaries, flags)
		if err == nil || try == tries || !strings.Contains(err.Error(), "address already in use") {
			return p, err
		}
	}
}

func start(ctx context.Context, parent *tether.Tether, binaries Binaries, flags map[string]string) (*Plane, error) {
	if registered == nil {
		return nil, errNoDriver
	}
	own, err := parent.Child("plane")
	if err != nil {
		return nil, err
	}
	p := &Plane{Tether: own}
	interrupt := context.AfterFunc(ctx, own.Cut)
	err = p.launch(binaries, flags)
	interrupt()
	if err == nil {
		err = p.AwaitReady(ctx)
	}
	if ctx.Err() != nil {
		err = ctx.Err()
	}
	if err != nil {
		p.Stop()
		return nil, err
	}
	return p, nil
}

func (p *Plane) launch(binaries Binaries, flags map[string]string) error {
	var err error
	if p.Egress, err = listenForEgress(p.Tether.Dir); err != nil {
		return err
	}
	etcd, err := p.server(binaries.Etcd, EtcdLog)
	if err != nil {
		return err
	}
	apiServer, err := p.server(binaries.APIServer, APIServerLog)
	if err != nil {
		return err
	}
	if apiServer.Flags, err = p.configure(); err != nil {
		return err
	}
	maps.Copy(apiServer.Flags, flags)

	admin, stop, err := registered.Launch(etcd, apiServer)
	if err != nil {
		return p.explain(binaries, err)
	}
	p.stop = stop
	if p.Client, err = kubeapi.New(admin); err != nil {
		return err
	}
	go p.Egress.serve(p.Client)
	return nil
}

// server gives a program none of the user's environment: a proxy or an ETCD_ variable would change what it does.
func (p *Plane) server(program, log string) (Server, error) {
	dir := p.Path(strings.TrimSuffix(log, ".log"))
	if err := os.Mkdir(dir, 0o700); err != nil {
		return Server{}, err
	}
	env := []string{"HOME=" + dir, "ETCD_UNSUPPORTED_ARCH=arm64", "GOGC=200"}
	link, err := p.Tether.Link(program, env)
	return Server{Program: link, Dir: dir, Log: appender(p.Path(log))}, err
}

// appender writes to the end of a file, which it keeps closed in between.
type appender string

func (a appender) Write(data []byte) (int, error) {
	file, err := os.OpenFile(string(a), os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
	if err != nil {
		return 0, err
	}
	n, err := file.Write(data)
	return n, errors.Join(err, file.Close())
}

// configure writes the API server's files, and returns its flags.
func (p *Plane) configure() (map[string]string, error) {
	policy := p.Path("audit-policy.json")
	egress := p.Path("egress.json")
	return map[string]string{
		"advertise-address":           "127.0.0.1",
		"endpoint-reconciler-type":    "none",
		"service-cluster-ip-range":    "127.1.0.0/16",
		"audit-policy-file":           policy,
		"audit-log-path":              p.Path(AuditLog),
		"audit-log-maxsize":           "0",
		"egress-selector-config-file": egress,
	}, errors.Join(writeAuditPolicy(policy), p.Egress.writeConfig(egress))
}

// explain adds the last words of the program that did not start.
func (p *Plane) explain(binaries Binaries, cause error) error {
	program := binaries.APIServer
	log, err := os.ReadFile(p.Path(APIServerLog))
	if err != nil {
		program = binaries.Etcd
		log, _ = os.ReadFile(p.Path(EtcdLog))
	}
	words := strings.TrimSpace(string(log))
	if words == "" {
		words = "it printed nothing"
	}
	last := words[strings.LastIndex(words, "\n")+1:]
	return fmt.Errorf("the control plane did not start: %s: %s; "+
		"check that it is built for this machine, or set %s to a folder with another etcd and kube-apiserver (%w)",
		program, last, assetsVariable, cause)
}

// Path returns that of a file in the plane's folder.
func (p *Plane) Path(name string) string { return filepath.Join(p.Tether.Dir, name) }

// Port returns the API server's.
func (p *Plane) Port() int {
	address, _ := url.Parse(p.Config.Host) // envtest made it from a URL
	port, _ := strconv.Atoi(address.Port())
	return port
}

// Kubeconfig writes a kubeconfig for a client of this plane, and returns its path.
func (p *Plane) Kubeconfig(config *rest.Config) (string, error) {
	dir, err := os.MkdirTemp(p.Tether.Dir, "user-")
	if err != nil {
		return "", err
	}
	user := &api.AuthInfo{
		ClientCertificateData: config.CertData,
		ClientKeyData:         config.KeyData,
		Token:                 config.BearerToken,
		Impersonate:           config.Impersonate.UserName,
	}
	const name = "trial"
	path := filepath.Join(dir, "kubeconfig")
	return path, clientcmd.WriteToFile(api.Config{
		Clusters:       map[string]*api.Cluster{name: {Server: config.Host, CertificateAuthorityData: config.CAData}},
		AuthInfos:      map[string]*api.AuthInfo{name: user},
		Contexts:       map[string]*api.Context{name: {Cluster: name, AuthInfo: name}},
		CurrentContext: name,
	}, path)
}

// Stop ends the programs, and removes the plane's folder.
func (p *Plane) Stop() {
	if p.stop != nil {
		p.stop()
	}
	if p.Egress != nil {
		p.Egress.close()
	}
	p.Tether.Close()
}
