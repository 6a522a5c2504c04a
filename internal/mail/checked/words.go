package checked

// The words that claims can be filtered by, in the order that lists show them.
var (
	Verdicts       = []string{"supported", "overstated", "understated", "contradicted", "unverifiable"}
	EvidenceLevels = []string{"significant", "suggestive", "within_noise", "single_run", "none"}
	Grounds        = []string{"inline", "named", "adjacent", "distant", "corrected"}
	Causes         = []string{"no_figures", "figures_elsewhere", "other_subject", "unpaired", "ambiguous", "figures_differ"}
	Senses         = []string{"gain", "loss", "none"}
	Readers        = []string{"parser", "model", "person"}
)

var plainWords = map[string]string{
	"inline":   "The sentence holds these figures, or stands on their line.",
	"named":    "The sentence names these figures as their own labels do.",
	"adjacent": "The sentence introduces or follows these figures.",
	"distant":  "The sentence stands apart from these figures, which could only count in its favour.",

	"corrected": "A user's correction ties the sentence to these figures.",

	"no_figures":        "To make it checkable, give the figures for both sides.",
	"figures_elsewhere": "To make it checkable, paste the figures into the mail, or attach them as text or a spreadsheet.",
	"other_subject":     "To make it checkable, give figures for this case too, or name it as the figures' labels do.",
	"unpaired":          "To make it checkable, label both sides, as with \"master\" and \"patched\", and change only one thing.",
	"ambiguous":         "To make it checkable, put the sentence next to its figures, and name the row and the metric.",
	"figures_differ":    "A pointer for a reviewer, not a charge: the sentence may be about other figures, or they may be misread. Read the mail.",
}

// InPlainWords says what a ground means or, for a cause, what would make the claim checkable.
func InPlainWords(groundOrCause string) string { return plainWords[groundOrCause] }
