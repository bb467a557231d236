package diag

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"path/filepath"
	"strings"
)

// Printer is one way of printing findings.
type Printer func([]Finding) []byte

// AsText prints two lines a finding, with its evidence between them.
func AsText(findings []Finding) []byte {
	var out []byte
	for _, f := range findings {
		pos := f.Pos
		if f.Severity == Note {
			pos.Via = "" // its text has that
		}
		line := fmt.Sprintf("%s [%s] %s", f.Severity, f.ID, f.Text())
		line = f.withEvidence(joined(pos.String(), line), "    ")
		out = fmt.Appendf(out, "%s\n    remedy: %s\n", line, f.Advice())
	}
	return out
}

// jsonFinding has its keys in the order of the alphabet, as all our JSON does.
type jsonFinding struct {
	File     string   `json:"file"`
	Line     int      `json:"line,omitempty"`
	Message  string   `json:"message"`
	Modes    []string `json:"modes,omitempty"`
	Object   string   `json:"object,omitempty"`
	Remedy   string   `json:"remedy"`
	Rule     string   `json:"rule"`
	Severity Severity `json:"severity"`
}

// AsJSON prints {"findings": [...]}.
func AsJSON(findings []Finding) []byte {
	return Indented(map[string]JSONFindings{"findings": ForJSON(findings)})
}

// JSONFindings are findings in the shape that programs get.
type JSONFindings []jsonFinding

// ForJSON is for a document that holds more than findings.
func ForJSON(findings []Finding) JSONFindings {
	entries := []jsonFinding{}
	for _, f := range findings {
		entry := jsonFinding{
			File:     filepath.ToSlash(f.Pos.File),
			Line:     f.Pos.Line,
			Message:  f.withEvidence(f.Message, ""),
			Modes:    f.Modes,
			Object:   f.Object,
			Remedy:   f.Advice(),
			Rule:     f.ID,
			Severity: f.Severity,
		}
		if f.Severity == Note {
			entry.Message = f.Text()
		}
		entries = append(entries, entry)
	}
	return entries
}

// Indented returns a value of strings, booleans and whole numbers as JSON.
func Indented(value any) []byte {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	_ = encoder.Encode(value) // strings and whole numbers always encode
	return out.Bytes()
}

// The escapes of GitHub's workflow commands.
var (
	dataEscaper     = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A")
	propertyEscaper = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A", ":", "%3A", ",", "%2C")
)

// AsAnnotations prints GitHub's workflow commands.
func AsAnnotations(findings []Finding) []byte {
	var out []byte
	for _, f := range findings {
		command := string(f.Severity)
		if f.Severity == Note {
			command = "notice"
		}
		place := ""
		if f.Pos.File != "" {
			file := propertyEscaper.Replace(filepath.ToSlash(f.Pos.File))
			place = fmt.Sprintf("file=%s,line=%d,", file, cmp.Or(f.Pos.Line, 1))
		}
		text := dataEscaper.Replace(f.withEvidence(f.Text(), "") + "\nRemedy: " + f.Advice())
		out = fmt.Appendf(out, "::%s %stitle=%s::%s\n", command, place, f.ID, text)
	}
	return out
}
