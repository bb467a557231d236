package plan

import (
	"slices"
	"strconv"

	"github.com/bundle-gen/bundle-gen/generator/internal/config/condition"
	"github.com/bundle-gen/bundle-gen/generator/internal/config/offer"
)

// Counts returns numbers of watched namespaces, in ascending order, that stand for every
// install in a mode: the grants hold the same rules at any other number as at one of these.
func (p *Plan) Counts(mode offer.Mode) []int {
	var conditions []*condition.Condition
	for _, grant := range p.Config.Grants {
		for _, rule := range grant.Rules {
			conditions = append(conditions, rule.When)
		}
	}
	switch {
	case mode == offer.AllNamespaces:
		return []int{0}
	case mode == offer.MultiNamespace:
		return condition.Counts(2, condition.Unlimited, conditions...)
	case mode == offer.SingleNamespace && p.Offer.WatchesOwn:
		return []int{2}
	}
	return []int{1}
}

// mostTried is the longest list that FurtherWatchLists makes. Each namespace has
// copies of the roles, so a longer one would keep the user waiting.
const mostTried = 1024

// FurtherWatchLists returns a made-up list for each number of watched namespaces at which
// the grants of one of the plans can differ from those in the offer's example of the mode.
func FurtherWatchLists(offered offer.Offer, mode offer.Mode, plans ...*Plan) [][]string {
	if mode != offer.MultiNamespace {
		return nil // the other modes have one number each
	}
	var counts []int
	for _, p := range plans {
		counts = append(counts, p.Counts(mode)...)
	}
	slices.Sort(counts)
	counts = slices.Compact(counts)

	example := offered.Example(mode).Watch
	inExample := len(example)
	if offered.WatchesOwn {
		inExample++
	}
	var lists [][]string
	for i, count := range counts {
		isLast := i == len(counts)-1
		hasExample := count <= inExample && (isLast || inExample < counts[i+1])
		if !hasExample && count <= mostTried {
			lists = append(lists, watchListOf(offered, example, count))
		}
	}
	return lists
}

// watchListOf returns a list with which the binary watches so many namespaces. It starts as the example does.
func watchListOf(offered offer.Offer, example []string, count int) []string {
	list := slices.Clone(example)
	if offered.WatchesOwn {
		list = slices.Insert(list, 0, offered.Namespace)
	}
	for n := len(list) + 1; len(list) < count; n++ {
		if name := "watched-" + strconv.Itoa(n); name != offered.Namespace {
			list = append(list, name)
		}
	}
	return list[:count]
}
