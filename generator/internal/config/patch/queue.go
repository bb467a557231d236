package patch

// Queue gathers each target's patches, so that they can be applied as a Series.
type Queue[Target comparable] struct {
	targets []Target
	patches map[Target][]Patch
}

// Add puts a patch behind the target's others.
func (q *Queue[Target]) Add(target Target, p Patch) {
	if q.patches == nil {
		q.patches = map[Target][]Patch{}
	}
	if q.patches[target] == nil {
		q.targets = append(q.targets, target)
	}
	q.patches[target] = append(q.patches[target], p)
}

// Flush hands each target and its patches to apply, and empties the queue.
func (q *Queue[Target]) Flush(apply func(Target, []Patch)) {
	for _, target := range q.targets {
		apply(target, q.patches[target])
	}
	*q = Queue[Target]{}
}
