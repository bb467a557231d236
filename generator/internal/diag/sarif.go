package diag

import (
	"cmp"
	"net/url"
	"path/filepath"
)

// The part of SARIF 2.1.0 that code scanning needs.
type (
	sarifLog struct {
		Schema  string     `json:"$schema"`
		Runs    []sarifRun `json:"runs"`
		Version string     `json:"version"`
	}
	sarifRun struct {
		Results []sarifResult `json:"results"`
		Tool    struct {
			Driver sarifDriver `json:"driver"`
		} `json:"tool"`
	}
	sarifDriver struct {
		Name  string      `json:"name"`
		Rules []sarifRule `json:"rules"`
	}
	sarifRule struct {
		ID               string    `json:"id"`
		ShortDescription sarifText `json:"shortDescription"`
	}
	sarifResult struct {
		Level     Severity        `json:"level"`
		Locations []sarifLocation `json:"locations"`
		Message   sarifText       `json:"message"`
		RuleID    string          `json:"ruleId"`
	}
	sarifLocation struct {
		Physical struct {
			Artifact struct {
				URI string `json:"uri"`
			} `json:"artifactLocation"`
			Region struct {
				StartLine int `json:"startLine"`
			} `json:"region"`
		} `json:"physicalLocation"`
	}
	sarifText struct {
		Text string `json:"text"`
	}
)

// AsSARIF returns the printer of a SARIF log, which also lists the rules that were checked.
func AsSARIF(rules []Kind) Printer {
	driver := sarifDriver{Name: "bundle-gen"}
	for _, rule := range rules {
		driver.Rules = append(driver.Rules, sarifRule{ID: rule.ID, ShortDescription: sarifText{rule.Summary}})
	}
	return func(findings []Finding) []byte {
		run := sarifRun{Results: []sarifResult{}}
		run.Tool.Driver = driver
		for _, f := range findings {
			run.Results = append(run.Results, sarifResult{
				Level:     f.Severity,
				Locations: []sarifLocation{locationOf(f.Pos)},
				Message:   sarifText{f.Text() + ". Remedy: " + f.Advice() + "."},
				RuleID:    f.ID,
			})
		}
		return Indented(sarifLog{
			Schema:  "https://json.schemastore.org/sarif-2.1.0.json",
			Runs:    []sarifRun{run},
			Version: "2.1.0",
		})
	}
}

func locationOf(pos Pos) sarifLocation {
	uri := url.URL{Path: filepath.ToSlash(pos.File)}
	if filepath.IsAbs(pos.File) {
		uri.Scheme = "file"
	}
	var location sarifLocation
	location.Physical.Artifact.URI = uri.String()
	location.Physical.Region.StartLine = cmp.Or(pos.Line, 1)
	return location
}
