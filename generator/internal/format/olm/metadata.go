package olm

import (
	"maps"
	"regexp"
	"strings"

	"github.com/bundle-gen/bundle-gen/generator/internal/format"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/olmrules"
)

// dockerfileData is what the template of the bundle's Dockerfile takes.
type dockerfileData struct {
	Notice string
	// Labels have their values as a Dockerfile must spell them.
	Labels map[string]string
}

// writeMetadata writes the annotations, which the bundle's image repeats as labels.
func (w *writer) writeMetadata() {
	const prefix = olmrules.BundlePrefix
	annotations := map[string]string{
		prefix + "mediatype.v1":       "registry+v1",
		prefix + "manifests.v1":       "manifests/",
		prefix + "metadata.v1":        "metadata/",
		prefix + "package.v1":         w.packageName(),
		prefix + "channels.v1":        strings.Join(w.settings.Channels, ","),
		prefix + "channel.default.v1": w.settings.DefaultChannel,
	}
	maps.Copy(annotations, w.settings.BundleAnnotations)
	document := object.Map()
	object.Set(document, object.From(annotations), "annotations")
	w.AddDocument("metadata/annotations.yaml", "", document)

	labels := map[string]string{}
	for name, value := range annotations {
		labels[name] = dockerfileWord(value)
	}
	text, err := w.plan.Config.Render("olm/bundle.Dockerfile", dockerfileData{Notice: format.Notice, Labels: labels})
	w.Add("bundle.Dockerfile", text, err)
}

var (
	plainWord = regexp.MustCompile(`^[-A-Za-z0-9_.,+/]+$`)
	// inQuotes escapes what a Dockerfile reads between double quotes.
	inQuotes = strings.NewReplacer(`\`, `\\`, `"`, `\"`, `$`, `\$`)
)

func dockerfileWord(text string) string {
	if plainWord.MatchString(text) {
		return text
	}
	return `"` + inQuotes.Replace(text) + `"`
}
