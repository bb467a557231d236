package kinds

import (
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
)

// Limits on the names that we make.
const (
	// NameLimit is a DNS label's and a label value's.
	NameLimit = 63
	// ShortNameLimit leaves room for what the StatefulSet and CronJob
	// controllers append before they put the name in a label.
	ShortNameLimit = 52
)

// Fit cuts a name to the limit. A hash of the whole keeps cut names distinct.
// The chart's "fit" helper does the same.
func Fit(name string, limit int) string {
	if len(name) <= limit {
		return name
	}
	sum := sha256.Sum256([]byte(name))
	return strings.TrimRight(name[:limit-9], "-.:_") + "-" + hex.EncodeToString(sum[:4])
}

// NameFor makes a valid name for an object of ours.
func NameFor(k object.GroupKind, name string) string {
	if k == Service && name[0] <= '9' {
		name = "svc-" + name // a Service's name starts with a letter
	}
	return Fit(name, NameLimit)
}

// Free returns the first of stem, stem-2, stem-3 and so on that is not taken.
func Free(stem string, taken func(name string) bool) string {
	name := stem
	for n := 2; taken(name); n++ {
		name = stem + "-" + strconv.Itoa(n)
	}
	return name
}

// IsSystemNamespace reports whether every cluster has the namespace, so that
// no install creates or deletes it.
func IsSystemNamespace(name string) bool {
	return slices.Contains([]string{"default", "kube-system", "kube-public", "kube-node-lease"}, name)
}

// LabelRule is what IsLabel asks of a name.
const LabelRule = `it must be at most 63 lower-case letters, digits and "-", and start and end with a letter or digit`

// IsLabel reports whether s is a DNS label, as a namespace's name must be.
func IsLabel(s string) bool { return len(validation.IsDNS1123Label(s)) == 0 }
