package main

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"
)

// addBuiltins adds cobra's help and completion commands. On their own they answer
// an unknown argument with help and exit 0, which a script takes for the result.
func addBuiltins(root *cobra.Command) {
	root.InitDefaultHelpCmd()
	root.InitDefaultCompletionCmd()
	for _, cmd := range root.Commands() {
		switch cmd.Name() {
		case "help":
			cmd.Args = func(_ *cobra.Command, args []string) error {
				if _, _, err := root.Find(args); err != nil {
					command := strings.Join(args, " ")
					return fmt.Errorf("there is no command %q; `%s help` lists them", command, root.Name())
				}
				return nil
			}
		case "completion":
			cmd.Args = cobra.ArbitraryArgs
			cmd.RunE = func(cmd *cobra.Command, _ []string) error {
				var shells []string
				for _, shell := range cmd.Commands() {
					shells = append(shells, shell.Name())
				}
				return fmt.Errorf("completion takes one of these shells: %s", strings.Join(shells, ", "))
			}
		}
	}
}
