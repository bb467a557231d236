package config

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/Masterminds/semver/v3"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/bundle-gen/bundle-gen/generator/internal/config/offer"
	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/image"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/kinds"
)

var (
	flagName      = regexp.MustCompile(`^--?[A-Za-z0-9][-A-Za-z0-9_.]*$`)
	resourceName  = regexp.MustCompile(`^(\*\.)?[a-z0-9][-a-z0-9]*(\.[a-z0-9][-a-z0-9]*)*$`)
	dropEntry     = regexp.MustCompile(`^(/.*|\*|[a-z0-9][-a-z0-9.]*(/[-a-z0-9.]+)?)$`)
	objectName    = regexp.MustCompile(`^[A-Za-z0-9]+/[^/]+$`)
	objectPattern = regexp.MustCompile(`^[*A-Za-z0-9]+/[^/]+$`)
)

var (
	tiers              = []Tier{SplitTiers, ClusterTier, NamespacedTier, NoTier}
	certificateChoices = []Certificates{AutoCertificates, CertManager, NoCertificates}
)

func (d *decoder) validate() {
	d.validateIdentity()
	d.validateWatch()
	d.validateScopeKeys()
	d.validateOverlays()
	d.settleOutput()
	d.validatePaths()
	d.validateDefaultConfig()
	d.validateOLM()
	d.validateLint()
	d.validateTwins()
	d.validatePolicies()
	d.validateKyma()
	d.validateValues()
	d.validateGrants()
	d.validateChart()
	d.validatePatches("patches", d.config.Patches)
	d.validateFiles()
	d.validateFileNames()
	d.validateTemplates()
	if c := d.config.Certificates; !slices.Contains(certificateChoices, c) {
		d.errorf("certificates", "unknown certificates %q%s", c, diag.Suggest(string(c), certificateChoices))
	}
}

func (d *decoder) check(key string, err error) {
	if err != nil {
		d.errorf(key, "%w", err)
	}
}

func (d *decoder) validateIdentity() {
	c := d.config
	if c.APIVersion == "" {
		d.errorf("apiVersion", "apiVersion is missing; add `apiVersion: %s`", APIVersion)
	}
	switch {
	case c.Name == "":
		d.errorf("name", "name is missing; add the service's name, such as `name: widget-controller`")
	case !offer.IsLabel(c.Name):
		d.errorf("name", "invalid name %q: %s", c.Name, offer.LabelRule)
	}
	if c.Namespace != "" && !offer.IsLabel(c.Namespace) {
		d.errorf("namespace", offer.BadNamespace, c.Namespace)
	}
	d.check("version", checkVersion(c.Version))
	if c.Image != "" {
		d.check("image", image.Check(c.Image))
	}
}

func checkVersion(version string) error {
	if _, err := semver.StrictNewVersion(strings.TrimPrefix(version, "v")); err != nil {
		return fmt.Errorf("invalid version %q; use a semantic version such as 1.2.3 or v1.2.3-rc.1", version)
	}
	return nil
}

func (d *decoder) override(o Overrides) {
	set := func(flag, value string, field *string, check func(string) error) {
		if value == "" {
			return
		}
		if err := check(value); err != nil {
			d.problems = append(d.problems, problem{err: fmt.Errorf("%s: %w", flag, err)})
		}
		*field = value
	}
	set("--version", o.Version, &d.config.Version, checkVersion)
	set("--image", o.Image, &d.config.Image, image.Check)
	if d.config.BareVersion {
		d.config.Version = strings.TrimPrefix(d.config.Version, "v")
	}
}

func (d *decoder) validateWatch() {
	c := d.config
	if c.Watch.Env != "" {
		d.checkEnvName("watch.env", c.Watch.Env)
	}
	switch {
	case c.Watch.Annotation != "" && len(validation.IsQualifiedName(c.Watch.Annotation)) > 0:
		d.errorf("watch.annotation", "invalid annotation %q; write it like example.com/watched", c.Watch.Annotation)
	case c.Watch.Env != "" && c.Watch.Flag != "":
		d.errorf("watch.flag", "watch has both env and flag; keep the one that the binary reads")
	case c.Watch.Flag != "" && !flagName.MatchString(c.Watch.Flag):
		d.errorf("watch.flag", "invalid flag %q; write it with its dashes and no value, such as --watch-namespace", c.Watch.Flag)
	}
	if c.InstallModes != nil && len(c.InstallModes) == 0 {
		d.errorf("installModes", "installModes is empty; list at least one mode, or remove the key")
	}
	for i, mode := range c.InstallModes {
		switch key := Item("installModes", i); {
		case !slices.Contains(offer.Modes, mode):
			d.errorf(key, "unknown install mode %q%s", mode, diag.Suggest(string(mode), offer.Modes))
		case !c.Watch.IsSet() && (mode == offer.SingleNamespace || mode == offer.MultiNamespace):
			d.errorf(key, "install mode %s needs a way to tell the controller what to watch; add `watch: {env: NAME}` or `watch: {flag: --name}`", mode)
		}
	}
}

func (d *decoder) checkEnvName(key, name string) {
	if len(validation.IsEnvVarName(name)) > 0 {
		d.errorf(key, `invalid environment variable name %q; use letters, digits, "_", "-" and ".", and no digit first`, name)
	}
}

func (d *decoder) validateScopeKeys() {
	c := d.config
	for _, name := range slices.Sorted(maps.Keys(c.NamespaceScope.Env)) {
		key := "namespaceScope.env." + name
		d.checkEnvName(key, name)
		if name == c.Watch.Env {
			d.errorf(key, "%s is the watch setting, which each install sets; remove it here", name)
		}
	}
	for i, arg := range c.NamespaceScope.Args {
		if name, _, _ := strings.Cut(arg, "="); name != "" && name == c.Watch.Flag {
			d.errorf(Item("namespaceScope.args", i), "%s is the watch setting, which each install sets; remove it here", name)
		}
	}
	for i, entry := range c.NamespaceScope.Drop {
		if !dropEntry.MatchString(entry) {
			d.errorf(Item("namespaceScope.drop", i), "invalid entry %q in namespaceScope.drop; write a lower-case plural (nodes, clusterwidgets.acme.io) or a URL path (/metrics)", entry)
		}
	}
	scopes := []kinds.Scope{kinds.Cluster, kinds.Namespaced}
	for _, resource := range slices.Sorted(maps.Keys(c.ResourceScopes)) {
		switch key, scope := "resourceScopes."+resource, c.ResourceScopes[resource]; {
		case !resourceName.MatchString(resource):
			d.errorf(key, "invalid resource %q; write its lower-case plural and group, such as clusterwidgets.acme.io", resource)
		case !slices.Contains(scopes, scope):
			d.errorf(key, "invalid scope %q for %s%s", scope, resource, diag.Suggest(string(scope), scopes))
		}
	}
	for _, role := range slices.Sorted(maps.Keys(c.Tiers)) {
		if tier := c.Tiers[role]; !slices.Contains(tiers, tier) {
			d.errorf("tiers."+role, "unknown tier %q for %s%s", tier, role, diag.Suggest(string(tier), tiers))
		}
	}
	for i, name := range c.KeepNames {
		if !objectName.MatchString(name) {
			d.errorf(Item("keepNames", i), "invalid entry %q in keepNames; write Kind/name, such as Service/widget-webhook", name)
		}
	}
}

// reservedOverlays are the overlays that every service gets.
var reservedOverlays = []string{"namespaced", "tenant", "admin"}

func (d *decoder) validateOverlays() {
	// Which modes the service offers is known only once the sources are read.
	anything := offer.Offer{Namespace: "default", Modes: offer.Modes}
	for _, name := range slices.Sorted(maps.Keys(d.config.Overlays)) {
		key := "overlays." + name
		if !offer.IsLabel(name) {
			d.errorf(key, "invalid overlay name %q: %s", name, offer.LabelRule)
		} else if slices.Contains(reservedOverlays, name) {
			d.errorf(key, "overlays/%s is written for every service; choose another name", name)
		}
		if _, err := anything.Resolve(d.config.Overlays[name].Request()); err != nil {
			d.errorf(key, "overlay %s: %s", name, strings.ReplaceAll(err.Error(), "\n", "; "))
		}
	}
}
