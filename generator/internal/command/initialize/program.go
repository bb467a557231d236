package initialize

import (
	"path"
	"path/filepath"
	"strings"

	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
)

var guessedMain = diag.NewNote("init-main", "`init` guessed which of several main packages is the controller.",
	"if it is another, name that under `verify.main`")

// findProgram finds the controller's main package, which `verify` builds.
func (a *adoption) findProgram() {
	mains := a.code.Mains()
	if len(mains) == 0 || a.main == nil && len(a.code.Marked) == 0 {
		return
	}
	a.program = object.Narrow(mains, a.isCommand, a.isNamesake, a.readsWatchSetting)[0]
	a.cfg.Verify.Main = a.pattern(a.program)
	if len(mains) > 1 {
		a.report.Note(guessedMain.At(nowhere,
			"guessed that the controller's main package is %s, of %s", a.program, strings.Join(mains, ", ")))
	}
}

// isCommand reports whether the controller's container runs a binary that is named as the package.
func (a *adoption) isCommand(main string) bool {
	if a.main == nil {
		return false
	}
	command := object.Texts(a.main.Node(), "command")
	return len(command) > 0 && path.Base(command[0]) == path.Base(main)
}

func (a *adoption) isNamesake(main string) bool { return path.Base(main) == a.cfg.Name }

func (a *adoption) readsWatchSetting(main string) bool { return len(a.code.WatchSettingsOf(main)) > 0 }

// pattern returns a folder of the repository as the config spells a Go package.
func (a *adoption) pattern(folder string) string {
	pattern := a.relative(filepath.Join(a.repo, folder))
	if !strings.HasPrefix(pattern, ".") {
		return "./" + pattern
	}
	return pattern
}
