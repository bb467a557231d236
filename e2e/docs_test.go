//go:build e2e

package e2e

import (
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

// documented returns a folder with all that a page's commands name.
func documented(t *testing.T, script string) shell {
	sh := on(t)
	if strings.Contains(script, "helm/crds") {
		sh.dir = fixture.Service(t, "preset")
		fixture.Write(t, sh.dir+"/helm/crds/old.yaml", "")
	} else {
		sh.dir = ours(t, "example").dir
		sh.run("sh", "-c", `mkdir -p services path/to config/overlays; cp -R deploy/olm path/to/bundle; cp -R deploy/helm chart
			mkdir charts; cp -R chart charts/widget
			for to in config/default config/overlays/release; do mkdir $to; bundle-gen render >$to/all.yaml; echo 'resources: [all.yaml]' >$to/kustomization.yaml; done`)
	}
	for path, text := range map[string]string{
		"my-values.yaml": "", "production.yaml": "", "tenants.yaml": "{profile: admin, tenants: [{namespace: team-a}]}", "ca.crt": "-----BEGIN CERTIFICATE-----\n-----END CERTIFICATE-----\n", "kinds.yaml": documentedKinds, "cluster.yaml": "{apiVersion: example.com/v1, kind: AppCatalog, metadata: {name: a}}",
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
	sh.run("sh", "-c", "git init -q && git add . && git -c user.name=t -c user.email=t@example.com -c commit.gpgsign=false commit -qm first && git tag v1.2.0")
	return sh
}

func TestTheDocumentedCommandsRun(t *testing.T) {
	t.Parallel()
	pages, err := filepath.Glob(fixture.Root("docs", "*.md"))
	fixture.Must(t, err)
	scripts := map[string]string{}
	for _, page := range append(pages, fixture.Root("README.md")) {
		text := fixture.Read(t, page)
		for _, block := range regexp.MustCompile("(?s)```sh\n(.*?)```").FindAllStringSubmatch(text, -1) {
			scripts[filepath.Base(page)] += block[1]
		}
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

func anchors(page string) (found []string) {
	for _, heading := range regexp.MustCompile(`(?m)^#+ (.*)`).FindAllStringSubmatch(page, -1) {
		found = append(found, "#"+strings.ReplaceAll(regexp.MustCompile(`[^\w -]`).ReplaceAllString(strings.ToLower(heading[1]), ""), " ", "-"))
	}
	return found
}
