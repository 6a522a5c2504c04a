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
		t.Locale, t.Encoding = template.locale(), cmp.Or(template["encoding_name"], t.Encoding)
		return err
	})
}

var quotedOption = regexp.MustCompile(`'([^']+)'`)

// A template is template0's row of pg_database, whose columns differ from version to version.
type template map[string]string

func readTemplate(ctx context.Context, conn *pgx.Conn) (template, error) {
	results, err := conn.PgConn().Exec(ctx, `SELECT *, pg_catalog.pg_encoding_to_char(encoding) AS encoding_name
		FROM pg_catalog.pg_database WHERE datname = 'template0'`).ReadAll()
	t := template{}
	for _, result := range results {
		for _, row := range result.Rows {
			for i, column := range result.FieldDescriptions {
				t[column.Name] = string(row[i])
			}
		}
	}
	return t, err
}

func (t template) locale() string {
	if provider, is := map[string]string{"i": "ICU ", "b": "builtin "}[t["datlocprovider"]]; is {
		return provider + cmp.Or(t["datlocale"], t["daticulocale"])
	}
	if t["datctype"] != t["datcollate"] {
		return t["datcollate"] + " with the character classes of " + t["datctype"]
	}
	return t["datcollate"]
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
