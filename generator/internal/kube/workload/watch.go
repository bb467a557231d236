package workload

import (
	"regexp"
	"strings"

	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
)

// Watch is how a controller is told which namespaces to watch: by a variable, a
// flag, or an annotation on its pod. Each is empty if it is not used.
type Watch struct{ Env, Flag, Annotation string }

// IsSet reports whether there is any way to tell the controller.
func (s Watch) IsSet() bool { return s != Watch{} }

// IsIn reports whether the container's manifest has the variable or the flag.
func (s Watch) IsIn(c Container) bool {
	_, hasVariable := c.Variable(s.Env)
	return s.Env != "" && hasVariable || len(c.Flags().Uses(s.Flag)) > 0
}

// AnnotationPath returns where a workload's pods have the annotation, or would.
func (s Watch) AnnotationPath(w Workload) object.Path {
	return w.PodMetadataPath().At("annotations", s.Annotation)
}

// Read returns what a workload is told to watch, which is empty for everything,
// and whether it is told at all. A Watch that is not set guesses the setting.
func (s Watch) Read(w Workload, configMaps ConfigMaps) (list Text, told bool) {
	if n := object.Get(w.Root, s.AnnotationPath(w)...); n != nil {
		return Text{Value: n.Value}, true
	}
	for _, c := range w.Containers() {
		setting := s
		if !s.IsSet() {
			setting = GuessWatch(c)
		}
		list, told = setting.readContainer(c, c.Environment(configMaps))
		if told {
			return list, true
		}
	}
	return Text{}, false
}

func (s Watch) readContainer(c Container, env Environment) (list Text, told bool) {
	if value, isSet := env[s.Env]; isSet && s.Env != "" {
		return value, true
	}
	uses := c.Flags().Uses(s.Flag)
	var values []string
	for _, use := range uses {
		values = append(values, use.Value)
	}
	list = env.Expand(strings.Join(values, ","))
	list.Value = strings.Trim(list.Value, ",")
	return list, len(uses) > 0
}

// The usual names of a watch setting. WatchFlag is for a name without its dashes.
var (
	WatchEnv  = regexp.MustCompile(`^([A-Z0-9]+_)*((WATCH|WATCHED|SCOPE)_?NAMESPACES?|NAMESPACES?_TO_WATCH)$`)
	WatchFlag = regexp.MustCompile(`(?i)^(watch(ed)?[-_.]?namespaces?|namespaces?[-_.]to[-_.]watch|namespaces)$`)
)

// GuessWatch returns the setting that a container's manifest shows.
func GuessWatch(c Container) Watch {
	for _, v := range c.Variables() {
		if WatchEnv.MatchString(v.Name) {
			return Watch{Env: v.Name}
		}
	}
	for _, use := range c.Flags().All {
		if WatchFlag.MatchString(withoutDashes(use.Flag)) {
			return Watch{Flag: use.Flag}
		}
	}
	return Watch{}
}
