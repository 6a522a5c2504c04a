package replay

import (
	"context"
	"crypto/sha256"
	"fmt"
	"slices"
	"strconv"

	"github.com/hearsay/hearsay/replay/internal/postgres"
	"github.com/hearsay/hearsay/replay/internal/settings"
)

// A server is one side of a running replay: a cluster of our own, or a stay on someone else's.
type server struct {
	*session
	*Side
	name  string
	build Build

	install *postgres.Install
	cluster *postgres.Cluster
	guest   *postgres.Guest

	admin    postgres.Address
	bench    postgres.Address            // an ordinary role, unless the plan or, on a running server, the user says otherwise
	offers   map[string]postgres.Setting // the settings that it has
	sessions map[string]string           // on someone else's server, the settings that our sessions get
	loaded   map[string]string           // a cell's dataset to the database that holds it
}

func (s *server) identify() {
	if g := s.guest; g != nil {
		s.build.Version, _ = postgres.ParseVersion(g.Version)
		s.build.Hash = fmt.Sprintf("%.8x", sha256.Sum256(fmt.Append(nil, g.Host, g.Port, g.Version)))
	} else {
		s.build.Version, s.build.Hash = s.install.Version, s.install.Hash
	}
}

func (s *server) start(ctx context.Context) (err error) {
	if s.guest != nil {
		err = s.join(ctx)
	} else {
		err = s.configureCluster(ctx)
	}
	if err != nil {
		return err
	}
	s.build.Settings, err = s.admin.NonDefault(ctx)
	for name, value := range s.sessions {
		s.build.Settings[name] = value
	}
	return err
}

// create makes the side's cluster, if it is to have one.
func (s *server) create(ctx context.Context) (err error) {
	if s.step("starting the %s", s.name); s.guest != nil {
		return nil
	}
	// Folders of unlike length would lay the two servers' memory out differently, at every start.
	if s.cluster, err = postgres.NewCluster(ctx, s.box, s.install, s.name[:1], initdbOptions(s.plan.settingsOf(s.Side))); err != nil {
		return err
	}
	return s.cluster.Start(ctx)
}

func (s *server) configureCluster(ctx context.Context) error {
	s.admin = s.cluster.Address
	given, err := s.settings(ctx)
	if err != nil {
		return err
	}
	if given["wal_level"] == "minimal" {
		given["max_wal_senders"] = "0" // or the server refuses to start
	}
	const usual, spare = 100, 10
	connections, _ := strconv.Atoi(given["max_connections"]) // 0 if it is not given
	if need := slices.MaxFunc(s.plan.Cells, func(a, b Cell) int { return a.Clients - b.Clients }).Clients + spare; need > connections && (connections > 0 || need > usual) {
		given["max_connections"] = strconv.Itoa(need)
	}
	if err := s.cluster.Configure(ctx, given); err != nil {
		return err
	}
	if s.bench = s.admin; s.plan.Superuser {
		return nil
	}
	s.bench.User = "bench"
	return s.admin.Exec(ctx, "CREATE ROLE bench LOGIN")
}

// initdbOptions returns the options for the settings that are fixed when a cluster is made.
func initdbOptions(given map[string]string) (options []string) {
	if value, stated := given["data_checksums"]; stated && settings.Same(value, "on") {
		options = append(options, "--data-checksums")
	} else if stated {
		options = append(options, "--no-data-checksums")
	}
	if size := settings.Bytes("", given["wal_segment_size"]) >> 20; size > 0 {
		options = append(options, fmt.Sprintf("--wal-segsize=%d", size))
	}
	return options
}

// join prepares a running server. Only what a session can set is set there.
func (s *server) join(ctx context.Context) (err error) {
	s.deviate("%s is not ours, so it is not restarted between rounds", s.Build)
	s.sessions, err = s.settings(ctx)
	return err
}

func (s *server) restart(ctx context.Context) error {
	if s.cluster == nil {
		return nil
	}
	return s.cluster.Restart(ctx)
}

func (s *server) close() error {
	switch {
	case s.guest != nil:
		return s.guest.Close()
	case s.cluster != nil:
		return s.cluster.Close()
	}
	return nil
}

// blame says which side an error is from, and looks for a crash behind it.
func (s *server) blame(ctx context.Context, err error) error {
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	if s.cluster != nil && s.bench.User != "" {
		if crash := s.cluster.Crashed(); crash != nil {
			err = crash
		}
	}
	return fmt.Errorf("%s: %w", s.name, s.explainDenial(err))
}
