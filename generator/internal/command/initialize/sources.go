package initialize

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/bundle-gen/bundle-gen/generator/internal/bundle"
	"github.com/bundle-gen/bundle-gen/generator/internal/config"
	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/kinds"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
	"github.com/bundle-gen/bundle-gen/generator/internal/source/manifests"
	"github.com/bundle-gen/bundle-gen/generator/internal/writer"
)

var (
	guessedSource = diag.NewNote("init-source", "`init` guessed which manifests are the install.", "")
	passedOver    = diag.NewNote("init-passed-over", "`init` could not read a Go file, or manifests in a usual place.",
		"if it is part of the operator, mend it and run init again")
)

const kubebuilderPlace = "config/default"

// usualPlaces are where repositories keep their whole install, best first.
var usualPlaces = []string{
	kubebuilderPlace, "config/overlays/default", "config/release", ".",
	"dist/install.yaml", "install.yaml", "bundle.yaml", "deploy", "manifests", "config",
}

func isRepo(dir string) bool {
	return exists(dir, "go.mod") || exists(dir, "PROJECT") || exists(dir, "config", "default")
}

func (a *adoption) findManifests() {
	from := cmp.Or(a.From, a.Dir)
	if isRepo(a.Dir) {
		a.repo = a.Dir
	}
	switch {
	case from == "-":
		a.readStdin()
	case !exists(from):
		a.report.Errorf(diag.Pos{File: from}, "no such file or folder; "+
			"--from takes a repository, a kustomization, a YAML file, or - for standard input")
	case isRepo(from):
		a.repo = from
		a.readRepo()
	default:
		a.read(from, a.report)
	}
}

func (a *adoption) read(path string, report *diag.Report) {
	a.cfg.Sources.Manifests = []string{a.relative(path)}
	a.objects = manifests.ReadPath(path, report)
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

// readRepo takes the first usual place that holds a workload. Where kubebuilder's
// own place is there, its errors are the user's to mend.
func (a *adoption) readRepo() {
	for _, place := range usualPlaces {
		path := filepath.Join(a.repo, filepath.FromSlash(place))
		// A folder of kustomizations holds alternatives, not one install.
		isOneInstall := manifests.Kustomization(path) != "" || place != "." && len(kustomizationsIn(path)) == 0
		if !exists(path) || !isOneInstall {
			continue
		}
		var trial diag.Report
		a.read(path, &trial)
		switch {
		case trial.Failed() && place == kubebuilderPlace:
			a.report.Add(trial.Err())
			a.report.Errorf(diag.Pos{File: path},
				"mend this first (`make manifests` writes the generated files that it lists), "+
					"or name another source with --from")
			return
		case trial.Failed():
			a.report.Note(passedOver.At(nowhere, "passed over %s: %s", path, firstLine(trial.Err())))
		case place == kubebuilderPlace || len(bundle.Candidates(a.objects)) > 0:
			a.report.Note(guessedSource.At(nowhere, "guessed that the install is %s", path).
				Advise("--from names another"))
			return
		}
	}
	a.cfg.Sources.Manifests = nil
	a.objects = nil
	if found := kustomizationsIn(filepath.Join(a.repo, "config")); len(found) > 0 {
		a.report.Errorf(diag.Pos{File: a.repo},
			"cannot tell which kustomization is the whole install; name it with --from: %s", strings.Join(found, ", "))
	}
}

// kustomizationsIn returns the outermost kustomizations below a folder.
func kustomizationsIn(dir string) []string {
	var found []string
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		path := filepath.Join(dir, entry.Name())
		switch {
		case !entry.IsDir():
		case manifests.Kustomization(path) != "":
			found = append(found, path)
		default:
			found = append(found, kustomizationsIn(path)...)
		}
	}
	return found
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
	for n := 1; slices.ContainsFunc(a.cfg.OutputFolders(), inUse); n++ {
		parent := "bundles"
		if n > 1 {
			parent += "-" + strconv.Itoa(n)
		}
		a.cfg.Output = config.OutputIn(parent)
	}
}
