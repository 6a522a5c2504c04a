package follow

import (
	"errors"
	"net/url"

	"github.com/hearsay/hearsay/ingest"
)

// A site is one archive. Its lists share the pause and the login.
type site struct {
	name    string
	archive *ingest.Archive
	kept    ingest.Login // what the user's file has for it
	given   bool         // the user has just named it, so its login is theirs to keep
}

func (r *Run) siteOf(t Target) (*site, error) {
	u, err := url.Parse(t.Name)
	if err != nil {
		return nil, errors.New("this is not a valid address")
	}
	name := siteOf(u)
	if s := r.sites[name]; s != nil && t.typed == nil {
		return s, nil
	}
	logins, err := readLogins()
	if err != nil {
		return nil, err
	}
	// The environment's login names no site, and a warehouse that came from someone else may follow any.
	offered := logins[name]
	if env := ingest.EnvLogin(); t.named && env.User != "" {
		offered = env
	}
	u.User = t.typed
	r.sites[name] = &site{name: name, archive: ingest.NewArchive(u, offered, r.Pause), kept: logins[name], given: t.named}
	return r.sites[name], nil
}

// keepLogin is for when the site has not refused the login. Only one that is proven takes the place of another.
func (s *site) keepLogin(proven bool) error {
	login := s.archive.Login()
	if !s.given || login.User == "" || login == s.kept || !proven && s.kept.User != "" {
		return nil
	}
	s.kept = login
	return saveLogin(s.name, login)
}
