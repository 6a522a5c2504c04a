package token

import (
	"math"
	"strconv"
	"strings"
)

// Style is what a number's separators say about the writer's convention.
type Style uint8

// The styles of number.
const (
	Unmarked     Style = iota
	DecimalComma       // 12,5 or 1.234,5
	EitherComma        // 1,234: read as thousands unless its neighbours use a decimal comma
	EitherPoint        // 1.234: read as decimals unless its neighbours use a decimal comma
	Guessed            // one of those two, read the other way on no more than a likelihood
)

// longestNumber bounds the look-ahead, so that a line of digits and commas is read in linear time.
const longestNumber = 48

func number(text string, start int) Token {
	end := start + 1
	for end < len(text) && end-start < longestNumber {
		c := text[end]
		joins := (c == '.' || c == ',' || c == ':' || c == '\'') && end+1 < len(text) && IsDigit(text[end+1])
		if !IsDigit(c) && !joins {
			break
		}
		end++
	}
	t := Token{Kind: Number, Start: start, End: end}
	for {
		t.Text = text[start:t.End]
		if t.clock() || t.decimal() {
			break
		}
		cut := strings.IndexAny(t.Text, ",:'")
		if cut < 0 || strings.Count(t.Text, ":") > 1 && !strings.Contains(t.Text, ",") { // an address is one name
			t.Kind = Version
			return t
		}
		t.End = start + cut
	}
	if t.Kind == Number {
		t.suffix(text)
	}
	return t
}

// decimal reads 1234.5, 1,234.5, 1.234,5, 12,5 and 1'234.
func (t *Token) decimal() bool {
	s := t.Text
	if len(s) > 2 && s[0] == '0' && IsDigit(s[1]) && !strings.ContainsAny(s, ".,") || strings.Contains(s, ":") {
		return false
	}
	whole, frac := s, ""
	if last := strings.LastIndexAny(s, ".,"); last >= 0 {
		alone := strings.IndexAny(s, ".,'") == last
		likeGroup := alone && len(s)-last == 4 && last >= 1 && last <= 3 && s[0] != '0'
		switch {
		case s[last] == ',' && likeGroup:
			t.Style = EitherComma
		case strings.Count(s, s[last:last+1]) == 1:
			whole, frac = s[:last], s[last+1:]
			if s[last] == ',' {
				t.Style = DecimalComma
			} else if likeGroup {
				t.Style = EitherPoint
			}
		}
	}
	whole, ok := ungroup(whole)
	if !ok {
		return false
	}
	if frac != "" {
		whole += "." + frac
	}
	v, err := strconv.ParseFloat(whole, 64)
	t.Value, t.Step = v, math.Pow10(-len(frac))
	return err == nil
}

// ungroup takes the thousands separators out of a whole number.
func ungroup(s string) (string, bool) {
	first := strings.IndexAny(s, ".,'")
	if first < 0 {
		return s, true
	}
	groups := strings.Split(s, s[first:first+1])
	for _, g := range groups[1:] {
		if len(g) != 3 || strings.ContainsAny(g, ".,'") {
			return "", false
		}
	}
	return strings.Join(groups, ""), first >= 1 && first <= 3
}

// clock reads 02:44.9 and 1:02:44, and 02.44.943, where the zero shows that it is no version.
func (t *Token) clock() bool {
	s := t.Text
	if len(s) > 6 && len(s) < 10 && s[0] == '0' && s[2] == '.' && s[5] == '.' {
		s = s[:2] + ":" + s[3:]
	}
	if !strings.Contains(s, ":") {
		return false
	}
	parts := strings.Split(s, ":")
	if len(parts) > 3 || len(parts[0]) > 3 || strings.ContainsAny(parts[0], ".,") {
		return false
	}
	total, step := 0.0, 1.0
	for i, part := range parts {
		whole, frac, _ := strings.Cut(part, ".")
		v, err := strconv.ParseFloat(part, 64)
		if err != nil || i > 0 && (len(whole) != 2 || v >= 60) {
			return false
		}
		total, step = total*60+v, math.Pow10(-len(frac))
	}
	t.Kind, t.Value, t.Step = Clock, Round(total, step), step
	return true
}

// suffix takes in an exponent, or the rest of a time such as 1m3.2s.
func (t *Token) suffix(text string) {
	rest := text[t.End:min(len(text), t.End+longestNumber)]
	if len(rest) < 3 {
		return
	}
	if rest[0]|0x20 == 'e' && (rest[1] == '+' || rest[1] == '-') && IsDigit(rest[2]) {
		n := 3
		if len(rest) > 3 && IsDigit(rest[3]) {
			n++
		}
		exp, _ := strconv.Atoi(rest[1:n]) // a sign and digits
		t.Step *= math.Pow10(exp)
		t.Value, t.End = Round(t.Value*math.Pow10(exp), t.Step), t.End+n
		t.Text = text[t.Start:t.End]
		return
	}
	for _, big := range []struct {
		mark    string
		seconds float64
	}{{"min", 60}, {"m", 60}, {"h", 3600}} {
		after, ok := strings.CutPrefix(rest, big.mark)
		after = strings.TrimPrefix(after, " ")
		if !ok || !t.Whole() || after == "" || !IsDigit(after[0]) {
			continue
		}
		small := number(after, 0)
		if small.Style == EitherComma { // there are no thousands of seconds in a minute
			small.Value, small.Step = small.Value/1000, 1e-3
		}
		tail := after[small.End:wordEnd(after, small.End)]
		switch {
		case small.Kind == Clock && big.seconds == 3600:
		case small.Kind == Number && (tail == "s" || tail == "sec" || tail == "secs"):
		case small.Whole() && big.mark == "m" && tail == "" && small.End == 2 && small.Value < 60 && rest[1] != ' ': // 3m20
		case small.Kind == Number && big.seconds == 3600 && (tail == "m" || tail == "min"):
			small.Value, small.Step = small.Value*60, small.Step*60
		default:
			return
		}
		t.Kind, t.Value, t.Step = Clock, Round(t.Value*big.seconds+small.Value, small.Step), small.Step
		t.End += len(rest) - len(after) + small.End + len(tail)
		t.Text = text[t.Start:t.End]
		return
	}
}

// Round removes the binary noise that arithmetic leaves below a value's last written digit.
func Round(v, step float64) float64 {
	digits := max(0, int(math.Ceil(-math.Log10(step)-1e-9)))
	out, err := strconv.ParseFloat(strconv.FormatFloat(v, 'f', digits, 64), 64)
	if err != nil {
		return v
	}
	return out
}

// Digits counts a value's digits, without the zeros at either end.
func Digits(v float64) int {
	mantissa, _, _ := strings.Cut(strconv.FormatFloat(math.Abs(v), 'e', -1, 64), "e")
	return len(strings.Replace(mantissa, ".", "", 1))
}
