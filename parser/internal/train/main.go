// Train makes the parser's weights from labelled mail, and prints cross-validated scores of the whole pipeline.
//
//	go run ./parser/internal/train [flags] SOURCE[=WEIGHT]...
//
// A source is a folder or a txtar file of mail with a label file beside each, a folder of exported corrections, or a .jsonl
// file of labels that say where their mail is. FOLDER/PATTERN* is part of a folder, and "regular" is made-up sweeps.
// The models are trained in the order that the parser asks them. Each is trained once for every fold, without that fold,
// so that the next one sees what it gives on mail that it has not seen, and once on everything.
package main

import (
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"time"

	"github.com/hearsay/hearsay/parser"
	"github.com/hearsay/hearsay/parser/internal/model"
)

const folds = 4

var (
	out     = flag.String("out", "parser/internal/model/weights", "the `folder` to write the weights to")
	work    = flag.String("work", filepath.Join(os.TempDir(), "hearsay-train"), "a `folder` for the weights of each fold")
	python  = flag.String("python", "python3", "a Python `program` that can import lightgbm")
	inboxes = flag.String("inboxes", "", "a `folder` with the public-inbox clones that labels refer to")
	archive = flag.String("mail", "", "the `file or folder` with the mail that corrections are for")
	from    = flag.String("from", lessons[0].name, "keep the weights in -work of the models before this `one`; \"none\" only scores")
	until   = flag.String("until", "", "stop after this `model`")
	misses  = flag.Bool("misses", false, "list what the cross-validation got wrong")
)

func main() {
	log.SetFlags(0)
	if flag.Parse(); flag.NArg() == 0 {
		flag.Usage()
		os.Exit(2)
	}
	if err := train(flag.Args()); err != nil {
		log.Fatal("train: ", err)
	}
}

func train(sources []string) error {
	posts, err := load(sources)
	if err != nil {
		return err
	}
	first := slices.IndexFunc(lessons, func(l lesson) bool { return l.name == *from })
	if first < 0 && *from != "none" {
		return fmt.Errorf("there is no model %q", *from)
	} else if first < 0 {
		first = len(lessons)
	}
	for fold := range folds + 1 {
		err = errors.Join(err, os.MkdirAll(foldDir(fold), 0o755))
		for _, l := range lessons[first:] {
			err = errors.Join(err, os.RemoveAll(filepath.Join(foldDir(fold), l.name+".txt")))
		}
	}
	if err != nil {
		return err
	}
	for _, l := range lessons[first:] {
		start, examples := time.Now(), l.gather(posts)
		if err := examples.fit(l); err != nil {
			return fmt.Errorf("%s: %w", l.name, err)
		}
		if log.Printf("%-9s %7d examples, %.0f s", l.name, len(examples.answers), time.Since(start).Seconds()); l.name == *until {
			break
		}
	}
	report(posts)
	return publish()
}

// foldDir returns where the weights are that were trained without a fold. Those past the last fold saw everything.
func foldDir(fold int) string { return filepath.Join(*work, strconv.Itoa(fold)) }

// outOfFold parses each post with the weights that did not see it.
func outOfFold(posts []*post, prepare func(*post, *model.Weights), done func(*post, *parser.Report)) {
	var weights [folds]*model.Weights
	for fold := range weights {
		weights[fold] = model.NewWeights(os.DirFS(foldDir(fold)))
	}
	for _, p := range posts {
		model.InUse = weights[p.thread%folds]
		prepare(p, model.InUse)
		done(p, parser.Parse(p.mail))
	}
}

func publish() error {
	for _, l := range lessons {
		text, err := os.ReadFile(filepath.Join(foldDir(folds), l.name+".txt"))
		if errors.Is(err, os.ErrNotExist) {
			continue // past -until
		} else if err != nil {
			return err
		}
		if err := os.WriteFile(filepath.Join(*out, l.name+".txt"), text, 0o644); err != nil {
			return err
		}
	}
	return nil
}
