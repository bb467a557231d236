package helm

import (
	"regexp"
	"strings"

	"github.com/bundle-gen/bundle-gen/generator/internal/format/helm/template"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/kinds"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/workload"
)

// What the text of a setting must look like to count as an image.
var (
	// relatedImage is for a RELATED_IMAGE_ variable: a name with a path, tag or digest.
	relatedImage = regexp.MustCompile(`^[a-z0-9][\w.-]*([/:@]\w[\w.-]*)+$`)
	// taggedImage is for any other setting whose name ends in "image". It needs a tag or digest.
	taggedImage = regexp.MustCompile(`^[a-z0-9][\w.-]*(:\d+)?(/\w[\w.-]*)*([:@]\w[\w.-]*)+$`)
)

// imagePattern returns the pattern for a variable or flag that hands an image
// to the program, or nil for any other. The chart holds values against it too.
func imagePattern(setting string) *regexp.Regexp {
	lower := strings.ToLower(setting)
	switch {
	case strings.HasPrefix(setting, workload.RelatedImagePrefix):
		return relatedImage
	case strings.HasSuffix(lower, "image") || strings.HasSuffix(lower, "_img"):
		return taggedImage
	}
	return nil
}

// addMirror lets global.imageRegistry reach the images that have no values of
// their own: those that a controller is handed, and those that a patch adds.
func (c *chart) addMirror() {
	if c.plan.Controller == nil {
		return
	}
	for _, e := range c.entries {
		switch {
		case workload.Is(e.Object.ID().GroupKind):
			c.edit(e, c.mirrorPod)
		case e.Object.Is(kinds.ConfigMap):
			c.edit(e, func(d *draft) {
				for _, field := range d.At("data").Fields() {
					c.mirrorSetting(field, field.Key.Value, "")
				}
			})
		}
	}
}

func (c *chart) mirrorPod(d *draft) {
	source := workload.Workload{Object: d.entry.Source}
	pod := d.At(source.PodPath()...)
	for _, list := range workload.ContainerLists {
		for _, container := range pod.At(list).Items() {
			if _, hasValues := source.Container(container.At("name").Text()); !hasValues {
				c.mirrorImage(container.At("image"))
			}
			for _, variable := range container.At("env").Items() {
				c.mirrorSetting(variable.At("value"), variable.At("name").Text(), "")
			}
			for _, words := range workload.WordLists {
				c.mirrorFlags(container.At(words).Items())
			}
		}
	}
	for _, volume := range pod.At("volumes").Items() {
		c.mirrorImage(volume.At("image", "reference"))
	}
}

func (c *chart) mirrorFlags(words []*template.Slot) {
	flagBefore := ""
	for _, word := range words {
		text := word.Inner().Text()
		switch flag, _, joined := strings.Cut(text, "="); {
		case workload.IsFlag(text) && joined:
			c.mirrorSetting(word, flag, flag+"=")
			flagBefore = ""
		case workload.IsFlag(text):
			flagBefore = flag
		default:
			c.mirrorSetting(word, flagBefore, "")
			flagBefore = ""
		}
	}
}

// mirrorSetting rewrites a literal text that is an image after the prefix.
func (c *chart) mirrorSetting(s *template.Slot, setting, prefix string) {
	pattern := imagePattern(setting)
	reference := strings.TrimPrefix(s.Inner().Text(), prefix)
	if pattern == nil || !pattern.MatchString(reference) {
		return
	}
	s.SetInner(template.Text{Pipeline: afterPrefix(prefix, c.mirrored(template.Quote(reference)))})
}

// mirrorImage rewrites a field that holds an image, as literal text or from a patch's action.
func (c *chart) mirrorImage(s *template.Slot) {
	if reference := template.TextOf(s.Node()); reference != "" && reference != c.include("image") {
		s.Set(template.Text{Pipeline: c.mirrored(reference)})
	}
}

// mirrored is the pipeline that puts an image into the registry of every image.
func (c *chart) mirrored(reference pipeline) pipeline { return c.include("images.mirrored", reference) }

// mirroredValue is mirrored for the text of a value, if that is an image handed to the program.
func (c *chart) mirroredValue(setting string, text pipeline) pipeline {
	pattern := imagePattern(setting)
	if pattern == nil || c.plan.Controller == nil {
		return text
	}
	return c.include("images.mirroredIf", template.Quote(pattern.String()), text)
}
