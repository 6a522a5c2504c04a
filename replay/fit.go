package replay

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/hearsay/hearsay/replay/internal/machine"
	"github.com/hearsay/hearsay/replay/internal/postgres"
	"github.com/hearsay/hearsay/replay/internal/settings"
)

// A Machine is where a replay runs. What the system does not tell is empty.
type Machine struct {
	Name     string  `json:"name"`
	CPU      string  `json:"cpu"`
	Cores    int     `json:"cores"`
	Memory   int64   `json:"memory_bytes"`
	FreeDisk int64   `json:"free_disk_bytes"`
	Kernel   string  `json:"kernel"`
	Governor string  `json:"governor"`
	Load     float64 `json:"load_1m"` // over the minute before
}

// ThisMachine describes the machine that we run on.
func ThisMachine() Machine { return Machine(machine.This()) }

// Overrides are what the user sets, whatever the mail or the machine says. A zero field overrides nothing.
type Overrides struct {
	Budget   time.Duration `json:"budget_ns"`
	Duration time.Duration `json:"duration_ns"`
	Scale    int           `json:"scale"`
	Clients  int           `json:"clients"`
	// Configure is further options for building both sides.
	Configure []string `json:"configure"`
	// WholeRuns is as in a Plan.
	WholeRuns bool `json:"whole_runs,omitempty"`
	// Exact keeps the cells and the settings as they are, as for a plan that the user has edited.
	Exact bool `json:"exact"`
}

// Rough costs, on a small machine, that a plan is fitted with. The budget itself is kept by the clock.
const (
	defaultBudget  = 10 * time.Minute
	startCost      = 4 * time.Second        // two clusters
	loadCost       = 200 * time.Millisecond // for one unit of scale on one side
	copyCost       = 40 * time.Millisecond  // to reset one unit of scale
	runCost        = 200 * time.Millisecond // on top of each run
	bytesPerScale  = 16 << 20
	bytesPerClient = 12 << 20
	clientsPerCore = 64

	longestRun     = 60 // seconds; many short rounds beat drift better than a few long ones
	plannedRounds  = 20
	scalePerSecond = 25
	fewestRounds   = 6
)

// refitted is the deviations that Fit works out anew each time.
var refitted = regexp.MustCompile(`^(\d+ cores here|\d+ clients (instead|are assumed)|scale \d+ instead|runs of |the \w+ is not built here|both sides are built )`)

// Fit adapts the plan to a machine and a budget, and records each change as a deviation.
func (p *Plan) Fit(m Machine, o Overrides) {
	p.BudgetSeconds = int(math.Ceil(cmp.Or(o.Budget, seconds(p.BudgetSeconds), defaultBudget).Seconds()))
	o.Clients, o.Scale, o.Duration = cmp.Or(o.Clients, p.ownLoad.Clients), cmp.Or(o.Scale, p.ownLoad.Scale), cmp.Or(o.Duration, p.ownLoad.Duration)
	p.Configure, p.ownConfigure = appendNew(p.Configure, o.Configure...), o.Configure
	p.Deviations = slices.DeleteFunc(p.Deviations, refitted.MatchString)
	p.WholeRuns = p.WholeRuns || o.WholeRuns
	p.noteBuilding()
	p.declareDrafts()
	p.unthrottle()
	p.assumeClients(m, o)
	p.fitCells(m, o)
	p.fitDuration(o)
	if !o.Exact {
		p.fitMemory(m)
	}
	switch {
	case p.MailCores <= m.Cores:
	case slices.ContainsFunc(p.Origins, func(o Origin) bool { return o.Of == "mail_cores" && o.How == assumed }):
		p.deviate("%d cores here; the mail's threads suggest %d", m.Cores, p.MailCores)
	default:
		p.deviate("%d cores here; the mail had %d", m.Cores, p.MailCores)
	}
	for _, c := range p.Cells {
		if c.Mail.Clients > 0 && c.Clients != c.Mail.Clients {
			p.deviate("%d clients instead of %d", c.Clients, c.Mail.Clients)
		}
		if c.Mail.Scale > 0 && c.Scale != c.Mail.Scale {
			p.deviate("scale %d instead of %d", c.Scale, c.Mail.Scale)
		}
	}
}

// unthrottle compares latencies where the rate is given: it is then the same on any server that keeps up.
func (p *Plan) unthrottle() {
	isThrottle := func(c Cell) bool {
		return c.Metric == "tps" && p.workload(c.Workload).Options["rate"] != "" && p.Baseline.Options["rate"] == p.Candidate.Options["rate"]
	}
	if !slices.ContainsFunc(p.Cells, isThrottle) {
		return
	}
	// An amount of tps says nothing of latency, and one expectation serves all rows.
	directed := p.Expect == expectNoFall || p.Expect == expectNoRise
	if p.Expect == expectChange || directed && slices.ContainsFunc(p.Cells, func(c Cell) bool { return !isThrottle(c) }) {
		p.deviate("the rate is limited, so tps differs only where a side cannot keep up")
		return
	}
	for i := range p.Cells {
		if c := &p.Cells[i]; isThrottle(*c) {
			c.Metric, c.ClaimedRatio, c.Mail.Baseline, c.Mail.Candidate, c.Mail.Unit = "latency", 0, 0, 0, ""
		}
	}
	if directed {
		p.Expect = map[string]string{expectNoFall: expectNoRise, expectNoRise: expectNoFall}[p.Expect]
	}
	p.deviate("the rate is limited, so latencies are compared and not tps")
}

// assumeClients gives a claim about concurrency a client for each core, if nobody has said how many.
func (p *Plan) assumeClients(m Machine, o Overrides) {
	if o.Clients > 0 || !slices.Contains(p.Origins, Origin{"clients", assumed, clientPerCore}) {
		return
	}
	for i := range p.Cells {
		c := &p.Cells[i]
		if c.Mail.Clients > 0 {
			continue
		}
		if !o.Exact {
			c.Clients, c.Threads = max(2, m.Cores), m.Cores
			// With fewer branches than clients, they would only wait for each other's row locks.
			if c.Mail.Scale == 0 && slices.Contains(p.workload(c.Workload).Builtins, "tpcb-like") {
				c.Scale = c.Clients
			}
		}
		p.deviate("%d clients are assumed, since the claim is about concurrency", c.Clients)
	}
}

func (p *Plan) fitCells(m Machine, o Overrides) {
	// Loading may take a sixth of the budget. Each side holds the data and a copy.
	scales := map[int]bool{}
	for _, c := range p.Cells {
		scales[c.Scale] = true
	}
	share := int64(len(scales))
	largest := max(1, min(int64(seconds(p.BudgetSeconds)/6/(2*loadCost))/share, m.FreeDisk/2/(4*bytesPerScale)/share, m.Memory/(4*bytesPerScale)))
	mostClients := int(max(8, min(int64(clientsPerCore*m.Cores), m.Memory/4/bytesPerClient)))
	cores := m.Cores
	if o.Exact {
		largest, mostClients, cores = math.MaxInt32, math.MaxInt32, math.MaxInt32
	}
	for i := range p.Cells {
		c := &p.Cells[i]
		fitting := max(1, largest/p.work(*c).loadFactor())
		if p.work(*c).writes() && !o.Exact { // the copies that its runs start from may take a quarter
			fitting = min(fitting, max(1, int64(seconds(p.BudgetSeconds)/4/(2*copyCost*plannedRounds))/share))
		}
		if !p.work(*c).scales() {
			fitting = int64(c.Scale)
		}
		if scale := cmp.Or(o.Scale, int(min(int64(c.Scale), fitting))); scale != c.Scale {
			c.Scale = scale
			p.note("scale", adapted, "%s", why(o.Scale, "--scale", "to fit the budget, the memory and the disk"))
		}
		if clients := cmp.Or(o.Clients, min(c.Clients, mostClients)); clients != c.Clients {
			c.Clients = clients
			p.note("clients", adapted, "%s", why(o.Clients, "--clients", "to fit the cores and the memory"))
		}
		if threads := max(1, min(c.Threads, c.Clients, cores)); threads != c.Threads {
			if c.Threads > threads {
				p.deviate("%d driver threads instead of %d", threads, c.Threads)
			}
			c.Threads = threads
		}
	}
	p.mergeEqualCells()
	// What is left must allow twice the fewest rounds of the shortest runs.
	all := len(p.Cells)
	for !o.Exact && len(p.Cells) > 1 && p.timeFor(2*fewestRounds, max(time.Second, o.Duration)) > seconds(p.BudgetSeconds) {
		p.Cells = p.Cells[:len(p.Cells)-1]
	}
	if len(p.Cells) < all {
		p.deviate("%d of the %d rows are left out to fit the budget", all-len(p.Cells), all)
	}
}

func why(override int, flag, otherwise string) string {
	if override > 0 {
		return "by " + flag
	}
	return otherwise
}

// mergeEqualCells runs once the cells that have become equal, against the mail's row that is nearest to what is run.
func (p *Plan) mergeEqualCells() {
	distance := func(c Cell) float64 {
		return math.Abs(math.Log(float64(max(1, c.Mail.Scale))/float64(c.Scale))) + math.Abs(math.Log(float64(max(1, c.Mail.Clients))/float64(c.Clients)))
	}
	var kept []Cell
	var merged []string
	for _, c := range p.Cells {
		i := slices.IndexFunc(kept, func(k Cell) bool {
			return k.Workload == c.Workload && k.Metric == c.Metric && k.Clients == c.Clients && k.Scale == c.Scale
		})
		if i < 0 {
			kept = append(kept, c)
			continue
		}
		if distance(c) < distance(kept[i]) {
			kept[i], c = c, kept[i]
		}
		merged = append(merged, c.Mail.describe())
	}
	if len(merged) > 0 {
		p.deviate("rows that have become the same as another are run once, which leaves out: %s", strings.Join(merged, ", "))
	}
	p.Cells = kept
}

func (f Figures) describe() string {
	var parts []string
	if f.Clients > 0 {
		parts = append(parts, fmt.Sprintf("%d clients", f.Clients))
	}
	if f.Scale > 0 {
		parts = append(parts, fmt.Sprintf("scale %d", f.Scale))
	}
	return cmp.Or(strings.Join(parts, " at "), fmt.Sprintf("%g %s", f.Baseline, f.Unit))
}

func (p *Plan) fitDuration(o Overrides) {
	inMail := p.Cells[0].Mail.Duration
	fitted := cmp.Or(p.DurationSeconds, int(min(math.Ceil(cmp.Or(inMail, 10)), longestRun)))
	rounds := fewestRounds
	if p.DurationSeconds == 0 {
		rounds = plannedRounds
	}
	// Where slices cancel the drift, what is left to average is the luck of each start. More data takes longer to warm.
	if p.DurationSeconds == 0 && !slices.ContainsFunc(p.Cells, func(c Cell) bool { return !p.mayBeSliced(c) || p.work(c).writes() }) {
		fitted = min(fitted, 1+slices.MaxFunc(p.Cells, func(a, b Cell) int { return a.Scale - b.Scale }).Scale/scalePerSecond)
	}
	for (!o.Exact || p.DurationSeconds == 0) && fitted > 1 && p.timeFor(rounds, seconds(fitted)) > seconds(p.BudgetSeconds) {
		fitted--
	}
	if o.Duration > 0 {
		fitted = int(math.Ceil(o.Duration.Seconds())) // the tools take whole seconds
	}
	switch p.DurationSeconds = fitted; {
	case p.workload(p.Cells[0].Workload).Tool == "sql" || p.Expect == expectNothing:
	case inMail == 0:
		p.deviate("runs of %d s; the mail gives no length in seconds", fitted)
	case float64(fitted) != math.Round(inMail):
		p.deviate("runs of %d s instead of %.0f s", fitted, inMail)
		p.note("duration", adapted, "%s", why(int(o.Duration.Seconds()), "--duration", "to fit enough rounds into the budget"))
	}
}

// timeFor estimates how long some rounds take, with setting up and a warm-up.
func (p *Plan) timeFor(rounds int, run time.Duration) time.Duration {
	total, loaded := startCost, map[string]bool{}
	for _, c := range p.Cells {
		if data := c.dataset(); !loaded[data] {
			loaded[data] = true
			total += 2 * loadCost * time.Duration(int64(c.Scale)*p.work(c).loadFactor())
		}
		each := run + runCost
		if p.work(c).writes() {
			each += copyCost * time.Duration(c.Scale)
		}
		total += 2 * each * time.Duration(rounds+1)
	}
	return total
}

// loadFactor is how many times as long as pgbench a workload takes to load.
func (w *Workload) loadFactor() int64 {
	if w.Tool == "sysbench" {
		return 6
	}
	return 1
}

func (c Cell) dataset() string { return c.Workload + " " + strconv.Itoa(c.Scale) }

// Shortest estimates how long the plan takes if it settles at once. It takes no longer than its budget.
func (p *Plan) Shortest() time.Duration {
	return min(p.timeFor(fewestRounds, seconds(p.DurationSeconds)), seconds(p.BudgetSeconds))
}

// fitMemory lowers the settings that this machine cannot meet with two servers running.
func (p *Plan) fitMemory(m Machine) {
	clients := int64(slices.MaxFunc(p.Cells, func(a, b Cell) int { return a.Clients - b.Clients }).Clients)
	limits := map[string]int64{
		"shared_buffers": m.Memory / 8, "wal_buffers": m.Memory / 64, "maintenance_work_mem": m.Memory / 16,
		"work_mem": m.Memory / 4 / clients, "temp_buffers": m.Memory / 8 / clients, "max_wal_size": m.FreeDisk / 8, "min_wal_size": m.FreeDisk / 16,
	}
	// A setting that the sides differ in is lowered on both by one factor, so that they still do.
	highest := map[string]int64{}
	for name := range limits {
		highest[name] = max(settings.Bytes(name, p.Settings[name]), settings.Bytes(name, p.Baseline.Settings[name]), settings.Bytes(name, p.Candidate.Settings[name]))
	}
	for _, given := range []map[string]string{p.Settings, p.Baseline.Settings, p.Candidate.Settings} {
		for _, name := range sortedKeys(given) {
			value := given[name]
			if limit, size := limits[name], settings.Bytes(name, value); limit > 0 && size > 0 && highest[name] > limit {
				given[name] = fmt.Sprintf("%dMB", max(1, int64(float64(limit>>20)*float64(size)/float64(highest[name]))))
			} else if name == "huge_pages" && value == "on" {
				given[name] = "try"
			} else {
				continue
			}
			p.deviate("%s = %s instead of %s", name, given[name], value)
			p.note("setting "+name, adapted, "to fit this machine")
		}
	}
}

// Needs are what a machine must have to run a plan without cutting it down.
type Needs struct {
	Cores    int
	Memory   int64 // in bytes
	Checkout bool  // a PostgreSQL git checkout
}

// Needs returns what the plan asks of another machine, or says why it cannot be sent to one.
func (p *Plan) Needs() (Needs, error) {
	a, b := p.Baseline, p.Candidate
	n := Needs{Cores: 1, Checkout: a.Build == "" || isRevision(a.Build) || isRevision(b.Build)}
	if p.Base.Candidate != "" && b.Build == "" {
		n.Checkout = true
	}
	switch {
	case postgres.IsURL(a.Build) || postgres.IsURL(b.Build):
		return n, errors.New("a worker runs both sides on its own machine; give an install prefix there or a revision, not a server's URL")
	case p.Base.Candidate != "" && b.Build == "":
	case a.Build == "" && (b.Build != "" || len(b.Patches) == 0 && !p.sidesDiffer() && !p.Calibration):
		return n, noBuild(sideNames[0])
	case b.Build == "" && a.Build != "" && !p.candidateFollows():
		return n, noBuild(sideNames[1])
	}
	var buffers int64
	for _, side := range p.sides() {
		buffers = max(buffers, settings.Bytes("shared_buffers", p.settingsOf(side)["shared_buffers"]))
	}
	for _, c := range p.Cells {
		data := int64(c.Scale) * p.workload(c.Workload).loadFactor() * bytesPerScale
		// Cores beyond the clients were idle in the mail too, and so were buffers beyond the data.
		n.Cores = max(n.Cores, min(p.MailCores, c.Clients), (c.Clients+clientsPerCore-1)/clientsPerCore)
		n.Memory = max(n.Memory, 4*data, 8*min(buffers, data), 4*bytesPerClient*int64(c.Clients))
	}
	return n, nil
}

func noBuild(side string) error {
	return fmt.Errorf("no build for the %s; give --%[1]s with an install prefix, such as /usr/lib/postgresql/15, a git revision or a server's URL", side)
}
