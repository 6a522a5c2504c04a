package workload

import (
	"regexp"
	"strings"
)

var builtins = map[string]*regexp.Regexp{
	"pgbench":  regexp.MustCompile(`^(tpcb-like|select-only|simple-update)(@\d{1,6})?$`),
	"sysbench": regexp.MustCompile(`^(oltp_(read_write|read_only|write_only|point_select|update_index|update_non_index|insert|delete)|select_random_(points|ranges))$`),
}

// IsBuiltin reports whether a tool has a script or a test of its own by a name. pgbench's may have a weight.
func IsBuiltin(tool, name string) bool {
	return builtins[tool] != nil && builtins[tool].MatchString(name)
}

// Writes reports whether a built-in script or test changes its data.
func Writes(name string) bool { return !strings.Contains(name, "select") && name != "oltp_read_only" }

var oldTests = map[string]string{
	"oltp_simple": "oltp_point_select", "simple": "oltp_point_select", "select": "oltp_point_select", "insert": "oltp_insert", "delete": "oltp_delete",
	"update_index": "oltp_update_index", "update_key": "oltp_update_index", "update_non_index": "oltp_update_non_index", "update_nokey": "oltp_update_non_index",
}

// SysbenchTest returns the nearest of sysbench 1.0's tests to one of any version. Option gives the value of an option of its command.
func SysbenchTest(test string, option func(name string) (string, bool)) string {
	on := func(name string) bool {
		value, given := option(name)
		return given && value != "off"
	}
	mode, _ := option("oltp-test-mode")
	if mode == "nontrx" {
		if mode, _ = option("oltp-nontrx-mode"); mode == "" {
			mode = "select"
		}
	}
	switch {
	case oldTests[test] != "":
		return oldTests[test]
	case test != "oltp":
		return test
	case oldTests[mode] != "":
		return oldTests[mode]
	case on("oltp-read-only"):
		return "oltp_read_only"
	case on("oltp-write-only"):
		return "oltp_write_only"
	}
	return "oltp_read_write"
}
