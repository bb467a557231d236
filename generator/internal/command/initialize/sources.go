package initialize

import (
	"cmp"
	"context"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"

	"github.com/bundle-gen/bundle-gen/generator/internal/config"
	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/kinds"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
	"github.com/bundle-gen/bundle-gen/generator/internal/source/chart"
	"github.com/bundle-gen/bundle-gen/generator/internal/source/manifests"
	"github.com/bundle-gen/bundle-gen/generator/internal/writer"
)

var (
	guessedSource = diag.NewNote("init-source", "`init` guessed which manifests are the install.",
		"if it guessed wrong, correct `sources:`, or remove the config and run `bundle-gen init --from PATH`")
	passedOver = diag.NewNote("init-passed-over", "`init` could not read a Go file, or manifests in a usual place.",
		"if it is part of the operator, fix it and run init again")
)

func isRepo(dir string) bool {
	return exists(dir, "go.mod") || exists(dir, "PROJECT") || exists(dir, "config", "default")
}

// findInstall reads what --from names, or looks for the install in a repository.
func (a *adoption) findInstall(ctx context.Context) {
	from := cmp.Or(a.From, a.Dir)
	info, err := os.Stat(from)
	if from != "-" && err != nil {
		a.report.Errorf(diag.Pos{File: from}, "no such file or folder; "+
			"--from takes a repository, a kustomization, a chart, a YAML file, or - for standard input")
		return
	}
	isFolder := from != "-" && info.IsDir()
	if isFolder && a.needsSearch(from) {
		a.useRepo(from)
		a.search(ctx)
		return
	}

	if isRepo(a.Dir) || exists(a.Dir, ".git") {
		a.useRepo(a.Dir)
	} else {
		a.scanGo("")
	}
	switch {
	case from == "-":
		a.readStdin()
	case chart.Is(from):
		a.readChart(ctx, from)
		a.addCommittedCRDs()
	default:
		a.say("reading %s", from)
		a.read(from)
	}
}

// needsSearch tells a repository from a folder that is one install.
func (a *adoption) needsSearch(folder string) bool {
	if isRepo(folder) || exists(folder, ".git") {
		return true
	}
	if chart.Is(folder) || manifests.Kustomization(folder) != "" {
		return false
	}
	l := layoutOf(folder)
	return len(l.modules)+len(l.charts) > 0 || a.From == "" && len(l.kustomizations) > 0
}

func (a *adoption) useRepo(root string) {
	a.layout = layoutOf(root)
	a.useModuleOf(".")
}

// useModuleOf takes the Go that belongs to a place of the repository.
func (a *adoption) useModuleOf(place string) {
	repo := a.layout.path(a.layout.moduleOf(place))
	if a.code == nil || repo != a.repo {
		a.scanGo(repo)
	}
}

func (a *adoption) search(ctx context.Context) {
	a.say("looking for the install in %s", a.layout.root)
	if candidates := a.layout.candidates(a.words); len(candidates) > 0 {
		a.chooseInstall(ctx, candidates)
	}
	if a.report.Failed() || len(a.objects) > 0 {
		return
	}
	if found := a.layout.kustomizations; len(found) > 0 && len(a.code.Marked) == 0 {
		if len(a.layout.committedCRDs(a.isOwnCRD)) == 0 {
			a.report.Errorf(diag.Pos{File: a.layout.root},
				"cannot tell which kustomization is the whole install; name it with --from: %s", some(found))
		}
	}
	a.addCommittedCRDs()
}

// read adds a file, a folder or a kustomization to the sources.
func (a *adoption) read(path string) {
	a.cfg.Sources.Manifests = append(a.cfg.Sources.Manifests, a.relative(path))
	a.objects = append(a.objects, manifests.ReadPath(path, a.report)...)
}

func (a *adoption) readStdin() {
	var err error
	a.piped = []byte{}
	if a.Stdin != nil {
		a.piped, err = object.ReadAll("standard input", a.Stdin)
		a.report.Add(err)
	}
	a.objects = manifests.Parse("standard input", a.piped, a.report)
	taken := func(stem string) bool {
		_, err := os.Lstat(filepath.Join(a.Dir, stem+".yaml")) // a link that leads nowhere is the user's too
		return err == nil
	}
	a.cfg.Sources.Manifests = []string{kinds.Free("install", taken) + ".yaml"}
}

// findOutput steers clear of a chart or kustomization that the user keeps by hand.
func (a *adoption) findOutput() {
	inUse := func(folder string) bool {
		entries, _ := os.ReadDir(a.cfg.Path(folder))
		return len(entries) > 0 || writer.CheckFolder(a.cfg.Path(folder)) != nil
	}
	if exists(a.Dir, writer.InventoryName) {
		return
	}
	a.useOutput(a.cfg.Output)
	for n := 1; slices.ContainsFunc(a.cfg.OutputFolders(), inUse); n++ {
		parent := "bundles"
		if n > 1 {
			parent += "-" + strconv.Itoa(n)
		}
		a.useOutput(config.OutputIn(parent))
	}
}

func (a *adoption) useOutput(output config.Output) {
	a.cfg.Output = config.Output{Folders: maps.Clone(output.Folders)}
	if a.cfg.HasOwnChart() {
		delete(a.cfg.Output.Folders, config.HelmOutput)
	}
}
