package workload

import (
	"maps"
	"net"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
)

// MetricsAddress is where a flag or a variable may have a program serve its metrics.
type MetricsAddress struct {
	// Port is 0 if the value names none, which is how metrics are switched off.
	Port       int
	IsLoopback bool
	// IsUsualFlag is set for a name that leaves no doubt. Any other may be a collector's address, or an interval.
	IsUsualFlag bool
}

var usualMetricsFlag = regexp.MustCompile(`(?i)^-+metrics?[-.]?(bind|listen)?-?(addr|address|port)$`)

// MetricsAddresses reads the flags of a command line, then the variables, whose names mention metrics.
func MetricsAddresses(words []string, env Environment) []MetricsAddress {
	var addresses []MetricsAddress
	read := func(name, value string) {
		if strings.Contains(strings.ToLower(name), "metric") {
			addresses = append(addresses, metricsAddressOf(name, value))
		}
	}
	// One word may be a whole line for a shell.
	for _, use := range flagsIn(strings.Fields(strings.Join(words, " ")), 0).All {
		read(use.Flag, env.Expand(use.Value).Value)
	}
	for _, name := range slices.Sorted(maps.Keys(env)) {
		read(name, env[name].Value)
	}
	return addresses
}

func metricsAddressOf(name, value string) MetricsAddress {
	value = strings.Trim(value, `"';`)
	host, port, err := net.SplitHostPort(value)
	if err != nil {
		port = value
	}
	address := MetricsAddress{
		IsLoopback:  host == "localhost" || net.ParseIP(host).IsLoopback(),
		IsUsualFlag: usualMetricsFlag.MatchString(name),
	}
	if number, _ := strconv.Atoi(port); validation.IsValidPortNum(number) == nil {
		address.Port = number
	}
	return address
}

// FlaggedMetricsPort returns the port on which a flag has the container serve metrics to other pods, or 0.
func (c Container) FlaggedMetricsPort() int {
	env := c.Environment(func(string) *object.Object { return nil })
	for _, address := range slices.Backward(MetricsAddresses(c.Words(), env)) {
		switch {
		case !address.IsUsualFlag:
		case address.IsLoopback:
			return 0
		default:
			return address.Port
		}
	}
	return 0
}
