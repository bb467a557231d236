package chart

import (
	"cmp"
	"maps"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
)

// Helm's ways of saying where a chart failed. Each has the file, and may have the line.
var (
	// refused is a call of `fail` or `required`.
	refused = regexp.MustCompile(`^execution error at \((.+?):(\d+)(?::\d+)?\): `)
	places  = []*regexp.Regexp{
		refused,
		regexp.MustCompile(`^parse error at \((.+?):(\d+)(?::\d+)?\): `),
		regexp.MustCompile(`^YAML parse error on (.+?)(): `),
		regexp.MustCompile(`^(?:template: )?(\S+/templates/.+?):(\d+)(?::\d+)?:? `),
	}
)

const (
	debugAdvice     = "Use --debug flag to render out invalid YAML"
	schemaComplaint = "values don't meet the specifications"
	// partialPrefix starts what one of our partials says of its arguments.
	partialPrefix = ".gen."
	longestCause  = 600
)

// Failure makes one message of what Helm printed. valuesHint says where the user sets a value.
func (c *Chart) Failure(said, valuesHint string) error {
	if err := c.absentIn(said); err != nil {
		return err
	}
	if err := c.brokenValuesIn(said); err != nil {
		return err
	}
	if _, words, found := strings.Cut(said, "Error: "); found {
		said = words
	}
	said, _, _ = strings.Cut(said, debugAdvice)
	isGap := func(r rune) bool { return unicode.IsSpace(r) || !unicode.IsPrint(r) }
	cause := strings.TrimPrefix(strings.Join(strings.FieldsFunc(said, isGap), " "), "INSTALLATION FAILED: ")

	pos := diag.Pos{File: c.Path}
	setValue := "set or correct its values " + cmp.Or(valuesHint, "with --values")
	advice := "correct the chart, or " + setValue
	if strings.HasPrefix(cause, schemaComplaint) {
		pos.File = filepath.Join(c.Path, schemaFile)
		advice = setValue
	}
	for _, place := range places {
		match := place.FindStringSubmatch(cause)
		if match == nil {
			continue
		}
		pos.File = c.fileOf(match[1])
		pos.Line, _ = strconv.Atoi(match[2]) // 0 where Helm gives none
		cause = cause[len(match[0]):]
		if place == refused {
			advice = setValue
		}
		break
	}
	if subject, _, _ := strings.Cut(cause, " "); strings.Contains(subject, partialPrefix) {
		return diag.Errorf(pos, "the chart does not render: %s", cause) // it has its own advice
	}
	if letters := []rune(cause); len(letters) > longestCause {
		cause = string(letters[:longestCause]) + "…"
	}
	return diag.Errorf(pos, "the chart does not render: %s; %s", strings.TrimRight(cause, ". "), advice)
}

// brokenValuesIn returns the place of the fault if Helm could not read a values.yaml, since Helm gives no path.
func (c *Chart) brokenValuesIn(said string) error {
	if !strings.Contains(said, "cannot load values.yaml") {
		return nil
	}
	for _, name := range slices.Sorted(maps.Keys(c.Files)) {
		if path.Base(name) != "values.yaml" || strings.Contains("/"+name, "/templates/") {
			continue
		}
		if _, err := object.ParseLoosely(c.fileOf(c.Name+"/"+name), c.Files[name]); err != nil {
			return err
		}
	}
	return nil
}
