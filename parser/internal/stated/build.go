package stated

import (
	"strings"

	"github.com/hearsay/hearsay/internal/text/pattern"
	"github.com/hearsay/hearsay/parser/internal/outline"
)

var (
	// configureLine is a call of configure or meson: the variables before it, and the options after it.
	configureLine = pattern.MustCompile(`((?:[A-Z]+=(?:'[^'\n]*'|"[^"\n]*"|\S+) +)*)(?:[\w./]*/configure|\b[Cc]onfigured?(?: with| options| flags)?:?|\bmeson setup(?: \w+)?|\b[Bb]uilt with(?: [\w./]*configure)?)` +
		`((?:(?:,? and |,? +|\s*\\?\n\s*)(?:--[a-z][\w-]*|-D\w+|[A-Z]+FLAGS|CC)(?:=(?:'[^'\n]*'|"[^"\n]*"|[^\s,;)]*[^\s,;.)]))?)*)`)
	configureOption = pattern.MustCompile(`(?:--[a-z][\w-]*|-D\w+|[A-Z]+)(?:=(?:'[^'\n]*'|"[^"\n]*"|[^\s,;)]*[^\s,;.)]))?`)
	unquote         = strings.NewReplacer(`"`, "", "'", "")
)

// Configure returns the options and variables that one writer says a build was configured with.
func Configure(d *outline.Doc, voice int) (options []string) {
	const reach, most = 600, 40
	for i, from := 0, 0; i < len(d.Lines) && len(options) < most; i++ {
		l := &d.Lines[i]
		named := strings.Contains(l.Text, "onfigure") || strings.Contains(l.Text, "meson setup") || strings.Contains(l.Text, "uilt with")
		if !named || l.Voice != voice || l.Genre > outline.Code || l.Start < from {
			continue
		}
		m := configureLine.FindStringSubmatchIndex(d.Text[l.Start:min(len(d.Text), l.Start+reach)])
		if m == nil || m[0] > len(l.Text) {
			continue
		}
		from = l.Start + m[1]
		given := d.Text[l.Start+m[2]:l.Start+m[3]] + " " + d.Text[l.Start+m[4]:l.Start+m[5]]
		for _, option := range configureOption.FindAllString(given, most) {
			options = append(options, unquote.Replace(option))
		}
	}
	return options
}

var (
	initdbLine     = pattern.MustCompile(`\binitdb\b.*?\s(-k|--data-checksums|--no-data-checksums)\b`)
	walSegmentSize = pattern.MustCompile(`\binitdb\b.*?\s--wal-segsize[= ](\d{1,4})\b`)
	saysChecksums  = pattern.MustCompile(`(?i)\b(?:(with|without|no) (?:data |page )?checksums(?: (?:turned |switched )?(enabled|disabled|on|off))?|` +
		`(?:data |page )?checksums(?: are| were|:)? (?:turned |switched )?(enabled|disabled|on|off))\b`)
)

// clusterSettings returns what a line says of how the cluster was made, as the settings that show it afterwards.
func clusterSettings(l *outline.Line) (out []Setting) {
	if l.Genre > outline.Code || !strings.Contains(l.Text, "initdb") && !strings.Contains(l.Text, "hecksums") {
		return nil
	}
	add := func(name, value string) { out = append(out, Setting{name, value, Span{l.Start, l.End()}}) }
	if m := walSegmentSize.FindStringSubmatch(l.Text); m != nil {
		add("wal_segment_size", m[1]+"MB")
	}
	said := ""
	if m := initdbLine.FindStringSubmatch(l.Text); m != nil {
		said = m[1]
	} else if m := saysChecksums.FindStringSubmatch(l.Text); m != nil && aboutPostgres.MatchString(l.Text) {
		said = strings.ToLower(m[2] + m[3])
		if said == "" {
			said = strings.ToLower(m[1])
		}
	}
	switch said {
	case "":
	case "--no-data-checksums", "without", "no", "disabled", "off":
		add("data_checksums", "off")
	default:
		add("data_checksums", "on")
	}
	return out
}

// File systems and networks have checksums too.
var aboutPostgres = pattern.MustCompile(`(?i)\b(data checksums|cluster|initdb|pgbench|postgres\w*|shared_buffers)\b`)
