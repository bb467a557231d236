package helm

import (
	"crypto/sha256"
	"encoding/base64"
	"encoding/hex"
	"slices"

	"github.com/bundle-gen/bundle-gen/generator/internal/config/offer"
	"github.com/bundle-gen/bundle-gen/generator/internal/format/helm/template"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
)

// ownDefault is a value whose default stands for something of this chart's own: a
// scope's patch, a name that follows the install, or an image. Under --reuse-values,
// an earlier chart's default must not count as the user's change to it.
type ownDefault struct {
	// in are the scopes in which that is so. composedIn are those that read the value key by key.
	in, composedIn []offer.Scope
}

// ownsDefault records that a draft has something of its own in the place of a value's default.
func (c *chart) ownsDefault(d *draft, value pipeline) *ownDefault {
	if c.ownDefaults == nil {
		c.ownDefaults = map[pipeline]*ownDefault{}
	}
	if c.ownDefaults[value] == nil {
		c.ownDefaults[value] = new(ownDefault)
	}
	own := c.ownDefaults[value]
	own.in = withScope(own.in, d.in.Scope())
	c.useComposeHelpers()
	return own
}

func withScope(scopes []offer.Scope, scope offer.Scope) []offer.Scope {
	if slices.Contains(scopes, scope) {
		return scopes
	}
	return append(scopes, scope)
}

// carryOwnDefaults adds the actions that keep such values right in an upgrade.
// It returns the words by which the record tells a later chart their defaults.
func (c *chart) carryOwnDefaults() []string {
	const earlier, given pipeline = "$earlier", "$given"
	var words []string
	for _, v := range c.values {
		own := c.ownDefaults[reader(v.path)]
		if own == nil {
			if v.isRemovable() {
				words = append(words, checksumOfDefault(v))
			}
			continue
		}
		wrapped := object.Map()
		object.Set(wrapped, v.initial, "value") // Helm's fromJson reads only maps
		encoded := base64.StdEncoding.EncodeToString(object.JSON(wrapped))
		path := dotted(v.path)
		words = append(words, path+":"+encoded)

		group, key := groupOf(v.path)
		carry := c.apply("compose.carry",
			template.List(group, template.Quote(key), template.Quote(path), template.Quote(encoded), earlier))
		c.record.Carries = append(c.record.Carries, c.inScopes(own.in, carry)...)
		if object.IsMap(v.initial) && len(own.composedIn) > 0 {
			restore := "$_ := " + template.Call("set", group, template.Quote(key), given.Read(v.path...))
			c.record.NullsKept = append(c.record.NullsKept, c.inScopes(own.composedIn, restore)...)
		}
	}
	return words
}

// checksumOfDefault lets a later chart, in which the default has become its own, see that the user left it alone.
func checksumOfDefault(v value) string {
	sum := sha256.Sum256([]byte(dotted(v.path) + helmJSON(v.initial)))
	return hex.EncodeToString(sum[:3])
}

// inScopes returns the actions that run one only in some scopes.
func (c *chart) inScopes(scopes []offer.Scope, action pipeline) []pipeline {
	if len(scopes) > 1 {
		return []pipeline{action}
	}
	isInScope := template.Call("eq", c.read("installScope"), template.Quote(string(scopes[0])))
	return []pipeline{"if " + isInScope, action, "end"}
}
