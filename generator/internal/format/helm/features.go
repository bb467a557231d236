package helm

import (
	"slices"
	"strconv"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/bundle-gen/bundle-gen/generator/internal/bundle"
	"github.com/bundle-gen/bundle-gen/generator/internal/image"
	"github.com/bundle-gen/bundle-gen/generator/internal/install"
	"github.com/bundle-gen/bundle-gen/generator/internal/kinds"
	"github.com/bundle-gen/bundle-gen/generator/internal/object"
	"github.com/bundle-gen/bundle-gen/generator/internal/plan"
)

var (
	labelsPath      = object.Path{"metadata", "labels"}
	annotationsPath = object.Path{"metadata", "annotations"}
)

func (c *chart) addScope() {
	// The scope's choices are checked in validate.yaml, with render's words.
	c.declare("installScope", str, c.plan.Offer.DefaultScope(),
		`"cluster" watches every namespace. "namespace" watches those in watchNamespace, with rights in them only. This service offers: `+c.plan.Offer.ModeList()+".")
	c.declare("watchNamespace", schema{Type: slices.Concat(text.Type, types{"array"}), Items: &text}, "",
		"In namespace scope, the namespaces to watch, as a list or separated by commas. They must exist. Empty means the install namespace.")
	c.declare("crds.enabled", boolean, true, "Install and upgrade the CRDs. A tenant turns this off.")
	c.declare("clusterResources.enabled", boolean, true, "Install the other cluster-scoped objects, and those in fixed namespaces. A tenant turns this off.")
	c.declare("controller.enabled", boolean, true, "Install the controller and its objects in the install and watched namespaces.")
}

func (c *chart) addNames() {
	c.declare("namespaceOverride", text, "", "The install namespace, if it is not the release's.")
	c.declare("fullnameOverride", text, "", "Replaces a leading "+strconv.Quote(c.plan.Config.Name)+" in the objects' names, or goes in front of them. Set it for a second install in one namespace.")
}

func (c *chart) addCRDs() {
	if len(c.plan.Catalog.Customs) == 0 {
		return
	}
	keep := c.declare("crds.keep", boolean, true, "Keep the CRDs, and so their resources, when the release is uninstalled.")
	c.declare("crds.adopt", boolean, false, "Also install the CRDs that exist and are not this release's. It needs helm's --take-ownership.")
	for _, e := range c.plan.Entries {
		if e.Object.Is(kinds.CRD) {
			c.guards[e] = append(c.guards[e], call("not", c.include("otherOwner", strconv.Quote(e.Object.Name()))))
			c.edit(e, func(tree *object.Node) {
				object.Set(tree, when(keep, object.String("keep")), annotationsPath.At("helm.sh/resource-policy")...)
			})
		}
	}
}

// addCustomResources makes hooks of the resources whose CRD is in the chart:
// Helm resolves every other object's kind before it installs anything. A hook
// that exists would be deleted and made anew, so it is rendered only if absent.
func (c *chart) addCustomResources() {
	for _, e := range c.plan.Entries {
		id := e.Object.ID()
		if !c.plan.Catalog.Defines(id.GroupKind) {
			continue
		}
		name, namespace := strconv.Quote(id.Name), strconv.Quote(id.Namespace)
		if !e.Fixed {
			name = c.include(nameHelper(e), name)
		}
		if e.Base.Part == install.Controller {
			namespace = c.include("namespace")
		}
		apiVersion := strconv.Quote(object.Text(e.Object.Root, "apiVersion"))
		c.guards[e] = append(c.guards[e], call("not", c.include("exists", apiVersion, strconv.Quote(id.Kind), namespace, name)))
		c.edit(e, func(tree *object.Node) {
			object.Set(tree, object.String("post-install,post-upgrade"), annotationsPath.At("helm.sh/hook")...)
			object.Walk(tree, func(_ object.Path, n *object.Node) bool {
				if v := object.Text(n); v != "" && v[len(v)-1] == '\n' {
					n.Style = yaml.DoubleQuotedStyle // Helm trims the end of a hook's text
				}
				return true
			})
		})
	}
}

func (c *chart) addImage() {
	if c.plan.Controller == nil {
		return
	}
	ref := image.Split(c.plan.Controller.Image())
	c.declare("image.repository", str, ref.Repository, "The controller's image, with its registry and without a tag.")
	c.declare("image.tag", text, ref.Tag, "The image's tag. Quote one that looks like a number.")
	c.declare("image.digest", str, ref.Digest, "The image's digest, such as sha256:0123.... The default one is dropped when the tag changes.")
}

func (c *chart) addOptionalRoles() {
	switches := map[install.Option]string{}
	if c.plan.Offers(install.AggregatedRoles) {
		switches[install.AggregatedRoles] = c.declare("rbac.aggregatedRoles", boolean, false,
			"Extend the built-in view, edit and admin roles to this service's resources.")
	}
	if c.plan.Offers(install.InstallerRole) {
		switches[install.InstallerRole] = c.declare("rbac.installerRole", boolean, false,
			"In namespace scope, add a ClusterRole with what the built-in admin role lacks to install the controller part. Bind it to the tenant in their namespaces.")
	}
	for _, e := range c.plan.Entries {
		if e.Option != "" {
			c.guards[e] = append(c.guards[e], switches[e.Option])
		}
	}
}

// addCertificate lets an install bring its own certificate, in place of the one
// from cert-manager that we added.
func (c *chart) addCertificate() {
	serving := c.plan.Serving
	if serving == nil {
		return
	}
	secret := c.declare("webhooks.existingSecret", text, "", "A TLS Secret in the install namespace with the webhooks' serving certificate. With this and caBundle empty, cert-manager issues one.")
	ca := c.declare("webhooks.caBundle", str, "", "The PEM text of the CA that signed existingSecret's certificate.")
	issued := call("not", c.include("ownCertificate"))
	for _, o := range []*object.Object{serving.Issuer, serving.Certificate} {
		c.guards[c.entryOf(o)] = append(c.guards[c.entryOf(o)], issued)
	}
	for _, o := range serving.Callers {
		c.edit(c.entryOf(o), func(tree *object.Node) {
			inject := annotationsPath.At(bundle.InjectCA)
			object.Set(tree, when(issued, object.Get(tree, inject...)), inject...)
			for _, path := range bundle.ClientConfigs(tree) {
				object.Set(tree, when(ca, quoted(ca+" | b64enc")), path.At("caBundle")...)
			}
		})
	}
	for _, workload := range bundle.Workloads(c.plan.Objects) {
		volumes := kinds.PodSpec(workload.ID().GroupKind).At("volumes")
		for i, volume := range object.Items(workload.Root, volumes...) {
			if object.Text(volume, "secret", "secretName") != serving.Secret {
				continue
			}
			name := strconv.Quote(serving.Secret)
			if !c.plan.Kept[object.ID{GroupKind: kinds.Secret, Name: serving.Secret}] {
				name = c.pipeline(plan.Piece{Kind: plan.ObjectName, Value: serving.Secret})
			}
			c.edit(c.entryOf(workload), func(tree *object.Node) {
				object.Set(tree, quoted(c.asText(secret)+" | "+call("default", name)), volumes.Index(i).At("secret", "secretName")...)
			})
		}
	}
}

// asText is the pipeline that gives a value of the schema text as a string.
func (c *chart) asText(pipeline string) string {
	return call("include "+strconv.Quote(c.plan.Config.Name+".text"), pipeline)
}

// addLabels marks each object as the release's. Pods are left alone, so that a
// new chart version alone does not restart them.
func (c *chart) addLabels() {
	const instance = "app.kubernetes.io/instance"
	for _, e := range c.plan.Entries {
		c.edit(e, func(tree *object.Node) {
			object.Delete(tree, labelsPath.At("helm.sh/chart")...)
			object.Delete(tree, labelsPath.At("app.kubernetes.io/managed-by")...)
			helper := "labels"
			if object.Get(tree, labelsPath.At(instance)...) != nil {
				helper = "chartLabels" // a selector may rest on the source's own
			}
			spliceInto(tree, labelsPath, splice(c.include(helper)))
		})
	}
}
