// Package server gives one side of a replay its PostgreSQL server: the settings, the role that the SQL runs as, and the databases.
package server

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"strconv"
	"strings"
	"time"

	"github.com/hearsay/hearsay/replay/internal/postgres"
	"github.com/hearsay/hearsay/replay/internal/sandbox"
	"github.com/hearsay/hearsay/replay/internal/settings"
)

// A Spec is the server that one side asks for.
type Spec struct {
	Name  string // of the side
	Build string // as the user gave it, without any password
	Box   *sandbox.Box

	Settings  Settings
	Clients   int  // the most that will connect at once
	Superuser bool // the SQL runs as one, on a cluster of our own

	// Step is told what is being done, and Deviate where that is not what was asked for.
	Step, Deviate func(format string, args ...any)
}

// A Server is a cluster of our own, or a stay on someone else's. [Server.Visit] or [Server.Use] says which.
type Server struct {
	Spec
	Version, Hash string
	Install       *postgres.Install // nil on someone else's server
	Admin         postgres.Address
	Login         postgres.Address // an ordinary role, unless the plan or, on a running server, the user says otherwise

	cluster   *postgres.Cluster
	guest     *postgres.Guest
	offers    map[string]postgres.Setting // the settings that it has
	started   map[string]postgres.Setting // the same, once it has the side's
	restarted time.Time
	watched   map[string]watched
	sessions  map[string]string // on someone else's server, the settings that our sessions get
}

// Use has the server run from an install.
func (s *Server) Use(install *postgres.Install) {
	s.Install, s.Version, s.Hash = install, install.Version, install.Hash
}

// IsOurs reports whether the server is a throw-away cluster.
func (s *Server) IsOurs() bool { return s.guest == nil }

// Start gives a created server its settings, and returns those that are then not the default.
// The baseline comes first, since a bare number is taken in its unit.
func (s *Server) Start(ctx context.Context, baseline *Server) (map[string]string, error) {
	given, err := s.settings(ctx, baseline)
	if err != nil {
		return nil, err
	}
	if s.guest != nil {
		s.Deviate("%s is not ours, so it is not restarted between rounds", s.Build)
		s.sessions = given
	} else if err := s.configureCluster(ctx, given); err != nil {
		return nil, err
	}
	ours, err := s.watch(ctx, given, baseline)
	if err != nil {
		return nil, err
	}
	changed, err := s.Admin.NonDefault(ctx)
	maps.Copy(changed, ours)
	return changed, err
}

// CPU is as [postgres.Cluster.CPU]. Someone else's server does not tell.
func (s *Server) CPU(backend uint32) (total time.Duration, known bool) {
	if s.cluster == nil {
		return 0, false
	}
	return s.cluster.CPU(backend)
}

// Processes returns the system's IDs for the backends in a database of our own cluster.
func (s *Server) Processes(ctx context.Context, database string) ([]int, error) {
	pids, err := s.Admin.Backends(ctx, database)
	for i, backend := range pids {
		pids[i] = s.cluster.Process(backend)
	}
	return pids, err
}

// Create makes the side's cluster, if it is to have one.
func (s *Server) Create(ctx context.Context) (err error) {
	if s.Step("starting the %s", s.Name); s.guest != nil {
		return nil
	}
	// Folders of unlike length would lay the two servers' memory out differently, at every start.
	if s.cluster, err = postgres.NewCluster(ctx, s.Box, s.Install, s.Name[:1], initdbOptions(s.Settings.all())); err != nil {
		return err
	}
	s.Admin = s.cluster.Address
	return s.cluster.Start(ctx)
}

func (s *Server) configureCluster(ctx context.Context, given map[string]string) error {
	if given["wal_level"] == "minimal" {
		s.impose(given, "max_wal_senders", "0") // or the server refuses to start
	}
	const usual, spare = 100, 10
	connections, _ := strconv.Atoi(given["max_connections"]) // 0 if it is not given
	if need := s.Clients + spare; need > connections && (connections > 0 || need > usual) {
		s.impose(given, "max_connections", strconv.Itoa(need))
	}
	s.addPrerequisites(given)
	if err := s.cluster.Configure(ctx, given); err != nil {
		return err
	}
	if s.Login = s.Admin; s.Superuser {
		return nil
	}
	s.Login.User = "bench"
	return s.Admin.Exec(ctx, "CREATE ROLE bench LOGIN")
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
	if order := given["lc_collate"]; order != "" {
		options = append(options, "--lc-collate="+order)
	}
	if classes := cmp.Or(given["lc_ctype"], given["lc_collate"]); classes != "" {
		options = append(options, "--lc-ctype="+classes)
	}
	return options
}

// Restart starts a cluster of our own anew.
func (s *Server) Restart(ctx context.Context) error {
	if s.cluster == nil {
		return nil
	}
	err := s.cluster.Restart(ctx)
	s.restarted = time.Now()
	return err
}

// Close leaves nothing behind.
func (s *Server) Close() error {
	switch {
	case s.guest != nil:
		return s.guest.Close()
	case s.cluster != nil:
		return s.cluster.Close()
	}
	return nil
}

// Blame says which side an error is from, and looks for a crash behind it.
func (s *Server) Blame(ctx context.Context, err error) error {
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	if s.cluster != nil && s.Login.User != "" {
		if crash := s.cluster.Crashed(); crash != nil {
			err = crash
		}
	}
	if s.Box.Confined() && strings.Contains(err.Error(), "No such file or directory") {
		err = fmt.Errorf("%w\n(%s)", err, sandbox.Hint)
	}
	return fmt.Errorf("%s: %w", s.Name, s.explainDenial(err))
}
