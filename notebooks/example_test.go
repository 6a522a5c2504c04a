package notebooks_test

import (
	"fmt"
	"io/fs"

	"github.com/hearsay/hearsay/notebooks"
)

func Example() {
	fmt.Println(fs.Glob(notebooks.Files, "*.md"))
	// Output: [archive.md claims.md methods.md replays.md thread.md throughput.md] <nil>
}
