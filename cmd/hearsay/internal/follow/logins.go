package follow

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/hearsay/hearsay/ingest"
)

// loginsPath is in the user's own folder, since a warehouse gets shared.
func loginsPath() (string, error) {
	dir, err := os.UserConfigDir()
	return filepath.Join(dir, "hearsay", "logins.json"), err
}

// readLogins returns the logins by site.
func readLogins() (map[string]ingest.Login, error) {
	path, homeless := loginsPath()
	logins := map[string]ingest.Login{}
	if homeless == nil {
		content, err := os.ReadFile(path)
		if err == nil {
			err = json.Unmarshal(content, &logins)
		}
		if err != nil && !errors.Is(err, fs.ErrNotExist) || logins == nil {
			return nil, fmt.Errorf("cannot read the logins in %s; mend or delete it", path)
		}
	}
	return logins, nil
}

func saveLogin(site string, login ingest.Login) error {
	logins, err := readLogins()
	if err != nil {
		return err
	}
	logins[site] = login
	if err := writeLogins(logins); err != nil {
		return fmt.Errorf("cannot keep the login for the next run: %w", err)
	}
	return nil
}

func writeLogins(logins map[string]ingest.Login) error {
	path, err := loginsPath()
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	f, err := os.CreateTemp(filepath.Dir(path), "logins-*") // which only its owner may read
	if err != nil {
		return err
	}
	defer os.Remove(f.Name())
	if err := cmp.Or(json.NewEncoder(f).Encode(logins), f.Sync(), f.Close()); err != nil {
		return err
	}
	return os.Rename(f.Name(), path)
}
