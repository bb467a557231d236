package generator

import (
	"context"
	"runtime"

	"github.com/bundle-gen/bundle-gen/generator/internal/config"
	"github.com/bundle-gen/bundle-gen/generator/internal/config/fleet"
)

// Outcome is what Generate returned for one service of several.
type Outcome struct {
	Dir string
	GenerateResult
	Err error
	// Number counts the services from 1 to Total.
	Number, Total int
}

// GenerateAll runs Generate on all cores, for the services in the folders. A
// folder with /... after it stands for every service in and below it. It calls
// each with the outcomes, in order, and goes on past a service that fails.
//
// An error other than ctx's means that nothing was written: a pattern matched no service, or two
// services share an output folder.
func GenerateAll(ctx context.Context, dirs []string, options GenerateOptions, each func(Outcome)) error {
	dirs, err := fleet.Find(dirs, config.Overrides{Version: options.Version, Image: options.Image})
	if err != nil {
		return err
	}
	workers := runtime.GOMAXPROCS(0)
	working := make(chan struct{}, workers)
	// Its size bounds the outcomes that wait behind a slow service.
	pending := make(chan chan Outcome, 8*workers)
	go func() {
		defer close(pending)
		for i, dir := range dirs {
			if ctx.Err() != nil {
				return
			}
			done := make(chan Outcome, 1)
			pending <- done
			working <- struct{}{}
			go func() {
				result, err := Generate(ctx, dir, options)
				<-working
				done <- Outcome{Dir: dir, GenerateResult: result, Err: err, Number: i + 1, Total: len(dirs)}
			}()
		}
	}()
	for done := range pending {
		each(<-done)
	}
	return ctx.Err()
}
