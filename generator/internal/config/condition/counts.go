package condition

import (
	"math"
	"slices"
)

// Unlimited is the end of a range of counts that has none.
const Unlimited = math.MaxInt32

// Counts returns the numbers of watched namespaces, from least to most, at which
// the result of one of the conditions can change. It starts with least and is
// ascending. Any other number in the range gives the results of the one below it.
func Counts(least, most int, conditions ...*Condition) []int {
	counts := []int{least}
	for _, c := range conditions {
		for _, subject := range c.Subjects() {
			for _, turn := range subject.turns() {
				if turn > float64(least) && turn <= float64(most) {
					counts = append(counts, int(turn))
				}
			}
		}
	}
	slices.Sort(counts)
	return slices.Compact(counts)
}

// turns returns the counts at which a subject can differ from the count before.
func (c *Condition) turns() []float64 {
	switch {
	case c.Value != nil:
		return nil
	case c.Number == nil: // `watched` alone holds from 1 on
		return []float64{1}
	}
	return []float64{math.Ceil(*c.Number), math.Floor(*c.Number) + 1}
}
