package initialize

import (
	"testing"

	"github.com/bundle-gen/bundle-gen/generator/internal/kube/rbac"
	"github.com/bundle-gen/bundle-gen/internal/fixture"
)

func TestClusterNeedsSayWhichCanWrite(t *testing.T) {
	for want, rule := range map[string]rbac.Rule{
		"nodes":                              rbac.New("", "nodes", "list"),
		"namespaces (can write)":             rbac.New("", "namespaces", "delete"),
		"persistentvolumes (can write)":      rbac.New("", "persistentvolumes", "*"),
		"tokenreviews.authentication.k8s.io": rbac.New("authentication.k8s.io", "tokenreviews", "create"),
	} {
		granted := []rbac.Rule{rule}
		fixture.Equal(t, want, describeNeeds(rbac.Names(granted), granted), want)
	}
}
