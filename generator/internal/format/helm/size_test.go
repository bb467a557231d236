package helm

import (
	"bytes"
	"encoding/base64"
	"math/rand/v2"
	"testing"

	"github.com/bundle-gen/bundle-gen/generator/internal/format"
)

// noise is text that does not compress.
func noise(size int) []byte {
	text := make([]byte, size)
	_, _ = rand.NewChaCha8([32]byte{}).Read(text)
	return text
}

func TestReleaseSize(t *testing.T) {
	for _, test := range []struct {
		name     string
		files    format.Files
		from, to int
	}{
		{"a small chart", format.Files{"templates/a.yaml": noise(1 << 10)}, 0, 0},
		{"a large one that compresses", format.Files{"templates/a.yaml": bytes.Repeat([]byte("a: b\n"), 1<<20)}, 0, 0},
		{"a plain file counts once", format.Files{"crds/a.yaml": noise(350 << 10)}, 0, 0},
		{"a template counts twice", format.Files{"templates/a.yaml": noise(350 << 10)}, nearLimit, ReleaseLimit},
		{"over the limit", format.Files{"crds/a.yaml": noise(ReleaseLimit)}, ReleaseLimit, 2 * ReleaseLimit},
	} {
		if size := ReleaseSize(test.files); size < test.from || size > test.to {
			t.Errorf("%s: got %d, want %d to %d", test.name, size, test.from, test.to)
		}
	}
}

func TestWhatIsSurelySmallIsSmallEvenAsNoise(t *testing.T) {
	file := noise(surelySmall)
	if size := format.CompressedSize(base64.StdEncoding.AppendEncode(nil, file)); size > nearLimit {
		t.Errorf("%d is over %d", size, nearLimit)
	}
}
