package token

import (
	"sync"

	"errors"
	"io"
	"strconv"

	"github.com/alecthomas/participle/v2"
	"github.com/alecthomas/participle/v2/lexer"
)

// A Grammar matches a participle grammar at the start of a list of tokens.
// Its terminals are Word, Number, Version, Clock and Mark, and literals in lower case.
type Grammar[T any] struct{ parser func() *participle.Parser[T] }

// NewGrammar returns the grammar in T's struct tags. It is built when first used.
func NewGrammar[T any]() Grammar[T] {
	return Grammar[T]{sync.OnceValue(func() *participle.Parser[T] {
		return participle.MustBuild[T](participle.Lexer(symbols{}), participle.UseLookahead(participle.MaxLookahead))
	})}
}

// Match returns what the first tokens spell and how many they are, or nil and 0.
func (g Grammar[T]) Match(l List) (*T, int) {
	peek, err := lexer.Upgrade(&feed{list: l})
	if err != nil {
		return nil, 0
	}
	v, err := g.parser().ParseFromLexer(peek, participle.AllowTrailing(true))
	if err != nil || peek.Cursor() == 0 {
		return nil, 0
	}
	return v, peek.Cursor()
}

// Figure captures a Number in a grammar, with the place and precision it was written with.
type Figure struct {
	Tokens []lexer.Token
	Value  float64 `parser:"@Number"`
}

// In returns the token that the figure was captured from.
func (f *Figure) In(l List) *Token { return l[f.Tokens[0].Pos.Offset] }

// Duration captures a time in seconds, written either as a Number or as a Clock.
type Duration struct {
	Tokens []lexer.Token
	Text   string `parser:"@Clock | @Number 's'?"`
}

// In returns the token that the duration was captured from.
func (d *Duration) In(l List) *Token { return l[d.Tokens[0].Pos.Offset] }

type symbols struct{}

func (symbols) Symbols() map[string]lexer.TokenType {
	return map[string]lexer.TokenType{
		"EOF": lexer.EOF, "Word": lexer.TokenType(Word), "Number": lexer.TokenType(Number),
		"Version": lexer.TokenType(Version), "Clock": lexer.TokenType(Clock), "Mark": lexer.TokenType(Mark),
	}
}

func (symbols) Lex(string, io.Reader) (lexer.Lexer, error) {
	return nil, errors.New("a grammar takes tokens, not text")
}

type feed struct {
	list List
	at   int
}

func (f *feed) Next() (lexer.Token, error) {
	pos := lexer.Position{Offset: f.at}
	if f.at == len(f.list) {
		return lexer.EOFToken(pos), nil
	}
	t := f.list[f.at]
	text := t.Text
	f.at++
	if t.Kind == Number && t.Style != Unmarked && t.Style != EitherPoint {
		text = strconv.FormatFloat(t.Value, 'f', -1, 64)
	}
	return lexer.Token{Type: lexer.TokenType(t.Kind), Value: text, Pos: pos}, nil
}
