// Hearsay checks the benchmark claims in PostgreSQL list mail, stores the results in DuckDB, and replays them.
package main

import (
	"os"

	"github.com/hearsay/hearsay/cmd/hearsay/internal/cli"
)

func main() { os.Exit(cli.Main()) }
