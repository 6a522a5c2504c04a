package outline

import (
	"slices"
	"strings"
)

var attributionVerbs = []string{"wrote:", "writes:", "said:", "schrieb", "a écrit", "escribió:", "napsal:", "написал", "пишет:", "写道", "skrev"}

// markVoices finds the attribution lines and gives each line its writer.
func (d *Doc) markVoices() {
	current := map[int]int{0: 0} // by depth
	forwarded := 0               // quoting without marks, as below "-----Original Message-----"
	for i := range d.Lines {
		l := &d.Lines[i]
		if i > 0 && l.Part != d.Lines[i-1].Part {
			forwarded = 0
		}
		unmarked := l.Depth == 0 && i > 0 && d.opensOriginal(i)
		if unmarked && forwarded == 0 {
			forwarded = 1
			current[1] = d.voice(Voice{1, d.senderBelow(i)})
		}
		l.Depth += forwarded
		voice, ok := current[l.Depth]
		if !ok {
			voice = d.voice(Voice{Depth: l.Depth})
			current[l.Depth] = voice
		}
		l.Voice = voice
		if text, ok := d.attribution(i); ok {
			current[l.Depth+1] = d.voice(Voice{l.Depth + 1, authorIn(text)})
		}
	}
}

// voice returns the index of a voice. One writer's quotes at one depth share it.
func (d *Doc) voice(v Voice) int {
	for i := len(d.Voices) - 1; i > max(0, len(d.Voices)-50); i-- {
		if d.Voices[i] == v {
			return i
		}
	}
	d.Voices = append(d.Voices, v)
	return len(d.Voices) - 1
}

// opensOriginal reports whether an Outlook-style copy of an earlier mail starts at line i.
func (d *Doc) opensOriginal(i int) bool {
	text := strings.TrimLeft(d.Lines[i].Text, " *")
	if strings.HasPrefix(text, "From:") {
		return i+1 < len(d.Lines) && strings.HasPrefix(strings.TrimLeft(d.Lines[i+1].Text, " *"), "Sent:")
	}
	if !strings.HasPrefix(text, "--") || len(text) > 80 {
		return false
	}
	if title := strings.ToLower(strings.Trim(text, "- ")); title != "original message" && title != "forwarded message" {
		return false
	}
	// Some clients put marks on the copy as well; then the marks say where it ends.
	for _, l := range d.Lines[i+1 : min(i+12, len(d.Lines))] {
		if l.Depth > 0 {
			return false
		}
	}
	return true
}

func (d *Doc) senderBelow(i int) string {
	for _, l := range d.Lines[i:min(i+4, len(d.Lines))] {
		if name, ok := strings.CutPrefix(strings.TrimLeft(l.Text, " *"), "From:"); ok {
			return authorIn(name)
		}
	}
	return ""
}

// attribution marks line i, and the line it was wrapped from, if it says who wrote what follows.
func (d *Doc) attribution(i int) (string, bool) {
	l := &d.Lines[i]
	if !strings.HasSuffix(l.Text, ":") || len(l.Text) > 250 {
		return "", false
	}
	for _, verb := range attributionVerbs {
		if !strings.Contains(l.Text, verb) || verb == "writes:" && !strings.Contains(l.Text, "@") && !d.quotesBelow(i) {
			continue
		}
		l.Genre = Header
		if i > 0 && d.Lines[i-1].Depth == l.Depth && strings.HasPrefix(d.Lines[i-1].Text, "On ") && !strings.HasPrefix(l.Text, "On ") {
			d.Lines[i-1].Genre = Header
			return d.Lines[i-1].Text + " " + l.Text, true
		}
		return l.Text, true
	}
	return "", false
}

func (d *Doc) quotesBelow(i int) bool {
	return slices.ContainsFunc(d.Lines[i+1:min(i+3, len(d.Lines))], func(l Line) bool { return l.Depth > d.Lines[i].Depth })
}

var notNames = []string{"wrote", "writes", "said", "schrieb", "napsal", "skrev", "écrit", "escribió", "написал", "написала", "написал(а)", "пишет"}

var notInNames = strings.NewReplacer(`"`, " ", "*", " ", "a écrit", " ", "写道", " ")

// unbracketed leaves out what stands in angle or square brackets.
func unbracketed(text string) string {
	var out strings.Builder
	for {
		at := strings.IndexAny(text, "<[")
		if at < 0 {
			return out.String() + text
		}
		out.WriteString(text[:at] + " ")
		_, text, _ = strings.Cut(text[at:], string(text[at]+2)) // > and ] stand two after their openers
	}
}

// authorIn returns the name in an attribution: what is left after the date, the address and the verb.
func authorIn(text string) string {
	text = strings.Join(slices.DeleteFunc(strings.Fields(notInNames.Replace(unbracketed(text))), func(word string) bool {
		return strings.Contains(word, "@") || slices.Contains(notNames, strings.Trim(word, ":,"))
	}), " ")
	words := strings.Fields(text[strings.LastIndexAny(text, "0123456789")+1:])
	for len(words) > 0 && (words[0] == "," || len(words[0]) <= 5 && words[0] == strings.ToUpper(words[0]) && len(words) > 1 && !strings.Contains(words[0], ".")) {
		words = words[1:] // AM, UTC
	}
	if slices.ContainsFunc(words, func(word string) bool { return strings.EqualFold(word, "you") }) || len(words) > 0 && words[len(words)-1] == "I" {
		return ""
	}
	return strings.Trim(strings.Join(words, " "), " ,:")
}
