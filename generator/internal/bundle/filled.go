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
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/webhook"
)

var aggregatedRulesDropped = diag.NewNote("aggregated-rules",
	"An aggregated ClusterRole has rules of its own, which the cluster would replace.",
	"move the rules to a ClusterRole that its aggregationRule selects")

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
	if !rbac.Aggregates(role) || len(object.Items(role.Root, "rules")) == 0 {
		return nil
	}
	const message = "%s is aggregated, so the cluster replaces its rules and they are left out"
	report.Note(aggregatedRulesDropped.At(role.Pos, message, role.ID()).
		On(role.ID().Label()).
		Advise("to grant them, move them to a ClusterRole that it selects"))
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
	isEncoded := key[0] == "binaryData" || key[0] == "data" && object.IDOf(root).GroupKind == kinds.Secret
	if decoded, err := base64.StdEncoding.DecodeString(text); isEncoded && err == nil {
		text = string(decoded)
	}
	return strings.TrimSpace(text) == ""
}

func (b *Bundle) filledKeys(o *object.Object) []object.Path {
	injected := injectedKeys(o.Root)
	return slices.DeleteFunc(dataKeys(o.Root), func(key object.Path) bool {
		return !slices.Contains(injected, key.Last()) && !b.awaitsCertificate(o, key)
	})
}

// injectedKeys returns the keys that an object's type or metadata hands to someone else.
func injectedKeys(root *object.Node) []string {
	switch {
	case object.Text(root, "type") == string(corev1.SecretTypeServiceAccountToken):
		return []string{
			corev1.ServiceAccountTokenKey, corev1.ServiceAccountRootCAKey, corev1.ServiceAccountNamespaceKey,
		}
	case object.Text(root, "metadata", "labels", "config.openshift.io/inject-trusted-cabundle") == "true":
		return []string{"ca-bundle.crt"}
	case strings.HasSuffix(webhook.Injection(root), "/inject-cabundle"):
		return []string{"service-ca.crt"}
	}
	return nil
}

// awaitsCertificate reports whether a key is an empty file for a certificate that
// someone writes, and that nothing needs until then. Any other empty key may be meant.
func (b *Bundle) awaitsCertificate(o *object.Object, key object.Path) bool {
	if !slices.Contains([]string{".crt", ".key", ".pem"}, path.Ext(key.Last())) || !isBlank(o.Root, key) {
		return false
	}
	if isRequiredKey(o.Root, key) || b.podsNameKey(key.Last()) {
		return false
	}
	return slices.Contains(b.IssuedSecrets(), o.ID()) || len(b.Access.rulesToUpdate(o.ID())) > 0
}

func isRequiredKey(root *object.Node, key object.Path) bool {
	isTLS := object.Text(root, "type") == string(corev1.SecretTypeTLS)
	return isTLS && (key.Last() == corev1.TLSCertKey || key.Last() == corev1.TLSPrivateKeyKey)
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
	for _, w := range b.Workloads() {
		object.Walk(w.Root, func(_ object.Path, n *object.Node) bool {
			named = named || object.Text(n, "key") == key
			return !named
		})
	}
	return named
}
