package workload

import (
	"cmp"
	"regexp"
	"strings"
)

// The usual names of a boolean flag that chooses between all namespaces and the pod's own.
var (
	allSwitch = regexp.MustCompile(`^(watch-?)?(all-?namespaces|cluster-?(wide|scoped?))$`)
	ownSwitch = regexp.MustCompile(
		`^(namespaced|namespace-?scoped?|(watch-?)?(only-?)?(own|current|single)-?namespace(-?only)?)(-?mode)?$`)
)

// Confining returns the argument by which a boolean flag keeps a controller to its own
// namespace. It is "" for a flag that is no such switch.
func Confining(flag string) string {
	name := strings.ToLower(strings.ReplaceAll(withoutDashes(flag), "_", "-"))
	switch {
	case allSwitch.MatchString(name):
		return flag + "=false"
	case ownSwitch.MatchString(name):
		return flag + "=true"
	}
	return ""
}

// Confines reports whether an argument is such a switch, in that position.
func Confines(argument string) bool {
	flag, _, hasValue := strings.Cut(argument, "=")
	if !hasValue {
		argument += "=true"
	}
	return IsFlag(flag) && argument == Confining(flag)
}

// ConfiningValue is Confining for a variable, whose name may start with the program's. It is "true", "false" or "".
func ConfiningValue(variable string) string {
	_, withoutProgram, _ := strings.Cut(variable, "_")
	_, value, _ := strings.Cut(cmp.Or(Confining(variable), Confining(withoutProgram)), "=")
	return value
}
