// Manpages writes a man page for each of hearsay's commands into a folder.
package main

import (
	"log"
	"os"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/cobra/doc"

	"github.com/hearsay/hearsay/internal/cli"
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
	for _, sub := range cmd.Commands() {
		escape(sub)
	}
}
