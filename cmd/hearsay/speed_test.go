//go:build unix

package main

import (
	"bytes"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
	"testing"

	"github.com/hearsay/hearsay/internal/testenv"
)

// benchArchive returns the mbox that HEARSAY_BENCH_ARCHIVE names, or else 12,000 made-up mails.
// Those are a harder job by the byte: nearly all hold results.
func benchArchive(b *testing.B) string {
	if archive := os.Getenv("HEARSAY_BENCH_ARCHIVE"); archive != "" {
		return archive
	}
	return writeMbox(b, madeUpMail(2000, 20<<10)...)
}

// benchWarehouse returns the warehouse that HEARSAY_BENCH_DB names, or else one made from benchArchive.
func benchWarehouse(b *testing.B) string {
	db := os.Getenv("HEARSAY_BENCH_DB")
	if db == "" {
		db = newDB(b)
		succeed(b, "ingest", "--db", db, benchArchive(b))
	}
	return db
}

// measure times a command, but not the making of it. On Linux the peak memory is never less than this process's.
func measure(b *testing.B, command func() *exec.Cmd) {
	var peak int64
	for b.Loop() {
		b.StopTimer()
		cmd := command()
		b.StartTimer()
		if out, err := cmd.CombinedOutput(); err != nil {
			b.Fatalf("%v\n%s", err, out)
		}
		peak = max(peak, cmd.ProcessState.SysUsage().(*syscall.Rusage).Maxrss)
	}
	if runtime.GOOS == "darwin" { // which counts bytes, not KiB
		peak >>= 10
	}
	b.ReportMetric(float64(peak>>10), "peak-MiB")
}

// measureIngest loads a file into a new warehouse each time.
func measureIngest(b *testing.B, file string) {
	info, err := os.Stat(file)
	must(b, err)
	b.SetBytes(info.Size())
	db := newDB(b)
	measure(b, func() *exec.Cmd {
		must(b, os.RemoveAll(db))
		return exec.Command("hearsay", "ingest", "--db", db, file)
	})
}

// plainScript is what people write for the job: it decodes each mail, looks for one pattern, and stores nothing.
const plainScript = `
import mailbox, re, sys
parts = (p for m in mailbox.mbox(sys.argv[1]) for p in m.walk() if p.get_content_maintype() == "text")
print(sum(len(re.findall(rb"tps = [\d.]+", p.get_payload(decode=True) or b"")) for p in parts))
`

func BenchmarkIngest(b *testing.B) {
	archive := benchArchive(b)
	b.Run("hearsay", func(b *testing.B) { measureIngest(b, archive) })
	b.Run("python", func(b *testing.B) {
		python := testenv.Program(b, "python3")
		measure(b, func() *exec.Cmd { return exec.Command(python, "-c", plainScript, archive) })
	})
}

// BenchmarkOneMoreMail adds a reply to some thread. It works on a copy of the warehouse.
func BenchmarkOneMoreMail(b *testing.B) {
	full, empty := newDB(b), newDB(b)
	must(b, exec.Command("cp", benchWarehouse(b), full).Run())
	succeed(b, "ingest", "--db", empty, writeMbox(b, reply(0, "none@example.org", "Hello.\n")))
	parents := strings.Split(ask(b, full, "SELECT message_id FROM messages ORDER BY hash(message_id) LIMIT 100"), "\n")
	n := 0
	for _, into := range [][2]string{{"empty", empty}, {"full", full}} {
		b.Run(into[0], func(b *testing.B) {
			measure(b, func() *exec.Cmd {
				n++
				mail := reply(n, parents[n%len(parents)], "master: 100 tps\npatched: 120 tps\n\nThe patch is 20% faster.\n")
				return exec.Command("hearsay", "ingest", "--db", into[1], writeMbox(b, mail))
			})
		})
	}
}

func BenchmarkQuotingThread(b *testing.B) {
	for _, replies := range []int{400, 1000, 4000, 16000} {
		b.Run(fmt.Sprint(replies), func(b *testing.B) { measureIngest(b, writeMbox(b, quotingThread(replies)...)) })
	}
}

func BenchmarkSearch(b *testing.B) {
	site := serve(b, benchWarehouse(b))
	for _, search := range []string{"the", "latency", "lock contention", `"lock contention"`, `"the of the"`, "no mail says this", "zyzzyva"} {
		b.Run(search, func(b *testing.B) {
			for b.Loop() {
				get(b, site+"/search?q="+url.QueryEscape(search), http.StatusOK)
			}
		})
	}
}

// BenchmarkLongLine loads a mail with one long line. Its speed in MB/s should not fall as the line grows.
func BenchmarkLongLine(b *testing.B) {
	for _, shape := range []struct{ name, before, unit string }{
		{"words", "\n", "ring walk "}, {"figures", "\n", "12 tps "}, {"accents", "\n", "é"}, {"addresses", "\n", "a@b.c "},
		{"quotes", "\n", ">"}, {"signature", "\nHello.\n--\n", "1 "}, {"subject", "Subject: ", "Re: "},
		{"references", "References: ", "<a@b> "}, {"html", "Content-Type: text/html\n\n<table>", "<td>1"},
	} {
		for _, megabytes := range []int{1, 10} {
			b.Run(fmt.Sprintf("%s/%dMB", shape.name, megabytes), func(b *testing.B) {
				file := filepath.Join(b.TempDir(), "long.eml")
				mail := []byte("From: ada@example.org\nMessage-ID: <long@example.org>\n" + shape.before)
				mail = append(mail, bytes.Repeat([]byte(shape.unit), megabytes<<20/len(shape.unit))...)
				must(b, os.WriteFile(file, append(mail, "\n\nThat is all.\n"...), 0o600))
				measureIngest(b, file)
			})
		}
	}
}

// BenchmarkManyClaims loads one mail of many claims, and a thread of them. The time for each claim should not grow with their number.
func BenchmarkManyClaims(b *testing.B) {
	sides := func(mark string, n int) string {
		return fmt.Sprintf("%smaster: %d tps\n%spatched: %d tps\n", mark, 800+4*n, mark, 1000+5*n)
	}
	for _, claims := range []int{300, 3000} {
		var body strings.Builder
		var chain []string
		for n := range claims {
			fmt.Fprintf(&body, "Query q%d:\n%sThe patch is 25%% faster.\n\n", n, sides("", n))
			chain = append(chain, reply(n, fmt.Sprint(n-1, "@example.org"), sides("> ", n-1)+"\nWith pgbench -S -c 8:\n\n"+sides("", n)+"\nThe patch is 25% faster.\n"))
		}
		b.Run(fmt.Sprint("blocks/", claims), func(b *testing.B) { measureIngest(b, writeMbox(b, reply(0, "none@example.org", body.String()))) })
		b.Run(fmt.Sprint("replies/", claims), func(b *testing.B) { measureIngest(b, writeMbox(b, chain...)) })
	}
}
