package warehouse_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"path/filepath"

	"github.com/hearsay/hearsay/warehouse"
)

// The mail in examples is made up.
func Example() {
	ctx := context.Background()
	dir, err := os.MkdirTemp("", "example")
	if err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(dir)
	w, err := warehouse.Open(ctx, filepath.Join(dir, "hearsay.duckdb"), warehouse.Options{Write: true})
	if err != nil {
		log.Fatal(err)
	}
	defer w.Close()
	if _, err := w.Ingest(ctx, []string{"../examples"}, warehouse.IngestOptions{}); err != nil {
		log.Fatal(err)
	}
	_, err = w.Query(ctx, "SELECT text, reason FROM claims WHERE verdict = $1", func(_ []warehouse.Column, values []any) error {
		_, err := fmt.Printf("%s\n%s\n", values...)
		return err
	}, "overstated")
	if err != nil {
		log.Fatal(err)
	}
	// Output:
	// At 64 clients the patch is 25% faster.
	// claims 25%; 540300 to 610800 tps is +13.0% at 64 clients
}
