//go:build unix

package envtest

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"crypto/sha512"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/bundle-gen/bundle-gen/internal/fixture"
	"github.com/bundle-gen/bundle-gen/internal/testbed/controlplane"
)

func archive(t *testing.T) []byte {
	t.Helper()
	var out bytes.Buffer
	zipped := gzip.NewWriter(&out)
	files := tar.NewWriter(zipped)
	for _, name := range []string{"etcd", "kube-apiserver", "kubectl"} {
		header := tar.Header{Name: "controller-tools/envtest/" + name, Mode: 0o755, Size: int64(len(name))}
		fixture.Must(t, files.WriteHeader(&header))
		_, err := files.Write([]byte(name))
		fixture.Must(t, err)
	}
	fixture.Must(t, files.Close())
	fixture.Must(t, zipped.Close())
	return out.Bytes()
}

// offer makes this a machine without a control plane, whose index has an archive that is served as the content.
func offer(t *testing.T, content []byte) *httptest.Server {
	t.Helper()
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path != "/index.yaml" {
			_, _ = w.Write(content)
			return
		}
		fmt.Fprintf(w, "releases: {v1.34.1: {envtest-v1.34.1-%s-%s.tar.gz: {hash: '%x', selfLink: 'http://%s/a.tar.gz'}}}",
			runtime.GOOS, runtime.GOARCH, sha512.Sum512(archive(t)), r.Host)
	}))
	t.Cleanup(server.Close)
	home := t.TempDir()
	for name, value := range map[string]string{
		"BUNDLE_GEN_ENVTEST_INDEX": server.URL + "/index.yaml",
		"HOME":                     home,
		"XDG_CACHE_HOME":           home,
		"PATH":                     "",
		"KUBEBUILDER_ASSETS":       "",
	} {
		t.Setenv(name, value)
	}
	return server
}

func TestTheControlPlaneIsDownloadedOnce(t *testing.T) {
	server := offer(t, archive(t))
	var last [2]int64
	found, err := controlplane.Find(t.Context(), func(done, total int64) { last = [2]int64{done, total} })
	fixture.Must(t, err)
	fixture.Equal(t, "etcd", fixture.Read(t, found.Etcd), "etcd")
	size := int64(len(archive(t)))
	fixture.Equal(t, "the progress", last, [2]int64{size, size})

	server.Close()
	again, err := controlplane.Find(t.Context(), nil)
	fixture.Must(t, err)
	fixture.Equal(t, "the second time", again, found)
}

func TestABrokenDownloadLeavesNothing(t *testing.T) {
	offer(t, archive(t)[:40])
	_, err := controlplane.Find(t.Context(), func(_, _ int64) {})
	if text := fmt.Sprint(err); !strings.Contains(text, "checksum") || !strings.Contains(text, "KUBEBUILDER_ASSETS") {
		t.Errorf("got %v", err)
	}
	fixture.Equal(t, "the cache", fixture.Tree(t, os.Getenv("HOME")), map[string]string{})
}

func TestTheVariableComesBeforeThePath(t *testing.T) {
	offer(t, nil)
	for _, variable := range []string{"PATH", "KUBEBUILDER_ASSETS"} {
		dir := t.TempDir()
		for _, name := range []string{"etcd", "kube-apiserver"} {
			fixture.Must(t, os.WriteFile(filepath.Join(dir, name), nil, 0o755))
		}
		t.Setenv(variable, dir)
		found, err := controlplane.Find(t.Context(), nil)
		fixture.Must(t, err)
		fixture.Equal(t, "with "+variable, found.APIServer, filepath.Join(dir, "kube-apiserver"))
	}
}
