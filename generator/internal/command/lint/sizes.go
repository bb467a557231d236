package lint

import (
	"encoding/base64"

	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
	"github.com/bundle-gen/bundle-gen/generator/internal/install"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/kinds"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
)

// Size is what a whole bundle takes of its limit.
type Size struct {
	What         string
	Pos          diag.Pos
	Bytes, Limit int
	// Advice finds the way to make it smaller, which takes time. It may be nil.
	Advice func() string
}

// The limits on one object.
const (
	applyLimit = 256 << 10
	dataLimit  = 1 << 20
	etcdLimit  = 1536 << 10
)

var _ = define(sizeLimit, diag.Kind{
	ID:       "size-limit",
	Severity: diag.Error,
	Summary:  "An object, a Helm release or an OLM bundle is near or over its size limit.",
	Details: "The limit is 1.5 MiB for an object, and 1 MiB for a ConfigMap's or Secret's data, " +
		"a release or a bundle. It is a warning from 80 %, or over client-side apply's limit. " +
		"For a generated chart, the finding names the `crds` setting that fits.",
	Remedy: "try `crds: {stripDescriptions: true}`, or for a chart `crds: {placement: folder}`",
})

func sizeLimit(p *pass) {
	for _, o := range append(p.newCRDs(), p.OfKind(kinds.ConfigMap, kinds.Secret)...) {
		p.checkSize(o)
	}
	for _, s := range p.Sizes {
		if s.Bytes <= s.Limit*8/10 {
			continue
		}
		f := p.found(s.Pos, "%s takes about %d KiB, and its limit is %d", s.What, s.Bytes>>10, s.Limit>>10)
		if s.Advice != nil {
			f = f.Advise("%s", s.Advice())
		}
		if s.Bytes <= s.Limit {
			f = f.As(diag.Warning)
		}
		p.everywhere(f)
	}
}

func (p *pass) checkSize(o *install.Object) {
	const strip = "`crds: {stripDescriptions: true}` makes a CRD smaller"
	size := len(object.JSON(o.Root))
	data := dataSize(o)
	var f diag.Finding
	switch {
	case data > dataLimit:
		f = p.found(o.Pos, "it contains %d KiB, and the API server refuses more than 1024", data>>10).Advise("split it")
	case size > etcdLimit:
		f = p.found(o.Pos, "it takes %d KiB, and etcd refuses more than 1536", size>>10).Advise("split it; %s", strip)
	case size > applyLimit:
		f = p.found(o.Pos, "it takes %d KiB, and client-side apply refuses more than 256", size>>10).
			As(diag.Warning).Advise("tell users to apply it with --server-side; %s", strip)
	default:
		return
	}
	p.everywhere(f.On(o.Label()))
}

// dataSize counts the bytes that a ConfigMap or a Secret holds.
func dataSize(o *install.Object) int {
	size := 0
	for _, key := range []string{"data", "stringData", "binaryData"} {
		isBase64 := key == "binaryData" || key == "data" && o.Is(kinds.Secret)
		for _, value := range object.Fields(o.Root, key) {
			if isBase64 {
				size += base64.RawStdEncoding.DecodedLen(len(value.Value))
			} else {
				size += len(value.Value)
			}
		}
	}
	return size
}
