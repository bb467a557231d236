package manifests

import (
	"bytes"
	"slices"
	"strconv"

	"github.com/bundle-gen/bundle-gen/generator/internal/kube/kinds"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
)

// heldSchemas keeps CRDs' schemas from kustomize, which copies a tree once for each level of it,
// and spends most of a build on them. It gets a token in each one's place, and seldom looks there.
type heldSchemas struct {
	byToken map[string]*object.Node
	// spared are the names of the CRDs that kustomize gets whole.
	spared []string
	// names are those of the CRDs that are held, and others are the texts of the files that are no CRDs.
	names  []string
	others [][]byte
}

func newHeldSchemas(spared []string) *heldSchemas {
	return &heldSchemas{byToken: map[string]*object.Node{}, spared: spared}
}

func (held *heldSchemas) holdsAny() bool { return held != nil && len(held.byToken) > 0 }

// fewer is for the next try, after a build that needed a schema. It spares the CRDs that
// another file names, as a patch does. If there are none, it is nil, which holds nothing.
func (held *heldSchemas) fewer() *heldSchemas {
	named := slices.DeleteFunc(slices.Clone(held.names), func(name string) bool {
		return !slices.ContainsFunc(held.others, func(text []byte) bool { return bytes.Contains(text, []byte(name)) })
	})
	if len(named) == 0 {
		return nil
	}
	return newHeldSchemas(slices.Concat(held.spared, named))
}

// hold returns the text of a file of CRDs with tokens for their schemas. Any other file stays as it is.
// The documents are the text's, from ParseVerbatim: for kustomize, an unquoted `yes` is a string.
func (held *heldSchemas) hold(path string, text []byte, docs []*object.Node) []byte {
	isOther := func(doc *object.Node) bool { return object.IDOf(doc).GroupKind != kinds.CRD }
	hasDirective := bytes.Contains(text, []byte("$patch")) // that is kustomize's to carry out
	if len(docs) == 0 || hasDirective || slices.ContainsFunc(docs, isOther) {
		held.others = append(held.others, text)
		return text
	}
	isSpared := func(doc *object.Node) bool { return slices.Contains(held.spared, object.IDOf(doc).Name) }
	if slices.ContainsFunc(docs, isSpared) {
		return text
	}
	for _, doc := range docs {
		held.names = append(held.names, object.IDOf(doc).Name)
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

func (held *heldSchemas) replace(path string, holder *object.Node) {
	if !object.IsMap(object.Get(holder, schemaKey)) {
		return
	}
	schema, err := object.Canonical(path, object.Get(holder, schemaKey))
	if err != nil {
		return
	}
	forgetLines(schema)
	token := tokenPrefix + strconv.Itoa(len(held.byToken))
	held.byToken[token] = schema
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
func (held *heldSchemas) restore(docs []*object.Node) bool {
	if bytes.Count(object.JSON(object.List(docs...)), []byte(tokenPrefix)) != len(held.byToken) {
		return false
	}
	restored := map[string]bool{}
	for _, doc := range docs {
		for _, version := range object.Items(doc, "spec", "versions") {
			if token := object.Text(version, "schema", schemaKey); held.byToken[token] != nil {
				object.Set(version, held.byToken[token], "schema", schemaKey)
				restored[token] = true
			}
		}
	}
	return len(restored) == len(held.byToken)
}
