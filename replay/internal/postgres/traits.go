package postgres

import (
	"cmp"
	"context"
	"regexp"
	"slices"
	"strings"

	"github.com/jackc/pgx/v5"
)

// Traits are what a server says of how it was built and made.
type Traits struct {
	// Configure is its options for configure, and CFlags what it was compiled with. Only a superuser is told, since 9.6.
	Configure  []string
	CFlags     string
	Assertions bool
	// Locale is what orders text, and Encoding how it is stored.
	Locale, Encoding string
	// Settings are all that may bear on speed and hold no secret.
	Settings map[string]string
}

// private is the settings that say where a server runs, that follow from others, or that may hold a secret.
var private = regexp.MustCompile(`^(unix_socket|listen_|ssl|krb_|primary_|oauth_|bonjour|syslog_|server_version|shared_memory_size|extension_)|` +
	`_(file|filename|directory|command|path|name|names|prefix)$|^(port|event_source|num_os_semaphores|lc_collate|lc_ctype|server_encoding)$`)

// Traits asks the server. Its databases are taken to be made from template0.
func (a Address) Traits(ctx context.Context) (t Traits, err error) {
	offered, err := a.Settings(ctx)
	if err != nil {
		return t, err
	}
	t.Assertions, t.Encoding, t.Settings = offered["debug_assertions"].Value == "on", offered["server_encoding"].Value, map[string]string{}
	for name, s := range offered {
		if mayBeKey := strings.Contains(name, ".") && s.IsText; !mayBeKey && !private.MatchString(name) {
			t.Settings[name] = s.Value
		}
	}
	return t, a.With(ctx, func(conn *pgx.Conn) error {
		var configure string
		// An error leaves them unknown.
		_ = conn.QueryRow(ctx, `SELECT a.setting, b.setting FROM pg_catalog.pg_config a, pg_catalog.pg_config b
			WHERE a.name = 'CONFIGURE' AND b.name = 'CFLAGS'`).Scan(&configure, &t.CFlags)
		for _, quoted := range quotedOption.FindAllStringSubmatch(configure, -1) {
			t.Configure = append(t.Configure, quoted[1])
		}
		template, err := readTemplate(ctx, conn)
		t.Locale = template.locale(offered["lc_collate"].Value, offered["lc_ctype"].Value)
		t.Encoding = cmp.Or(template["encoding_name"], t.Encoding)
		return err
	})
}

var quotedOption = regexp.MustCompile(`'([^']+)'`)

// A template is template0's row of pg_database.
type template row

func readTemplate(ctx context.Context, conn *pgx.Conn) (template, error) {
	rows, err := readRows(ctx, conn, `SELECT *, pg_catalog.pg_encoding_to_char(encoding) AS encoding_name
		FROM pg_catalog.pg_database WHERE datname = 'template0'`)
	if len(rows) == 0 {
		return nil, err
	}
	return template(rows[0]), err
}

func (t template) locale(order, classes string) string {
	if provider, is := map[string]string{"i": "ICU ", "b": "builtin "}[t["datlocprovider"]]; is {
		return provider + cmp.Or(t["datlocale"], t["daticulocale"])
	}
	if classes != order {
		return order + " with the character classes of " + classes
	}
	return order
}

// Unoptimized reports whether the server is known to be compiled without optimization. Meson tells of no options,
// and keeps its own -O out of the flags.
func (t Traits) Unoptimized() bool {
	return t.CFlags != "" && Unoptimized(t.CFlags) && (len(t.Configure) > 0 || level(t.CFlags) != "")
}

// Unoptimized reports whether a compiler that gets just these flags does not optimize.
func Unoptimized(flags string) bool { return slices.Contains([]string{"", "-O0", "-Og"}, level(flags)) }

func level(flags string) (last string) {
	for flag := range strings.FieldsSeq(flags) {
		if strings.HasPrefix(flag, "-O") {
			last = flag
		}
	}
	return last
}
