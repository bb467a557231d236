package generator

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/bundle-gen/bundle-gen/generator/internal/command/diff"
	"github.com/bundle-gen/bundle-gen/generator/internal/config"
	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
	"github.com/bundle-gen/bundle-gen/generator/internal/format/helm"
	"github.com/bundle-gen/bundle-gen/generator/internal/install"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
	"github.com/bundle-gen/bundle-gen/generator/internal/plan"
)

// side is a service with its chart's plan, or else the install in a file or a chart.
type side struct {
	whole, chart *plan.Plan
	file         *install.Install
	origin       diff.Origin
	// written is the chart that file is rendered from, or nil.
	written *usedChart
	// values is the schema of its chart, or nil.
	values []byte
}

// sideOptions say how a side is read.
type sideOptions struct {
	RenderOptions
	// wantsChart has a service stand for its chart, as its users install that.
	wantsChart bool
}

func (s side) isService() bool { return s.whole != nil }

func (s side) namespace() string {
	if s.file != nil {
		return s.file.Namespace
	}
	return s.whole.Offer.Namespace
}

func isService(path string) bool {
	_, err := os.Stat(filepath.Join(path, config.FileName))
	return err == nil
}

const gitPrefix = "git:"

// readSide reads one argument. A side's notes are generate's to give, so it reports only errors.
func readSide(ctx context.Context, arg, other string, options sideOptions, report *diag.Report) side {
	if strings.HasPrefix(arg, gitPrefix) {
		s, err := readRevision(ctx, arg, other, options)
		report.Add(err)
		return s
	}
	s, err := readPath(ctx, arg, options)
	report.Add(err)
	return s
}

// readRevision reads git:REVISION:PATH. Without a path it takes the other side's, if that is a service or a chart.
func readRevision(ctx context.Context, arg, other string, options sideOptions) (side, error) {
	revision, path, hasPath := strings.Cut(strings.TrimPrefix(arg, gitPrefix), ":")
	if !hasPath && (isService(other) || isChart(other)) {
		path = other
	}
	path = cmp.Or(path, ".")

	folder, err := os.MkdirTemp("", "bundle-gen-")
	if err != nil {
		return side{}, err
	}
	defer func() { _ = os.RemoveAll(folder) }()
	there, err := diff.Checkout(ctx, revision, path, folder)
	if err != nil {
		return side{}, err
	}
	if _, err := os.Stat(there); err != nil || !hasPath && !isService(there) && !isChart(there) {
		return side{}, fmt.Errorf("%s: that revision has no bundle-gen.yaml, chart or manifest at %s; "+
			"name what was released then, as in git:%s:config/default or git:%[3]s:deploy/install.yaml", arg, path, revision)
	}

	s, err := readPath(ctx, there, options)
	inRevision := strings.NewReplacer(diff.TreeIn(folder)+string(filepath.Separator), gitPrefix+revision+":").Replace
	if err != nil {
		return side{}, errors.New(inRevision(err.Error()))
	}
	if s.written != nil {
		s.written.Path = inRevision(s.written.Path)
	}
	return s, nil
}

func readPath(ctx context.Context, path string, options sideOptions) (side, error) {
	var report diag.Report
	var s side
	switch {
	case isService(path) && options.wantsChart:
		if b := build(ctx, path, options.overrides(), &report); b != nil {
			s.written = b.chartForValues(&report)
		}
		return s, report.Err()
	case !isService(path) && isChart(path):
		s.written = openChart(path, nil, &report)
		return s, report.Err()
	case !isService(path):
		s = readFiles(ctx, path, options.RenderOptions, &report)
		return s, report.Err()
	}
	s.whole, s.chart = loadBoth(ctx, path, options.overrides(), &report)
	if !report.Failed() && s.hasChart() {
		s.values = helm.Format(s.chart, &report)["values.schema.json"]
	}
	return s, report.Err()
}

func readFiles(ctx context.Context, path string, options RenderOptions, report *diag.Report) side {
	options = RenderOptions{InstallScope: options.InstallScope, Namespace: options.Namespace, Stdin: options.Stdin}
	// The text is read a second time for its comments, which a pipe does not allow.
	if info, err := os.Stat(path); err == nil && info.Mode()&os.ModeNamedPipe != 0 {
		text, err := object.ReadFile(path)
		report.Add(err)
		path = "-"
		options.Stdin = bytes.NewReader(text)
	}
	var piped bytes.Buffer
	if options.Stdin != nil {
		options.Stdin = io.TeeReader(options.Stdin, &piped)
	}
	file := options.readable(ctx, "", []string{path}, nil, report)
	if file == nil {
		return side{}
	}

	origin := diff.OriginOf(file, func(name string) []byte {
		if path == "-" {
			return piped.Bytes()
		}
		text, _ := object.ReadFile(name) // what kustomize built has no file, and no comments
		return text
	})
	return side{file: file, origin: origin}
}
