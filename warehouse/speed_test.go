package warehouse_test

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/hearsay/hearsay/warehouse"
)

// BenchmarkIngest loads the archive that HEARSAY_BENCH_ARCHIVE names into a new warehouse. Without
// one it loads 10,000 copies of the examples, which is a harder job by the byte: all hold results.
func BenchmarkIngest(b *testing.B) {
	archive := os.Getenv("HEARSAY_BENCH_ARCHIVE")
	if archive == "" {
		archive = copiesOfExamples(b, 10_000)
	}
	info, err := os.Stat(archive)
	if err != nil {
		b.Fatal(err)
	}
	b.SetBytes(info.Size())
	for b.Loop() {
		w, err := warehouse.Open(b.Context(), filepath.Join(b.TempDir(), "new.duckdb"), warehouse.Options{Write: true})
		if err != nil {
			b.Fatal(err)
		}
		if s, err := w.Ingest(b.Context(), []string{archive}, warehouse.IngestOptions{}); err != nil || s.New == 0 {
			b.Fatalf("%d new messages: %v", s.New, err)
		}
		if err := w.Close(); err != nil {
			b.Fatal(err)
		}
	}
}

func copiesOfExamples(b *testing.B, count int) string {
	names, err := filepath.Glob("../examples/*.eml")
	if err != nil {
		b.Fatal(err)
	}
	var mbox bytes.Buffer
	for i := range count {
		mail, err := os.ReadFile(names[i%len(names)])
		if err != nil {
			b.Fatal(err)
		}
		mbox.WriteString("From a@example.org Mon Jul  1 10:00:00 2019\n")
		mbox.Write(bytes.ReplaceAll(mail, []byte("@example.org>"), fmt.Appendf(nil, ".%d@example.org>", i/len(names))))
		mbox.WriteString("\n")
	}
	path := filepath.Join(b.TempDir(), "copies.mbox")
	if err := os.WriteFile(path, mbox.Bytes(), 0o600); err != nil {
		b.Fatal(err)
	}
	return path
}
