package follow

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/hearsay/hearsay/ingest"
	"github.com/hearsay/hearsay/warehouse"
)

const officialSite = "https://www.postgresql.org"

var (
	listPath = regexp.MustCompile(`^((?:/[\w.~+-]+)*/list/\w[\w.+-]*)/?$`)
	// Any other word is likelier a mistyped path, which is no reason to go to the network.
	officialList = regexp.MustCompile(`^pgsql-[a-z0-9-]+$`)
)

// A Target is a source as the user has named it.
type Target struct {
	warehouse.Source
	named    bool          // on the command line, and not only in the warehouse
	typed    *url.Userinfo // the login in its address
	isNew    bool          // the warehouse does not have it
	followed bool          // the warehouse has it just so
}

// Find returns the followed source that a path, an address or a list's name stands for. A path need not exist.
func Find(followed []warehouse.Source, text string) (warehouse.Source, error) {
	name, _ := filepath.Abs(text) // fails only without a working folder
	if t, err := listAt(text); err == nil {
		name = t.Name
	}
	if at := slices.IndexFunc(followed, func(s warehouse.Source) bool { return s.Name == name }); at >= 0 && text != "" {
		return followed[at], nil
	}
	lists := slices.DeleteFunc(slices.Clone(followed), func(s warehouse.Source) bool {
		return s.Kind != ingest.KindList || path.Base(s.Name) != text || exists(text)
	})
	switch len(lists) {
	case 0:
		return warehouse.Source{}, fmt.Errorf("%s: %w among the sources that are followed", ingest.Redact(text), warehouse.ErrNotFound)
	case 1:
		return lists[0], nil
	}
	return warehouse.Source{}, fmt.Errorf("%s is followed on more than one site; give its address, such as %s", text, lists[0].Name)
}

// Resolve works out which source the user means. It uses no network.
func Resolve(ctx context.Context, followed []warehouse.Source, text string) (Target, error) {
	known, err := Find(followed, text)
	switch {
	case err != nil && !errors.Is(err, warehouse.ErrNotFound):
		return Target{}, err
	case known.Kind == ingest.KindList && !ingest.IsURL(text):
		text = known.Name
	case officialList.MatchString(text) && !exists(text):
		text = officialSite + "/list/" + text
	}
	var t Target
	if ingest.IsURL(text) {
		t, err = listAt(text)
	} else {
		t, err = localAt(ctx, text)
	}
	t.named, t.isNew, t.followed, t.Since = true, known.Name == "", known.Kind == t.Kind, known.Since
	return t, err
}

func listAt(address string) (Target, error) {
	u, err := url.Parse(address)
	if err != nil || !ingest.IsURL(address) || u.Host == "" {
		return Target{}, fmt.Errorf("%s: this is not a valid address", ingest.Redact(address))
	}
	m := listPath.FindStringSubmatch(u.Path)
	if m == nil {
		return Target{}, fmt.Errorf("%s: a list's address ends in /list/NAME/; ingest loads a single mail or month", ingest.Redact(address))
	}
	return Target{Source: warehouse.Source{Name: siteOf(u) + m[1] + "/", Kind: ingest.KindList}, typed: u.User}, nil
}

// siteOf returns the scheme, host and port of an address, which are what a login belongs to.
func siteOf(u *url.URL) string {
	usualPort := map[string]string{"http": ":80", "https": ":443"}[u.Scheme]
	return u.Scheme + "://" + strings.TrimSuffix(strings.ToLower(u.Host), usualPort)
}

func localAt(ctx context.Context, text string) (Target, error) {
	name, err := filepath.Abs(text)
	switch {
	case err != nil:
		return Target{}, err
	case text == "" || !exists(text):
		return Target{}, fmt.Errorf("%q is no file or folder, and no list's name such as pgsql-hackers; check it, or give the list's address", text)
	case !utf8.ValidString(name):
		return Target{}, fmt.Errorf("%q cannot be remembered, since its path is not UTF-8; rename it, or follow a link to it", name)
	}
	kind, err := ingest.KindOf(ctx, text)
	return Target{Source: warehouse.Source{Name: name, Kind: kind}}, err
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return !os.IsNotExist(err)
}
