package kubelet

import (
	"cmp"
	"context"
	"crypto/tls"
	"fmt"
	"io"
	"net"
	"net/http"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
)

// answerLimit is longer than a probe's own, which is set for a machine that has no control plane to run.
const answerLimit = 5 * time.Second

// Ready returns why the readiness probe fails, or nil. A probe that runs a command passes,
// since that command is in the image; one that speaks gRPC passes when its port is open.
func (c *Container) Ready(ctx context.Context) error {
	probe := c.Spec.ReadinessProbe
	switch {
	case probe == nil:
		return nil
	case probe.HTTPGet != nil:
		_, err := c.Get(ctx, *probe.HTTPGet)
		return err
	case probe.TCPSocket != nil:
		return c.isOpen(ctx, probe.TCPSocket.Port)
	case probe.GRPC != nil:
		return c.isOpen(ctx, intstr.FromInt32(probe.GRPC.Port))
	}
	return nil
}

func (c *Container) isOpen(ctx context.Context, port intstr.IntOrString) error {
	conn, err := c.DialTarget(ctx, port)
	if err != nil {
		return err
	}
	return conn.Close()
}

// Get asks the process, whatever host the action names. As for a kubelet, any certificate will do,
// and an answer is good if its status is below 400.
func (c *Container) Get(ctx context.Context, action corev1.HTTPGetAction) ([]byte, error) {
	ctx, cancel := context.WithTimeout(ctx, answerLimit)
	defer cancel()
	scheme := strings.ToLower(string(cmp.Or(action.Scheme, corev1.URISchemeHTTP)))
	path := "/" + strings.TrimPrefix(action.Path, "/")
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, scheme+"://localhost"+path, nil)
	if err != nil {
		return nil, err
	}
	for _, header := range action.HTTPHeaders {
		request.Header.Add(header.Name, header.Value)
	}
	request.Host = cmp.Or(request.Header.Get("Host"), request.Host)

	transport := http.Transport{
		DialContext: func(ctx context.Context, _, _ string) (net.Conn, error) {
			return c.DialTarget(ctx, action.Port)
		},
		TLSClientConfig:   &tls.Config{InsecureSkipVerify: true},
		DisableKeepAlives: true,
	}
	response, err := transport.RoundTrip(request)
	if err != nil {
		return nil, err
	}
	defer func() { _ = response.Body.Close() }()
	const sizeLimit = 32 << 20
	body, err := io.ReadAll(io.LimitReader(response.Body, sizeLimit))
	if response.StatusCode >= http.StatusBadRequest {
		return nil, fmt.Errorf("GET %s on port %s gave %s: %.200s", path, action.Port.String(), response.Status, body)
	}
	return body, err
}
