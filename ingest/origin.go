package ingest

import (
	"net/url"
	"regexp"
	"strings"

	"github.com/emersion/go-message/mail"
)

var unmask = strings.NewReplacer("(at)", "@", "(dot)", ".")

// sender returns the name and the address in the From field.
func (h *head) sender() (name, address string) {
	field := unmask.Replace(h.get("From"))
	// go-message would drop a comment from the name, as in "Bo (Example Ltd)", and the quotes from an address.
	if from, err := mail.ParseAddress(field); err == nil && !strings.Contains(field, "(") && strings.Contains(field, from.Address) {
		name, address = decodeWords(from.Name), from.Address // clients also put encoded words inside quotes
	} else {
		name, address = looseSender(decodeWords(field))
	}
	name = strings.ReplaceAll(strings.Trim(name, ` "'`), `\`, "")
	if name == "" || strings.Contains(name, "@") {
		name, _, _ = strings.Cut(name+address, "@")
	}
	return strings.TrimSpace(name), address
}

// looseSender splits a From field that is no valid address, such as pipermail's "bo at example.org (Bo)".
func looseSender(field string) (name, address string) {
	switch m := bracketed.FindStringSubmatchIndex(field); {
	case m != nil:
		name, address = field[:m[0]], field[m[2]:m[3]]
	case strings.HasSuffix(field, ")") && strings.Contains(field, "("):
		address, name, _ = strings.Cut(strings.TrimSuffix(field, ")"), "(")
	case strings.Contains(field, "@") || strings.Contains(field, " at ") && strings.Contains(field, "."):
		address = field
	default:
		name = field
	}
	return name, strings.Replace(strings.TrimSpace(address), " at ", "@", 1)
}

var subjectTag = regexp.MustCompile(`\[(HACKERS|GENERAL|PATCHES|PERFORM|BUGS|SQL|ADMIN|COMMITTERS|INTERFACES)\]`)

func (h *head) list() string {
	for _, f := range []string{"List-Id", "X-Mailing-List", "Lists"} {
		value := h.get(f)
		if ids := messageIDs(value); len(ids) > 0 {
			value = ids[0]
		}
		for name := range strings.FieldsFuncSeq(value, func(r rune) bool { return strings.ContainsRune(".@ ,", r) }) {
			return strings.ToLower(name)
		}
	}
	if owner, _, ok := strings.Cut(strings.TrimPrefix(h.get("Sender"), "owner-"), "@"); ok && strings.HasPrefix(owner, "pgsql-") {
		return strings.TrimSuffix(owner, "-owner")
	}
	if m := subjectTag.FindStringSubmatch(h.get("Subject")); m != nil {
		return "pgsql-" + strings.Replace(strings.ToLower(m[1]), "perform", "performance", 1)
	}
	return ""
}

// archiveURL returns where a mail can be read in public, if that is known.
func (h *head) archiveURL(list, id string) string {
	switch {
	case id != "" && strings.HasPrefix(list, "pgsql-"):
		return "https://www.postgresql.org/message-id/" + url.PathEscape(id)
	case id != "" && strings.Contains(h.get("List-Id")+h.get("X-Mailing-List"), "vger.kernel.org"):
		return "https://lore.kernel.org/all/" + url.PathEscape(id) + "/"
	}
	if u, err := url.Parse(strings.Trim(h.get("Archived-At"), "<> ")); err == nil && (u.Scheme == "https" || u.Scheme == "http") {
		return u.String()
	}
	return ""
}
