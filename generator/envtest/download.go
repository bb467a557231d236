package envtest

import (
	"context"
	"io"
	"net/http"
	"path/filepath"
	"strings"

	"github.com/go-logr/logr"
	"sigs.k8s.io/controller-runtime/pkg/envtest"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/bundle-gen/bundle-gen/internal/testbed/controlplane"
)

// Download makes envtest fetch its binaries, and returns their folder.
//
// envtest downloads only as a step of starting, and only through http.DefaultClient. So the start
// is made to fail after that step, and the client is given the context and the progress meanwhile.
func (driver) Download(ctx context.Context, d controlplane.Download) (string, error) {
	log.SetLogger(logr.Discard()) // else it complains of having none
	former := http.DefaultClient.Transport
	http.DefaultClient.Transport = watchedTransport{ctx: ctx, progress: d.Progress}
	defer func() { http.DefaultClient.Transport = former }()

	etcd := &envtest.Etcd{Args: []string{"{{"}, DataDir: d.Dir} // this is no valid template
	environment := envtest.Environment{
		ControlPlane:                 envtest.ControlPlane{Etcd: etcd},
		UseExistingCluster:           new(false),
		DownloadBinaryAssets:         true,
		DownloadBinaryAssetsVersion:  d.Version,
		DownloadBinaryAssetsIndexURL: d.Index,
		BinaryAssetsDirectory:        d.Dir,
	}
	if _, err := environment.Start(); etcd.Path == "" {
		return "", err
	}
	return filepath.Dir(etcd.Path), nil
}

type watchedTransport struct {
	ctx      context.Context
	progress func(done, total int64)
}

func (t watchedTransport) RoundTrip(request *http.Request) (*http.Response, error) {
	response, err := http.DefaultTransport.RoundTrip(request.WithContext(t.ctx))
	if isIndex := strings.HasSuffix(request.URL.Path, ".yaml"); err == nil && !isIndex {
		response.Body = &watchedBody{ReadCloser: response.Body, total: response.ContentLength, progress: t.progress}
	}
	return response, err
}

type watchedBody struct {
	io.ReadCloser
	done, total int64
	progress    func(done, total int64)
}

func (b *watchedBody) Read(into []byte) (int, error) {
	n, err := b.ReadCloser.Read(into)
	b.done += int64(n)
	b.progress(b.done, b.total)
	return n, err
}
