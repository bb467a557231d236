package generator_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/bundle-gen/bundle-gen/generator"
	"github.com/bundle-gen/bundle-gen/internal/fixture"
)

func TestPresetGrantsClusterAccessOnlyWhereTheRuntimeNeedsIt(t *testing.T) {
	for _, row := range []struct {
		watch                                            []string
		carm, gate, namespaces, selectors, ownConfigMaps bool
	}{
		{watch: nil, carm: true},
		{watch: list("a"), carm: true},
		{watch: list("a", "b")},
		{watch: list("a", "b"), carm: true, namespaces: true, ownConfigMaps: true},
		{watch: nil, gate: true, namespaces: true, selectors: true},
		{watch: list("a", "b"), gate: true, namespaces: true, selectors: true},
	} {
		dir := fixture.Service(t, "preset")
		fixture.Write(t, dir+"/bundle-gen.yaml", fixture.Read(t, dir, "bundle-gen.yaml")+
			fmt.Sprintf("- {path: enableCARM, default: %t}\n- {path: featureGates, default: {IAMRoleSelector: %t}}\n", row.carm, row.gate))
		install := render(t, dir, inOps(row.watch...))
		wide := install.Rules(t, "ack-pantry-controller", "")
		fixture.Equal(t, fmt.Sprint(row), []bool{
			len(wide) > 0, fixture.Can(wide, "watch", "", "namespaces"), fixture.Can(wide, "watch", "services.k8s.aws", "iamroleselectors"),
			fixture.Can(wide, "update", "services.k8s.aws", "iamroleselectors"), fixture.Can(install.Rules(t, "ack-pantry-controller", "ops"), "watch", "", "configmaps"),
		}, []bool{row.namespaces, row.namespaces, row.selectors, false, row.ownConfigMaps})
	}
}

func TestPresetSaysWhatARepositoryLacks(t *testing.T) {
	for path, message := range map[string]string{
		"metadata.yaml": "bundle-gen.yaml:3: preset ack: data metadata.yaml: no such file",
		"apis":          "bundle-gen.yaml:3: preset ack: source ./apis/...: no such folder",
		"pkg":           "bundle-gen.yaml:3: preset ack: source ./pkg/resource/...: no such folder",
		"config":        "bundle-gen.yaml:3: preset ack: source config/crd/common/bases: no such file or folder",
	} {
		dir := fixture.Service(t, "preset")
		fixture.Must(t, os.RemoveAll(filepath.Join(dir, path)))
		failsCleanly(t, dir, message)
	}
	dir := fixture.Service(t, "preset")
	fixture.Write(t, dir+"/metadata.yaml", "service: {short_name: a}")
	failsCleanly(t, dir, `"full_name"; check metadata.yaml`)
}

func TestPresetTakesARepositoryOver(t *testing.T) {
	dir := fixture.Service(t, "preset")
	fixture.Must(t, os.Remove(dir+"/bundle-gen.yaml"))
	common := fixture.Read(t, dir, "config/crd/common/bases/selectors.yaml")
	for path, text := range map[string]string{
		"helm/Chart.yaml":         "version: 4.5.6",
		"helm/values.yaml":        "aws: {region: '', fast: false}\nrole: {labels: {a: b}}",
		"helm/crds/old.yaml":      common,
		"helm/templates/old.yaml": "{{ if true }}\nkind: Role\n{{ end }}",
		"config/rbac/old.yaml":    "{apiVersion: v1, kind: ServiceAccount, metadata: {name: ack-pantry-controller}}",
		"cmd/controller/main.go":  "package main; func main() {}",
		"config/iam/policy":       "mine",
	} {
		fixture.Write(t, filepath.Join(dir, path), text)
	}
	_, err := generator.Init(t.Context(), dir, generator.InitOptions{})
	fixture.Must(t, err)
	fixture.Equal(t, "the config", fixture.Read(t, dir, "bundle-gen.yaml"), "# yaml-language-server: $schema=.bundle-gen.schema.json\napiVersion: bundle-gen/v1\nname: pantry\npreset: ack\nversion: \"4.5.6\"\n"+
		"\n# The controller's Go package, which `bundle-gen verify` builds and runs.\nverify:\n  main: ./cmd/controller\n")
	failsCleanly(t, dir, "Chart.yaml: bundle-gen did not write this file")

	result, err := generator.Generate(t.Context(), dir, generator.GenerateOptions{Force: true})
	fixture.Must(t, err)
	contains(t, strings.Join(result.Notes, "\n"), "the old chart has aws.fast, and",
		"crds/old.yaml: this file would install CustomResourceDefinition/iamroleselectors.services.k8s.aws a second time",
		"templates/old.yaml: this old template is still part of the chart", "rbac/old.yaml: no generated kustomization lists this file")
	fixture.Equal(t, "notes", len(result.Notes), 4)

	// Not even an edited inventory deletes a source.
	fixture.Write(t, dir+"/.bundle-gen-files", fixture.Read(t, dir, ".bundle-gen-files")+"config/crd/common/bases/selectors.yaml\n")
	generate(t, dir)
	fixture.Equal(t, "the user's files", fixture.Read(t, dir, "config/crd/common/bases/selectors.yaml")+fixture.Read(t, dir, "config/iam/policy"), common+"mine")
	fixture.Parity(t, "namespaced", build(t, dir, "config/overlays/namespaced"), render(t, dir, generator.RenderOptions{InstallScope: "namespace"}))
}
