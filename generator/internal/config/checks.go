package config

import (
	"net/url"
	"regexp"
	"slices"

	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/bundle-gen/bundle-gen/generator/internal/config/offer"
	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
)

var (
	flagName      = regexp.MustCompile(`^--?[A-Za-z0-9][-A-Za-z0-9_.]*$`)
	objectName    = regexp.MustCompile(`^[A-Za-z0-9]+/[^/]+$`)
	objectPattern = regexp.MustCompile(`^[*A-Za-z0-9]+/[^/]+$`)
	// chartName is what can stand in the name of a template, and in a message.
	chartName = regexp.MustCompile(`^[A-Za-z0-9][-A-Za-z0-9_.]*$`)
)

// errorf records an error at a key, unless that or one above it has one.
func (d *decoder) errorf(key, format string, args ...any) {
	if d.isExcused(key) {
		return
	}
	d.excuse(key)
	d.errorAt(d.config.Pos(key), format, args...)
}

func (d *decoder) check(key string, err error) {
	if err != nil {
		d.errorf(key, "%w", err)
	}
}

// checkChoice refuses a word that is none of the choices. what says what it is a word for.
func checkChoice[Word ~string](d *decoder, key, what string, word Word, choices []Word) {
	if !slices.Contains(choices, word) {
		d.errorf(key, "unknown %s %q%s", what, word, diag.Suggest(string(word), choices))
	}
}

func (d *decoder) checkURL(key, text string) {
	if text == "" {
		return
	}
	if u, err := url.Parse(text); err != nil || u.Scheme == "" {
		d.errorf(key, "invalid URL %q; write a whole one, such as https://example.com/widget", text)
	}
}

func (d *decoder) checkEnvName(key, name string) {
	if len(validation.IsEnvVarName(name)) > 0 {
		d.errorf(key, `invalid environment variable name %q; use letters, digits, "_", "-" and ".", and no digit first`, name)
	}
}

func (d *decoder) checkTarget(key, target string) {
	if !objectPattern.MatchString(target) {
		d.errorf(key, "invalid target %q; write Kind/name, where either may contain *", target)
	}
}

func (d *decoder) checkScope(key string, scope offer.Scope) {
	if scope != "" && scope != offer.ClusterScope && scope != offer.NamespaceScope {
		d.errorf(key, offer.BadScope, scope)
	}
}
