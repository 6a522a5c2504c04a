package ingest

import (
	"bytes"
	"cmp"
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

var htmlStart = regexp.MustCompile(`(?i)^(<\?xml[^>]*>\s*)?(<!--[^>]*-->\s*)*<(!doctype html|html|head|body|meta|div|p|table|h1|span|blockquote)[\s>]`)

func isHTML(start []byte) bool { return len(start) > 0 && start[0] == '<' && htmlStart.Match(start) }

// A pageMail is a mail on a page of postgresql.org's archive, and where its attachments are.
type pageMail struct {
	*Message
	links []string // one for each attachment
}

func (u *unpacker) readPage(name string, raw []byte) {
	mails := archivePage(raw)
	if mails == nil {
		text, _ := htmlText(raw, "")
		m := &Message{Body: strings.Trim(text, "\n") + "\n"}
		m.identify()
		mails = []pageMail{{Message: m}}
	}
	for i, m := range mails {
		if !u.emit(Item{Source: fmt.Sprintf("%s, mail %d", name, i+1), decoded: m.Message}, nil) {
			return
		}
	}
}

// archivePage returns the mails on a message page or a flat thread page, or nil if it is neither.
// On a flat page they are siblings with no wrapper, so each body takes the header before it.
func archivePage(raw []byte) []pageMail {
	if !bytes.Contains(raw, []byte("message-content")) {
		return nil
	}
	doc, err := html.Parse(strings.NewReader(toUTF8(raw, "")))
	if err != nil {
		return nil
	}
	var mails []pageMail
	var h head
	title, lists, answering := "", "", false
	for n := range doc.Descendants() {
		switch last := len(mails) - 1; {
		case n.DataAtom == atom.H1 && (hasClass(n, "subject") || attribute(n, "id") == "flatMsgSubject"):
			title = textOf(n)
		case n.DataAtom == atom.Table && hasClass(n, "message-header"):
			h = pageHead(n)
			lists = cmp.Or(h.get("Lists"), lists)
		case n.DataAtom == atom.Div && hasClass(n, "message-content"):
			h.Set("Subject", cmp.Or(h.get("Subject"), title))
			h.Set("Lists", lists)
			m := h.message("")
			m.Body = pageBody(n)
			m.identify()
			mails, h = append(mails, pageMail{Message: m}), head{}
		case n.DataAtom == atom.Table && hasClass(n, "message-attachments") && last >= 0:
			mails[last].listAttachments(n)
		case n.DataAtom == atom.H3:
			answering = textOf(n) == "In response to"
		case n.DataAtom == atom.A && answering && last >= 0:
			if id, err := url.PathUnescape(strings.TrimPrefix(attribute(n, "href"), "/message-id/")); err == nil {
				mails[last].References, answering = []string{toUTF8([]byte(id), "")}, false
			}
		}
	}
	return mails
}

func attribute(n *html.Node, name string) string {
	for _, a := range n.Attr {
		if a.Key == name {
			return a.Val
		}
	}
	return ""
}

func hasClass(n *html.Node, class string) bool {
	return slices.Contains(strings.Fields(attribute(n, "class")), class)
}

func textOf(n *html.Node) string {
	var text strings.Builder
	for d := range n.Descendants() {
		if d.Type == html.TextNode {
			text.WriteString(d.Data)
		}
	}
	return strings.Join(strings.Fields(text.String()), " ")
}

func rowsOf(table *html.Node) (rows [][]*html.Node) {
	for n := range table.Descendants() {
		if n.DataAtom == atom.Tr {
			rows = append(rows, nil)
		} else if (n.DataAtom == atom.Td || n.DataAtom == atom.Th) && len(rows) > 0 {
			rows[len(rows)-1] = append(rows[len(rows)-1], n)
		}
	}
	return rows
}

func pageHead(table *html.Node) (h head) {
	for _, cells := range rowsOf(table) {
		if len(cells) == 2 {
			h.Set(strings.TrimSuffix(textOf(cells[0]), ":"), unmask.Replace(textOf(cells[1])))
		}
	}
	return h
}

// pageBody keeps every space and tab, since tables depend on them.
func pageBody(content *html.Node) string {
	w := &textWriter{verbatim: 1}
	var visit func(*html.Node)
	visit = func(n *html.Node) {
		switch {
		case n.Type == html.TextNode && (n.Parent != content && n.Parent.DataAtom != atom.Blockquote || strings.TrimSpace(n.Data) != ""):
			text := n.Data
			if n.PrevSibling != nil && n.PrevSibling.DataAtom == atom.Br {
				text = strings.TrimPrefix(text, "\n") // a page that was saved with a line break after each <br>
			}
			w.text(unmask.Replace(text))
		case n.Type == html.ElementNode:
			w.open(n.DataAtom)
			for child := range n.ChildNodes() {
				visit(child)
			}
			w.close(n.DataAtom)
		}
	}
	visit(content)
	return strings.Trim(tidy(w.String()), "\n") + "\n"
}

func (m *pageMail) listAttachments(table *html.Node) {
	for _, cells := range rowsOf(table) {
		if len(cells) == 0 {
			continue
		}
		for n := range cells[0].Descendants() {
			if n.DataAtom != atom.A {
				continue
			}
			a := Attachment{Name: textOf(n)}
			if len(cells) >= 3 {
				number, unit, _ := strings.Cut(textOf(cells[2]), " ")
				size, _ := strconv.ParseFloat(number, 64) // 0 if the page does not say
				a.Type, a.Size = textOf(cells[1]), int64(min(size, 1e6)*map[string]float64{"bytes": 1, "KB": 1 << 10, "MB": 1 << 20}[unit])
			}
			m.Attachments, m.links = append(m.Attachments, a), append(m.links, attribute(n, "href"))
			break
		}
	}
}
