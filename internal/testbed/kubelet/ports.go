package kubelet

import (
	"context"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"time"

	"github.com/gofrs/flock"
	"k8s.io/apimachinery/pkg/util/intstr"
)

// lockPorts makes the containers that run on the host take turns, those of other runs too: all want the same ports.
func lockPorts(ctx context.Context) (release func(), err error) {
	cache, err := os.UserCacheDir()
	if err != nil {
		cache = os.TempDir()
	}
	dir := filepath.Join(cache, "bundle-gen")
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return nil, err
	}
	lock := flock.New(filepath.Join(dir, "ports.lock"))
	if _, err := lock.TryLockContext(ctx, 100*time.Millisecond); err != nil {
		return nil, fmt.Errorf("waiting for another run without isolation to free the ports: %w", err)
	}
	return func() { _ = lock.Unlock() }, nil
}

// declaredPorts are those that the container lists, or is probed on.
func (c *Container) declaredPorts() []int {
	var ports []int
	for _, p := range c.Spec.Ports {
		ports = append(ports, int(p.ContainerPort))
	}
	var probed intstr.IntOrString
	switch probe := c.Spec.ReadinessProbe; {
	case probe == nil:
	case probe.HTTPGet != nil:
		probed = probe.HTTPGet.Port
	case probe.TCPSocket != nil:
		probed = probe.TCPSocket.Port
	case probe.GRPC != nil:
		probed = intstr.FromInt32(probe.GRPC.Port)
	}
	if number, known := PortOf(c.Spec, probed); known && number != 0 {
		ports = append(ports, number)
	}
	return ports
}

// ownPort matches an argument or a variable that says where to listen. Its group is the port.
var ownPort = regexp.MustCompile(`(?i)(?:(?:^|=)(?:0\.0\.0\.0|\[::\])?:|(?:bind|listen)[^=]*=\S*:|port=)(\d+)$`)

// claimPorts returns the host's port for each that the process may listen on. One that another program has is
// replaced in the texts that set it. If no text does, that is an error for a declared port.
func claimPorts(declared, further []int, lists ...[]string) (map[int]int, error) {
	ports := map[int]int{}
	for _, port := range slices.Concat(declared, further) {
		if isFree(port) {
			ports[port] = port
		}
	}
	for _, texts := range lists {
		for i, text := range texts {
			match := ownPort.FindStringSubmatch(text)
			if match == nil {
				continue
			}
			port, _ := strconv.Atoi(match[1])
			// NAME_PORT=5432 may as well be a port to connect to.
			isWanted := slices.Contains(declared, port) || slices.Contains(further, port)
			stem := text[:len(text)-len(match[1])]
			if port == 0 || !isWanted && stem[len(stem)-1] != ':' {
				continue
			}
			if ports[port] == 0 {
				ports[port] = freeOr(port)
			}
			texts[i] = stem + strconv.Itoa(ports[port])
		}
	}
	for _, port := range declared {
		if ports[port] == 0 {
			return nil, fmt.Errorf("the controller's port %d is in use on this machine, and no argument sets it; "+
				"stop the program that has it, or run with isolation", port)
		}
	}
	return ports, nil
}

func isFree(port int) bool {
	// Some systems let a program listen on all addresses while another has the port on loopback.
	for _, host := range []string{loopback, ""} {
		listener, err := net.Listen("tcp", net.JoinHostPort(host, strconv.Itoa(port)))
		if err != nil {
			return false
		}
		_ = listener.Close()
	}
	return true
}

// freeOr returns the port if it is free, or else one that is.
func freeOr(port int) int {
	if isFree(port) {
		return port
	}
	listener, err := net.Listen("tcp", net.JoinHostPort(loopback, "0"))
	if err != nil {
		return 0
	}
	defer func() { _ = listener.Close() }()
	return listener.Addr().(*net.TCPAddr).Port
}
