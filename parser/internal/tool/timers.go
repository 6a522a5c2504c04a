package tool

import "github.com/hearsay/hearsay/parser/internal/token"

// What the timers print.
const (
	Elapsed       Field = "time"
	UserTime      Field = "user time"
	SystemTime    Field = "system time"
	ExecutionTime Field = "execution time"
	PlanningTime  Field = "planning time"
)

var (
	psql = &dialect{
		signs: []string{"Time:"}, openers: []string{"time"},
		read: readPsql, results: []Field{Elapsed}, incidental: true,
	}
	explain = &dialect{
		signs: []string{"time:", "runtime:"}, openers: []string{"planning", "execution", "total"},
		read: readExplain, results: []Field{ExecutionTime, PlanningTime}, chatty: true, incidental: true,
	}
	shellTime = &dialect{
		signs:   []string{"real", "user ", "u 0", "u 1", "u 2", "u 3", "u 4", "u 5", "u 6", "u 7", "u 8", "u 9"},
		openers: []string{"real", "0 real", "0 user", "0 u", "0 s"},
		read:    readShellTime, results: []Field{Elapsed, UserTime, SystemTime}, incidental: true,
	}
	perfStat = &dialect{
		signs: []string{"seconds time elapsed"}, openers: []string{"performance", "0 seconds", "0 +-"},
		read: readPerfStat, results: []Field{Elapsed, UserTime, SystemTime},
	}
	hyperfine = &dialect{
		signs: []string{"Time (mean"}, openers: []string{"time"},
		read: readHyperfine, results: []Field{Elapsed},
	}
)

// timeLine is what bash, BSD, zsh, GNU time and csh print.
type timeLine struct {
	Bash *bashTime `parser:"  @@"`
	BSD  *bsdTime  `parser:"| @@"`
	Zsh  *zshTime  `parser:"| @@"`
	GNU  *gnuTime  `parser:"| @@"`
}

type bashTime struct {
	Real   *token.Duration `parser:"'real' (':' | '~')? @@ ','?"`
	User   *token.Duration `parser:"('user' ':'? @@ ','?)?"`
	System *token.Duration `parser:"('sys' ':'? @@)?"`
}

type bsdTime struct {
	Real   *token.Duration `parser:"@@ 'real'"`
	User   *token.Duration `parser:"@@ 'user'"`
	System *token.Duration `parser:"@@ ('sys' | 'system')"`
}

type zshTime struct {
	User   *token.Duration `parser:"@@ 'user'"`
	System *token.Duration `parser:"@@ 'system' Number '%' 'cpu'"`
	Real   *token.Duration `parser:"@@ 'total'"`
}

type gnuTime struct {
	User   *token.Duration `parser:"@@ ('user' | 'u')"`
	System *token.Duration `parser:"@@ 'system'?"`
	Real   *token.Duration `parser:"(?= Clock) @@ 'elapsed'? (Number '%' 'cpu'?)? ('(' (~')')* ')' 'k')?"`
}

var timeGrammar = token.NewGrammar[timeLine]()

func readShellTime(s *scanner, l token.List) int {
	if !l.Clip(0, 4).Contains("real", "user", "u") {
		return 0
	}
	line, n := timeGrammar.Match(l)
	var times bashTime
	switch {
	case line == nil:
		return 0
	case line.Bash != nil:
		times = *line.Bash
		if times.User == nil && (times.Real.In(l).Kind != token.Clock || l.At(n).Gap < token.Break && l.At(n).Numeric()) {
			return 0 // a typed line, or a table's row
		}
	case line.BSD != nil:
		if s.lineEnd(l, 0) < n {
			return 0 // a line that ends in a number, above what bash prints
		}
		times = bashTime{line.BSD.Real, line.BSD.User, line.BSD.System}
	case line.Zsh != nil:
		times = bashTime{line.Zsh.Real, line.Zsh.User, line.Zsh.System}
	default:
		times = bashTime{line.GNU.Real, line.GNU.User, line.GNU.System}
	}
	b := s.block("time", 1)
	b.setSeconds(Elapsed, times.Real, l)
	b.setSeconds(UserTime, times.User, l)
	b.setSeconds(SystemTime, times.System, l)
	return n
}

type perfLine struct {
	Head    bool            `parser:"  @'performance' 'counter' 'stats' 'for'"`
	Elapsed *token.Duration `parser:"| @@ ('+-' Number)? 'seconds' 'time' 'elapsed' ('(' '+-' Number '%' ')')?"`
	User    *token.Duration `parser:"  (@@ 'seconds' 'user'"`
	System  *token.Duration `parser:"   @@ 'seconds' 'sys')?"`
}

var perfGrammar = token.NewGrammar[perfLine]()

func readPerfStat(s *scanner, l token.List) int {
	line, n := perfGrammar.Match(l)
	switch {
	case line == nil:
		return 0
	case line.Head: // the counters are detail of the run whose time follows them
		const longest = 600
		counters := s.list.Clip(s.at, s.at+longest)
		for n = counters.Find("elapsed"); n > 0 && counters[n].Gap != token.Break; {
			n--
		}
		if n > 0 {
			s.block("perf", 1)
		}
		return max(n, 0)
	}
	b := s.block("perf", 2)
	b.setSeconds(Elapsed, line.Elapsed, l)
	b.setSeconds(UserTime, line.User, l)
	b.setSeconds(SystemTime, line.System, l)
	return n
}

type hyperfineLine struct {
	Mean      *token.Figure `parser:"'time' '(' 'mean' (~')')* ')' ':' @@"`
	Unit      string        `parser:"@('s' | 'ms' | 'us') '±'"`
	Deviation *token.Figure `parser:"@@ Word ('[' (~']')* ']')? ('range' (~'runs')* 'runs')?"`
}

var hyperfineGrammar = token.NewGrammar[hyperfineLine]()

func readHyperfine(s *scanner, l token.List) int {
	line, n := hyperfineGrammar.Match(l)
	if line != nil {
		b := s.block("hyperfine", 1)
		b.set(Elapsed, line.Mean, l, line.Unit)
		if l[n-1].Text == "runs" && l[n-2].Whole() {
			b.Runs, b.Deviation = int(l[n-2].Value), line.Deviation.In(l).Value
		}
	}
	return n
}

type psqlLine struct {
	Time *token.Figure `parser:"'time' ':' @@ 'ms' ('(' (Clock | Number | Version | ':' | ',')+ ')')?"`
}

var psqlGrammar = token.NewGrammar[psqlLine]()

func readPsql(s *scanner, l token.List) int {
	line, n := psqlGrammar.Match(l)
	if line == nil || l[0].Written[0] != 'T' || !s.startsLine() && line.Time.In(l).Step != 1e-3 {
		return 0
	}
	s.block("psql", 1).set(Elapsed, line.Time, l, "ms")
	return n
}

type explainLine struct {
	Planning  *token.Figure `parser:"( 'planning' 'time' ':' @@"`
	Execution *token.Figure `parser:"| ('execution' 'time' | 'total' 'runtime') ':' @@ ) ('ms' | 'msec')"`
}

var explainGrammar = token.NewGrammar[explainLine]()

func readExplain(s *scanner, l token.List) int {
	line, n := explainGrammar.Match(l)
	switch {
	case line == nil:
	case line.Planning != nil:
		s.block("explain", 1).set(PlanningTime, line.Planning, l, "ms")
	default:
		s.block("explain", 2).set(ExecutionTime, line.Execution, l, "ms")
	}
	return n
}
