package workload

import (
	"strings"
)

// Specific returns "" for what pgbench prints in place of a script's name.
func Specific(name string) string {
	if strings.EqualFold(name, "Custom query") || name == "multiple scripts" {
		return ""
	}
	return name
}
