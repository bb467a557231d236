package verify

import (
	"bytes"
	"context"
	"debug/elf"
	"debug/macho"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/bundle-gen/bundle-gen/generator/internal/config"
	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
	"github.com/bundle-gen/bundle-gen/internal/testbed/sandbox"
)

// controller returns the path of the controller's binary.
func (r *run) controller(ctx context.Context) (string, error) {
	if r.Binary == "" {
		r.progress.say("building " + r.Plan.Config.Verify.Main)
		return r.build(ctx)
	}
	path, err := filepath.Abs(r.Binary)
	if err == nil {
		err = checkBinary(path)
	}
	if err != nil {
		return "", diag.Errorf(diag.Pos{File: r.Binary}, "--binary: %w", err)
	}
	return path, nil
}

// build builds verify.main with the user's Go settings, but for this machine.
func (r *run) build(ctx context.Context) (string, error) {
	cfg := r.Plan.Config
	pos := cfg.Pos("verify.main")
	compiler, err := exec.LookPath("go")
	if err != nil {
		return "", diag.Errorf(pos, "building verify.main needs the go command; put it on the PATH, or pass --binary")
	}
	dir, target, err := locate(cfg)
	if err != nil {
		return "", diag.Errorf(pos, "verify.main: %w", err)
	}
	path := filepath.Join(r.tether.Dir, "controller")
	cmd, err := r.tether.Command(ctx, nil, compiler, "build", "-o", path, target)
	if err != nil {
		return "", err
	}
	cmd.Dir = dir
	cmd.Env = append(cmd.Environ(), "GOOS="+runtime.GOOS, "GOARCH="+runtime.GOARCH, "GOTMPDIR="+r.tether.Dir)
	if out, err := cmd.CombinedOutput(); err != nil {
		return "", diag.Errorf(pos,
			"verify.main: %s does not build; fix it, or pass --binary. In %s, go build says:\n%s",
			cfg.Verify.Main, dir, firstLines(out))
	}
	if checkBinary(path) != nil { // for any other package, go build writes an archive
		return "", diag.Errorf(pos,
			"verify.main: %s is not a main package; name the one with the controller's func main",
			cfg.Verify.Main)
	}
	return path, nil
}

// locate returns the folder to build in, and what to build. A folder is built
// from within, since it may lie in another module than the config.
func locate(cfg *config.Config) (dir, target string, err error) {
	main := cfg.Verify.Main
	info, err := os.Stat(cfg.Path(main))
	first, _, _ := strings.Cut(main, "/")
	switch isImportPath := strings.Contains(strings.Trim(first, "."), "."); {
	case err == nil && info.IsDir():
		return cfg.Path(main), ".", nil
	case err == nil:
		return filepath.Dir(cfg.Path(main)), ".", nil
	case isImportPath:
		return cfg.Dir, main, nil
	}
	return "", "", fmt.Errorf("%s is not a folder; name the controller's main package, relative to %s",
		main, config.FileName)
}

func firstLines(output []byte) string {
	const most = 12
	var lines []string
	for line := range strings.Lines(string(output)) {
		if !strings.HasPrefix(line, "go: downloading ") && len(lines) < most {
			lines = append(lines, "    "+printable(line))
		}
	}
	return strings.Join(lines, "\n")
}

// checkBinary refuses a file that this machine cannot run.
func checkBinary(path string) error {
	const host = runtime.GOOS + "/" + runtime.GOARCH
	info, err := os.Stat(path)
	if err != nil {
		return errors.New("no such file; name the controller's built binary")
	}
	if !info.Mode().IsRegular() {
		return errors.New("it is not a file; name the controller's built binary, or its package under verify.main")
	}
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer func() { _ = file.Close() }()
	switch platform := platformOf(file); {
	case platform == "":
		return errors.New("it is not an executable; name the controller's built binary")
	case platform != host && platform != anyPlatform:
		return fmt.Errorf("it is built for %s, and this machine is %s; build it with GOOS=%s GOARCH=%s, "+
			"or leave --binary out and set verify.main", platform, host, runtime.GOOS, runtime.GOARCH)
	case info.Mode()&0o111 == 0:
		return errors.New("it is not executable; allow that with chmod +x")
	}
	return nil
}

// anyPlatform is that of a script.
const anyPlatform = "any"

// The architectures that bundle-gen is built for, as Go names them.
var (
	elfMachines = map[elf.Machine]string{elf.EM_X86_64: "amd64", elf.EM_AARCH64: "arm64"}
	machoCPUs   = map[macho.Cpu]string{macho.CpuAmd64: "amd64", macho.CpuArm64: "arm64"}
)

// platformOf returns the system and the architecture of a program, or "" if the file is none.
func platformOf(file io.ReaderAt) string {
	if program, err := elf.NewFile(file); err == nil {
		system := "linux"
		if program.OSABI == elf.ELFOSABI_FREEBSD {
			system = "freebsd"
		}
		if arch, known := elfMachines[program.Machine]; known {
			return system + "/" + arch
		}
		return system + "/" + strings.ToLower(strings.TrimPrefix(program.Machine.String(), "EM_"))
	}
	if program, err := macho.NewFile(file); err == nil {
		return "darwin/" + machoCPUs[program.Cpu]
	}
	start := make([]byte, 2)
	_, _ = file.ReadAt(start, 0) // a shorter file is no program
	switch {
	case bytes.Equal(start, []byte("#!")):
		return anyPlatform
	case bytes.Equal(start, []byte("MZ")):
		return "windows"
	}
	return ""
}

// checkIsolation learns whether the controller can have a sandbox.
func (r *run) checkIsolation() error {
	if r.NoIsolation {
		return nil
	}
	root, err := os.MkdirTemp(r.tether.Dir, "check-")
	if err != nil {
		return err
	}
	err = sandbox.Check(root)
	if _, isRefused := errors.AsType[*sandbox.Unavailable](err); !isRefused {
		return err
	}
	allow := "on Ubuntu and GitHub's runners, allow it with " +
		"`sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0`; elsewhere, see that the sysctl " +
		"user.max_user_namespaces is above 0, or start the container with --privileged"
	if runtime.GOOS != "linux" {
		allow = "run verify in a Linux virtual machine"
	}
	return fmt.Errorf("the controller cannot be isolated, since %w; %s. "+
		"Or pass --no-isolation, which lets it reach your network and your files", err, allow)
}

// checkFiles looks for the files of verify.files.
func checkFiles(cfg *config.Config, report *diag.Report) {
	for _, target := range slices.Sorted(maps.Keys(cfg.Verify.Files)) {
		source := cfg.Verify.Files[target]
		if _, err := os.Stat(cfg.Path(source)); err != nil {
			report.Errorf(cfg.Pos("verify.files."+target),
				"verify.files: %s: no such file or folder; paths are relative to %s", source, config.FileName)
		}
	}
}
