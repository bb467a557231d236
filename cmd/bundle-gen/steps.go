package main

import (
	"fmt"
	"io"
	"sync"
	"time"
)

// slowStep is how long a step may take before a log says what it is.
const slowStep = 3 * time.Second

// steps shows what a command is doing: on a terminal always, and elsewhere only for a step that is slow.
type steps struct {
	out      io.Writer
	progress *progress
	slow     time.Duration

	mutex sync.Mutex
	// current counts the steps, so that a timer can tell whether its own has ended.
	current int
}

func newSteps(out io.Writer, slow time.Duration) *steps {
	return &steps{out: out, progress: newProgress(out), slow: slow}
}

func (s *steps) begin(step string) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.current++
	if isTerminal(s.out) {
		s.progress.say(step)
		return
	}
	own := s.current
	time.AfterFunc(s.slow, func() {
		s.mutex.Lock()
		defer s.mutex.Unlock()
		if s.current == own {
			fmt.Fprintln(s.out, step+" ...")
		}
	})
}

func (s *steps) end() {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.current++
	s.progress.clear()
}
