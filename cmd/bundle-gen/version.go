package main

import (
	"cmp"
	"fmt"
	"runtime"
	"runtime/debug"

	"github.com/spf13/cobra"
)

func newVersion() *cobra.Command {
	return &cobra.Command{
		Use:     "version",
		Short:   "Print the version of bundle-gen",
		Example: "  bundle-gen version",
		Args:    cobra.NoArgs,
		Run: func(cmd *cobra.Command, _ []string) {
			platform := runtime.GOOS + "/" + runtime.GOARCH
			fmt.Fprintln(cmd.OutOrStdout(), "bundle-gen", build(), runtime.Version(), platform)
		},
	}
}

// release is set by `make dist`.
var release string

// build returns the module's version, and the commit where Go recorded one.
func build() string {
	info, ok := debug.ReadBuildInfo()
	if !ok {
		info = new(debug.BuildInfo)
	}
	version := cmp.Or(release, info.Main.Version, "(unknown)")
	for _, setting := range info.Settings {
		if setting.Key == "vcs.revision" {
			version += fmt.Sprintf(" (commit %.12s)", setting.Value)
		}
	}
	return version
}
