package patch

import (
	"bytes"
	"fmt"

	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
)

// The limits on what one list of patches adds, over all of its targets. docs/limits.md repeats them.
const (
	maxAddedSize   = 16 << 20
	maxAddedValues = 100_000
)

// growth is what the patches of one list have added so far.
type growth struct {
	size, values int
	// refusal is the error of the patch that passed a limit.
	refusal error
}

// count adds the difference between two JSON texts.
func (g *growth) count(before, after []byte) error {
	g.size += max(len(after)-len(before), 0)
	g.values += max(valuesIn(after)-valuesIn(before), 0)
	if g.size > maxAddedSize || g.values > maxAddedValues {
		const tooMuch = "with it, what the patches add is %w of %d MiB or %d values; add less, or to fewer objects"
		return fmt.Errorf(tooMuch, object.ErrLimit, maxAddedSize>>20, maxAddedValues)
	}
	return nil
}

// valuesIn is at least the number of values in a JSON text, since each but the outermost
// follows a comma or a bracket.
func valuesIn(text []byte) int {
	return bytes.Count(text, []byte(",")) + bytes.Count(text, []byte("[")) + bytes.Count(text, []byte("{"))
}
