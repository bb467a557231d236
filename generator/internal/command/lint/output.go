package lint

import (
	"cmp"
	"fmt"
	"net/url"
	"path/filepath"
	"strings"

	"github.com/bundle-gen/bundle-gen/generator/internal/config/offer"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
)

// Formats are the ways of printing findings, by the name that -o takes.
var Formats = map[string]func([]Finding) ([]byte, error){"text": asText, "json": asJSON, "sarif": asSARIF, "github": asAnnotations}

// Text is the finding without its place and its remedy.
func (f Finding) Text() string {
	text := strings.TrimPrefix(f.Object+": "+f.Message, ": ")
	if len(f.Modes) > 0 {
		text += " (in " + offer.Offer{Modes: f.Modes}.ModeList() + ")"
	}
	return text
}

func asText(findings []Finding) ([]byte, error) { //nolint:unparam // it is one of Formats
	var out []byte
	for _, f := range findings {
		out = fmt.Appendf(out, "%s: %s [%s] %s\n    remedy: %s\n", f.Pos, f.Severity, f.Rule, f.Text(), f.Remedy)
	}
	return out, nil
}

func asJSON(findings []Finding) ([]byte, error) {
	type entry struct {
		Rule     string       `json:"rule"`
		Severity Severity     `json:"severity"`
		File     string       `json:"file"`
		Line     int          `json:"line,omitempty"`
		Object   string       `json:"object,omitempty"`
		Modes    []offer.Mode `json:"modes,omitempty"`
		Message  string       `json:"message"`
		Remedy   string       `json:"remedy"`
	}
	entries := []entry{}
	for _, f := range findings {
		entries = append(entries, entry{f.Rule, f.Severity, filepath.ToSlash(f.Pos.File), f.Pos.Line, f.Object, f.Modes, f.Message, f.Remedy})
	}
	return object.IndentedJSON(object.From(map[string][]entry{"findings": entries}))
}

// asAnnotations writes GitHub's workflow commands, which have escapes of their own.
func asAnnotations(findings []Finding) ([]byte, error) { //nolint:unparam // it is one of Formats
	data := strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A")
	property := strings.NewReplacer(":", "%3A", ",", "%2C")
	var out []byte
	for _, f := range findings {
		out = fmt.Appendf(out, "::%s file=%s,line=%d,title=%s::%s\n",
			f.Severity, property.Replace(data.Replace(filepath.ToSlash(f.Pos.File))), cmp.Or(f.Pos.Line, 1), f.Rule, data.Replace(f.Text()+"\nRemedy: "+f.Remedy))
	}
	return out, nil
}

// asSARIF writes SARIF 2.1.0.
func asSARIF(findings []Finding) ([]byte, error) {
	rules, results := object.List(), object.List()
	for _, rule := range Rules {
		n := object.From(map[string]string{"id": rule.ID})
		object.Set(n, object.String(rule.Summary), "shortDescription", "text")
		rules.Content = append(rules.Content, n)
	}
	for _, f := range findings {
		location, n := object.Map(), object.From(map[string]string{"ruleId": f.Rule, "level": string(f.Severity)})
		uri := url.URL{Path: filepath.ToSlash(f.Pos.File)}
		if filepath.IsAbs(f.Pos.File) {
			uri.Scheme = "file"
		}
		object.Set(location, object.String(uri.String()), "physicalLocation", "artifactLocation", "uri")
		object.Set(location, object.From(cmp.Or(f.Pos.Line, 1)), "physicalLocation", "region", "startLine")
		object.Set(n, object.List(location), "locations")
		object.Set(n, object.String(f.Text()+". Remedy: "+f.Remedy+"."), "message", "text")
		results.Content = append(results.Content, n)
	}
	run, root := object.Map(), object.From(map[string]string{"version": "2.1.0", "$schema": "https://json.schemastore.org/sarif-2.1.0.json"})
	object.Set(run, object.String("bundle-gen"), "tool", "driver", "name")
	object.Set(run, rules, "tool", "driver", "rules")
	object.Set(run, results, "results")
	object.Set(root, object.List(run), "runs")
	return object.IndentedJSON(root)
}
