package replay

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/hearsay/hearsay/internal/text/pattern"
	"github.com/hearsay/hearsay/parser"
	"github.com/hearsay/hearsay/replay/internal/prose"
	"github.com/hearsay/hearsay/replay/internal/series"
	"github.com/hearsay/hearsay/replay/internal/settings"
	"github.com/hearsay/hearsay/replay/internal/workload"
)

// These start the things that can be missing about the sides. Naming builds supplies all but the last.
const (
	lacksPatch      = "the patch"
	lacksDifference = "what differs between"
	lacksBaseline   = "the baseline"
	lacksSign       = "a sign that the figures at "
)

// planSides sets on each side what its variant's name sets, beside what its SQL has given it.
func (k *planner) planSides(pair [2]*parser.Result, own [2]Side) {
	p := k.plan
	for i, side := range p.sides() {
		*side = own[i]
		side.Variant, side.Options = pair[i].Variant, k.optionsOf(pair[i], pair[1-i])
		side.Settings = k.text.SettingsIn(pair[i].Variant)
		maps.Copy(side.Settings, own[i].Settings)
		if side.Variant == "" {
			side.Variant = "the figure at " + k.thread.Place(pair[i].Span)
		}
	}
	maps.Copy(p.Settings, k.text.SettingsIn(pair[0].Label))
	for name, value := range p.Baseline.Settings {
		if p.Candidate.Settings[name] == value {
			p.Settings[name] = value
			delete(p.Baseline.Settings, name)
			delete(p.Candidate.Settings, name)
		}
	}
	k.shareOptions()
}

// shareOptions leaves to the sides the options that they differ in, and to the workloads the others.
func (k *planner) shareOptions() {
	p := k.plan
	for _, name := range append(sortedKeys(p.Baseline.Options), sortedKeys(p.Candidate.Options)...) {
		a, onBaseline := p.Baseline.Options[name]
		b, onCandidate := p.Candidate.Options[name]
		for _, w := range p.Workloads {
			if delete(w.Options, name); onBaseline && onCandidate && a == b {
				w.Options[name] = a
			}
		}
	}
	for name, value := range p.Workloads[0].Options {
		if _, own := p.Baseline.Options[name]; own && p.Baseline.Options[name] == value {
			delete(p.Baseline.Options, name)
			delete(p.Candidate.Options, name)
		}
	}
}

// buildsDiffer reports whether the mail gives evidence that the sides ran on different code.
func (k *planner) buildsDiffer() bool {
	a, b := k.plan.Baseline.Variant, k.plan.Candidate.Variant
	ownWords := k.text.BuildWords(a) + k.text.BuildWords(b)
	switch {
	case k.text.BuildWords(a) != k.text.BuildWords(b):
		return true
	case k.plan.sidesDiffer():
		return ownWords == "" && prose.TurnsToPatch(k.between)
	}
	current, patched := k.series.Current("")
	return (prose.Variant(a).MayBeBuild() || prose.Variant(b).MayBeBuild()) && ownWords == "" && (patched || k.text.SpeaksOfPatch()) ||
		ownWords == "" && prose.TurnsToPatch(k.between) || patched && current.IsNamedBy(b)
}

// checkSides lists as missing whatever tells the sides apart and is not in the plan.
func (k *planner) checkSides() {
	p := k.plan
	a, b := p.Baseline, p.Candidate
	unexplained := func(s Side) bool {
		return slices.ContainsFunc(prose.Variant(s.Variant).Assigned(), func(name string) bool {
			_, set := p.settingsOf(&s)[name]
			return !set && len(s.Options) == 0
		})
	}
	both := `"` + a.Variant + `" and "` + b.Variant + `"`
	switch differ := k.buildsDiffer(); {
	case prose.Variant(a.Variant).IsMachine() && prose.Variant(b.Variant).IsMachine():
		p.lack(lacksDifference + " " + both + twoMachines)
	case p.Base.Candidate != "" && !unexplained(a) && !unexplained(b):
	case unexplained(a) || unexplained(b) || !differ && !p.sidesDiffer():
		p.lack(lacksDifference + " " + both + ": give the sides their settings, setup, script or builds")
	case differ && slices.Equal(a.Patches, b.Patches):
		p.lack(lacksPatch + ", or a build of each of " + both + " (--baseline, --candidate)")
	case len(b.Patches) == 0 && len(k.addedSettings()) > 0:
		p.lack(lacksPatch + " that adds " + strings.Join(k.addedSettings(), ", ") + ", or a build that has it (--baseline)")
	}
}

// supplied strikes from what is missing the things that the builds which the user has named take the place of.
func (p *Plan) supplied() {
	a, b := p.Baseline, p.Candidate
	p.Missing = slices.DeleteFunc(p.Missing, func(what string) bool {
		switch {
		case strings.HasPrefix(what, lacksBaseline):
			return a.Build != ""
		case strings.HasPrefix(what, lacksPatch+" that adds"):
			return a.Build != "" || b.Build != ""
		case strings.HasPrefix(what, lacksPatch):
			return b.Build != "" // the same one twice makes a control
		case strings.HasPrefix(what, lacksDifference):
			return a.Build != "" && b.Build != "" && (a.Build != b.Build || !slices.Equal(a.Patches, b.Patches))
		}
		return false
	})
}

// lacksOnlyBuilds reports whether a plan is ready, or would be with builds.
func (p *Plan) lacksOnlyBuilds() bool {
	return !slices.ContainsFunc(p.Missing, func(what string) bool { return !startsWith(what, lacksPatch, lacksBaseline) })
}

func (k *planner) optionsOf(r, other *parser.Result) map[string]string {
	options := map[string]string{}
	tool := k.plan.Workloads[0].Tool
	if slices.ContainsFunc(k.plan.Workloads, func(w Workload) bool { return w.Tool != tool }) || tool == "sql" {
		return options
	}
	for _, c := range prose.Variant(r.Variant).Commands(tool) {
		k.takeOptions(options, tool, c.Options, "the name of a variant")
	}
	if tool != "pgbench" {
		return options
	}
	mode := r.Mode
	if named := prose.Variant(r.Variant).Mode(); named != "" && (prose.Variant(other.Variant).Mode() != "" || r.Mode == other.Mode) && !prose.Variant(r.Variant).SpeaksOfPatch() {
		mode = named
	}
	if _, named := options["protocol"]; !named && (mode != r.Mode || r.Mode != other.Mode && other.Mode != "") && workload.Check(tool, "protocol", mode) == nil {
		options["protocol"] = mode
	}
	if r.Threads != other.Threads && r.Threads > 0 && other.Threads > 0 {
		options["jobs"] = strconv.Itoa(min(r.Threads, 9999))
	}
	if slices.ContainsFunc(k.mail.Parsed.Runs, func(run parser.Run) bool { return run.ID == r.Run && run.Reconnects }) {
		options["connect"] = ""
	}
	return options
}

// addedSettings returns the plan's settings that PostgreSQL itself does not have, and that the sides differ in.
func (k *planner) addedSettings() []string {
	all := appendNew(sortedKeys(k.plan.Baseline.Settings), sortedKeys(k.plan.Candidate.Settings)...)
	return only(all, func(name string) bool { return !settings.Known(name) && !strings.Contains(name, ".") })
}

// planSettings takes the settings that the figures' author gives outside of SQL. Of two values, the last before the figures holds.
func (k *planner) planSettings() {
	p := k.plan
	bySQL := maps.Clone(p.Settings)
	for _, s := range slices.Concat(k.mail.Parsed.Settings, k.text.SettingsInWords(k.first)) {
		value := k.text.ValueOf(s.Name, s.Value)
		taken, seen := p.Settings[s.Name]
		switch varied := p.Baseline.Settings[s.Name] != "" || p.Candidate.Settings[s.Name] != ""; {
		case s.Quoted != k.first.Quoted || k.sql.IsInSQL(s) || taken == value:
		case varied:
			k.planOtherSide(s, value)
		case p.Cells[0].Mail.Baseline == 0 && strings.Contains(k.claim, s.Name) && s.Start > k.first.Start:
			p.lack("the value of " + s.Name + " that the claim is for")
		case bySQL[s.Name] != "" || seen && s.Start > k.first.Start || k.text.IsAside(s, k.first):
			p.deviate("%s = %s (%s) is not applied: the figures do not seem to be with it", s.Name, s.Value, k.thread.Place(s.Span))
		case settings.UseOf(s.Name, s.Value) == settings.Ignore:
			p.deviate("%s is left at its default", s.Name)
		default:
			if seen {
				p.deviate("the mail also gives %s = %s; the last value before the figures is taken", s.Name, taken)
			}
			p.Settings[s.Name] = value
			p.note("setting "+s.Name, stated, "%s", k.thread.Place(s.Span))
		}
	}
}

// planOtherSide gives a side that names no value of a varied setting the one that the mail states above the figures.
func (k *planner) planOtherSide(s parser.Setting, value string) {
	k.plan.note("setting "+s.Name, stated, "%s", k.thread.Place(s.Span))
	for i, side := range k.plan.sides() {
		if other := k.plan.sides()[1-i]; side.Settings[s.Name] == "" && other.Settings[s.Name] != value && s.Start < k.first.Start {
			side.Settings[s.Name] = value
		}
	}
}

// bringsSetting reports whether the thread's patch is needed for the setting that the sides differ in. A name that today's
// PostgreSQL has was added by a patch once, so a patch that comes with the figures is taken to be what they were measured on.
func (k *planner) bringsSetting() bool {
	s, _ := k.series.Current("")
	varied := append(sortedKeys(k.plan.Baseline.Settings), sortedKeys(k.plan.Candidate.Settings)...)
	return s.Mail == k.mail.Message || len(k.addedSettings()) > 0 || slices.ContainsFunc(varied, k.series.Has)
}

// planPatches gives each side the patches that its variant stands for, and says what they apply to.
func (k *planner) planPatches() {
	p := k.plan
	p.Base = Base{Commit: cmp.Or(k.mail.Parsed.BaseCommit, k.text.BaseCommit(k.first.Quoted)), Date: k.Message.Sent}
	if prose.Variant(p.Baseline.Variant).IsRelease() && !p.sidesDiffer() && !prose.Variant(p.Candidate.Variant).SpeaksOfPatch() && prose.Variant(p.Candidate.Variant).IsRelease() {
		return
	}
	differ := k.buildsDiffer()
	// Where a setting is what differs, both sides have the patch that brings it.
	brought := !differ && p.sidesDiffer() && k.bringsSetting()
	var patches [2][]series.File
	for i, side := range p.sides() {
		named := prose.Variant(side.Variant).IsPatched()
		patched := brought || named || i == 1 && differ && !prose.Variant(side.Variant).IsInHistory()
		s, ok := k.series.Current(side.Variant)
		if !patched || !ok {
			continue
		}
		patches[i] = s.Named(side.Variant)
		side.Patches = patchFiles(patches[i]...)
		if s.Mail == k.mail.Message {
			p.note(sideNames[i]+" patches", stated, "they came with the mail")
		} else {
			p.note(sideNames[i]+" patches", assumed, "those of <%s>, current when the claim was made", s.Mail.ID)
			p.Base.Commit = cmp.Or(p.Base.Commit, k.thread.Stated(s.Mail).BaseCommit)
		}
		if named := series.VersionIn(side.Variant); named > 0 && s.Version > 0 && s.Version != named {
			p.deviate("the thread lacks v%d of the patch, so v%d is used", named, s.Version)
		}
	}
	if p.OwnPgbench = series.AboutPgbench(patches[1], p.Subject); p.OwnPgbench {
		p.note("own_pgbench", assumed, "the claim is about pgbench itself")
	}
}

// planSnapshots takes the days that the mail gives for its builds, where it names no commit.
func (k *planner) planSnapshots() {
	p := k.plan
	a, b := k.text.Snapshots(k.first.Quoted, p.Baseline.Variant, p.Candidate.Variant)
	if a.Day.IsZero() || p.Base.Commit != "" || k.Message.Commit != nil {
		return
	}
	p.Base.Commit, p.Base.Date = a.Day.Format(time.DateOnly), a.Day
	p.note("base date", stated, "%s", k.thread.Place(a.Span))
	if !b.Day.IsZero() && len(p.Baseline.Patches)+len(p.Candidate.Patches) == 0 {
		p.Base.Candidate = b.Day.Format(time.DateOnly)
	}
}

func patchFiles(patches ...series.File) (all []File) {
	for _, f := range patches {
		all = append(all, File{Name: f.Name, Text: f.Text})
	}
	return all
}

// planCommit sets a commit against its parent. Where the sides differ only in a setting or in SQL, the commit serves both.
func (k *planner) planCommit() {
	p, commit := k.plan, k.Message.Commit
	if prose.Variant(p.Baseline.Variant).IsRelease() && prose.Variant(p.Candidate.Variant).IsRelease() && !p.sidesDiffer() {
		return
	}
	k.dropPatches()
	p.Candidate.Build = commit.Hash
	switch before, shared := prose.OtherCommits(k.claim); {
	case p.sidesDiffer() && !k.buildsDiffer():
		p.Baseline.Build = commit.Hash
		p.note("builds", assumed, "the commit, for both sides")
	case commit.Parent == "":
		p.lack(lacksBaseline + ", since the commit has no parent: it is a root, or the first of a shallow clone")
	case shared && before == 0:
		p.lack(lacksBaseline + ", since the claim is of other commits too")
	case shared:
		p.Baseline.Build = commit.Parent + "~" + strconv.Itoa(before)
		p.note("builds", assumed, "the commit with the %d before it, as the claim says", before)
	case k.Change != nil && k.Change.read.Merge:
		p.Baseline.Build = commit.Parent
		p.note("builds", assumed, "the merge against its first parent, so all that it brings in is measured")
	default:
		p.Baseline.Build = commit.Parent
		p.note("builds", assumed, "the commit against its parent")
	}
	if k.Change == nil { // the user has named only a claim, and a warehouse may hold anyone's commit
		p.NamedBy("claim", nil)
	}
	p.supplied()
}

// dropPatches leaves the builds to a commit or to the user's files, whatever the message's words or its thread suggest.
func (k *planner) dropPatches() {
	p := k.plan
	for i, side := range p.sides() {
		side.Patches = nil
		p.forget(sideNames[i] + " patches")
	}
	p.Base.Candidate = ""
	p.Missing = slices.DeleteFunc(p.Missing, func(what string) bool {
		return strings.HasPrefix(what, lacksPatch) || strings.HasPrefix(what, lacksDifference) && p.Cells[0].Mail.Baseline == 0
	})
}

// planSeries sets patches against their base. Where the sides differ only in a setting or in SQL, both have them.
func (k *planner) planSeries() {
	p, c := k.plan, k.Change.read
	both := p.sidesDiffer() && !k.buildsDiffer()
	k.dropPatches()
	p.Base = Base{Commit: c.Base, Date: c.Made}
	if p.Candidate.Patches = patchFiles(c.Patches...); both {
		p.Baseline.Patches = p.Candidate.Patches
	} else if !p.sidesDiffer() {
		p.Missing = slices.DeleteFunc(p.Missing, func(what string) bool { return strings.HasPrefix(what, lacksDifference) })
	}
	p.Subject, p.OwnPgbench = cmp.Or(p.Subject, c.Patches[0].Name), series.AboutPgbench(c.Patches, p.Subject)
	isOwn := func(f series.File) bool { return f.Text == k.Message.Body }
	if len(c.Patches) > 1 && k.claim != "" && slices.ContainsFunc(c.Patches, isOwn) {
		p.deviate("the claim is that of patch %d, and all %d are measured together", 1+slices.IndexFunc(c.Patches, isOwn), len(c.Patches))
	}
}

// speedOption is the options of configure that bear on speed. Any other only asks for more libraries or tools.
var speedOption = pattern.MustCompile(`^(--with-(llvm|lz4|zstd|icu|liburing|libnuma|(wal-)?(blocksize|segsize)=\d+)|` +
	`--enable-(cassert|debug)|--disable-(spinlocks|atomics|float[48]-byval|integer-datetimes)|(C|CPP|CXX)FLAGS=.*)$`)

// planConfigure uses each option that the mail's builds had, or says that it does not.
func (k *planner) planConfigure() {
	for _, option := range k.mail.Parsed.Configure {
		switch {
		case strings.HasPrefix(option, "--prefix"):
		case speedOption.MatchString(option) && plainConfigure.MatchString(option):
			k.plan.Configure = appendNew(k.plan.Configure, option)
		default:
			k.plan.deviate("the build option %s is left out", option)
		}
	}
}
