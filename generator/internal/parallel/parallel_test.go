package parallel

import (
	"sync/atomic"
	"testing"

	"github.com/bundle-gen/bundle-gen/internal/fixture"
)

func TestEachItemIsMappedOnceAndInOrder(t *testing.T) {
	for name, count := range map[string]int{"no items": 0, "one item": 1, "more items than cores": 1000} {
		items, want := make([]int, count), make([]int, count)
		for i := range count {
			items[i], want[i] = i, -i
		}
		var calls atomic.Int64
		got := Map(items, func(item int) int {
			calls.Add(1)
			return -item
		})
		fixture.Equal(t, name, got, want)
		fixture.Equal(t, name+": calls", int(calls.Load()), count)
	}
}

func TestAPanicIsTheCallers(t *testing.T) {
	defer func() { fixture.Equal(t, "the panic", recover(), "at 2") }()
	Map([]int{1, 2, 3}, func(item int) int {
		if item == 2 {
			panic("at 2")
		}
		return item
	})
}

func TestStartRunsWithoutAWaiter(t *testing.T) {
	begun := make(chan bool)
	wait := Start(func() int {
		close(begun)
		return 7
	})
	<-begun
	fixture.Equal(t, "the result", wait(), 7)
	fixture.Equal(t, "the result again", wait(), 7)
}

func TestAPanicIsTheWaiters(t *testing.T) {
	wait := Start(func() int { panic("in the background") })
	defer func() { fixture.Equal(t, "the panic", recover(), "in the background") }()
	wait()
}
