//go:build e2e

package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/bundle-gen/bundle-gen/internal/fixture"
)

// withoutCluster runs bundle-gen as it is, and has Helm and kubectl only render. verify gets
// as far as looking for its control plane. Other tests install, and build the program in each way.
const withoutCluster = `set -eo pipefail
bundle-gen() {
  if [[ $1 != verify ]]; then command bundle-gen "$@"; return; fi
  ! KUBEBUILDER_ASSETS=/none command bundle-gen "$@" --no-isolation 2>errors
  grep -q 'KUBEBUILDER_ASSETS has no control plane' errors || { cat errors >&2; false; }
}
helm() {
  case $1 in
  push) test -f "$2" ;;
  template) command helm "$@" ;;
  *) shift; for word; do shift; [[ $word =~ ^--(reuse-values|cleanup-on-fail|take-ownership)$ ]] || set -- "$@" "$word"; done; command helm template "$@" ;;
  esac
}
kubectl() {
  case "$*" in
  get*) cat cluster.yaml ;;
  *" -k "*) command kubectl kustomize "${@: -1}" ;;
  *" -f -") grep -c '^kind:' ;;
  esac
}
go() { :; }; make() { :; }; cd() { :; }; tar() { :; }; source() { :; }
EDITOR=true
`

const documentedKinds = `---
{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: appcatalogs.example.com}, spec: {group: example.com, scope: Cluster,
  names: {kind: AppCatalog, plural: appcatalogs}, versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}]}}
`

const storedCatalog = "{apiVersion: example.com/v1, kind: AppCatalog, metadata: {name: a}}"

// documented returns a folder with all that a page's commands name.
func documented(t *testing.T, script string) shell {
	sh := on(t)
	if strings.Contains(script, "helm/crds") {
		sh.dir = fixture.Service(t, "preset")
		fixture.Write(t, sh.dir+"/helm/crds/old.yaml", "")
	} else {
		sh.dir = fixture.Folder(t, fixture.Tree(t, example))
		sh.run("sh", "-c", `mkdir -p services path/to config/overlays; cp -R deploy/olm path/to/bundle; cp -R deploy/helm chart
			mkdir charts; cp -R chart charts/widget
			for to in config/default config/overlays/release; do mkdir $to; bundle-gen render >$to/all.yaml; echo 'resources: [all.yaml]' >$to/kustomization.yaml; done`)
	}
	for path, text := range map[string]string{
		"my-values.yaml": "", "production.yaml": "", "tenants.yaml": "{profile: admin, tenants: [{namespace: team-a}]}", "ca.crt": "-----BEGIN CERTIFICATE-----\n-----END CERTIFICATE-----\n", "kinds.yaml": documentedKinds, "cluster.yaml": storedCatalog, "stored.yaml": storedCatalog,
		"extension.yaml": "{apiVersion: olm.operatorframework.io/v1, kind: ClusterExtension, spec: {namespace: ops}}",
	} {
		fixture.Write(t, filepath.Join(sh.dir, path), text)
	}
	const small = "apiVersion: bundle-gen/v1\nname: small\nsources: {manifests: "
	for _, name := range []string{"widget", "gadget"} {
		fixture.Write(t, sh.dir+"/services/"+name+"/bundle-gen.yaml", small+"../../kinds.yaml}")
	}
	sh.run("bundle-gen", "generate", "services/...")
	switch {
	case strings.Contains(script, "bundle-gen migrate"):
		fixture.Write(t, sh.dir+"/bundle-gen.yaml", small+"kinds.yaml}\ntwins: [{of: AppCatalog, kind: Catalog}]")
	case strings.Contains(script, "bundle-gen init"):
		fixture.Must(t, os.Remove(sh.dir+"/bundle-gen.yaml"))
	}
	sh.run("sh", "-c", tagged)
	return sh
}

const tagged = "git init -q && git add . && git -c user.name=t -c user.email=t@example.com -c commit.gpgsign=false commit -qm first && git tag v1.2.0"

func manual(t *testing.T) []string {
	pages, err := filepath.Glob(fixture.Root("docs", "*.md"))
	fixture.Must(t, err)
	return append(pages, fixture.Root("README.md"))
}

// docStep is a whole sh block, or one command of a console block with the output that is shown.
type docStep struct {
	command, output string
	isShown         bool
}

func stepsOf(page string) (steps []docStep) {
	for _, block := range regexp.MustCompile("(?s)```(sh|console)\n(.*?)```").FindAllStringSubmatch(page, -1) {
		if block[1] == "sh" {
			steps = append(steps, docStep{command: block[2]})
			continue
		}
		for _, shown := range strings.Split("\n"+block[2], "\n$ ")[1:] {
			command, output, _ := strings.Cut(shown, "\n")
			steps = append(steps, docStep{command, output, true})
		}
	}
	return steps
}

// check runs the step, which must fail only if it shows an error, and looks for each line that it shows.
func (s docStep) check(sh shell, prelude string) {
	t := sh.t
	t.Helper()
	printed, _, err := sh.try("bash", "-eo", "pipefail", "-c", "exec 2>&1\n"+prelude+s.command)
	if (err != nil) != strings.Contains(s.output, ": error [") {
		t.Fatalf("%s: ended with %v:\n%s", s.command, err, printed)
	}
	rest := printed
	for line := range strings.Lines(s.output) {
		at := shownLine(strings.TrimSuffix(line, "\n")).FindStringIndex(rest)
		if at == nil {
			t.Fatalf("%s: the page shows %q, and the output is:\n%s", s.command, line, printed)
		}
		rest = rest[at[1]:]
	}
}

// shownLine matches a line of output. "…" stands for any text, and a number for any number.
func shownLine(line string) *regexp.Regexp {
	if line == "…" || line == "" {
		return regexp.MustCompile("")
	}
	pattern := regexp.MustCompile(`\d+ *`).ReplaceAllLiteralString(regexp.QuoteMeta(line), `\d+ *`)
	return regexp.MustCompile("(?m)^" + strings.ReplaceAll(pattern, "…", ".*") + "$")
}

// shownOn has, for a page, the commands that turn a copy of the example into what its output is about.
// $PAGE/N.yaml is the page's Nth YAML block, and $ROOT is this repository.
var shownOn = map[string]string{
	"getting-started.md": `rm -r deploy .bundle-gen-files; cp $PAGE/1.yaml bundle-gen.yaml`,
	"customising.md":     `cat $PAGE/1.yaml >>bundle-gen.yaml`,
	"olm.md":             `rm -r deploy`,
	"kyma.md":            `sed -i '/^version:/d; /^image:/d' bundle-gen.yaml; cat $PAGE/1.yaml >>bundle-gen.yaml; mv config/samples/widget.yaml config/samples/default.yaml`,
	"lint.md":            `sed -i 's/resources=configmaps/resources=configmap;configmaps/' internal/controller/widget.go`,
	"releasing.md":       tagged + `; sed -i 's/create;update/&;delete/' internal/controller/widget.go`,
	"ack.md":             `rm -r ./*; cp -R "$ROOT"/testdata/preset/{apis,config,pkg,metadata.yaml} "$ROOT"/go.{mod,sum} .`,
	"adopting.md":        beforeBundleGen,
	"keeping-a-chart.md": beforeBundleGen + `; bundle-gen init`,
	"fleets.md": `bundle-gen render >$PAGE/install.yaml; rm -r ./*; cp $PAGE/1.yaml fleet.yaml
		for name in gadget widget; do mkdir -p services/$name; cp $PAGE/install.yaml services/$name; sed "s/widget/$name/" $PAGE/2.yaml >services/$name/bundle-gen.yaml; done`,
	"twins.md": `cp "$ROOT"/e2e/testdata/shown-twins/* .; cat $PAGE/1.yaml >>bundle-gen.yaml`,
}

const beforeBundleGen = `rm -r ./*; cp -R "$ROOT"/examples/lamp-controller/. "$ROOT"/e2e/testdata/walk-through/. .
	rm bundle-gen.yaml .bundle-gen-files charts/lamp/templates/_bundle-gen*`

// TestTheDocumentedOutputIsReal leaves out verify, which takes long: the walk-through runs it.
func TestTheDocumentedOutputIsReal(t *testing.T) {
	t.Parallel()
	for _, page := range manual(t) {
		name, text := filepath.Base(page), fixture.Read(t, page)
		steps := slices.DeleteFunc(stepsOf(text), func(s docStep) bool {
			return !s.isShown || strings.HasPrefix(s.command, "bundle-gen verify")
		})
		if len(steps) == 0 || name == walkThrough {
			continue
		}
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			blocks := map[string]string{}
			for i, block := range regexp.MustCompile("(?s)```yaml\n(.*?)```").FindAllStringSubmatch(text, -1) {
				blocks[fmt.Sprint(i+1, ".yaml")] = block[1]
			}
			sh := on(t)
			sh.dir, sh.env = fixture.Folder(t, fixture.Tree(t, example)), []string{"LC_ALL=C", "PAGE=" + fixture.Folder(t, blocks), "ROOT=" + fixture.Root()}
			sh.run("bash", "-ec", shownOn[name])
			for _, step := range steps {
				step.check(sh, "go() { :; }; cd() { :; }\n")
			}
		})
	}
}

func TestTheDocumentedCommandsRun(t *testing.T) {
	t.Parallel()
	scripts := map[string]string{}
	for _, page := range manual(t) {
		for _, step := range stepsOf(fixture.Read(t, page)) {
			if !step.isShown && filepath.Base(page) != walkThrough {
				scripts[filepath.Base(page)] += step.command
			}
		}
	}
	for line := range strings.Lines(on(t).run("bundle-gen", "__complete", "")) {
		if command, _, ok := strings.Cut(line, "\t"); ok && command != "help" && command != "completion" {
			_, examples, _ := strings.Cut(on(t).run("bundle-gen", command, "--help"), "Examples:\n")
			examples, _, _ = strings.Cut(examples, "\n\n")
			fixture.Equal(t, command+" has an example", examples != "", true)
			for example := range strings.Lines(examples) {
				scripts[strings.TrimSpace(example)] = example
			}
		}
	}
	for name, script := range scripts {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			documented(t, script).run("bash", "-c", withoutCluster+strings.ReplaceAll(script, "&&", ";"))
		})
	}
}

func TestTheDocumentedLinksLeadSomewhere(t *testing.T) {
	t.Parallel()
	for _, page := range append(manual(t), example+"/README.md", keptExample+"/README.md") {
		text := fixture.Read(t, page)
		for _, link := range regexp.MustCompile(`\]\(([\w./-]*)(#[\w-]+)?\)`).FindAllStringSubmatch(text, -1) {
			target := page
			if link[1] != "" {
				target = filepath.Join(page, "..", link[1])
			}
			if _, err := os.Stat(target); err != nil || link[2] != "" && !slices.Contains(anchors(fixture.Read(t, target)), link[2]) {
				t.Errorf("%s: the link %s leads nowhere", page, link[0])
			}
		}
	}
	readme := fixture.Read(t, fixture.Root("README.md"))
	for _, page := range manual(t) {
		if name := filepath.Base(page); name != "README.md" && !strings.Contains(readme, "](docs/"+name+") |") {
			t.Errorf("the README's table of pages lacks %s", name)
		}
	}
}

func anchors(page string) (found []string) {
	for _, heading := range regexp.MustCompile(`(?m)^#+ (.*)`).FindAllStringSubmatch(page, -1) {
		found = append(found, "#"+strings.ReplaceAll(regexp.MustCompile(`[^\w -]`).ReplaceAllString(strings.ToLower(heading[1]), ""), " ", "-"))
	}
	return found
}
