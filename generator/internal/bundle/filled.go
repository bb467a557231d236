package bundle

import (
	"encoding/base64"
	"path"
	"regexp"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/kinds"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/rbac"
)

// FilledIn returns the fields of an object that a controller or an injector
// writes. A list's items come in ascending order. The object is one of the
// Bundle's, or what a scope made of it.
func (b *Bundle) FilledIn(o *object.Object, report *diag.Report) []object.Path {
	switch o.ID().GroupKind {
	case kinds.ClusterRole:
		return aggregatedRules(o, report)
	case kinds.ServiceAccount:
		return b.generatedSecrets(o)
	case kinds.Secret, kinds.ConfigMap:
		return b.filledKeys(o)
	}
	return b.filledCABundles(o, report)
}

func aggregatedRules(role *object.Object, report *diag.Report) []object.Path {
	if !Aggregates(role) || len(object.Items(role.Root, "rules")) == 0 {
		return nil
	}
	report.Notef(role.Pos, "%s is aggregated, so the cluster replaces its rules and they are left out; "+
		"to grant them, move them to a ClusterRole that it selects", role.ID())
	return []object.Path{{"rules"}}
}

// generatedSuffix follows an account's name in the Secrets that a cluster makes for it.
var generatedSuffix = regexp.MustCompile(`^-(token|dockercfg)-[a-z0-9]{5}$`)

func (b *Bundle) generatedSecrets(account *object.Object) []object.Path {
	var filled []object.Path
	for _, list := range []string{"secrets", "imagePullSecrets"} {
		for i, reference := range object.Items(account.Root, list) {
			name := object.Text(reference, "name")
			suffix, isOwn := strings.CutPrefix(name, account.Name())
			if isOwn && generatedSuffix.MatchString(suffix) && b.Find(kinds.Secret, account.Namespace(), name) == nil {
				filled = append(filled, object.Path{list}.Index(i))
			}
		}
	}
	return filled
}

// dataKeys returns where a Secret or a ConfigMap has each of its keys.
func dataKeys(root *object.Node) []object.Path {
	var paths []object.Path
	for _, field := range []string{"data", "stringData", "binaryData"} {
		for key := range object.Fields(root, field) {
			paths = append(paths, object.Path{field, key})
		}
	}
	return paths
}

// isBlank reports whether a key holds nothing but white space.
func isBlank(root *object.Node, key object.Path) bool {
	text := object.Text(root, key...)
	if key[0] == "binaryData" || key[0] == "data" && object.IDOf(root).GroupKind == kinds.Secret {
		if decoded, err := base64.StdEncoding.DecodeString(text); err == nil {
			text = string(decoded)
		}
	}
	return strings.TrimSpace(text) == ""
}

func (b *Bundle) filledKeys(o *object.Object) []object.Path {
	injected := injectedKeys(o.Root)
	return slices.DeleteFunc(dataKeys(o.Root), func(key object.Path) bool {
		return !slices.Contains(injected, key[1]) && !b.awaitsCertificate(o, key)
	})
}

// injectedKeys returns the keys that an object's type or metadata hands to someone else.
func injectedKeys(root *object.Node) []string {
	switch {
	case object.Text(root, "type") == string(corev1.SecretTypeServiceAccountToken):
		return []string{corev1.ServiceAccountTokenKey, corev1.ServiceAccountRootCAKey, corev1.ServiceAccountNamespaceKey}
	case object.Text(root, "metadata", "labels", "config.openshift.io/inject-trusted-cabundle") == "true":
		return []string{"ca-bundle.crt"}
	case strings.HasSuffix(injection(root), "/inject-cabundle"):
		return []string{"service-ca.crt"}
	}
	return nil
}

// awaitsCertificate reports whether a key is an empty file for a certificate that
// someone writes, and that nothing needs until then. Any other empty key may be meant.
func (b *Bundle) awaitsCertificate(o *object.Object, key object.Path) bool {
	if !slices.Contains([]string{".crt", ".key", ".pem"}, path.Ext(key[1])) || !isBlank(o.Root, key) {
		return false
	}
	if isRequiredKey(o.Root, key) || b.podsNameKey(key[1]) {
		return false
	}
	return slices.Contains(b.IssuedSecrets(), o.ID()) || b.mayUpdate(o.ID(), func(rbac.Rule) bool { return true })
}

func isRequiredKey(root *object.Node, key object.Path) bool {
	isTLS := object.Text(root, "type") == string(corev1.SecretTypeTLS)
	return isTLS && (key[1] == corev1.TLSCertKey || key[1] == corev1.TLSPrivateKeyKey)
}

// RequiredPlaceholders returns the empty keys of a TLS Secret, which the API
// server refuses to do without.
func RequiredPlaceholders(root *object.Node) []object.Path {
	if object.IDOf(root).GroupKind != kinds.Secret {
		return nil
	}
	return slices.DeleteFunc(dataKeys(root), func(key object.Path) bool {
		return !isRequiredKey(root, key) || !isBlank(root, key)
	})
}

// podsNameKey reports whether a pod asks for a key by its name, and so cannot start without it.
func (b *Bundle) podsNameKey(key string) bool {
	named := false
	for _, workload := range Workloads(b.Objects) {
		object.Walk(workload.Root, func(_ object.Path, n *object.Node) bool {
			named = named || object.Text(n, "key") == key
			return !named
		})
	}
	return named
}

// mayUpdate reports whether a rule that counts, in one of the bundle's bound
// roles, allows changing the object.
func (b *Bundle) mayUpdate(id object.ID, counts func(rbac.Rule) bool) bool {
	resource := b.Catalog.Resource(id.GroupKind)
	update := rbac.New(resource.Group, resource.Plural, "patch update")
	for _, binding := range b.OfKind(kinds.ClusterRoleBinding, kinds.RoleBinding) {
		elsewhere := b.Catalog.ClusterScoped(id.GroupKind) || binding.Namespace() != id.Namespace
		if binding.Is(kinds.RoleBinding) && elsewhere {
			continue
		}
		granted, _ := b.Grants(binding)
		for _, rule := range granted {
			named := len(rule.ResourceNames) == 0 || slices.Contains(rule.ResourceNames, id.Name)
			if named && counts(rule) && len(rbac.Within([]rbac.Rule{rule}, update)) > 0 {
				return true
			}
		}
	}
	return false
}
