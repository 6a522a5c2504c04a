package postgres

import "testing"

func TestRedact(t *testing.T) {
	const plain = "postgres://me@db.example.org/bench"
	for address, want := range map[string]string{
		"postgres://me:secret@db.example.org/bench":                   plain,
		plain + "?password=secret&sslpassword=secret":                 plain,
		plain + "?sslkey=k&sslpassword=secret&password=secret&port=1": plain + "?sslkey=k&port=1",
	} {
		if got := Redact(address); got != want {
			t.Errorf("Redact(%q) = %q", address, got)
		}
	}
}
