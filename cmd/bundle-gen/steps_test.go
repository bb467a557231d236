package main

import (
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/bundle-gen/bundle-gen/internal/fixture"
)

func TestALogShowsOnlySlowSteps(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var log strings.Builder
		s := newSteps(&log, slowStep)
		for _, step := range []struct {
			name  string
			takes time.Duration
		}{{"quick", time.Second}, {"slow", time.Minute}, {"last", time.Second}} {
			s.begin(step.name)
			time.Sleep(step.takes)
		}
		s.end()
		time.Sleep(time.Minute)
		fixture.Equal(t, "the log", log.String(), "slow ...\n")
	})
}
