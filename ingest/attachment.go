package ingest

import (
	"bytes"
	"cmp"
	"errors"
	"io"
	"strings"
)

// unpack returns an attachment, and the text in it if it is compressed or an archive, as a series of patches may be.
// The size is of all that was unpacked or is text, kept or not. It is over maxText if something was left out for that.
// An error is about a spreadsheet, which is then only listed.
func unpack(a Attachment, content []byte, charset string) (out []Attachment, size int, err error) {
	out = []Attachment{a}
	if open := compressionOf(content); open != nil {
		var whole bool
		if content, whole = decompress(open, content); !whole {
			return out, len(content), nil
		}
		size = len(content)
	}
	switch {
	case isOffice(content):
		out[0].Text, size, err = attachedWorkbook(content)
	case isTar(content) || isZip(content) && strings.HasSuffix(strings.ToLower(a.Name), ".zip"): // not a jar
		members, unpacked, err := unpackMembers(a.Name, content)
		return append(out, members...), max(size, unpacked), err
	case !isBinary(content) || hasBOM(content):
		if size = len(content); size <= maxText {
			out[0].Text = toUTF8(content, charset)
		}
	}
	return out, size, err
}

func decompress(open decompressor, content []byte) (_ []byte, whole bool) {
	plain, err := open(bytes.NewReader(content))
	if err != nil {
		return nil, false
	}
	defer plain.Close()
	content, err = io.ReadAll(io.LimitReader(plain, maxText+1))
	return content, err == nil && len(content) <= maxText
}

// attachedWorkbook has no complaint about a letter or slides: like a picture, they are only listed.
func attachedWorkbook(content []byte) (text string, size int, err error) {
	if text, size, err = workbookText(content); errors.Is(err, errNoWorkbook) {
		err = nil
	}
	return text, size, err
}

func unpackMembers(archive string, content []byte) (out []Attachment, size int, workbookErr error) {
	// What a broken archive gave before the break is kept, and the archive itself is still listed.
	_ = eachMember(bytes.NewReader(content), isZip(content), func(name string, r io.Reader, err error) bool {
		if err != nil {
			return false
		}
		member, err := io.ReadAll(io.LimitReader(r, int64(maxText+1-size)))
		a := Attachment{Name: toUTF8([]byte(archive+"/"+name), ""), Type: "text/plain", Size: int64(len(member))}
		switch size += len(member); {
		case err != nil || size > maxText:
		case isOffice(member):
			text, unpacked, err := attachedWorkbook(member)
			if size, workbookErr = size+unpacked, cmp.Or(workbookErr, err); text != "" && size <= maxText {
				a.Text = text
				out = append(out, a)
			}
		case !isBinary(member) || hasBOM(member):
			a.Text = toUTF8(member, "")
			out = append(out, a)
		}
		return size <= maxText && len(out)+1 < maxMIMEParts
	})
	return out, size, workbookErr
}
