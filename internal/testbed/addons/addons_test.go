package addons

import (
	"crypto/tls"
	"crypto/x509"
	"fmt"
	"testing"

	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	"sigs.k8s.io/yaml"

	"github.com/bundle-gen/bundle-gen/internal/fixture"
)

func TestACertificateIsValidForItsNamesUnderItsCA(t *testing.T) {
	var root, leaf certificate
	root.Name = "root"
	root.Spec.IsCA = true
	leaf.Spec.DNSNames = []string{"hooks.ops.svc"}
	authority, err := sign(root, nil)
	fixture.Must(t, err)

	for _, by := range []*corev1.Secret{nil, {Data: authority}} {
		data, err := sign(leaf, by)
		fixture.Must(t, err)
		pair, err := tls.X509KeyPair(data[corev1.TLSCertKey], data[corev1.TLSPrivateKeyKey])
		fixture.Must(t, err)
		roots := x509.NewCertPool()
		roots.AppendCertsFromPEM(data[caKey])
		for name, want := range map[string]bool{"hooks.ops.svc": true, "hooks.other.svc": false} {
			_, err = pair.Leaf.Verify(x509.VerifyOptions{DNSName: name, Roots: roots})
			fixture.Equal(t, fmt.Sprint(name, " is valid: ", err), err == nil, want)
		}
		fixture.Equal(t, "the CA is the issuer's", string(data[caKey]) == string(authority[caKey]), by != nil)
	}
}

func TestAggregationFollowsChainsAndEndsInALoop(t *testing.T) {
	var roles []rbacv1.ClusterRole
	fixture.Must(t, yaml.UnmarshalStrict([]byte(`
- {metadata: {name: admin, labels: {to: edit}}, aggregationRule: {clusterRoleSelectors: [{matchLabels: {to: admin}}]}}
- {metadata: {name: edit, labels: {to: admin}}, aggregationRule: {clusterRoleSelectors: [{matchLabels: {to: edit}}]}}
- {metadata: {name: a, labels: {to: edit}}, rules: [{verbs: [get]}]}
- {metadata: {name: b}, rules: [{verbs: [delete]}]}`), &roles))
	fixture.Equal(t, "admin's rules", gathered(roles[0], roles, map[string]bool{}), roles[2].Rules)
}
