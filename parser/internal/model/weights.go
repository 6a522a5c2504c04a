package model

import (
	"embed"
	"fmt"
	"io/fs"
	"strconv"
	"strings"
	"sync"

	"github.com/hearsay/hearsay/parser/internal/vocab"
)

// Weights are the forests of all the models, each read from its file NAME.txt when it is first used.
type Weights struct {
	files   fs.FS
	forests sync.Map // by name, a function that returns it

	// Observe gets each example of the model named Pupil, which has no weights yet. Only the trainer sets them.
	Pupil   string
	Observe func(at []Place, signs func() []Sign)
}

//go:embed weights
var embedded embed.FS

// InUse is the weights that the parser reads with. The trainer puts others in their place.
var InUse = func() *Weights {
	files, _ := fs.Sub(embedded, "weights") // the name is valid
	return NewWeights(files)
}()

// NewWeights returns the weights in a folder.
func NewWeights(files fs.FS) *Weights { return &Weights{files: files} }

func (w *Weights) forest(name string) *forest {
	read, known := w.forests.Load(name)
	if !known {
		read, _ = w.forests.LoadOrStore(name, sync.OnceValue(func() *forest {
			text, err := fs.ReadFile(w.files, name+".txt")
			if err != nil {
				return nil
			}
			f, err := readForest(string(text))
			if err != nil {
				panic(fmt.Sprintf("the weights of %s: %v", name, err))
			}
			return f
		}))
	}
	return read.(func() *forest)()
}

// A forest is one model's trees. With several classes, they take turns.
type forest struct {
	classes int
	signs   []Sign // by column
	roots   []int32
	nodes   []node

	binding sync.Once
	bound   []*columns // by feature
	spare   sync.Pool  // of *Signs
}

// A node is a split, whose left child follows it, or a leaf, which has no right child.
type node struct {
	column, right    int32
	threshold, value float32
}

// columns are where one feature's signs stand among a forest's.
type columns struct {
	plain  int // that of the sign with no word, or -1
	byWord map[string]int
	byList [vocab.MostLists]int32
}

func (f *forest) columnsOf(feature string) (c *columns) {
	for column, sign := range f.signs {
		if sign.Feature != feature {
			continue
		}
		if c == nil {
			c = &columns{plain: -1, byWord: map[string]int{}}
		}
		if c.byWord[sign.Word] = column; sign.Word == "" {
			c.plain = column
		}
	}
	for list := 0; c != nil && list < len(c.byList); list++ {
		c.byList[list] = -1
		if column, used := c.byWord[vocab.List(list).String()]; used {
			c.byList[list] = int32(column)
		}
	}
	return c
}

func (f *forest) next(at int32, values []float32) int32 {
	if n := &f.nodes[at]; values[n.column] > n.threshold {
		return n.right
	}
	return at + 1
}

func (f *forest) leaf(at int32, values []float32) int32 {
	for f.nodes[at].right > 0 {
		at = f.next(at, values)
	}
	return at
}

// readForest reads lines of three kinds, whose fields are parted by tabs:
//
//	classes	N
//	sign	FEATURE	WORD
//	tree	NODE...
//
// A tree lists its nodes from the root down, the left first. A split is COLUMN>THRESHOLD=VALUE, and a leaf its value.
func readForest(text string) (*forest, error) {
	f := &forest{classes: 1}
	for line := range strings.Lines(text) {
		var err error
		switch kind, rest, _ := strings.Cut(strings.TrimRight(line, "\r\n"), "\t"); kind {
		case "classes":
			f.classes, err = strconv.Atoi(rest)
		case "sign":
			feature, word, _ := strings.Cut(rest, "\t")
			f.signs = append(f.signs, Sign{Feature: feature, Word: word})
		case "tree":
			f.roots = append(f.roots, int32(len(f.nodes)))
			_, err = f.readNode(rest)
		}
		if err != nil {
			return nil, err
		}
	}
	return f, nil
}

// readNode reads a node with all that is under it, and returns the rest of the line.
func (f *forest) readNode(line string) (rest string, err error) {
	field, rest, _ := strings.Cut(line, "\t")
	number := func(text string) float32 {
		v, fault := strconv.ParseFloat(text, 32)
		if fault != nil {
			err = fault
		}
		return float32(v)
	}
	split, value, isSplit := strings.Cut(field, "=")
	if !isSplit {
		f.nodes = append(f.nodes, node{value: number(field)})
		return rest, err
	}
	column, threshold, _ := strings.Cut(split, ">")
	at := len(f.nodes)
	f.nodes = append(f.nodes, node{column: int32(number(column)), threshold: number(threshold), value: number(value)})
	if err == nil {
		rest, err = f.readNode(rest)
	}
	if f.nodes[at].right = int32(len(f.nodes)); err != nil {
		return "", err
	}
	return f.readNode(rest)
}
