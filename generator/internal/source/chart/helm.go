package chart

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/Masterminds/semver/v3"

	"github.com/bundle-gen/bundle-gen/generator/internal/config"
	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
)

// timeLimit is for one run of Helm.
var timeLimit = time.Minute

// Environment keeps what a version manager's shim needs, and drops all that could lead Helm to a
// plugin, a repository or another cluster. home is a folder of its own.
func Environment(env []string, home, kubeconfig string) []string {
	env = slices.DeleteFunc(slices.Clone(env), func(entry string) bool {
		return strings.HasPrefix(entry, "HELM_") || strings.HasPrefix(entry, "KUBE")
	})
	return append(env,
		"KUBECONFIG="+kubeconfig,
		"KUBECACHEDIR="+home,
		"HELM_NO_PLUGINS=1",
		"HELM_CACHE_HOME="+home,
		"HELM_CONFIG_HOME="+home,
		"HELM_DATA_HOME="+home)
}

// Write puts files into a scratch folder.
func Write(dir string, files Files) error {
	for name, text := range files {
		path := filepath.Join(dir, filepath.FromSlash(name))
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, text, 0o600)); err != nil {
			return err
		}
	}
	return nil
}

// Flags returns those that keep Helm off the network for this chart.
func (c *Chart) Flags() []string {
	if c.fetchesSchema {
		return []string{"--skip-schema-validation"}
	}
	return nil
}

// newestMinor is the Kubernetes that a chart is rendered for. Each Helm would assume another.
const newestMinor = 34

// kubernetes returns the newest version up to that one which the chart allows.
func (c *Chart) kubernetes() string {
	allowed, err := semver.NewConstraint(c.kubeVersion)
	for minor := uint64(newestMinor); minor > 0 && err == nil; minor-- {
		if version := semver.New(1, minor, 0, "", ""); allowed.Check(version) {
			return version.String()
		}
	}
	return semver.New(1, newestMinor, 0, "", "").String()
}

// template returns what `helm template` prints. zone is the time zone that the chart sees.
func (c *Chart) template(ctx context.Context, r Release, zone string) ([]byte, error) {
	program, err := exec.LookPath("helm")
	if err != nil {
		return nil, diag.Errorf(diag.Pos{File: c.Path}, "reading a chart needs Helm 3 or 4, and helm is not on the PATH; "+
			"install it (https://helm.sh/docs/intro/install)")
	}
	dir, err := os.MkdirTemp("", "bundle-gen-chart-")
	if err != nil {
		return nil, err
	}
	defer func() { _ = os.RemoveAll(dir) }()
	args, err := c.stage(dir, r)
	if err != nil {
		return nil, err
	}

	limited, cancel := context.WithTimeout(ctx, timeLimit)
	defer cancel()
	out := &boundedBuffer{stop: cancel}
	said := &boundedBuffer{stop: cancel}
	cmd := exec.CommandContext(limited, program, args...)
	cmd.Env = append(Environment(os.Environ(), dir, filepath.Join(dir, "no-cluster")), "TZ="+zone)
	cmd.Stdout = out
	cmd.Stderr = said
	cmd.WaitDelay = time.Second // a shim's child may outlive it
	err = cmd.Run()
	switch {
	case err == nil:
		return out.text.Bytes(), nil
	case ctx.Err() != nil:
		return nil, ctx.Err()
	case out.isFull:
		return nil, diag.Errorf(diag.Pos{File: c.Path}, "what the chart renders is %w of %d MiB; "+
			"look for a loop in its templates", object.ErrLimit, object.MaxSize>>20)
	case errors.Is(limited.Err(), context.DeadlineExceeded):
		return nil, diag.Errorf(diag.Pos{File: c.Path}, "Helm did not render the chart within the time limit of %d s; "+
			"look for a loop in its templates", int(timeLimit.Seconds()))
	}
	return nil, c.Failure(cmp.Or(said.text.String(), err.Error()), r.ValuesHint)
}

// stage writes the chart and its values into a folder, and returns Helm's arguments.
func (c *Chart) stage(dir string, r Release) ([]string, error) {
	folder := filepath.Join(dir, "chart")
	args := []string{
		"template", r.Name, folder, "--namespace", r.Namespace, "--include-crds", "--kube-version", c.kubernetes(),
	}
	values, err := WriteValues(dir, r.Values)
	if err = errors.Join(err, Write(folder, c.Files)); err != nil {
		return nil, fmt.Errorf("%s: no scratch copy can be made: %w", c.Path, err)
	}
	return slices.Concat(args, values, c.Flags()), nil
}

// WriteValues puts each layer into a file of a scratch folder, and returns Helm's arguments for them.
func WriteValues(dir string, layers []config.Values) ([]string, error) {
	var args []string
	for i, layer := range layers {
		file := filepath.Join(dir, "values-"+strconv.Itoa(i)+".yaml")
		text, err := object.YAML(layer.Root)
		if err = errors.Join(err, os.WriteFile(file, text, 0o600)); err != nil {
			return nil, err
		}
		args = append(args, "--values", file)
	}
	return args, nil
}

// boundedBuffer stops a program whose output passes the limit.
type boundedBuffer struct {
	text   bytes.Buffer
	stop   func()
	isFull bool
}

func (b *boundedBuffer) Write(more []byte) (int, error) {
	if b.text.Len()+len(more) > object.MaxSize {
		b.isFull = true
		b.stop()
		return 0, object.ErrLimit
	}
	return b.text.Write(more)
}
