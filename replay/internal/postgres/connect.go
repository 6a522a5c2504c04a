package postgres

import (
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"

	"github.com/hearsay/hearsay/replay/internal/sandbox"
)

const connectTimeout = 20 * time.Second

// serviceName heads the connection service files that we write.
const serviceName = "hearsay"

// pinned gives a value to each option that pgx would otherwise take from a PG* variable or the home folder.
const pinned = `password='' passfile='' connect_timeout=20 target_session_attrs=any channel_binding=disable require_auth=''
	sslmode=disable sslnegotiation=postgres sslcertmode=disable min_protocol_version=3.0 max_protocol_version=3.0`

// socketAddress returns the address of a throw-away server. The user's PG* variables are for their own servers,
// and have no say in it.
func socketAddress(box *sandbox.Box, dir string) (Address, error) {
	a := Address{Host: dir, Port: 5432, User: "postgres", Database: "postgres", env: []string{"PGSSLMODE=disable"}}
	// pgx has no way to ignore PGSERVICE but to be given another service.
	services, err := box.WriteFile("service-*.conf", "["+serviceName+"]\n")
	if err != nil {
		return a, err
	}
	quote := strings.NewReplacer(`\`, `\\`, `'`, `\'`).Replace
	a.config, err = pgx.ParseConfig(fmt.Sprintf("host='%s' port=%d user=%s servicefile='%s' service=%s %s",
		quote(dir), a.Port, a.User, quote(services), serviceName, pinned))
	return a, err
}

// parseURL returns the address of one of the user's servers, for us and for programs in the box alike.
func parseURL(box *sandbox.Box, address string) (Address, error) {
	config, err := pgx.ParseConfig(address)
	if err != nil {
		return Address{}, withoutSecrets(err)
	}
	options, err := readTLSOptions(address)
	if err != nil {
		return Address{}, err
	}
	if err := options.apply(config); err != nil {
		return Address{}, err
	}
	// Of several hosts only the first is used, so that every client reaches the same server.
	config.Fallbacks = slices.DeleteFunc(config.Fallbacks, func(f *pgconn.FallbackConfig) bool {
		return f.Host != config.Host || f.Port != config.Port
	})
	env, err := options.env(box)
	return Address{config.Host, int(config.Port), config.User, config.Password, config.Database, config, env}, err
}

// withoutSecrets returns why pgx refused a URL. Its own words may quote a part of a malformed one's password.
func withoutSecrets(err error) error {
	if unread, ok := errors.AsType[*fs.PathError](err); ok {
		return unread
	}
	if _, cause, ok := strings.Cut(err.Error(), "failed to configure TLS "); ok {
		return errors.New("its TLS options do not work " + cause)
	}
	return errors.New("check its form and its options")
}

// connConfig returns how to reach the address, with no settings for the session.
func (a Address) connConfig() *pgx.ConnConfig {
	c := a.config.Copy()
	c.User, c.Password, c.Database = a.User, a.Password, a.Database
	c.RuntimeParams, c.DefaultQueryExecMode, c.ConnectTimeout = map[string]string{}, pgx.QueryExecModeExec, connectTimeout
	return c
}
