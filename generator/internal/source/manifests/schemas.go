package manifests

import (
	"bytes"
	"strconv"

	"github.com/bundle-gen/bundle-gen/generator/internal/kube/kinds"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
)

// heldSchemas keeps CRDs' schemas from kustomize, which copies a tree once for each level of it,
// and spends most of a build on them. It gets a token in each one's place, and seldom looks there.
type heldSchemas map[string]*object.Node

// hold returns the text of a file of CRDs with tokens for their schemas. Any other file stays as it is.
// The documents are the text's, from ParseVerbatim: for kustomize, an unquoted `yes` is a string.
func (held heldSchemas) hold(path string, text []byte, docs []*object.Node) []byte {
	if len(docs) == 0 || bytes.Contains(text, []byte("$patch")) { // a directive is kustomize's to carry out
		return text
	}
	for _, doc := range docs {
		if object.IDOf(doc).GroupKind != kinds.CRD {
			return text
		}
	}
	for _, doc := range docs {
		for _, version := range object.Items(doc, "spec", "versions") {
			held.replace(path, object.Get(version, "schema"))
		}
	}
	short, err := object.Stream(docs)
	if err != nil {
		return text
	}
	return short
}

const (
	schemaKey   = "openAPIV3Schema"
	tokenPrefix = "bundle-gen-holds-schema-"
)

func (held heldSchemas) replace(path string, holder *object.Node) {
	if !object.IsMap(object.Get(holder, schemaKey)) {
		return
	}
	schema, err := object.Canonical(path, object.Get(holder, schemaKey))
	if err != nil {
		return
	}
	forgetLines(schema)
	token := tokenPrefix + strconv.Itoa(len(held))
	held[token] = schema
	object.Set(holder, object.String(token), schemaKey)
}

// forgetLines is for what kustomize built, whose place is the kustomization.
func forgetLines(n *object.Node) {
	n.Line = 0
	for _, child := range n.Content {
		forgetLines(child)
	}
}

// restore puts the schemas back, and reports whether each token was still in such a place, and in no
// other. If not, the kustomization does more with that file, and must be built from the real one.
func (held heldSchemas) restore(docs []*object.Node) bool {
	if bytes.Count(object.JSON(object.List(docs...)), []byte(tokenPrefix)) != len(held) {
		return false
	}
	restored := map[string]bool{}
	for _, doc := range docs {
		for _, version := range object.Items(doc, "spec", "versions") {
			if token := object.Text(version, "schema", schemaKey); held[token] != nil {
				object.Set(version, held[token], "schema", schemaKey)
				restored[token] = true
			}
		}
	}
	return len(restored) == len(held)
}
