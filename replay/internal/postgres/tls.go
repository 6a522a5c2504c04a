package postgres

import (
	"bytes"
	"cmp"
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"errors"
	"fmt"
	"maps"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/jackc/pgservicefile"
	"github.com/jackc/pgx/v5"

	"github.com/hearsay/hearsay/replay/internal/sandbox"
)

// tlsOptions are how a connection to the user's server is secured, by libpq's keywords.
// pgx keeps only what it makes of them, and the benchmark tools need them as they were given.
type tlsOptions map[string]string

var tlsVariables = map[string]string{
	"sslmode": "PGSSLMODE", "sslrootcert": "PGSSLROOTCERT", "sslcert": "PGSSLCERT", "sslkey": "PGSSLKEY",
	"sslpassword": "PGSSLPASSWORD", "sslcrl": "PGSSLCRL", "sslcrldir": "PGSSLCRLDIR", "sslcertmode": "PGSSLCERTMODE",
	"sslsni": "PGSSLSNI", "sslnegotiation": "PGSSLNEGOTIATION", "sslcompression": "PGSSLCOMPRESSION",
	"ssl_min_protocol_version": "PGSSLMINPROTOCOLVERSION", "ssl_max_protocol_version": "PGSSLMAXPROTOCOLVERSION",
	"channel_binding": "PGCHANNELBINDING", "require_auth": "PGREQUIREAUTH",
}

// tlsFiles are the options that name a file, and where in ~/.postgresql libpq looks without them.
var tlsFiles = map[string]string{
	"sslrootcert": "root.crt", "sslcert": "postgresql.crt", "sslkey": "postgresql.key", "sslcrl": "root.crl",
}

// readTLSOptions takes each option from where libpq does: the URL, its service, a variable, the home folder.
func readTLSOptions(address string) (tlsOptions, error) {
	home, _ := os.UserHomeDir() // without one, no file is found
	given, service := urlOptions(address), map[string]string{}
	if name := cmp.Or(given["service"], os.Getenv("PGSERVICE")); name != "" {
		path := cmp.Or(given["servicefile"], os.Getenv("PGSERVICEFILE"), filepath.Join(home, ".pg_service.conf"))
		file, err := pgservicefile.ReadServicefile(path)
		if err != nil {
			return nil, err
		}
		found, err := file.GetService(name)
		if err != nil {
			return nil, err
		}
		service = found.Settings
	}
	o := tlsOptions{}
	for name, variable := range tlsVariables {
		if value := cmp.Or(given[name], service[name], os.Getenv(variable)); value != "" {
			o[name] = value
		}
	}
	for name, file := range tlsFiles {
		path := filepath.Join(home, ".postgresql", file)
		if _, err := os.Stat(path); err == nil && home != "" && o[name] == "" {
			o[name] = path
		}
	}
	return o, nil
}

var urlQuery = regexp.MustCompile(`^\w+://(?:[^/@]*@)?[^?]*\?(.*)`)

// urlOptions reads a URL's query. Unlike net/url, libpq takes several hosts, and a plus sign for itself.
func urlOptions(address string) map[string]string {
	options := map[string]string{}
	m := urlQuery.FindStringSubmatch(address)
	if m == nil {
		return options
	}
	for pair := range strings.SplitSeq(m[1], "&") {
		pair, _ = url.PathUnescape(pair) // pgx has accepted it
		if pair == "ssl=true" {
			pair = "sslmode=require"
		}
		name, value, _ := strings.Cut(pair, "=")
		options[name] = value
	}
	return options
}

// env returns the options as variables for a program in the box.
func (o tlsOptions) env(box *sandbox.Box) (env []string, err error) {
	for _, name := range slices.Sorted(maps.Keys(o)) {
		variable, value := tlsVariables[name], o[name]
		switch {
		case name == "sslpassword": // libpq has no variable for it
			env, variable = append(env, "PGSERVICE="+serviceName), "PGSERVICEFILE"
			value, err = box.WriteFile("service-*.conf", fmt.Sprintf("[%s]\nsslpassword=%s\n", serviceName, value))
		case tlsFiles[name] != "" && value != "system":
			value, err = box.Share(value)
		}
		if err != nil && !errors.Is(err, os.ErrNotExist) { // whether a file is needed is for libpq to say
			return nil, fmt.Errorf("%s: %w", name, err)
		}
		env, err = append(env, variable+"="+value), nil
	}
	return env, nil
}

var tlsVersions = map[string]uint16{
	"": 0, "tlsv1": tls.VersionTLS10, "tlsv1.1": tls.VersionTLS11, "tlsv1.2": tls.VersionTLS12, "tlsv1.3": tls.VersionTLS13,
}

// apply gives our own connections the options that pgx does not know.
func (o tlsOptions) apply(config *pgx.ConnConfig) error {
	for name := range tlsVariables {
		delete(config.RuntimeParams, name) // pgx would send it to the server as a setting
	}
	lowest, knownLowest := tlsVersions[strings.ToLower(o["ssl_min_protocol_version"])]
	highest, knownHighest := tlsVersions[strings.ToLower(o["ssl_max_protocol_version"])]
	switch {
	case !knownLowest || !knownHighest:
		return errors.New("a version of TLS must be TLSv1, TLSv1.1, TLSv1.2 or TLSv1.3")
	case o["sslcrldir"] != "":
		return errors.New("sslcrldir is not supported; put the lists in one file, and give it as sslcrl")
	}
	revoked, err := readRevocations(o["sslcrl"])
	if err != nil {
		return fmt.Errorf("sslcrl: %w", err)
	}
	tries := []*tls.Config{config.TLSConfig}
	for _, fallback := range config.Fallbacks {
		tries = append(tries, fallback.TLSConfig)
	}
	for _, c := range tries {
		if c != nil {
			c.MinVersion, c.MaxVersion, c.VerifyConnection = lowest, highest, revoked.check
		}
	}
	return nil
}

type revocations []*x509.RevocationList

func readRevocations(path string) (lists revocations, err error) {
	if path == "" {
		return nil, nil
	}
	rest, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	for block, rest := pem.Decode(rest); block != nil; block, rest = pem.Decode(rest) {
		list, err := x509.ParseRevocationList(block.Bytes)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", path, err)
		}
		lists = append(lists, list)
	}
	if lists == nil {
		return nil, fmt.Errorf("%s holds no revocation list in PEM form", path)
	}
	return lists, nil
}

func (lists revocations) check(state tls.ConnectionState) error {
	for _, cert := range state.PeerCertificates {
		names := func(e x509.RevocationListEntry) bool { return e.SerialNumber.Cmp(cert.SerialNumber) == 0 }
		for _, list := range lists {
			if bytes.Equal(list.RawIssuer, cert.RawIssuer) && slices.ContainsFunc(list.RevokedCertificateEntries, names) {
				return fmt.Errorf("the certificate of %s is revoked", cert.Subject)
			}
		}
	}
	return nil
}
