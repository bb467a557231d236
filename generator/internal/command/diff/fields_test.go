package diff

import (
	"strings"
	"testing"

	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
	"github.com/bundle-gen/bundle-gen/internal/fixture"
)

func TestChangedFieldsNameKeysAndItems(t *testing.T) {
	for _, test := range []struct{ old, next, want string }{
		{"{annotations: {b: x, a: x}}", "{}", "metadata.annotations (removed: a, b)"},
		{"{}", "{labels: {a: x}}", "metadata.labels (added: a)"},
		{"{labels: {a: x, b: x}}", "{labels: {a: x}}", "metadata.labels.b (removed)"},
		{"{}", "{labels: {}}", "metadata.labels (added)"},
		{"{}", "{other: {a: x}}", "metadata.other (added)"},
		{"{hooks: [{name: a}]}", "{hooks: [{name: a}, {name: b}]}", "metadata.hooks (added: b)"},
		{"{hooks: [{name: a}, {name: b}]}", "{hooks: [{name: c}]}", "metadata.hooks (added: c; removed: a, b)"},
		{"{args: [a]}", "{args: [b]}", "metadata.args"},
	} {
		docs, err := object.Parse("", []byte(test.old+"\n---\n"+test.next+"\n"))
		fixture.Must(t, err)
		fixture.Equal(t, test.want, strings.Join(differences("metadata", docs[0], docs[1]), ", "), test.want)
	}
}
