package helm

import (
	"cmp"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/bundle-gen/bundle-gen/generator/internal/bundle"
	"github.com/bundle-gen/bundle-gen/generator/internal/config"
	"github.com/bundle-gen/bundle-gen/generator/internal/format/helm/template"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/workload"
)

// setting is a value with a flag or a variable, and the pipelines that read it.
type setting struct {
	bundle.Setting
	read, items, joined pipeline
	// when is empty if the setting has no condition.
	when pipeline
}

// holdsImage reports whether the default is an image that the flag or variable hands to the program.
func (s setting) holdsImage(name string) bool {
	pattern := imagePattern(name)
	return pattern != nil && pattern.MatchString(object.Text(s.Default))
}

// run is items for one of a container's lists.
type run = workload.Run[*template.Slot]

// tieSettings puts actions in the place of the defaults' flags and variables in one container.
func (c *chart) tieSettings(each bundle.ContainerSettings) {
	var settings []setting
	for _, own := range each.Settings {
		s := setting{Setting: own, read: reader(own.Keys())}
		s.items = c.items(s.read)
		s.joined = c.joined(own.Value, s.read)
		if own.When != nil {
			s.when = c.holds(own.When, own.Pos)
		}
		settings = append(settings, s)
	}
	c.editAt(c.placeOf(each.Container), func(d *draft, container *template.Slot) {
		planned, _ := each.Container.In(d.variant.Tree)
		spliceInto(container, c.flagRuns(d, container, planned, settings), planned.FlagSpot())
		end := workload.Spot{List: "env", Index: len(container.At("env").Items())}
		spliceInto(container, c.variableRuns(d, container, planned, settings), end)
	})
}

func spliceInto(container *template.Slot, runs []run, start workload.Spot) {
	itemsOf := func(list string) []*template.Slot { return container.At(list).Items() }
	for key, items := range workload.Splice(itemsOf, runs, start) {
		if !container.At(key).IsList() {
			container.Set(template.NewList(), key)
		}
		container.At(key).Open().Slots = items
	}
}

// replace returns the run that puts an action at some spots. Where they do not hold what
// the default gives, as after a scope's patch, they stay while the value is at its default.
func (s setting) replace(
	d *draft, container *template.Slot, spots []workload.Spot, isDefault bool, action template.Node,
) run {
	if s.when != "" {
		action = template.When(s.when, action)
	}
	if !isDefault {
		var planned template.Group
		for _, spot := range spots {
			planned.Slots = append(planned.Slots, container.At(spot.List).Items()[spot.Index])
		}
		choice := template.When(isChanged(s.read, s.Default), action)
		if len(spots) > 0 {
			choice.Else = planned
		}
		action = choice
	}
	slot := template.NewSlot(action)
	d.pins[slot] = pinnedByValue
	return run{Items: []*template.Slot{slot}, Replaces: spots}
}

func (c *chart) flagRuns(d *draft, container *template.Slot, planned workload.Container, settings []setting) []run {
	flags, node := planned.Flags(), planned.Node()
	var runs []run
	for _, s := range settings {
		if s.Flag == "" {
			continue
		}
		spots := s.Spots(flags)
		isDefault := slices.EqualFunc(spots, s.DefaultArgs(), func(spot workload.Spot, arg string) bool {
			return object.Items(node, spot.List)[spot.Index].Value == arg
		})
		if !isDefault || s.holdsImage(s.Flag) {
			c.ownsDefault(d, s.read)
		}
		runs = append(runs, s.replace(d, container, spots, isDefault, c.flagOf(s)))
	}
	return runs
}

func (c *chart) flagOf(s setting) template.Node {
	withValue := func(value pipeline) template.Node {
		return template.Text{Pipeline: template.Join(template.Quote(s.Flag+"="), value)}
	}
	switch {
	case s.PerKey():
		reference := template.Text{Pipeline: template.Join(template.Quote("$("), s.keyVariable(), template.Quote(")"))}
		return template.Range{Pipeline: s.items, Body: template.NewGroup(template.String(s.Flag), reference)}
	case s.ViaEnv:
		return template.NewGroup(template.String(s.Flag), template.String(workload.Reference(s.Env)))
	case s.Type == config.BooleanType && !s.Explicit:
		return template.When(s.read, template.String(s.Flag))
	case s.Type == config.BooleanType:
		return withValue(s.joined)
	case s.IsCollection() && s.Join == "":
		return template.Range{Pipeline: s.items, Body: withValue(template.Dot)}
	}
	return template.When(s.joined, withValue(c.mirroredValue(s.Flag, s.joined)))
}

// keyVariable names the variable of the key=value that is the dot.
func (s setting) keyVariable() pipeline {
	key := template.Call("splitList", template.Quote("="), template.Dot).Then("first").Then("upper")
	return template.Join(template.Quote(s.Env+"_"), key)
}

func (c *chart) variableRuns(d *draft, container *template.Slot, planned workload.Container, settings []setting) []run {
	variables := planned.Variables()
	position := map[string]int{}
	for i, v := range variables {
		position[v.Name] = i
	}
	var runs []run
	for _, s := range settings {
		if s.Env == "" {
			continue
		}
		var spots []workload.Spot
		for _, v := range s.Variables() {
			if i, isThere := position[v.Name]; isThere {
				spots = append(spots, workload.Spot{List: "env", Index: i})
			}
		}
		isDefault := slices.EqualFunc(spots, s.DefaultVariables(), func(spot workload.Spot, v corev1.EnvVar) bool {
			return variables[spot.Index].Value == v.Value && variables[spot.Index].From == nil
		})
		if !isDefault || s.holdsImage(s.Env) {
			c.ownsDefault(d, s.read)
		}
		if s.AlwaysHasVariable {
			s.when = ""
		}
		if s.AlwaysHasVariable && isDefault { // it stays a plain item, which a chart's patch can find by its name
			slot := container.At("env").Items()[spots[0].Index]
			slot.Set(template.Text{Pipeline: c.mirroredValue(s.Env, s.joined)}, "value")
			d.pins[slot] = cmp.Or(d.pins[slot], pinnedByValue)
			continue
		}
		runs = append(runs, s.replace(d, container, spots, isDefault, c.variableOf(s)))
	}
	return runs
}

func (c *chart) variableOf(s setting) template.Node {
	variable := template.NewSlot(template.NewMap())
	if s.PerKey() {
		variable.Set(template.Text{Pipeline: s.keyVariable()}, "name")
		variable.Set(template.Text{Pipeline: template.Dot}, "value")
		return template.Range{Pipeline: s.items, Body: variable.Value}
	}
	variable.Set(template.String(s.Env), "name")
	variable.Set(template.Text{Pipeline: c.mirroredValue(s.Env, s.joined)}, "value")
	return variable.Value
}
