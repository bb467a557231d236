package diff

import (
	"bytes"
	"encoding/base64"
	"slices"

	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
	"github.com/bundle-gen/bundle-gen/generator/internal/install"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/kinds"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/rbac"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/webhook"
)

var (
	caLost = define("ca-lost", diag.Error,
		"A webhook, a CRD's conversion or an APIService loses the only source of its CA.",
		"keep it, or give the object another CA; a partial takes one under `annotations` or `caBundle`")
	caUnseen = define("ca-unseen", diag.Note,
		"A webhook, a CRD's conversion or an APIService loses the source of its CA, and may get one at run time.",
		"check that the API server still trusts the server's certificate")
)

const ownCABundle = "its caBundle"

// endpoint is a server that the API server calls, and must trust.
type endpoint struct {
	owner *install.Object
	// name is the webhook's, or else the owner's.
	name string
	// config is the map that has the caBundle, or would.
	config *object.Node
}

// compareCAs reports the endpoints that had a CA, and have none.
func (r *Report) compareCAs(before, after *install.Install) {
	earlier := endpointsOf(before)
	for _, next := range endpointsOf(after) {
		if !after.Asked(next.owner) || next.caSource() != "" || !next.isVerified() {
			continue
		}
		old, found := next.predecessorIn(earlier)
		if !found || old.caSource() == "" {
			continue
		}
		f := lossOfCA(before, after, old, next).On(next.owner.ID().String())
		if f.Severity == diag.Error {
			r.record(&r.Breaking, advised(f))
		} else {
			r.record(&r.Changed, advised(f))
		}
	}
}

func lossOfCA(before, after *install.Install, old, next endpoint) diag.Finding {
	pos := next.owner.Pos
	source := old.caSource()
	// A right that stood beside an injector says nothing new. A caBundle may only have been the controller's stand-in.
	mayInjectItself := mayUpdate(after, next.owner) && (source == ownCABundle || !mayUpdate(before, old.owner))
	switch {
	case object.Text(next.config, "url") != "":
		return caUnseen.At(pos, "it loses %s, so its URL needs a certificate from a public CA", source)
	case mayInjectItself:
		return caUnseen.At(pos, "it loses %s, so a pod that may update it must write its CA", source)
	}
	return caLost.At(pos, "it loses %s and shows no other CA, without which calls to its Service fail", source)
}

func endpointsOf(in *install.Install) []endpoint {
	var endpoints []endpoint
	for _, o := range in.Objects {
		for _, path := range webhook.CAHolders(o.Root) {
			e := endpoint{owner: o, name: o.Name(), config: object.Get(o.Root, path...)}
			if kinds.IsWebhooks(o.ID().GroupKind) {
				e.name = object.Text(object.Get(o.Root, path.Parent()...), "name")
			}
			if e.config != nil {
				endpoints = append(endpoints, e)
			}
		}
	}
	return endpoints
}

// predecessorIn follows a webhook into a renamed configuration, and a configuration whose webhooks are renamed.
func (e endpoint) predecessorIn(earlier []endpoint) (endpoint, bool) {
	hasName := func(old endpoint) bool { return old.owner.Is(e.owner.ID().GroupKind) && old.name == e.name }
	hasOwner := func(old endpoint) bool { return old.owner.ID() == e.owner.ID() }
	isUnrelated := func(old endpoint) bool { return !hasName(old) && !hasOwner(old) }
	related := object.Narrow(slices.DeleteFunc(slices.Clone(earlier), isUnrelated), hasOwner, hasName)
	if len(related) == 0 {
		return endpoint{}, false
	}
	return related[0], true
}

// isVerified is false for an APIService that is local, or that skips the check.
func (e endpoint) isVerified() bool {
	isRemote := object.IsMap(object.Get(e.config, "service")) || object.Text(e.config, "url") != ""
	return isRemote && !isTrue(e.config, "insecureSkipTLSVerify")
}

// caSource says where the CA comes from. It is "" if the object does not show that.
func (e endpoint) caSource() string {
	if key := webhook.Injection(e.owner.Root); key != "" {
		return "the annotation " + key
	}
	// Kubebuilder's placeholder is an encoded line break.
	text := []byte(object.Text(e.config, "caBundle"))
	if decoded, err := base64.StdEncoding.DecodeString(string(text)); err == nil {
		text = decoded
	}
	if len(bytes.TrimSpace(text)) > 0 {
		return ownCABundle
	}
	return ""
}

// mayUpdate reports whether one of an install's pods could write the object's caBundle.
func mayUpdate(in *install.Install, o *install.Object) bool {
	resource := in.Catalog.Resource(o.ID().GroupKind)
	for _, pods := range in.Workloads() {
		for _, verb := range []string{"update", "patch"} {
			right := rbac.New(resource.Group, resource.Plural, verb)
			right.ResourceNames = []string{o.Name()}
			if rbac.Allows(in.Rights(pods.Account(), ""), right) {
				return true
			}
		}
	}
	return false
}
