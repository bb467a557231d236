package helm

import (
	"regexp"
	"strconv"
	"strings"

	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
)

// Tags of the placeholders that stand in an object's tree for template actions.
// A placeholder's Value is its pipeline. Parsing drops the user's own tags, so
// nothing in the sources can pass for one.
const (
	tagInline  = "!inline"
	tagBlock   = "!block"
	tagSplice  = "!splice"
	tagWhen    = "!when"
	tagHoisted = "!hoisted"
	tagEither  = "!either"
	tagGroup   = "!group"
	tagDefine  = "!define"
)

func placeholder(tag, pipeline string, content ...*object.Node) *object.Node {
	return &object.Node{Tag: tag, Value: pipeline, Content: content}
}

// inline is a value that a pipeline gives as YAML on one line.
func inline(pipeline string) *object.Node { return placeholder(tagInline, pipeline) }

// quoted is a string that a pipeline gives.
func quoted(pipeline string) *object.Node { return inline(pipeline + " | quote") }

// block is a value that a pipeline gives as lines of YAML.
func block(pipeline string) *object.Node { return placeholder(tagBlock, pipeline) }

// splice is the lines of YAML that a pipeline adds to the list or map around it.
func splice(pipeline string) *object.Node { return placeholder(tagSplice, pipeline) }

// when is a field's value or a list's item that exists under a condition.
func when(condition string, n *object.Node) *object.Node {
	return placeholder(tagWhen, "if "+condition, n)
}

// otherwise follows a when as its else branch, under a condition if one is given.
func otherwise(condition string, n *object.Node) *object.Node {
	if condition == "" {
		return placeholder(tagWhen, "else", n)
	}
	return placeholder(tagWhen, "else if "+condition, n)
}

// with is like when, and makes the pipeline's value the dot inside.
func with(pipeline string, n *object.Node) *object.Node {
	return placeholder(tagWhen, "with "+pipeline, n)
}

// ranging is a list's item that stands once for each value of a pipeline.
func ranging(pipeline string, n *object.Node) *object.Node {
	return placeholder(tagWhen, "range "+pipeline, n)
}

// either is a when and its else branches, in one place.
func either(branches ...*object.Node) *object.Node { return placeholder(tagEither, "", branches...) }

// group is several items of a list, in one place.
func group(items ...*object.Node) *object.Node { return placeholder(tagGroup, "", items...) }

// defining stands for n, and also defines a named template that holds a list.
func defining(name string, list, n *object.Node) *object.Node {
	return placeholder(tagDefine, name, list, n)
}

// spliceInto adds a splice to the end of the map at the path.
func spliceInto(root *object.Node, path object.Path, n *object.Node) {
	m := object.Get(root, path...)
	// The key is never written. It sorts last, and keeps splices apart.
	m.Content = append(m.Content, object.String("\xff"+n.Tag+n.Value), n)
}

// pipelineOf returns the pipeline that gives a string's text, or that a quoted
// placeholder quotes. It is empty for any other node.
func pipelineOf(n *object.Node) string {
	if object.IsString(n) {
		return strconv.Quote(n.Value)
	}
	if n != nil && n.Tag == tagInline && strings.HasSuffix(n.Value, " | quote") {
		return strings.TrimSuffix(n.Value, " | quote")
	}
	return ""
}

func isPlaceholder(n *object.Node) bool { return n.Kind == 0 }

func hasPlaceholder(n *object.Node) bool {
	for _, child := range n.Content {
		if hasPlaceholder(child) {
			return true
		}
	}
	return isPlaceholder(n)
}

var indexed = regexp.MustCompile(`^\(index [^()]*\)$`)

// operand puts a pipeline in parentheses if it needs them as an argument.
func operand(pipeline string) string {
	if _, err := strconv.Unquote(pipeline); err != nil && strings.Contains(pipeline, " ") && !indexed.MatchString(pipeline) {
		return "(" + pipeline + ")"
	}
	return pipeline
}

// call joins a function and its arguments.
func call(function string, args ...string) string {
	for _, arg := range args {
		function += " " + operand(arg)
	}
	return function
}

// allOf is the condition that all of the conditions hold.
func allOf(conditions ...string) string { return combine("and", conditions) }

// anyOf is the condition that one of the conditions holds.
func anyOf(conditions ...string) string { return combine("or", conditions) }

func combine(operator string, conditions []string) string {
	if len(conditions) == 1 {
		return conditions[0]
	}
	return call(operator, conditions...)
}
