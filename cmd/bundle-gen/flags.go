package main

import (
	"strings"

	"github.com/spf13/cobra"

	"github.com/bundle-gen/bundle-gen/generator"
)

func addReleaseFlags(cmd *cobra.Command, version, image *string) {
	cmd.Flags().StringVar(version, "version", "", "the version, in place of the config's")
	cmd.Flags().StringVar(image, "image", "",
		"the controller's image, in place of the config's; without a tag it takes the version")
}

// addInstallFlags adds the flags that choose an install.
func addInstallFlags(cmd *cobra.Command, options *generator.RenderOptions) {
	cmd.PreRun = func(cmd *cobra.Command, _ []string) { options.Stdin = cmd.InOrStdin() }
	flags := cmd.Flags()
	flags.StringVar(&options.InstallScope, "install-scope", "",
		"cluster or namespace (default cluster, if the service offers it)")
	flags.StringVarP(&options.Namespace, "namespace", "n", "", "the install namespace (default the service's)")
	flags.StringArrayVar(&options.WatchNamespaces, "watch-namespace", nil,
		"in namespace scope, the `namespaces` to watch, separated by commas (default the install namespace)")
	flags.StringArrayVar(&options.Parts, "parts", nil,
		"the `parts` to include, separated by commas (default crds,cluster,controller)")
	flags.BoolVar(&options.CreateNamespace, "create-namespace", false,
		"include the Namespace object of the install namespace")
	flags.BoolVar(&options.AggregatedRoles, "aggregated-roles", false,
		"extend the built-in view, edit and admin roles to the service's resources")
	flags.BoolVar(&options.InstallerRole, "installer-role", false,
		"add a ClusterRole with what the built-in admin role lacks to install the controller part")
	flags.StringVar(&options.Config, "config", "",
		"a `file` with a ClusterExtension or its inline config, which chooses the install as OLM v1 would; "+
			"- reads standard input")
	addReleaseFlags(cmd, &options.Version, &options.Image)
}

func addFileFlag(cmd *cobra.Command, files *[]string) {
	cmd.Flags().StringArrayVarP(files, "filename", "f", nil,
		"a `file`, folder or kustomization with a rendered install, or a chart, in place of the service's; "+
			"- reads standard input")
}

func addValuesFlag(cmd *cobra.Command, files *[]string) {
	cmd.Flags().StringArrayVar(files, "values", nil, "a `file` of values for the chart; a later one wins")
}

func addOutputFlag(cmd *cobra.Command, output *string, formats ...string) {
	cmd.Flags().StringVarP(output, "output", "o", formats[0], "the `format`: "+strings.Join(formats, ", "))
	complete(cmd, "output", formats...)
}

// addCompletions tells a shell the choices of a command's flags, and where a folder goes.
func addCompletions(cmd *cobra.Command) {
	complete(cmd, "install-scope", "cluster", "namespace")
	complete(cmd, "old-install-scope", "cluster", "namespace")
	complete(cmd, "parts", "crds", "cluster", "controller")
	complete(cmd, "tool", "kubectl", "helm", "helm-wait", "olm")
	complete(cmd, "fail-on", "widening")
	if strings.Contains(cmd.Use, "[DIR") {
		cmd.ValidArgsFunction = cobra.FixedCompletions(nil, cobra.ShellCompDirectiveFilterDirs)
	}
}

// complete tells a shell the choices of a flag, if the command has it.
func complete(cmd *cobra.Command, flag string, choices ...string) {
	_ = cmd.RegisterFlagCompletionFunc(flag, cobra.FixedCompletions(choices, cobra.ShellCompDirectiveNoFileComp))
}
