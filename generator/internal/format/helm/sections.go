package helm

import (
	"cmp"
	"slices"
	"strings"
)

// section is a group of values under one heading in values.yaml.
type section struct {
	heading string
	// keys are the first steps of its standard values' paths.
	keys string
}

// ownValues stands among a section's keys for the values of the config's own.
const ownValues = "(own)"

// sections start with what most people set.
var sections = []section{
	{"The controller", "image replicaCount resources extraArgs extraEnv extraEnvFrom"},
	{"This service's own settings", ownValues + " defaultConfig"},
	{"What it watches", "installScope watchNamespace"},
	{"What this release installs", "profile tenants crds clusterResources controller extraObjects"},
	{"Its account and rights", "serviceAccount automountServiceAccountToken rbac"},
	{"Admission", "webhooks inUse"},
	{"Metrics, evictions and traffic", "metrics podDisruptionBudget networkPolicy"},
	{"Where its pods run", "nodeSelector tolerations affinity topologySpreadConstraints priorityClassName"},
	{"Registries", "global imagePullSecrets"},
	{"More about its pods", `podLabels podAnnotations podSecurityContext securityContext
		startupProbe livenessProbe readinessProbe strategy revisionHistoryLimit terminationGracePeriodSeconds
		hostNetwork dnsPolicy dnsConfig extraVolumes extraVolumeMounts extraContainers extraInitContainers sidecars`},
	{"The other workloads", "workloads"},
	{"Names and labels", "fullnameOverride nameOverride namespaceOverride clusterDomain commonLabels commonAnnotations"},
	{"The chart's own", recordKey},
}

// position is where a key stands in sections.
type position struct{ section, key int }

var positions = func() map[string]position {
	all := map[string]position{}
	for i, s := range sections {
		for j, key := range strings.Fields(s.keys) {
			all[key] = position{i, j}
		}
	}
	return all
}()

// positionOf returns that of a value. A renamed one stays where the standard one would be.
func positionOf(v value) position {
	switch {
	case v.standard != nil:
		return positions[v.standard[0]]
	case v.isFromConfig():
		return positions[ownValues]
	}
	return positions[v.path[0]]
}

// inSections returns the values in the order of values.yaml.
func (c *chart) inSections() []value {
	return slices.SortedStableFunc(slices.Values(c.values), func(a, b value) int {
		x, y := positionOf(a), positionOf(b)
		return cmp.Or(cmp.Compare(x.section, y.section), cmp.Compare(x.key, y.key))
	})
}
