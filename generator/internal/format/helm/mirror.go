package helm

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/bundle-gen/bundle-gen/generator/internal/kube/kinds"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
	"github.com/bundle-gen/bundle-gen/generator/internal/plan"
)

// What the text of a setting must look like to count as an image.
const (
	// relatedImage is for a RELATED_IMAGE_ variable: a name with a path, tag or digest.
	relatedImage = `^[a-z0-9][\w.-]*([/:@]\w[\w.-]*)+$`
	// taggedImage is for any other setting whose name ends in "image". It needs a tag or digest.
	taggedImage = `^[a-z0-9][\w.-]*(:\d+)?(/\w[\w.-]*)*([:@]\w[\w.-]*)+$`
)

var imagePatterns = map[string]*regexp.Regexp{
	relatedImage: regexp.MustCompile(relatedImage),
	taggedImage:  regexp.MustCompile(taggedImage),
}

// imagePattern returns the pattern for a variable or flag that hands an image
// to the program, or "" for any other.
func imagePattern(setting string) string {
	lower := strings.ToLower(setting)
	switch {
	case strings.HasPrefix(setting, "RELATED_IMAGE_"):
		return relatedImage
	case strings.HasSuffix(lower, "image") || strings.HasSuffix(lower, "_img"):
		return taggedImage
	}
	return ""
}

// addMirror lets global.imageRegistry reach the images that have no values of
// their own: those that a controller is handed, and those that a patch adds.
func (c *chart) addMirror() {
	if c.plan.Controller == nil {
		return
	}
	for _, e := range c.entries {
		switch pod := kinds.PodSpec(e.Object.ID().GroupKind); {
		case pod != nil:
			c.edit(e, func(tree *object.Node) { c.mirrorPod(e, object.Get(tree, pod...), pod) })
		case e.Object.Is(kinds.ConfigMap):
			c.edit(e, func(tree *object.Node) {
				for key, value := range object.Fields(tree, "data") {
					c.mirrorSetting(value, key, "")
				}
			})
		}
	}
}

func (c *chart) mirrorPod(e *plan.Entry, pod *object.Node, path object.Path) {
	for _, list := range []string{"containers", "initContainers"} {
		withValues := object.Items(e.Object.Root, path.At(list)...)
		for _, container := range possibleItems(object.Get(pod, list)) {
			if object.Named(withValues, object.Text(container, "name")) < 0 {
				c.mirrorImage(object.Get(container, "image"))
			}
			for _, variable := range possibleItems(object.Get(container, "env")) {
				c.mirrorSetting(object.Get(variable, "value"), object.Text(variable, "name"), "")
			}
			c.mirrorFlags(possibleItems(object.Get(container, "command")))
			c.mirrorFlags(possibleItems(object.Get(container, "args")))
		}
	}
	for _, volume := range possibleItems(object.Get(pod, "volumes")) {
		c.mirrorImage(object.Get(volume, "image", "reference"))
	}
}

// possibleItems returns a list's items, whatever conditions they stand under.
func possibleItems(list *object.Node) []*object.Node {
	if list == nil {
		return nil
	}
	var items []*object.Node
	for _, n := range list.Content {
		if object.IsList(n) || slices.Contains([]string{tagWhen, tagEither, tagGroup}, n.Tag) {
			items = append(items, possibleItems(n)...)
		} else {
			items = append(items, n)
		}
	}
	return items
}

func (c *chart) mirrorFlags(words []*object.Node) {
	flagBefore := ""
	for _, word := range words {
		text := object.Text(word)
		flag, _, joined := strings.Cut(text, "=")
		switch isFlag := strings.HasPrefix(text, "-"); {
		case isFlag && joined:
			c.mirrorSetting(word, flag, flag+"=")
			flagBefore = ""
		case isFlag:
			flagBefore = flag
		default:
			c.mirrorSetting(word, flagBefore, "")
			flagBefore = ""
		}
	}
}

// mirrorSetting rewrites a literal text that is an image after the prefix.
func (c *chart) mirrorSetting(n *object.Node, setting, prefix string) {
	pattern := imagePatterns[imagePattern(setting)]
	reference := strings.TrimPrefix(object.Text(n), prefix)
	if pattern == nil || !pattern.MatchString(reference) {
		return
	}
	mirrored := c.mirrored(strconv.Quote(reference))
	if prefix != "" {
		mirrored = call("print", strconv.Quote(prefix), mirrored)
	}
	*n = *quoted(mirrored)
}

// mirrorImage rewrites a field that holds an image, as literal text or from a patch's action.
func (c *chart) mirrorImage(n *object.Node) {
	if n == nil || object.Equal(n, quoted(c.include("image"))) {
		return
	}
	if pipeline := pipelineOf(n); pipeline != "" {
		*n = *quoted(c.mirrored(pipeline))
	}
}

// mirrored is the pipeline that puts an image into the registry of every image.
func (c *chart) mirrored(reference string) string { return c.include("images.mirrored", reference) }

// mirroredValue is mirrored for the text of a value, if that is an image handed to the program.
func (c *chart) mirroredValue(setting, text string) string {
	pattern := imagePattern(setting)
	if pattern == "" || c.plan.Controller == nil {
		return text
	}
	return c.include("images.mirroredIf", strconv.Quote(pattern), text)
}

// addPullSecrets gives a pod its own pull secrets and the global ones.
func (c *chart) addPullSecrets(prefix object.Path, pod place) {
	field := object.Path{"imagePullSecrets"}
	own := c.tie(prefix.At("imagePullSecrets"), pod, field, namesShape,
		"Secrets for pulling the images, each as NAME or {name: NAME}.")

	c.editAt(pod, field, func(tree *object.Node, path object.Path) {
		lists := []string{pullSecretsOf(object.Get(tree, path...), own)}
		if c.globalPullSecrets != "" {
			lists = append(lists, c.globalPullSecrets)
		}
		merged := call("include "+c.helper("images.pullSecrets"), call("list", lists...))
		object.Set(tree, with(merged, block(".")), path...)
	})
}

// pullSecretsOf is the pipeline for what tie wrote. That is the value, unless
// the plan has other secrets, which hold while the value is at its default.
func pullSecretsOf(tied *object.Node, value string) string {
	if tied.Tag != tagEither {
		return value
	}
	changed := strings.TrimPrefix(tied.Content[0].Value, "if ")
	var planned []string
	for _, secret := range object.Items(tied.Content[1].Content[0]) {
		planned = append(planned, pipelineOf(object.Get(secret, "name")))
	}
	return call("ternary", value, call("list", planned...), changed)
}

// declareGlobalPullSecrets gives way to a value of the service's own at that path.
func (c *chart) declareGlobalPullSecrets() {
	const standard = "global.imagePullSecrets"
	path := c.key(standard)
	for _, t := range c.plan.Ties {
		own := strings.Split(t.Path, ".")
		if startsWith(own, path) && t.Renames != standard && t.Renames != "global" {
			return
		}
	}
	c.globalPullSecrets = c.declare(standard, namesShape.schema, []any{},
		"Secrets for pulling the images of every pod, beside each workload's own.")
}
