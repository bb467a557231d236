package generator_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/bundle-gen/bundle-gen/generator"
	"github.com/bundle-gen/bundle-gen/internal/fixture"
)

func TestAValueThatOnlyTheChartReadsIsShipped(t *testing.T) {
	const patch = `chart: {patches: [{target: Deployment/app, patch: {metadata: {annotations: {team: '%s'}}}}]}`
	const object = "{apiVersion: v1, kind: ConfigMap, metadata: {name: team}, data: {team: %s}}"
	for _, c := range []struct{ config, template string }{
		{config: fmt.Sprintf(patch, `{{ index .Values "team-name" }}`)},
		{template: fmt.Sprintf(object, `{{ get .Values "team-name" | quote }}`)},
		{template: fmt.Sprintf(object, `{{ [[ .Value "team-name" ]] | quote }}`)},
	} {
		dir := service(t, "templates: own\nvalues: [{path: team-name, default: blue}]\n"+c.config, controller)
		fixture.Write(t, filepath.Join(dir, "own/chart/templates/team.yaml"), c.template)
		generate(t, dir)
		contains(t, fixture.Read(t, dir, "deploy/helm/values.yaml"), "team-name: blue")
		contains(t, fixture.Read(t, dir, "deploy/helm/values.schema.json"), `"team-name"`)
	}
}

func TestADeepPatternDoesNotReadTheOutput(t *testing.T) {
	dir := fixture.Folder(t, map[string]string{
		"bundle-gen.yaml": strings.Replace(baseConfig, "install.yaml", `"**/*.yaml"`, 1),
		"top.yaml":        controller,
		"a/b/deep.yaml":   account,
	})
	generate(t, dir)
	fixture.Equal(t, "what a second run writes", len(generate(t, dir).Written), 0)
	render(t, dir, generator.RenderOptions{}).Get(t, "ServiceAccount/home/app")
}
