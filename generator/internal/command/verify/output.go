package verify

import (
	"bytes"
	"encoding/xml"
	"fmt"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
)

// Formats are the ways of printing a result, by the name that -o takes.
var Formats = map[string]func(Result) []byte{
	"text":   func(r Result) []byte { return r.withTable(diag.AsText(r.Findings)) },
	"github": func(r Result) []byte { return r.withTable(diag.AsAnnotations(r.Findings)) },
	"json":   asJSON,
	"junit":  asJUnit,
}

// Failed reports whether a mode did not pass.
func (r Result) Failed() bool {
	return slices.ContainsFunc(r.Modes, func(m Mode) bool { return !m.Passed })
}

func (r Result) withTable(findings []byte) []byte {
	out := bytes.NewBuffer(findings)
	if len(findings) > 0 {
		out.WriteString("\n")
	}
	table := tabwriter.NewWriter(out, 0, 0, 3, ' ', 0)
	fmt.Fprintln(table, "MODE\tRESULT\tRIGHTS USED\tGRANTED")
	for _, m := range r.Modes {
		used := "-"
		if m.Ran {
			used = fmt.Sprint(len(m.Used))
		}
		fmt.Fprintf(table, "%s\t%s\t%s\t%d\n", m.Mode, m.outcome(), used, len(m.Used)+len(m.Unused))
	}
	_ = table.Flush() // it writes to memory
	return out.Bytes()
}

func (m Mode) outcome() string {
	switch {
	case !m.Passed:
		return "failed"
	case !m.Ran:
		return "only installed"
	case m.ReconcileError != "":
		return "passed, but reconciles fail"
	}
	return "passed"
}

func asJSON(r Result) []byte {
	return diag.Indented(struct {
		Findings diag.JSONFindings `json:"findings"`
		Modes    []Mode            `json:"modes"`
	}{diag.ForJSON(r.Findings), r.Modes})
}

type junitSuite struct {
	XMLName  xml.Name    `xml:"testsuite"`
	Name     string      `xml:"name,attr"`
	Tests    int         `xml:"tests,attr"`
	Failures int         `xml:"failures,attr"`
	Cases    []junitCase `xml:"testcase"`
}

type junitCase struct {
	Name    string        `xml:"name,attr"`
	Class   string        `xml:"classname,attr"`
	Failure *junitFailure `xml:"failure"`
	Out     string        `xml:"system-out,omitempty"`
}

type junitFailure struct {
	Message string `xml:"message,attr"`
	Text    string `xml:",chardata"`
}

// asJUnit prints a test case for each mode.
func asJUnit(r Result) []byte {
	const name = "bundle-gen verify"
	suite := junitSuite{Name: name, Tests: len(r.Modes)}
	for _, m := range r.Modes {
		own := slices.DeleteFunc(slices.Clone(r.Findings), func(f diag.Finding) bool {
			return f.Modes != nil && !slices.Contains(f.Modes, m.Mode)
		})
		var ids []string
		for _, f := range own {
			ids = append(ids, f.ID)
		}
		text := string(diag.AsText(own))
		each := junitCase{Name: m.Mode, Class: name, Out: text + m.outcome()}
		if !m.Passed {
			suite.Failures++
			each.Failure = &junitFailure{Message: strings.Join(distinct(ids), ", "), Text: text}
			each.Out = ""
		}
		suite.Cases = append(suite.Cases, each)
	}
	document := struct {
		XMLName xml.Name `xml:"testsuites"`
		Suite   junitSuite
	}{Suite: suite}
	text, _ := xml.MarshalIndent(document, "", "  ") // texts and whole numbers always encode
	return fmt.Appendf(nil, "%s%s\n", xml.Header, text)
}
