// Manpages writes a man page for each of hearsay's commands into a folder.
package main

import (
	"log"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/cobra/doc"
	"github.com/spf13/pflag"

	"github.com/hearsay/hearsay/cmd/hearsay/internal/cli"
)

func main() {
	if len(os.Args) != 2 {
		log.Fatal("usage: manpages FOLDER")
	}
	root := cli.Commands()
	root.DisableAutoGenTag = true
	escape(root)
	if err := doc.GenManTree(root, &doc.GenManHeader{Section: "1", Source: "hearsay", Manual: "hearsay manual"}, os.Args[1]); err != nil {
		log.Fatal(err)
	}
}

// escape keeps help text as it is on its way through Markdown.
func escape(cmd *cobra.Command) {
	cmd.Long = strings.NewReplacer("<", `\<`, "_", `\_`, "*", `\*`).Replace(cmd.Long)
	// Cobra would print each flag with its zero value where the name of its argument belongs.
	cmd.LocalFlags().VisitAll(func(f *pflag.Flag) {
		name, usage := pflag.UnquoteUsage(f)
		if name == "" {
			return
		}
		if !slices.Contains([]string{"", "0", "0s", "[]"}, f.DefValue) {
			usage += " (default " + f.DefValue + ")"
		}
		f.DefValue, f.Usage = name, usage
	})
	for _, sub := range cmd.Commands() {
		escape(sub)
	}
}
