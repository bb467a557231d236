package template

import (
	"cmp"
	"slices"
	"strings"
)

var containerOrder = strings.Fields(`name image imagePullPolicy command args workingDir env envFrom ports resources
	volumeMounts startupProbe livenessProbe readinessProbe lifecycle securityContext`)

var portOrder = strings.Fields("name port containerPort targetPort protocol")

// customaryOrder has the fields that people write first, by the key of the map, or of the list around it.
var customaryOrder = map[string][]string{
	"metadata": strings.Fields("name namespace labels annotations"),
	"spec": strings.Fields(`
		replicas revisionHistoryLimit strategy updateStrategy serviceName schedule
		type clusterIP minAvailable maxUnavailable jobLabel namespaceSelector
		selector podSelector policyTypes ingress egress ports endpoints template jobTemplate
		secretName dnsNames
		serviceAccountName automountServiceAccountToken imagePullSecrets securityContext
		initContainers containers volumes
		nodeSelector affinity tolerations topologySpreadConstraints priorityClassName hostNetwork dnsPolicy`),
	"containers":     containerOrder,
	"initContainers": containerOrder,
	"ports":          portOrder,
	"endpoints":      strings.Fields("port path scheme"),
	"webhooks": strings.Fields(
		"name clientConfig rules namespaceSelector objectSelector matchConditions failurePolicy timeoutSeconds"),
	"clientConfig": strings.Fields("service url"),
}

// leadingOn are the other keys below which such maps lie.
var leadingOn = []string{"template", "jobTemplate"}

// InCustomaryOrder returns an object of one of Kubernetes' usual kinds with its fields
// in the order in which people write them. The others follow, as they stood.
func InCustomaryOrder(n Node) Node { return ordered(n, "") }

func ordered(n Node, key string) Node {
	switch n := n.(type) {
	case With:
		return With{n.Pipeline, ordered(n.Body, key)}
	case Range:
		return Range{n.Pipeline, ordered(n.Body, key)}
	case Group:
		return Group{orderedSlots(n.Slots, key)}
	case *If:
		choice := &If{Else: ordered(n.Else, key)}
		for _, b := range n.Branches {
			choice.Branches = append(choice.Branches, Branch{b.Condition, ordered(b.Body, key)})
		}
		return choice
	}
	c, isContainer := asContainer(n)
	if !isContainer || len(c.Slots) == 0 {
		return n
	}
	return &Container{IsMap: c.IsMap, Guarded: c.Guarded, Slots: orderedSlots(c.Slots, key)}
}

func orderedSlots(slots []*Slot, key string) []*Slot {
	order := customaryOrder[key]
	result := make([]*Slot, len(slots))
	for i, s := range slots {
		switch {
		case s.Key == nil:
			result[i] = s.holding(ordered(s.Value, key))
		case customaryOrder[s.Key.Value] != nil || slices.Contains(leadingOn, s.Key.Value):
			result[i] = s.holding(ordered(s.Value, s.Key.Value))
		default:
			result[i] = s
		}
	}
	rank := func(s *Slot) int {
		if s.Key != nil && slices.Contains(order, s.Key.Value) {
			return slices.Index(order, s.Key.Value)
		}
		return len(order)
	}
	slices.SortStableFunc(result, func(a, b *Slot) int { return cmp.Compare(rank(a), rank(b)) })
	return result
}
