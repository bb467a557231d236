package initialize

import (
	"slices"
	"strconv"

	"github.com/bundle-gen/bundle-gen/generator/internal/config/offer"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/workload"
	"github.com/bundle-gen/bundle-gen/generator/internal/source/gocode"
)

// findSwitch reports whether the binary has a flag or a variable that keeps it to its pod's namespace.
func (a *adoption) findSwitch() bool {
	argument, from := switchOf(a.main, a.code.SwitchesOf(a.program))
	if argument != "" {
		a.cfg.NamespaceScope.Args = []string{argument}
	} else if variable, value := switchVariableOf(a.main); variable != "" {
		a.cfg.NamespaceScope.Env = map[string]string{variable: value}
		argument, from = variable+"="+value, "the controller's manifest"
	} else {
		return false
	}
	a.cfg.InstallModes = []offer.Mode{offer.AllNamespaces, offer.OwnNamespace}
	a.report.Note(initWatch.At(nowhere,
		"guessed that %s limits the controller to its own namespace, from %s", argument, from).
		Advise("`bundle-gen verify` shows whether it does"))
	return true
}

// switchOf returns the argument that confines a controller, or "". Its manifest may be nil.
func switchOf(c *workload.Container, defined []gocode.Switch) (argument, from string) {
	if c != nil && (c.RunsShellLine() || slices.ContainsFunc(c.Words(), workload.Confines)) {
		return "", "" // no argument can be added, or the install has no cluster scope to begin with
	}
	if len(defined) > 0 {
		return defined[0].Argument, defined[0].Pos.String()
	}
	if !knowsItsNamespace(c) {
		return "", ""
	}
	for _, use := range c.Flags().All {
		if argument := workload.Confining(use.Flag); argument != "" {
			return argument, "the controller's manifest"
		}
	}
	return "", ""
}

// switchVariableOf returns a variable that the manifest sets for all namespaces, and its value for the own one.
func switchVariableOf(c *workload.Container) (variable, value string) {
	if !knowsItsNamespace(c) {
		return "", ""
	}
	for _, v := range c.Variables() {
		isOn, err := strconv.ParseBool(v.Value)
		if confining := workload.ConfiningValue(v.Name); err == nil && confining == strconv.FormatBool(!isOn) {
			return v.Name, confining
		}
	}
	return "", ""
}

func knowsItsNamespace(c *workload.Container) bool {
	isPodNamespace := func(v workload.Variable) bool { return v.Field == workload.NamespaceField }
	return c != nil && slices.ContainsFunc(c.Variables(), isPodNamespace)
}
