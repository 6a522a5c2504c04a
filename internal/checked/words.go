package checked

// The words that claims can be filtered by, in the order that lists show them.
var (
	Verdicts       = []string{"supported", "overstated", "understated", "contradicted", "unverifiable"}
	EvidenceLevels = []string{"significant", "suggestive", "within_noise", "single_run", "none"}
)
