package kubelet

import (
	"fmt"
	"net"
	"strings"
	"testing"

	"github.com/bundle-gen/bundle-gen/internal/fixture"
)

func TestPathsInMountsAreLedToTheRoot(t *testing.T) {
	for text, want := range map[string]string{
		"/etc/app":                      "/root/etc/app",
		"--key=/etc/app/key":            "--key=/root/etc/app/key",
		"FILES=/etc/app/a:/etc/b,/data": "FILES=/root/etc/app/a:/etc/b,/root/data",
		"/etc/apple":                    "/etc/apple",
		"https://host/etc/app":          "https://host/etc/app",
	} {
		fixture.Equal(t, text, relocate([]string{text}, []string{"/etc/app/", "/data"}, "/root")[0], want)
	}
}

func TestPathsInABinaryBecomeRelative(t *testing.T) {
	binary := []byte("/var/run/a/token /run/a /data /etc/other")
	tops := makeRelative(binary, []string{"/run/a", "/var/run/a", "/data", "/opt/absent"})
	fixture.Equal(t, "the binary", string(binary), "_var/run/a/token _run/a /data /etc/other")
	fixture.Equal(t, "the first steps", tops, []string{"run", "var"})
}

func TestAPortThatIsTakenIsReplaced(t *testing.T) {
	other, err := net.Listen("tcp", loopback+":0")
	fixture.Must(t, err)
	defer func() { _ = other.Close() }()
	taken := other.Addr().(*net.TCPAddr).Port

	for format, isOwn := range map[string]bool{
		"--metrics-bind-address=:%d":   true,
		"0.0.0.0:%d":                   true,
		"--listen=localhost:%d":        true,
		"METRICS_PORT=%d":              true,
		"--database=db.example.com:%d": false,
	} {
		texts := []string{fmt.Sprintf(format, taken)}
		ports, err := claimPorts([]int{taken}, nil, texts)
		if !isOwn {
			fixture.Equal(t, fmt.Sprint(err), strings.Contains(fmt.Sprint(err), "is in use on this machine"), true)
			continue
		}
		fixture.Must(t, err)
		fixture.Equal(t, "it keeps the port", ports[taken] == taken, false)
		fixture.Equal(t, "the text", texts[0], fmt.Sprintf(format, ports[taken]))
	}

	ports, err := claimPorts(nil, []int{taken})
	fixture.Must(t, err)
	_, err = hostProcess{ports: ports}.Dial(t.Context(), taken)
	fixture.Equal(t, "dialling it", fmt.Sprint(err), fmt.Sprintf("port %d is another program's on this machine", taken))
}
