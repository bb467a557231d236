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
	resourceName = regexp.MustCompile(`^(\*\.)?[a-z0-9][-a-z0-9]*(\.[a-z0-9][-a-z0-9]*)*$`)
	dropEntry    = regexp.MustCompile(`^(/.*|\*|[a-z0-9][-a-z0-9.]*(/[-a-z0-9.]+)?)$`)
)

var (
	tiers              = []Tier{SplitTiers, ClusterTier, NamespacedTier, NoTier}
	certificateChoices = []Certificates{AutoCertificates, CertManager, NoCertificates}
)

// validate checks all but the head, and fills in the defaults that depend on other keys.
func (d *decoder) validate() {
	d.validateIdentity()
	d.validateWatch()
	d.validateInstallModes()
	d.validateNamespaceScope()
	d.validateSettings("withoutWebhooks", d.config.WithoutWebhooks.Args, d.config.WithoutWebhooks.Env)
	d.validateResourceScopes()
	d.validateTiers()
	d.validateKeepNames()
	d.validateOverlays()
	d.validateOutputFolders()
	d.validateDefaultConfig()
	d.validateOLM()
	d.validateLint()
	d.validateVerify()
	d.validateTwins()
	d.validateInUse()
	d.validatePolicies()
	d.validateKyma()
	d.validateValues()
	d.validateGrants() // after the values, which its conditions read
	d.validateChart()
	d.validatePatches("patches", d.config.Patches)
	d.validateFiles()
	d.validateImitation()
	d.validateTemplates()
	checkChoice(d, "certificates", "certificates", d.config.Certificates, certificateChoices)
}

func (d *decoder) validateIdentity() {
	c := d.config
	if c.Namespace != "" && !kinds.IsLabel(c.Namespace) {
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

func (d *decoder) validateWatch() {
	watch := d.config.Watch
	if watch.Env != "" {
		d.checkEnvName("watch.env", watch.Env)
	}
	switch {
	case watch.Annotation != "" && len(validation.IsQualifiedName(watch.Annotation)) > 0:
		d.errorf("watch.annotation", "invalid annotation %q; write it like example.com/watched", watch.Annotation)
	case watch.Env != "" && watch.Flag != "":
		d.errorf("watch.flag", "watch has both env and flag; keep the one that the controller reads")
	case watch.Flag != "" && !flagName.MatchString(watch.Flag):
		d.errorf("watch.flag",
			"invalid flag %q; write it with its dashes and no value, such as --watch-namespace", watch.Flag)
	}
}

func (d *decoder) validateInstallModes() {
	c := d.config
	if c.InstallModes != nil && len(c.InstallModes) == 0 {
		d.errorf("installModes", "installModes is empty; list at least one mode, or remove the key")
	}
	for i, mode := range c.InstallModes {
		key := Item("installModes", i)
		checkChoice(d, key, "install mode", mode, offer.Modes)
		if !c.Watch.IsSet() && (mode == offer.SingleNamespace || mode == offer.MultiNamespace) {
			d.errorf(key, "install mode %s needs a way to tell the controller what to watch; "+
				"add `watch: {env: NAME}` or `watch: {flag: --name}`", mode)
		}
	}
}

// validateSettings checks the arguments and variables that a section gives the binary.
func (d *decoder) validateSettings(section string, args []string, env map[string]string) {
	const isWatchSetting = "%s is the watch setting, which each install sets; remove it here"
	c := d.config
	for _, name := range slices.Sorted(maps.Keys(env)) {
		key := section + ".env." + name
		d.checkEnvName(key, name)
		if name == c.Watch.Env {
			d.errorf(key, isWatchSetting, name)
		}
	}
	for i, arg := range args {
		if name, _, _ := strings.Cut(arg, "="); name != "" && name == c.Watch.Flag {
			d.errorf(Item(section+".args", i), isWatchSetting, name)
		}
	}
}

func (d *decoder) validateNamespaceScope() {
	scope := d.config.NamespaceScope
	d.validateSettings("namespaceScope", scope.Args, scope.Env)
	for i, entry := range scope.Drop {
		if !dropEntry.MatchString(entry) {
			d.errorf(Item("namespaceScope.drop", i), "invalid entry %q in namespaceScope.drop; "+
				"write a lower-case plural (nodes, clusterwidgets.acme.io) or a URL path (/metrics)", entry)
		}
	}
}

func (d *decoder) validateResourceScopes() {
	choices := []kinds.Scope{kinds.Cluster, kinds.Namespaced}
	for _, resource := range slices.Sorted(maps.Keys(d.config.ResourceScopes)) {
		key := "resourceScopes." + resource
		scope := d.config.ResourceScopes[resource]
		switch {
		case !resourceName.MatchString(resource):
			d.errorf(key,
				"invalid resource %q; write its lower-case plural and group, such as clusterwidgets.acme.io", resource)
		case !slices.Contains(choices, scope):
			d.errorf(key, "invalid scope %q for %s%s", scope, resource, diag.Suggest(string(scope), choices))
		}
	}
}

func (d *decoder) validateTiers() {
	for _, role := range slices.Sorted(maps.Keys(d.config.Tiers)) {
		if tier := d.config.Tiers[role]; !slices.Contains(tiers, tier) {
			d.errorf("tiers."+role, "unknown tier %q for %s%s", tier, role, diag.Suggest(string(tier), tiers))
		}
	}
}

func (d *decoder) validateKeepNames() {
	for i, name := range d.config.KeepNames {
		if !objectName.MatchString(name) {
			d.errorf(Item("keepNames", i),
				"invalid entry %q in keepNames; write Kind/name, such as Service/widget-webhook", name)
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
		if !kinds.IsLabel(name) {
			d.errorf(key, "invalid overlay name %q: %s", name, kinds.LabelRule)
		} else if slices.Contains(reservedOverlays, name) {
			d.errorf(key, "overlays/%s is written for every service; choose another name", name)
		}
		if _, err := anything.Resolve(d.config.Overlays[name].Request()); err != nil {
			d.errorf(key, "overlay %s: %s", name, strings.ReplaceAll(err.Error(), "\n", "; "))
		}
	}
}
