package script

import (
	"slices"
	"strings"
)

var (
	// trusted is the extensions that the owner of a database may make, since version 13.
	trusted = strings.Fields(`btree_gin btree_gist citext cube dict_int fuzzystrmatch hstore intarray isn lo ltree pgcrypto pg_trgm
		plpgsql seg tablefunc tcn tsm_system_rows tsm_system_time unaccent uuid-ossp`)
	// inspecting is those that only a superuser may make, and that give an ordinary role no way out of its database.
	inspecting = strings.Fields("bloom pg_buffercache pg_freespacemap pg_prewarm pg_stat_statements pg_visibility pgstattuple")
	// changing is their functions that do more than inspect, and stay a superuser's.
	changing = strings.Fields(`pg_buffercache_evict pg_buffercache_evict_all pg_buffercache_evict_relation
		pg_stat_statements_reset pg_truncate_visibility_map`)
)

// HarmlessExtension returns the name of the extension that a statement makes, if that is all it does and it can be made for anyone.
func (s Statement) HarmlessExtension() string {
	sort, name := s.Object()
	plain := s.words.is(s.words.past(slices.Index(s.words, name)+1, "cascade"), ";", "")
	if s.Verb() != "create" || sort != "extension" || !plain || !slices.Contains(trusted, name) && !slices.Contains(inspecting, name) {
		return ""
	}
	return name
}

// NeedsSuperuser reports whether an ordinary role would be refused a statement, and nothing else can be done about it.
// A CHECKPOINT is left to the caller: a setup's is made for it.
func (s Statement) NeedsSuperuser() bool {
	w := s.words
	switch sort, name := s.Object(); {
	case slices.ContainsFunc(w, func(word string) bool { return slices.Contains(changing, word) }):
		return true
	case w.is(0, "load"), w.is(0, "create") && slices.Contains([]string{"tablespace", "role", "user", "event", "subscription"}, sort):
		return true
	case w.is(0, "create") && sort == "extension":
		return s.HarmlessExtension() == "" && !slices.Contains(trusted, name)
	case w.is(0, "create"):
		i := slices.Index(w, "language")
		return i > 0 && w.is(i+1, "c", "'c'", "'C'", "internal", "'internal'")
	case w.is(0, "copy"):
		return !w.is(s.copyWayAt()+1, "stdin", "stdout")
	}
	return w.is(0, "update", "delete") && w.is(w.past(1, "from", "pg_catalog", "."), "pg_class", "pg_index", "pg_attribute", "pg_statistic", "pg_proc")
}

// NeedsServerRights reports whether a statement is seen to need more than a database of its own, where no superuser prepares that.
func (s Statement) NeedsServerRights() bool {
	w := s.words
	switch sort, name := s.Object(); sort {
	case "system", "database", "tablespace":
		return true
	case "role", "user", "group":
		return !w.is(2, "current_user", "current_role", "session_user", "mapping")
	case "extension":
		return w.is(0, "create") && !slices.Contains(trusted, name)
	}
	return s.NeedsSuperuser()
}

// UsesModule reports whether a statement asks for an extension or a library.
func (s Statement) UsesModule() bool {
	sort, _ := s.Object()
	return sort == "extension" || s.Verb() == "load"
}
