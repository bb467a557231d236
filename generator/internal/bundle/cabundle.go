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
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/webhook"
)

var droppedCA = diag.NewNote("dropped-ca",
	"A CA injector or the controller fills in an object's caBundle, so the one in the sources is left out.",
	"remove the caBundle from the sources")

// caBundles returns where an object has a caBundle.
func caBundles(root *object.Node) []object.Path {
	var paths []object.Path
	for _, holder := range webhook.CAHolders(root) {
		if path := holder.At("caBundle"); object.Get(root, path...) != nil {
			paths = append(paths, path)
		}
	}
	return paths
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

// filledCABundles returns the caBundles that are placeholders, or that would be overwritten.
func (b *Bundle) filledCABundles(o *object.Object, report *diag.Report) []object.Path {
	var filled []object.Path
	for _, path := range caBundles(o.Root) {
		switch {
		case !isCertificate(object.Text(o.Root, path...)):
		case webhook.Injection(o.Root) != "":
			const message = "%s gets its CA through the annotation %s, so its own caBundle is left out"
			report.Note(droppedCA.At(o.Pos, message, o.ID(), webhook.Injection(o.Root)).On(o.ID().Label()))
		case b.injectsItself(o, path):
			const message = "the bundle's roles may update %s and it has no serving key, " +
				"so the caBundle is left to the controller"
			report.Note(droppedCA.At(o.Pos, message, o.ID()).
				On(o.ID().Label()).
				Advise("if that does not write it, `certificates: none` keeps it"))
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
	callsService := object.Get(o.Root, caBundle.Parent().At("service")...) != nil
	if !callsService || b.Config.Certificates == config.NoCertificates || hasServingKey(b.OfKind(kinds.Secret)) {
		return false
	}
	plural := b.Catalog.Resource(o.ID().GroupKind).Plural
	return slices.ContainsFunc(b.Access.rulesToUpdate(o.ID()), func(rule rbac.Rule) bool {
		return slices.Contains(rule.Resources, plural)
	})
}

func hasServingKey(secrets []*object.Object) bool {
	for _, secret := range secrets {
		for _, key := range dataKeys(secret.Root) {
			if key.Last() == corev1.TLSPrivateKeyKey && !isBlank(secret.Root, key) {
				return true
			}
		}
	}
	return false
}

// configSetsCA reports whether a patch or a value puts a CA in place of the
// object's placeholder. Both are applied only after certificates are supplied.
func configSetsCA(cfg *config.Config, o *object.Object) bool {
	for _, v := range cfg.Values {
		setsCA := v.Field != nil && strings.HasSuffix(v.Field.Path, "/caBundle")
		if setsCA && object.Selector(v.Field.Object).Matches(o.ID()) {
			return true
		}
	}
	if len(caBundles(o.Root)) == 0 {
		return false
	}
	var unheard diag.Report // applyPatches reports what is wrong with them
	for _, p := range patch.Read(cfg, "patches", cfg.Patches, &unheard) {
		if !p.Matches(o.ID()) || p.Deletes() {
			continue
		}
		if patched, err := p.Apply(o.Root); err == nil && hasCA(patched) {
			return true
		}
	}
	return false
}
