package ingest

import "strings"

// A decoder collects the text and the attachments of one mail's MIME tree.
type decoder struct {
	source         string
	texts          []string
	size, attached int // bytes of text
	attachments    []Attachment
	tableRows      grid // of the HTML tables that hold figures
	problems       []*Problem
}

func (d *decoder) report(format string, args ...any) {
	if p := problem(d.source, format, args...); len(d.problems) == 0 || *d.problems[len(d.problems)-1] != *p {
		d.problems = append(d.problems, p)
	}
}

func (d *decoder) body() string {
	all := strings.Join(d.texts, "\n")
	switch end := len(strings.TrimRight(all, "\n")); end {
	case 0:
		return ""
	case len(all):
		return all + "\n"
	default:
		return all[:end+1]
	}
}

func (d *decoder) addText(text string) {
	if d.size += len(text); d.size > maxText {
		d.report("its text is larger than the limit of %d MB and was left out", maxText>>20)
		return
	}
	d.texts = append(d.texts, text)
}

func (d *decoder) addAttachment(a Attachment, content []byte, charset string) {
	if d.attached > 2*maxText {
		d.attachments = append(d.attachments, a)
		d.report("its attachments hold more than the limit of %d MB of text; the rest are only listed", 2*maxText>>20)
		return
	}
	files, size, err := unpack(a, content, charset)
	if err != nil {
		d.report("attachment %s: %v", a.Name, err)
	}
	if size > maxText {
		d.report("attachment %s holds more than the limit of %d MB, so its text was left out", a.Name, maxText>>20)
	}
	d.attachments, d.attached = append(d.attachments, files...), d.attached+size
}

func (d *decoder) part(p *part, depth int) {
	if p.flaw != nil {
		d.report("%v", p.flaw)
	}
	switch {
	case p.kind == "multipart/alternative" && len(p.parts) > 1:
		d.alternative(p.parts, depth)
	case p.isMultipart():
		for _, inner := range p.parts {
			d.part(inner, depth+1)
		}
	default:
		d.leaf(p, depth == 0)
	}
}

// leaf reads a part that has no parts, which may be the whole mail.
func (d *decoder) leaf(p *part, whole bool) {
	content, charset := p.content(), p.params["charset"]
	inline := p.name == "" && !p.attached || whole && !isBinary(content)
	plain := p.kind == "text/plain" || p.kind == "text" || p.kind == "" || whole && strings.HasPrefix(p.kind, "text/")
	switch {
	case inline && p.kind == "text/html":
		text, rows := htmlText(content, charset)
		d.addText(text)
		d.tableRows = append(d.tableRows, rows...)
	case inline && plain:
		text := toUTF8(content, charset)
		if strings.EqualFold(p.params["format"], "flowed") {
			text = unflow(text, strings.EqualFold(p.params["delsp"], "yes"))
		}
		d.addText(text)
	case p.kind == "application/pgp-signature" || strings.HasSuffix(p.kind, "pkcs7-signature"):
	default:
		d.addAttachment(Attachment{Name: p.name, Type: p.kind, Size: int64(len(content))}, content, charset)
	}
}
