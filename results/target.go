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

	"yarnsim/internal/hadoopconf/queuepath"
	"yarnsim/internal/text/human"
	"yarnsim/sim"
	"yarnsim/traces"
	"yarnsim/traces/scope"
	"yarnsim/traces/shape"
)

const day = 24 * sim.Hour

// A Target is a condition on a result, such as "root.etl: p95(start) < 60s". Make one with parseTarget.
type Target struct {
	text      string
	scope     scope.Scope
	statistic string
	measure   Measure
	orEqual   bool
	limit     float64
	finishBy  *sim.Time // the time of day, in UTC, in a target on finish
	// OnDays is the share of drawn days on which it must be met, or 0 if it does not say.
	OnDays float64
	// MayStartLateBy is for a run that begins amid work. What was under way by then, and had begun up to so long after
	// the time of day, is late: it does not get the next day's.
	MayStartLateBy sim.Time
}

var (
	targetForm    = regexp.MustCompile(`^(?:(.*):)?\s*(\w+)\s*\(\s*(\w+)\s*\)\s*([<>=≤]+)\s*(.+)$`)
	statisticForm = regexp.MustCompile(`^(mean|max|p[5-9]\d)$`)
	oddsForm      = regexp.MustCompile(`(?i)\s+on\s+([\d.]+)\s*%\s+of\s+(?:the\s+|all\s+)?days$`)
	daysForm      = regexp.MustCompile(`^(\d+)d(.*)$`)
)

// parseTarget reads "[SCOPE:] STATISTIC(MEASURE) < LIMIT [on N% of days]". docs/results.md has the whole grammar.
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

func (t *Target) parse() (err error) {
	text, err := t.cutOdds()
	if err != nil {
		return err
	}
	parts := targetForm.FindStringSubmatch(text)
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
	t.scope, err = scope.Parse(parts[1])
	return err
}

// cutOdds reads any share of days from the end of the text, and returns the rest.
func (t *Target) cutOdds() (rest string, err error) {
	parts := oddsForm.FindStringSubmatch(t.text)
	if parts == nil && strings.HasSuffix(t.text, "days") && strings.Contains(t.text, " on ") {
		return "", errors.New("write odds like 'on 95% of days'")
	} else if parts == nil {
		return t.text, nil
	}
	percent, err := strconv.ParseFloat(parts[1], 64)
	if err != nil || percent < 1 || percent > 100 {
		return "", fmt.Errorf("%s%% is not a share of days from 1%% to 100%%", parts[1])
	}
	t.OnDays = percent / 100
	return strings.TrimSuffix(t.text, parts[0]), nil
}

func (t *Target) parseLimit(text string) (err error) {
	switch t.measure {
	case Start, Duration, Wait, Lateness, GangWait:
		t.limit, err = parseSpan(text)
	case Slowdown, BoundedSlowdown:
		t.limit, err = strconv.ParseFloat(strings.TrimRight(text, "x×"), 64)
		if err != nil || math.IsNaN(t.limit) || math.IsInf(t.limit, 0) {
			return fmt.Errorf("%s is a ratio, such as 2.5, and %q is not", t.measure, text)
		}
	case "finish":
		var clock int64
		clock, err = human.ParseClock(text)
		t.measure = Lateness
		t.finishBy = new(sim.Time(clock))
	default:
		return fmt.Errorf("%q is not a measure; use start, duration, wait, gang_wait, slowdown, bounded_slowdown, lateness or finish", string(t.measure))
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
		return (t.finishBy != nil && Duration.appliesTo(a) || t.measure.appliesTo(a)) && t.scope.Includes(a.subject(&r.Summary))
	})
}

func (a *App) subject(s *Summary) *scope.Subject {
	subject := &scope.Subject{ID: a.ID, Name: a.Name, User: a.User, Type: a.Type, Tags: a.Tags, Queue: a.queueAskedOrGiven(s)}
	if a.Submitted != sim.Never {
		subject.SubmittedMs = new(s.OriginMs + int64(a.Submitted))
	}
	return subject
}

// MayCover reports whether the target can be about an application, before a run has shown its queue and its time.
func (t Target) MayCover(w *traces.Workload, app *traces.App) bool {
	needsDeadline := t.measure == Lateness && t.finishBy == nil
	return (app.DeadlineMs != nil || !needsDeadline) && (app.Type == traces.Gang || t.measure != GangWait) && shape.InScope(t.scope.BeforeRun(), w, app)
}

// judge applies the target to a result. It is an error if the target is about no application, but on a drawn day.
func (t Target) judge(r *Result) (Verdict, error) {
	if (t.finishBy != nil || t.scope.NeedsCalendar()) && r.Summary.OriginMs == 0 {
		return Verdict{}, fmt.Errorf("target %q: the trace has no time of day; give it timestamps in submit_ms", t.text)
	}
	apps := t.Apps(r)
	if len(apps) == 0 && r.Summary.Day > 0 {
		return Verdict{Target: t.text, Met: true, Measure: t.measure, Limit: t.limit, OnDays: t.OnDays, Day: r.Summary.Day}, nil
	} else if len(apps) == 0 {
		return Verdict{}, fmt.Errorf("target %q matches no application%s", t.text, t.hint(r))
	}
	measured := t.asMeasured(r, apps)
	own := t.read(measured)
	verdict := Verdict{Target: t.text, Met: own.Met, Measure: t.measure, Value: own.Value, Limit: t.limit, Apps: len(apps), Incomplete: own.Incomplete,
		OnDays: t.OnDays, Day: r.Summary.Day}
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
		value := tidy(statisticOf(t.statistic, sorted))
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
		first := workflows.firstOnPath(a)
		since := first.Submitted - first.Shifted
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
		} else if t.measure == GangWait && a.Completed() {
			stretches[i].To = a.Submitted + a.GangWait
		}
	}
	return stretches
}

// withDailyDeadline gives a copy of the application the first such time of day after a moment as its deadline.
func withDailyDeadline(a App, since, clock sim.Time, originMs int64) *App {
	a.Deadline = new(since + day - timeOfDay(sim.Time(originMs)+since-clock))
	return &a
}

func (t Target) hint(r *Result) string {
	if t.measure == Lateness && t.finishBy == nil {
		return " with a deadline_ms"
	}
	if t.measure == GangWait {
		return " with a gang_wait_ms, which only the app_type gang has"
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
	if m.IsRatio() {
		return human.Number(value) + "×"
	}
	return human.Duration(value)
}
