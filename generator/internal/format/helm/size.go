package helm

import (
	"encoding/base64"
	"maps"
	"slices"
	"strings"

	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
	"github.com/bundle-gen/bundle-gen/generator/internal/format"
	"github.com/bundle-gen/bundle-gen/generator/internal/parallel"
)

var largeRelease = diag.NewNote("large-release",
	"A release of the chart is near or over the size that Helm can store.",
	"set crds.stripDescriptions or crds.placement, as the note suggests")

// ReleaseLimit is that of the Secret in which Helm stores a release.
const ReleaseLimit = 1 << 20

// nearLimit is the size from which a release gets a note.
const nearLimit = ReleaseLimit * 8 / 10

// surelySmall is the size of files and render below which not even text that does not compress gets near the limit.
// Compression undoes the first base64, to within a few percent. The second adds a third.
const surelySmall = nearLimit * 7 / 10

// SafeSize is the largest estimate that surely installs. The rest is for its error, and for the user's values.
const SafeSize = ReleaseLimit * 95 / 100

// ReleaseSize estimates the Secret of a chart's release: the chart's files in
// base64 and its render, compressed, in base64 again. It is 0 for a chart that
// is surely not near the limit.
func ReleaseSize(files format.Files) int {
	return ReleaseSizeOf(files, func(name string) bool { return strings.HasPrefix(name, "templates/") })
}

// ReleaseSizeOf is ReleaseSize for a chart whose render holds the text of other files than all its templates.
func ReleaseSizeOf(files format.Files, isRendered func(name string) bool) int {
	names := slices.Sorted(maps.Keys(files))
	var rendered [][]byte
	plainSize := files.Size()
	for _, name := range names {
		if isRendered(name) {
			rendered = append(rendered, files[name])
			plainSize += len(files[name])
		}
	}
	if plainSize < surelySmall {
		return 0
	}
	var encoded [][]byte
	for _, name := range names {
		encoded = append(encoded, base64.StdEncoding.AppendEncode(nil, files[name]))
	}
	// The two halves have no text in common, so each compresses as well alone.
	sizeBy := func(measure func(texts ...[]byte) int) int {
		sizes := parallel.Map([][][]byte{encoded, rendered}, func(texts [][]byte) int { return measure(texts...) })
		return sizes[0] + sizes[1]
	}
	if sizeBy(format.RoughCompressedSize) < nearLimit {
		return 0
	}
	return sizeBy(format.CompressedSize)
}

func (c *chart) warnOfSize() {
	size := ReleaseSize(c.Files)
	if size <= nearLimit {
		return
	}
	const message = "a release of the chart %s takes about %d KiB, and Helm cannot store one over 1024"
	c.report.Note(largeRelease.At(c.plan.Config.Pos("crds"), message, c.name, size>>10).
		Advise("%s", SmallerRelease(c.plan, c.Files).Advice()))
}
