package results

import (
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"gonum.org/v1/gonum/stat"

	"yarnsim/internal/hadoopconf/queuepath"
	"yarnsim/internal/text/human"
	"yarnsim/sim"
)

const day = 24 * sim.Hour

// A Target is a condition on a result, such as "root.etl: p95(start) < 60s". Make one with parseTarget.
type Target struct {
	text      string
	scope     []func(*App, *Summary) bool
	byClock   bool // it needs the trace's calendar
	statistic string
	measure   Measure
	orEqual   bool
	limit     float64
	finishBy  *sim.Time // the time of day, in UTC, in a target on finish
	// MayStartLateBy is for a run that begins amid work. What was under way by then, and had begun up to so long after
	// the time of day, is late: it does not get the next day's.
	MayStartLateBy sim.Time
}

var (
	targetForm    = regexp.MustCompile(`^(?:(.*):)?\s*(\w+)\s*\(\s*(\w+)\s*\)\s*([<>=≤]+)\s*(.+)$`)
	statisticForm = regexp.MustCompile(`^(mean|max|p[5-9]\d)$`)
	scopeBreak    = regexp.MustCompile(`[,\s]\s*(queue|user|name|submitted)\s*=`)
	daysForm      = regexp.MustCompile(`^(\d+)d(.*)$`)
)

// parseTarget reads "[SCOPE:] STATISTIC(MEASURE) < LIMIT". docs/results.md has the whole grammar.
func parseTarget(text string) (Target, error) {
	t := Target{text: strings.TrimSpace(text)}
	if err := t.parse(); err != nil {
		return Target{}, fmt.Errorf("target %q: %w", text, err)
	}
	return t, nil
}

// ParseTargets reads each of the texts.
func ParseTargets(texts []string) ([]Target, error) {
	targets := make([]Target, len(texts))
	for i, text := range texts {
		target, err := parseTarget(text)
		if err != nil {
			return nil, err
		}
		targets[i] = target
	}
	return targets, nil
}

func (t Target) String() string { return t.text }

func (t *Target) parse() error {
	parts := targetForm.FindStringSubmatch(t.text)
	if parts == nil {
		return errors.New("write it like 'p95(start) < 60s' or 'root.etl: max(duration) < 2h'")
	}
	t.statistic, t.measure = strings.ToLower(parts[2]), Measure(strings.ToLower(parts[3]))
	if !statisticForm.MatchString(t.statistic) {
		return fmt.Errorf("%q is not a statistic; use mean, max, or p50 to p99", parts[2])
	}
	t.orEqual = parts[4] == "<=" || parts[4] == "≤"
	if !t.orEqual && parts[4] != "<" {
		return errors.New("a target is an upper limit; compare with < or <=")
	}
	if err := t.parseLimit(strings.TrimSpace(parts[5])); err != nil {
		return err
	}
	for term := range strings.SplitSeq(scopeBreak.ReplaceAllString(parts[1], "\n$1="), "\n") {
		if err := t.parseScope(strings.Trim(term, ", \t")); err != nil {
			return err
		}
	}
	return nil
}

func (t *Target) parseLimit(text string) (err error) {
	switch t.measure {
	case Start, Duration, Wait, Lateness:
		t.limit, err = parseSpan(text)
	case Slowdown:
		t.limit, err = strconv.ParseFloat(strings.TrimRight(text, "x×"), 64)
		if err != nil || math.IsNaN(t.limit) || math.IsInf(t.limit, 0) {
			return fmt.Errorf("slowdown is a ratio, such as 2.5, and %q is not", text)
		}
	case "finish":
		var clock int64
		clock, err = human.ParseClock(text)
		t.measure = Lateness
		t.finishBy = new(sim.Time(clock))
		t.byClock = true
	default:
		return fmt.Errorf("%q is not a measure; use start, duration, wait, slowdown, lateness or finish", string(t.measure))
	}
	return err
}

func parseSpan(text string) (float64, error) {
	rest, days := strings.NewReplacer(" ", "", "min", "m", "sec", "s").Replace(strings.ToLower(text)), 0.0
	if parts := daysForm.FindStringSubmatch(rest); parts != nil {
		days, _ = strconv.ParseFloat(parts[1], 64)
		rest = "0s" + parts[2]
	}
	span, err := time.ParseDuration(rest)
	if err != nil {
		return 0, fmt.Errorf("%q is not a length of time with its unit, such as 500ms, 60s or 1h30m", text)
	}
	return days*float64(day) + float64(span)/float64(time.Millisecond), nil
}

func timeOfDay(epochMs sim.Time) sim.Time { return sim.Time(human.TimeOfDay(int64(epochMs))) }

func (t *Target) parseScope(term string) error {
	if term == "" {
		return nil
	}
	key, value, found := strings.Cut(term, "=")
	if !found {
		key, value = "queue", term
	}
	value = strings.TrimSpace(value)
	switch strings.TrimSpace(key) {
	case "queue":
		// A queue stands for those below it too, and may be named by the end of its path.
		pattern := glob(`^(.*\.)?`, value, `(\..*)?$`)
		t.scope = append(t.scope, func(a *App, s *Summary) bool { return pattern.MatchString(a.queueAskedOrGiven(s)) })
	case "user":
		pattern := glob("^", value, "$")
		t.scope = append(t.scope, func(a *App, _ *Summary) bool { return pattern.MatchString(a.User) })
	case "name":
		pattern := glob("^", value, "$")
		t.scope = append(t.scope, func(a *App, _ *Summary) bool {
			return pattern.MatchString(a.Name) || a.Name == "" && pattern.MatchString(a.ID)
		})
	case "submitted":
		return t.parseHours(value)
	default:
		return fmt.Errorf("%q cannot limit a target; use a queue's path, user=, name= or submitted=", key+"=")
	}
	return nil
}

func (t *Target) parseHours(text string) error {
	hours, err := human.ParseHours(text)
	if err != nil {
		return err
	}
	t.byClock = true
	t.scope = append(t.scope, func(a *App, s *Summary) bool {
		// When one that was never submitted would have been is unknown, so it cannot slip out of the target.
		return a.Submitted == sim.Never || hours.Include(s.OriginMs+int64(a.Submitted))
	})
	return nil
}

func glob(before, pattern, after string) *regexp.Regexp {
	quoted := regexp.QuoteMeta(strings.ToValidUTF8(pattern, "?"))
	return regexp.MustCompile("(?s)" + before + strings.NewReplacer(`\*`, ".*", `\?`, ".").Replace(quoted) + after)
}

// queueAskedOrGiven lets an application that was turned away count against the queue that it asked for.
// So does every one under FIFO, whose single queue would leave a queue's target nothing to compare.
func (a *App) queueAskedOrGiven(s *Summary) string {
	if a.Queue != "" && s.Scheduler != "fifo" {
		return a.Queue
	}
	return queuepath.Full(a.SubmittedQueue)
}

// Apps returns the applications of the result that the target is about.
func (t Target) Apps(r *Result) []*App {
	return r.Select(func(a *App) bool {
		outside := func(in func(*App, *Summary) bool) bool { return !in(a, &r.Summary) }
		return !slices.ContainsFunc(t.scope, outside) && (t.finishBy != nil && Duration.appliesTo(a) || t.measure.appliesTo(a))
	})
}

// judge applies the target to a result. It is an error if the target is about no application.
func (t Target) judge(r *Result) (Verdict, error) {
	if t.byClock && r.Summary.OriginMs == 0 {
		return Verdict{}, fmt.Errorf("target %q: the trace has no time of day; give it timestamps in submit_ms", t.text)
	}
	apps := t.Apps(r)
	if len(apps) == 0 {
		return Verdict{}, fmt.Errorf("target %q matches no application%s", t.text, t.hint(r))
	}
	measured := t.asMeasured(r, apps)
	own := t.read(measured)
	verdict := Verdict{Target: t.text, Met: own.Met, Measure: t.measure, Value: own.Value, Limit: t.limit, Apps: len(apps), Incomplete: own.Incomplete}
	if r.Summary.Estimated != nil {
		verdict.EstimatedShare = r.Summary.Estimated.Share
	}
	if r.Burstiest != nil {
		verdict.between(own, t.read(r.inBurstiest(measured)))
	}
	return verdict, nil
}

func (t Target) read(apps []*App) (reading Reading) {
	for _, a := range apps {
		if !a.Completed() {
			reading.Incomplete++
		}
	}
	if sorted, _ := t.measure.Values(apps); len(sorted) > 0 {
		value := tidy(t.apply(sorted))
		reading.Value = &value
		reading.Met = reading.Incomplete == 0 && (value < t.limit || t.orEqual && value == t.limit)
	}
	return reading
}

// asMeasured returns the applications with the deadlines that a target on finish gives them.
func (t Target) asMeasured(r *Result, apps []*App) []*App {
	if t.finishBy == nil {
		return apps
	}
	workflows := r.Workflows()
	measured := make([]*App, len(apps))
	for i, a := range apps {
		since := workflows.Due(a)
		if since <= 0 {
			since -= t.MayStartLateBy
		}
		measured[i] = withDailyDeadline(*a, since, *t.finishBy, r.Summary.OriginMs)
	}
	return measured
}

// FirstDue returns the earliest moment that the time of day in a target on finish stands for. It is nil for other targets.
func (t Target) FirstDue(r *Result) (first *sim.Time) {
	if t.finishBy == nil {
		return nil
	}
	for _, a := range t.asMeasured(r, t.Apps(r)) {
		if first == nil || *a.Deadline < *first {
			first = a.Deadline
		}
	}
	return first
}

// Missing returns the applications that are over the target's limit themselves, or all that it is about if none is.
func (t Target) Missing(r *Result) (over []*App) {
	apps := t.Apps(r)
	for i, a := range t.asMeasured(r, apps) {
		if value, has := t.measure.Of(a); !has || !a.Completed() || value >= t.limit {
			over = append(over, apps[i])
		}
	}
	if len(over) == 0 {
		return apps
	}
	return over
}

// Stretches returns the time that counts against the target, of the applications that miss it. For a
// deadline that includes their critical paths.
func (t Target) Stretches(r *Result) []Stretch {
	missing := t.Missing(r)
	if t.measure == Lateness || slices.ContainsFunc(missing, func(a *App) bool { return a.Submitted == sim.Never }) {
		return r.Workflows().Behind(missing, Always)
	}
	stretches := Stretches(missing, Always)
	for i, a := range missing {
		if t.measure == Start && a.Completed() {
			stretches[i].To = r.Summary.orEnd(a.AMAllocated)
		}
	}
	return stretches
}

// withDailyDeadline gives a copy of the application the first such time of day after a moment as its deadline.
func withDailyDeadline(a App, since, clock sim.Time, originMs int64) *App {
	a.Deadline = new(since + day - timeOfDay(sim.Time(originMs)+since-clock))
	return &a
}

func (t Target) apply(sorted []float64) float64 {
	switch t.statistic {
	case "mean":
		return stat.Mean(sorted, nil)
	case "max":
		return sorted[len(sorted)-1]
	default:
		percent, _ := strconv.Atoi(t.statistic[1:])
		return percentile(sorted, percent)
	}
}

func (t Target) hint(r *Result) string {
	if t.measure == Lateness && t.finishBy == nil {
		return " with a deadline_ms"
	}
	var busy []string
	for _, a := range r.Select(nil) {
		busy = append(busy, a.queueAskedOrGiven(&r.Summary))
	}
	slices.Sort(busy)
	busy = slices.Compact(busy)
	if len(busy) == 0 || len(busy) > 10 {
		return ""
	}
	return "; the queues in use are " + strings.Join(busy, ", ")
}

// Judge applies each target to the result, and to its burstiest workload if it has one.
func (r *Result) Judge(targets []Target) ([]Verdict, error) {
	verdicts := make([]Verdict, len(targets))
	for i, target := range targets {
		verdict, err := target.judge(r)
		if err != nil {
			return nil, err
		}
		verdicts[i] = verdict
	}
	return verdicts, nil
}

// Format writes a figure of this measure with its unit.
func (m Measure) Format(value float64) string {
	if m == Slowdown {
		return human.Number(value) + "×"
	}
	return human.Duration(value)
}
