package plan

import (
	"slices"

	"github.com/bundle-gen/bundle-gen/generator/internal/config/offer"
)

// Case is a kind of install. Installs in one case differ only in what fills their holes.
type Case int

// The cases.
const (
	ClusterWide Case = iota
	WatchingOwn
	WatchingOthers
	caseCount
)

var (
	allCases       = []Case{ClusterWide, WatchingOwn, WatchingOthers}
	namespaceCases = []Case{WatchingOwn, WatchingOthers}
)

// CaseOf returns the case that a mode falls in.
func CaseOf(mode offer.Mode) Case {
	switch mode {
	case offer.AllNamespaces:
		return ClusterWide
	case offer.OwnNamespace:
		return WatchingOwn
	default:
		return WatchingOthers
	}
}

// Scope returns the scope that the case belongs to.
func (c Case) Scope() offer.Scope {
	if c == ClusterWide {
		return offer.ClusterScope
	}
	return offer.NamespaceScope
}

func casesOf(offered offer.Offer) []Case {
	var cases []Case
	for _, mode := range offered.Modes {
		cases = append(cases, CaseOf(mode))
	}
	return slices.Compact(cases)
}

func offersNamespaceScope(cases []Case) bool {
	return slices.Contains(cases, WatchingOwn) || slices.Contains(cases, WatchingOthers)
}
