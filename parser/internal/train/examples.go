package main

import (
	"bufio"
	_ "embed"
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hearsay/hearsay/parser"
	"github.com/hearsay/hearsay/parser/internal/model"
)

// fewestThreads must have a sign for it to be used, so that no one's name or phrase gets into the weights.
const fewestThreads = 10

// examples are one model's, as a sparse matrix.
type examples struct {
	columns map[[2]string]int32
	names   []string
	threads []map[uint32]bool // that have each column, up to fewestThreads

	ends, indexes, answers, folds []int32
	values, weights               []float32
}

type example struct {
	signs  []model.Sign
	weight float64
}

func (l lesson) gather(posts []*post) *examples {
	all := &examples{columns: map[[2]string]int32{}}
	if l.planted {
		posts = withPlanted(posts)
	}
	var byClass [model.MostClasses][]example
	outOfFold(posts, func(p *post, w *model.Weights) {
		byClass = [model.MostClasses][]example{}
		w.Pupil, w.Observe = l.name, func(at []model.Place, signs func() []model.Sign) {
			if class, weight := l.answer(p, at); weight > 0 && !slices.ContainsFunc(at, p.isUnread) {
				byClass[class] = append(byClass[class], example{signs(), weight})
			}
		}
	}, func(p *post, _ *parser.Report) { all.take(p, byClass[:], l.most) })
	return all
}

// take adds a sample of one mail's examples. Together they weigh as the root of their number, so that one long table does
// not outweigh many short posts.
func (e *examples) take(p *post, byClass [][]example, most int) {
	random, total := rand.New(rand.NewPCG(uint64(p.thread), uint64(len(p.mail.Body)))), 0
	for _, some := range byClass {
		total += len(some)
	}
	for class, some := range byClass {
		random.Shuffle(len(some), func(i, j int) { some[i], some[j] = some[j], some[i] })
		sample := some[:min(most, len(some))]
		for _, x := range sample {
			e.addSigns(x.signs, p.thread)
			weight := x.weight * p.weight * float64(len(some)) / float64(len(sample)) * math.Pow(10/float64(10+total), 0.7)
			e.answers, e.folds, e.weights = append(e.answers, int32(class)), append(e.folds, int32(p.thread%folds)), append(e.weights, float32(weight))
		}
	}
}

func (e *examples) addSigns(signs []model.Sign, thread uint32) {
	seen := map[int32]bool{}
	for _, s := range slices.Backward(signs) { // the last value of a sign counts
		key := [2]string{s.Feature, s.Word}
		column, known := e.columns[key]
		if !known {
			column = int32(len(e.names))
			e.columns[key], e.names, e.threads = column, append(e.names, s.Feature+"\t"+s.Word), append(e.threads, map[uint32]bool{})
		}
		if len(e.threads[column]) < fewestThreads {
			e.threads[column][thread] = true
		}
		if !seen[column] {
			e.indexes, e.values, seen[column] = append(e.indexes, column), append(e.values, s.Value), true
		}
	}
	e.ends = append(e.ends, int32(len(e.indexes)))
}

//go:embed fit.py
var fitScript string

// fit has LightGBM grow the model's trees, for each fold and for all.
func (e *examples) fit(l lesson) error {
	if len(e.answers) == 0 {
		return errors.New("the labels give it no examples")
	}
	common := make([]int32, len(e.names))
	for column := range common {
		common[column] = int32(yes(len(e.threads[column]) == fewestThreads))
	}
	err := errors.Join(os.WriteFile(filepath.Join(*work, "names"), []byte(strings.Join(e.names, "\n")), 0o644),
		save("common", common), save("ends", e.ends), save("indexes", e.indexes), save("values", e.values),
		save("answers", e.answers), save("folds", e.folds), save("weights", e.weights))
	if err != nil {
		return err
	}
	cmd := exec.Command(*python, "-c", fitScript, l.name, fmt.Sprint(max(1, l.classes)), fmt.Sprint(l.trees), fmt.Sprint(l.leaves), fmt.Sprint(folds))
	cmd.Dir, cmd.Stderr = *work, os.Stderr
	return cmd.Run()
}

func save[T int32 | float32](name string, values []T) error {
	f, err := os.Create(filepath.Join(*work, name))
	if err != nil {
		return err
	}
	w := bufio.NewWriter(f)
	return errors.Join(binary.Write(w, binary.LittleEndian, values), w.Flush(), f.Close())
}
