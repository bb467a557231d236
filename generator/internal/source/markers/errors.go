package markers

import (
	"cmp"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/tools/go/packages"

	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
)

// adviceFor has the kinds of error that count. Like controller-gen, it passes over
// type errors: packages are only partly checked.
var adviceFor = map[packages.ErrorKind]string{
	packages.ListError:    "; check that the package builds with `go build`",
	packages.ParseError:   "; this Go does not parse",
	packages.UnknownError: "; fix this marker or type",
}

// problem is an error in a package.
type problem struct {
	pos  diag.Pos
	text string
}

// reportErrors reports the packages' errors.
func (s *reading) reportErrors() {
	var problems []problem
	for _, p := range s.checkedPackages() {
		for _, err := range p.Errors {
			if advice, counts := adviceFor[err.Kind]; counts {
				problems = append(problems, s.problemOf(p, err, advice))
			}
		}
	}
	slices.SortStableFunc(problems, func(a, b problem) int {
		return cmp.Or(cmp.Compare(a.pos.File, b.pos.File), cmp.Compare(a.pos.Line, b.pos.Line))
	})
	for i, p := range problems {
		if i == 0 || p.pos != problems[i-1].pos || p.pos == s.pos { // one slip gives many errors
			s.report.Errorf(p.pos, "%s", p.text)
		}
	}
	s.hasErrors = len(problems) > 0
}

// checkedPackages returns the roots, and what the API packages import. Only they need that.
func (s *reading) checkedPackages() []*packages.Package {
	var apis []*packages.Package
	for _, api := range s.apis {
		apis = append(apis, api.Package)
	}
	checked := slices.Collect(packages.Postorder(apis))
	for _, root := range s.roots {
		if !slices.Contains(checked, root.Package) {
			checked = append(checked, root.Package)
		}
	}
	return checked
}

var goPosition = regexp.MustCompile(`^(.*?):(\d+)(:\d+)?$`)

func (s *reading) problemOf(in *packages.Package, err packages.Error, advice string) problem {
	text := strings.TrimSpace(err.Msg) + advice
	match := goPosition.FindStringSubmatch(err.Pos)
	if match == nil && err.Kind == packages.UnknownError {
		return problem{s.pos, fmt.Sprintf("in the package %s: %s", in.PkgPath, text)}
	}
	if match == nil {
		return problem{s.pos, text}
	}
	file := match[1]
	line, _ := strconv.Atoi(match[2]) // it is digits
	if !filepath.IsAbs(file) {        // relative to wherever go ran
		return problem{s.pos, fmt.Sprintf("%s:%d: %s", filepath.Base(file), line, text)}
	}
	return problem{s.place(file, line), text}
}
