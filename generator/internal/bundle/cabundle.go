package bundle

import (
	"encoding/base64"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/client-go/util/cert"

	"github.com/bundle-gen/bundle-gen/generator/internal/config"
	"github.com/bundle-gen/bundle-gen/generator/internal/config/patch"
	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/kinds"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/rbac"
)

// caBundles returns where an object has a caBundle.
func caBundles(root *object.Node) []object.Path {
	var paths []object.Path
	switch kind := object.IDOf(root).GroupKind; {
	case kind == kinds.CRD:
		paths = append(paths, object.Path{"spec", "conversion", "webhook", "clientConfig", "caBundle"})
	case kind == kinds.APIService:
		paths = append(paths, object.Path{"spec", "caBundle"})
	case kinds.IsWebhooks(kind):
		for i := range object.Items(root, "webhooks") {
			paths = append(paths, object.Path{"webhooks"}.Index(i).At("clientConfig", "caBundle"))
		}
	}
	return slices.DeleteFunc(paths, func(path object.Path) bool { return object.Get(root, path...) == nil })
}

// isCertificate reports whether a caBundle is one that the API server can use.
func isCertificate(encoded string) bool {
	text, err := base64.StdEncoding.DecodeString(encoded)
	if err != nil {
		return false
	}
	_, err = cert.ParseCertsPEM(text)
	return err == nil
}

// hasCA reports whether an object holds a CA of its own, and no mere placeholder.
func hasCA(root *object.Node) bool {
	return slices.ContainsFunc(caBundles(root), func(path object.Path) bool {
		return isCertificate(object.Text(root, path...))
	})
}

// isInjection reports whether an annotation asks cert-manager or OpenShift for a CA.
func isInjection(key string, value *object.Node) bool {
	asks := strings.Contains(key, "inject-ca") || strings.HasSuffix(key, "/inject-apiserver-ca")
	return asks && value.Value != "false"
}

// injection returns the annotation by which an object gets a CA, or "".
func injection(root *object.Node) string {
	for key, value := range object.Fields(root, "metadata", "annotations") {
		if isInjection(key, value) {
			return key
		}
	}
	return ""
}

// filledCABundles returns the caBundles that are placeholders, or that would be overwritten.
func (b *Bundle) filledCABundles(o *object.Object, report *diag.Report) []object.Path {
	var filled []object.Path
	for _, path := range caBundles(o.Root) {
		switch {
		case !isCertificate(object.Text(o.Root, path...)):
		case injection(o.Root) != "":
			report.Notef(o.Pos, "%s gets its CA through the annotation %s, so its own caBundle is left out",
				o.ID(), injection(o.Root))
		case b.injectsItself(o, path):
			report.Notef(o.Pos, "the bundle's roles may update %s and it has no serving key, so the caBundle is left "+
				"to the controller; if that does not write it, `certificates: none` keeps it", o.ID())
		default:
			continue
		}
		filled = append(filled, path)
	}
	return filled
}

// injectsItself reports whether the controller makes its own certificates. It then
// needs a right on the very resource, and the bundle has no key for the source's CA.
func (b *Bundle) injectsItself(o *object.Object, caBundle object.Path) bool {
	callsService := object.Get(o.Root, caBundle[:len(caBundle)-1].At("service")...) != nil
	if !callsService || b.Config.Certificates == config.NoCertificates || b.hasServingKey() {
		return false
	}
	plural := b.Catalog.Resource(o.ID().GroupKind).Plural
	return b.mayUpdate(o.ID(), func(rule rbac.Rule) bool { return slices.Contains(rule.Resources, plural) })
}

func (b *Bundle) hasServingKey() bool {
	return slices.ContainsFunc(b.OfKind(kinds.Secret), func(secret *object.Object) bool {
		return slices.ContainsFunc(dataKeys(secret.Root), func(path object.Path) bool {
			return path[1] == corev1.TLSPrivateKeyKey && !isBlank(secret.Root, path)
		})
	})
}

// configSetsCA reports whether a patch or a value puts a CA in place of the
// object's placeholder. Both are applied only after certificates are supplied.
func (b *builder) configSetsCA(o *object.Object) bool {
	for _, v := range b.Config.Values {
		if v.Field != nil && strings.HasSuffix(v.Field.Path, "/caBundle") && o.ID().Matches(v.Field.Object) {
			return true
		}
	}
	if len(caBundles(o.Root)) == 0 {
		return false
	}
	var unheard diag.Report // applyPatches reports what is wrong with them
	for _, p := range patch.Read(b.Config, "patches", b.Config.Patches, &unheard) {
		if !p.Matches(o.ID()) || p.Deletes() {
			continue
		}
		if patched, err := p.Apply(o.Root); err == nil && hasCA(patched) {
			return true
		}
	}
	return false
}
