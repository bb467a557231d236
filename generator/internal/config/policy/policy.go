// Package policy resolves management policies, in Crossplane's words. It takes
// a list of them, and answers what may be done to the thing that they govern.
package policy

import (
	"fmt"
	"slices"
	"strings"
)

// Action is one management policy.
type Action string

// The actions.
const (
	Observe        Action = "Observe"
	Create         Action = "Create"
	Update         Action = "Update"
	Delete         Action = "Delete"
	LateInitialize Action = "LateInitialize"
	All            Action = "*"
)

// Set is a list of actions. Order and repeats do not matter.
type Set []Action

// ForFiles are the sets that a generated file can have.
var ForFiles = []Set{{All}, {Observe, Create, Update}, {Observe, Create}, {Observe}, {}}

// Allows reports whether the set permits the action.
func (s Set) Allows(action Action) bool { return slices.Contains(s, action) || slices.Contains(s, All) }

// Check returns an error, with the choices, unless the set is a supported one.
func (s Set) Check(supported []Set) error {
	if slices.ContainsFunc(supported, s.Equal) {
		return nil
	}
	return fmt.Errorf("unsupported managementPolicies %s; %s", s, choices(supported))
}

func choices(supported []Set) string {
	names := make([]string, len(supported))
	for i, set := range supported {
		names[i] = set.String()
	}
	return "use one of: " + strings.Join(names, ", ")
}

// Equal reports whether two sets hold the same actions.
func (s Set) Equal(other Set) bool { return slices.Equal(s.sorted(), other.sorted()) }

func (s Set) sorted() Set { return slices.Compact(slices.Sorted(slices.Values(s))) }

func (s Set) String() string {
	words := make([]string, len(s))
	for i, action := range s {
		words[i] = strings.Replace(string(action), "*", `"*"`, 1)
	}
	return "[" + strings.Join(words, ", ") + "]"
}
