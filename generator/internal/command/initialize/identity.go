package initialize

import (
	"cmp"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/Masterminds/semver/v3"

	"github.com/bundle-gen/bundle-gen/generator/internal/bundle"
	"github.com/bundle-gen/bundle-gen/generator/internal/config"
	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/image"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/kinds"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
)

var (
	electsLeader   = regexp.MustCompile(`(?i)leader.?elect`)
	controllerLike = regexp.MustCompile(`(controller|manager|operator)$`)
	notInLabel     = regexp.MustCompile(`[^a-z0-9]+`)
)

func (a *adoption) findController() {
	all := bundle.Candidates(a.objects)
	var names []string
	for _, o := range all {
		names = append(names, o.Name())
	}
	anyContainer := func(test func(bundle.Container) bool) func(*object.Object) bool {
		return func(o *object.Object) bool { return slices.ContainsFunc(bundle.Containers(o), test) }
	}
	left := bundle.Narrow(all,
		func(o *object.Object) bool { return o.Name() == a.Controller },
		anyContainer(func(c bundle.Container) bool { return electsLeader.Match(object.JSON(c.Node())) }),
		anyContainer(func(c bundle.Container) bool { return bundle.GuessWatch(c).IsSet() }),
		func(o *object.Object) bool { return controllerLike.MatchString(o.Name()) },
		func(o *object.Object) bool { return !o.Is(kinds.DaemonSet) })
	switch {
	case a.Controller != "" && !slices.Contains(names, a.Controller):
		a.report.Errorf(diag.Pos{}, "--controller: the sources have no workload %q%s", a.Controller, diag.Suggest(a.Controller, names))
		return
	case len(left) > 1:
		a.report.Errorf(diag.Pos{}, "several workloads could be the controller: %s; name the main one with --controller, which sets `controller:` in the config", strings.Join(names, ", "))
		return
	case len(left) == 0:
		return
	}
	a.main = bundle.MainContainer(left[0], func(c bundle.Container) bool { return bundle.GuessWatch(c).IsSet() })
	if len(all) > 1 {
		a.cfg.Controller = left[0].Name()
		if len(slices.DeleteFunc(names, func(name string) bool { return name != a.cfg.Controller })) > 1 {
			a.cfg.Controller = left[0].ID().Kind + "/" + a.cfg.Controller
		}
		if a.Controller == "" {
			a.notef("guessed that %s is the controller, of %d workloads", left[0].ID(), len(all))
		}
	}
}

func (a *adoption) findName() {
	var fromProject, fromWorkload string
	if a.repo != "" {
		fromProject = object.Text(firstDocument(object.ReadFile(filepath.Join(a.repo, "PROJECT"))), "projectName")
	}
	if a.main != nil {
		fromWorkload = strings.TrimSuffix(strings.TrimSuffix("-"+a.main.Workload.Name(), "-controller-manager"), "-manager")
	}
	for _, guess := range []struct{ name, from string }{
		{fromProject, "PROJECT"},
		{fromWorkload, "the controller's name"},
		{filepath.Base(config.RealPath(cmp.Or(a.repo, a.Dir))), "the folder's name"},
		{"controller", "nothing better"},
	} {
		if name := strings.Trim(notInLabel.ReplaceAllString(strings.ToLower(guess.name), "-"), "-"); name != "" {
			a.cfg.Name = kinds.Fit(name, kinds.NameLimit)
			a.notef("guessed the name %s, from %s", a.cfg.Name, guess.from)
			return
		}
	}
}

func (a *adoption) findImage() {
	if a.main == nil {
		if len(a.code.packages) > 0 {
			a.notef("found no workload, so the bundles get a standard Deployment; set `image:` to the controller's image")
		}
		return
	}
	ref := image.Split(a.main.Image())
	if image.Check(ref.String()) != nil {
		a.notef("the controller's image %q is not one that can be pulled; set `image:`", ref)
		return
	}
	if _, err := semver.StrictNewVersion(strings.TrimPrefix(ref.Tag, "v")); err == nil {
		a.cfg.Version = ref.Tag
		a.notef("guessed the version %s, from the image's tag", ref.Tag)
		if ref.Digest == "" {
			ref.Tag = ""
		}
	} else {
		a.notef("found no version; set `version:`, or pass --version to generate")
	}
	if a.main.Image() == ref.Repository {
		return // with the key set, an image without a tag would take the version
	}
	a.cfg.Image = ref.String()
	if !strings.Contains(ref.Repository, "/") {
		a.notef("the image %s looks like a placeholder; set `image:` to the one that you publish", a.main.Image())
	}
}
