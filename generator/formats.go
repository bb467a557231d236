package generator

import (
	"github.com/bundle-gen/bundle-gen/generator/internal/config"
	"github.com/bundle-gen/bundle-gen/generator/internal/format"
	"github.com/bundle-gen/bundle-gen/generator/internal/format/helm"
	"github.com/bundle-gen/bundle-gen/generator/internal/format/kustomize"
	"github.com/bundle-gen/bundle-gen/generator/internal/format/kyma"
	"github.com/bundle-gen/bundle-gen/generator/internal/format/olm"
)

// formats is the one table of the formats. A new one gets its key from config.DefineOutput, here in its row.
var formats = []struct {
	output config.OutputKey
	write  format.Format
	// isChart gives it the plan that `chartOnly` has changed.
	isChart bool
}{
	{output: config.KustomizeOutput, write: kustomize.Format},
	{output: config.HelmOutput, write: helm.Format, isChart: true},
	{output: config.CRDChartOutput, write: helm.CRDFormat, isChart: true},
	{output: config.OLMOutput, write: olm.Format},
	{output: config.KymaOutput, write: kyma.Format},
}
