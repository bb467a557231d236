package diff

import (
	"slices"
	"strings"

	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
	"github.com/bundle-gen/bundle-gen/generator/internal/format"
	"github.com/bundle-gen/bundle-gen/generator/internal/install"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
)

// Origin is what YAML files tell of the tool that wrote them.
type Origin struct {
	// Helm is set if Helm rendered them, and Ours if they carry our notice.
	Helm, Ours bool

	sources map[string][]sourceComment
	// isInFolder is set if they were rendered here. It tells what came from the chart's crds/.
	isInFolder func(*object.Object) bool
}

// OriginOfChart is that of an install which was rendered from a chart.
func OriginOfChart(isInFolder func(*object.Object) bool) Origin {
	return Origin{Helm: true, isInFolder: isInFolder}
}

// hasInFolder reports whether an object came from a chart's crds/ folder.
func (o Origin) hasInFolder(of *object.Object) bool {
	if o.isInFolder != nil {
		return o.isInFolder(of)
	}
	path := o.sourceOf(of.Pos)
	return strings.Contains(path, "/crds/") && !strings.Contains(path, "/templates/")
}

// sourceComment is the line by which Helm names the chart's file of the objects below.
type sourceComment struct {
	line int
	path string
}

// OriginOf looks at an install's labels, and at the comments in its files.
func OriginOf(in *install.Install, read func(file string) []byte) Origin {
	origin := Origin{sources: map[string][]sourceComment{}}
	for _, o := range in.Objects {
		if object.Text(o.Root, "metadata", "labels", "app.kubernetes.io/managed-by") == "Helm" {
			origin.Helm = true
		}
		if _, seen := origin.sources[o.Pos.File]; !seen {
			origin.readComments(o.Pos.File, string(read(o.Pos.File)))
		}
	}
	return origin
}

func (o *Origin) readComments(file, text string) {
	var comments []sourceComment
	for i, line := range strings.Split(text, "\n") {
		if path, ok := strings.CutPrefix(line, "# Source: "); ok {
			comments = append(comments, sourceComment{line: i + 1, path: path})
			o.Helm = true
		}
		if strings.HasPrefix(line, "# "+format.Notice) {
			o.Ours = true
		}
	}
	o.sources[file] = comments
}

// sourceOf returns the chart's file that an object came from, or "".
func (o Origin) sourceOf(pos diag.Pos) string {
	for _, comment := range slices.Backward(o.sources[pos.File]) {
		if comment.line < pos.Line {
			return comment.path
		}
	}
	return ""
}
