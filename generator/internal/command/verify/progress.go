package verify

import (
	"fmt"
	"strings"
	"sync"

	"github.com/bundle-gen/bundle-gen/generator/internal/install"
)

// progress makes one line of what all trials are doing.
type progress struct {
	guard    sync.Mutex
	show     func(line string)
	installs []*install.Install
	steps    map[*install.Install]string
	last     string
}

// finished is the step of a mode that has been tried.
const finished = "finished"

func newProgress(request Request) *progress {
	p := &progress{show: request.Progress, installs: request.Installs, steps: map[*install.Install]string{}}
	if p.show == nil {
		p.show = func(string) {}
	}
	return p
}

// say must be called with the guard held, or before the trials start.
func (p *progress) say(line string) {
	if line != p.last {
		p.last = line
		p.show(line)
	}
}

func (p *progress) end() { p.say("") }

func (p *progress) download(done, total int64) {
	const width = 20
	line := "downloading etcd and kube-apiserver"
	if total <= 0 {
		p.say(fmt.Sprintf("%s: %d MiB", line, done>>20))
		return
	}
	bar := strings.Repeat("#", int(width*min(done, total)/total))
	p.say(fmt.Sprintf("%s [%-*s] %d of %d MiB", line, width, bar, done>>20, total>>20))
}

func (p *progress) step(in *install.Install, step string) {
	p.guard.Lock()
	defer p.guard.Unlock()
	p.steps[in] = step

	done := 0
	var busy []string
	for _, each := range p.installs {
		if step := p.steps[each]; step == finished {
			done++
		} else if step != "" {
			busy = append(busy, string(each.Mode)+": "+step)
		}
	}
	p.say(fmt.Sprintf("[%d/%d] %s", done, len(p.installs), strings.Join(busy, "; ")))
}
