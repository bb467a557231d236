package config

import (
	"cmp"
	"errors"
	"maps"
	"slices"

	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
)

// problems gathers the errors of a config, at most one for each key.
type problems struct {
	list []problem
	// settled holds the keys that get no further error, and neither do those below them.
	settled map[string]bool
}

type problem struct {
	pos diag.Pos
	err error
}

func (p *problems) any() bool { return len(p.list) > 0 }

func (p *problems) clone() problems {
	return problems{list: slices.Clone(p.list), settled: maps.Clone(p.settled)}
}

// excuse spares the keys any further error.
func (p *problems) excuse(keys ...string) {
	if p.settled == nil {
		p.settled = map[string]bool{}
	}
	for _, key := range keys {
		p.settled[key] = true
	}
}

func (p *problems) isExcused(key string) bool {
	for ; key != ""; key = parentKey(key) {
		if p.settled[key] {
			return true
		}
	}
	return false
}

func (p *problems) errorAt(pos diag.Pos, format string, args ...any) {
	p.list = append(p.list, problem{pos, diag.Errorf(pos, format, args...)})
}

// err joins the errors, in the order of their files and lines.
func (p *problems) err() error {
	slices.SortStableFunc(p.list, func(a, b problem) int {
		return cmp.Or(cmp.Compare(a.pos.File, b.pos.File), cmp.Compare(a.pos.Line, b.pos.Line))
	})
	var errs []error
	for _, each := range p.list {
		errs = append(errs, each.err)
	}
	return errors.Join(errs...)
}
