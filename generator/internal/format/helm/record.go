package helm

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"slices"
	"strings"

	"github.com/bundle-gen/bundle-gen/generator/internal/format/helm/template"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
)

// recordKey is the value in which a chart describes its own values.yaml.
//
// `helm upgrade --reuse-values` puts the earlier chart's values.yaml in the place
// of the new one, and tells no template. The record comes along, so the chart
// can see that, and what the earlier chart had. Its key is its checksum: a copy
// of values.yaml among the user's values then adds a record, and hides none.
const recordKey = "bundleGenDefaults"

// record is what _gen-values.tpl needs to recover from --reuse-values.
type record struct {
	Key, Checksum string
	// Defaults is the JSON of a map from each value's path to its default.
	Defaults string
	// Standard lists the standard values that null can remove, of those that a chart without a record had.
	Standard string
	// OwnImages are the actions that keep an earlier chart's images from running.
	OwnImages []pipeline
	// Carries are those that do the same for the other defaults that are this chart's own.
	Carries []pipeline
	// NullsKept are those that give back the nulls which remove a key from a scope's patch.
	NullsKept []pipeline
}

// addRecord comes after every other value.
func (c *chart) addRecord() {
	c.values = append(c.values, value{
		path: object.Path{recordKey},
		description: "Do not set this. " +
			"It lets a later chart tell this one's defaults from your values, after `helm upgrade --reuse-values`.",
		schema:  schema{Type: anyMap.Type, AdditionalProperties: []byte(`{"type": "string"}`)},
		initial: object.Map(),
	})
}

// fillRecord comes after the objects are written, which shows whose defaults are the chart's own.
func (c *chart) fillRecord() {
	last := len(c.values) - 1
	var removable, standard, defaults []string
	shapes := sha256.New()
	for _, v := range c.values[:last] {
		path := dotted(v.path)
		shapes.Write(append([]byte(path), object.JSON(object.From(v.schema))...))
		defaults = append(defaults, literalJSON(object.String(path))+": "+literalJSON(v.initial))
		if !v.isRemovable() {
			continue
		}
		removable = append(removable, path)
		if v.standard != nil && !v.isLater {
			standard = append(standard, path)
		}
	}

	words := slices.Concat([]string{hex.EncodeToString(shapes.Sum(nil)[:4])}, c.imageDefaults, removable, c.carryOwnDefaults())
	text := strings.Join(words, " ")
	sum := sha256.Sum256([]byte(text))

	c.record.Key = recordKey
	c.record.Checksum = "sha-" + hex.EncodeToString(sum[:4])
	c.record.Defaults = "{\n" + strings.Join(defaults, ",\n") + "\n}"
	c.record.Standard = strings.Join(standard, " ")
	c.values[last].initial = object.From(map[string]string{c.record.Checksum: text})
}

// literalJSON is JSON that comes out of a template as it went in.
func literalJSON(n *object.Node) string {
	var text bytes.Buffer
	json.HTMLEscape(&text, object.JSON(n)) // Helm would delete the text <no value>
	return template.Escape(text.String())
}

// isRemovable reports whether setting the value to null takes something away.
func (v value) isRemovable() bool {
	isEmpty := len(v.initial.Content) == 0 && v.initial.Value == ""
	return !isEmpty && !object.IsNull(v.initial) && !slices.Equal(v.schema.Type, boolean.Type)
}
