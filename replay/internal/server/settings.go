package server

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/hearsay/hearsay/replay/internal/settings"
)

// Settings are what a side is to run with.
type Settings struct {
	Shared map[string]string
	Own    map[string]string // what the sides differ in
	Other  map[string]string // the other side's own
	// Typed is set if they are the user's and no mail's. Each then holds, or nothing runs.
	Typed bool
	// SQL is all that is run, which may read a setting that no module has.
	SQL string
}

func (w Settings) all() map[string]string {
	all := map[string]string{}
	maps.Copy(all, w.Shared)
	maps.Copy(all, w.Own)
	return all
}

func sortedKeys(m map[string]string) []string { return slices.Sorted(maps.Keys(m)) }

// settings asks the running server what it has, and returns the plan's settings as it takes them.
func (s *Server) settings(ctx context.Context, baseline *Server) (out map[string]string, err error) {
	if s.offers, err = s.Admin.Settings(ctx); err != nil {
		return nil, err
	}
	// Versions number their encodings differently, and an old initdb asks libpq for the number.
	if encoding := s.offers["server_encoding"].Value; s.IsOurs() && encoding != "UTF8" {
		return nil, fmt.Errorf("its initdb took UTF8 for %s, as with the libpq of another version; if %s was moved, put it back where it was installed", encoding, s.Install.Prefix)
	}
	out = map[string]string{}
	given := s.Settings.all()
	for _, stated := range sortedKeys(given) {
		name, value := s.translate(stated, given[stated])
		has, exists := s.offers[name]
		_, differs := s.Settings.Own[stated]
		insisted := differs || s.Settings.Typed
		switch {
		case !insisted && settings.UseOf(stated, given[stated]) == settings.Ignore:
			s.Deviate("%s is left at its default", stated)
		case s.IsOurs() && slices.Contains(whereItListens, name):
			return nil, fmt.Errorf("refused: %s cannot be set, since a throw-away cluster listens only on a socket of its own", name)
		case !exists && strings.Contains(name, "."): // a module's, which shows only once that is loaded
			out[name] = value
		case !exists && differs && s != baseline:
			return nil, fmt.Errorf("the sides differ in %s, which PostgreSQL %s does not have; give a build with the patch that adds it", name, s.Version)
		case !exists && s.Settings.Typed:
			return nil, fmt.Errorf("refused: PostgreSQL %s does not have the setting %s; check the name, or give it only to the side that has it", s.Version, name)
		case !exists:
			s.Deviate("%s is left out on the %s: PostgreSQL %s does not have it", name, s.Name, s.Version)
		case has.Context != "internal" && (s.guest == nil || has.Context == "user"):
			out[name] = s.inUnitOf(baseline, name, value)
		case settings.Same(has.Value, value):
		case insisted && s.guest != nil:
			return nil, fmt.Errorf("it needs %s = %s, which a session cannot set; configure the server so, or give an install prefix", name, value)
		case insisted:
			return nil, fmt.Errorf("it needs %s = %s, and was built or made with %s; give another build", name, value, has.Value)
		default:
			s.Deviate("%s = %s is not applied to %s", name, value, s.Build)
		}
	}
	return out, nil
}

var whereItListens = []string{"port", "listen_addresses", "unix_socket_directories", "unix_socket_directory"}

// Setting returns a value of the server as it was started, or "" if it has no such setting.
func (s *Server) Setting(name string) string { return s.started[name].Value }

// impose gives a setting the value that the run needs, unless the user has typed another.
func (s *Server) impose(given map[string]string, name, value string) {
	stated, isStated := given[name]
	if isStated && s.Settings.Typed {
		return
	}
	if isStated && stated != value {
		s.Deviate("%s = %s instead of %s", name, value, stated)
	}
	given[name] = value
}

// addPrerequisites gives an old server the settings without which it would refuse or ignore some that are given.
func (s *Server) addPrerequisites(given map[string]string) {
	if settings.Same(given["autovacuum"], "on") && s.offers["stats_row_level"].Value == "off" {
		s.impose(given, "stats_row_level", "on")
	}
	var modules []string
	for _, name := range sortedKeys(given) {
		if module, _, is := strings.Cut(name, "."); is {
			modules = append(modules, module)
		}
	}
	if s.Has("custom_variable_classes") && modules != nil && given["custom_variable_classes"] == "" {
		given["custom_variable_classes"] = strings.Join(slices.Compact(modules), ",")
	}
}

// Has reports whether the server has a setting.
func (s *Server) Has(name string) bool { return s.offers[name].Context != "" }

// translate returns a setting under its later or its earlier name, if that is the only one that the server has.
func (s *Server) translate(name, value string) (string, string) {
	for _, other := range settings.OtherNames(name, value) {
		if !s.Has(name) && s.Has(other.Name) {
			s.Deviate("%s = %s is translated to %s = %s", name, value, other.Name, other.Value)
			return other.Name, other.Value
		}
	}
	return name, value
}

// inUnitOf makes a bare number mean the same amount of memory on both sides.
func (s *Server) inUnitOf(baseline *Server, name, value string) string {
	unit := baseline.offers[name].Unit
	count, err := strconv.ParseInt(value, 10, 32)
	if err != nil || count <= 0 || unit == s.offers[name].Unit || settings.UnitBytes(unit) == 0 {
		return value
	}
	s.Deviate("%s = %s is taken in the baseline's unit, %s", name, value, unit)
	return fmt.Sprintf("%dkB", count*settings.UnitBytes(unit)>>10)
}

// CheckSettings makes sure that a setting which only the baseline is given is one that it has. Otherwise the sides would not differ.
func CheckSettings(base, candidate *Server) error {
	for _, stated := range sortedKeys(base.Settings.Own) {
		name, _ := base.translate(stated, base.Settings.Own[stated])
		if !base.Has(name) && !candidate.Has(name) && !strings.Contains(name, ".") {
			return fmt.Errorf("the sides differ in %s, which neither build has; give a build with the patch that adds it", name)
		}
	}
	return nil
}
