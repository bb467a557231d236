package markers

import (
	"fmt"
	"strings"
	"testing"

	"github.com/bundle-gen/bundle-gen/generator/internal/config"
	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
	"github.com/bundle-gen/bundle-gen/internal/fixture"
)

const namedTypes = `// +groupName=example.com
package v1

import (
	"net"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

type Pot struct {
	metav1.TypeMeta   ~json:",inline"~
	metav1.ObjectMeta ~json:"metadata"~
	FIELD ~json:"it"~
}

var _ net.IP

type Names []string

type Key []byte

type Set map[string]bool

func (Set) MarshalText() ([]byte, error) { return nil, nil }

// +kubebuilder:validation:Type=object
type Raw []byte

func (Raw) MarshalJSON() ([]byte, error) { return nil, nil }
`

func TestANamedSliceOrMapHasTheTypeThatItIsWrittenAs(t *testing.T) {
	for field, want := range map[string]string{
		"It net.IP":                  `{"type":"string"}`,
		"It []net.IP":                `{"items":{"type":"string"},"type":"array"}`,
		"It map[string]*net.IP":      `{"additionalProperties":{"type":"string"},"type":"object"}`,
		"It Key":                     `{"format":"byte","type":"string"}`,
		"It Set":                     `{"type":"string"}`,
		"It Raw":                     `{"type":"object"}`,
		"// +listType=set\nIt Names": `{"items":{"type":"string"},"type":"array","x-kubernetes-list-type":"set"}`,
		"// +kubebuilder:validation:Type=object\nIt Names": "in the package example.com/app/v1: conflicting types",
	} {
		dir := fixture.Folder(t, map[string]string{
			"go.mod":                              "module example.com/app\n\ngo 1.22\n\nrequire k8s.io/apimachinery v0.0.0\n\nreplace k8s.io/apimachinery => ./machinery\n",
			"machinery/go.mod":                    "module k8s.io/apimachinery\n\ngo 1.22\n",
			"machinery/pkg/apis/meta/v1/types.go": "package v1\n\ntype TypeMeta struct{}\n\ntype ObjectMeta struct{}\n",
			"v1/types.go":                         strings.NewReplacer("FIELD", field, "~", "`").Replace(namedTypes),
		})
		cfg := config.Defaults(dir)
		cfg.Sources.Go = []string{"./v1"}
		var report diag.Report
		result := Read(t.Context(), &cfg.Head, &report)
		got := fmt.Sprint(report.Err())
		if result != nil {
			schema := object.Get(result.CRDs[0].Root, "spec", "versions", "0", "schema", "openAPIV3Schema")
			got = string(object.JSON(object.Get(schema, "properties", "it")))
		}
		if !strings.Contains(got, want) {
			t.Errorf("%s gives %s, want %s", field, got, want)
		}
	}
}
