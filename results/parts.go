package results

import (
	"cmp"
	"encoding/json"
	"iter"
	"slices"

	"yarnsim/model"
	"yarnsim/sim"
)

// A Stretch is some of an application's life.
type Stretch struct {
	App *App
	Period
}

// Stretches returns the lives of some applications, within a period.
func Stretches(apps []*App, period Period) []Stretch {
	stretches := make([]Stretch, len(apps))
	for i, a := range apps {
		stretches[i] = Stretch{a, period}
	}
	return stretches
}

// Spans yields those that lie in the stretch.
func (s Stretch) Spans() iter.Seq[model.Span] {
	return func(yield func(model.Span) bool) {
		for _, span := range s.App.Spans {
			if inside, ok := s.clip(span); ok && !yield(inside) {
				return
			}
		}
	}
}

// IsLoss reports whether time that goes on a part could be won back by a change to the cluster or to a setting.
func IsLoss(kind model.Kind) bool {
	return kind == model.Waiting || kind == model.HeldBack || kind == model.Redone || kind == model.Crowding || kind == model.Unnoticed
}

// Lost returns the time of the stretch that went on such parts.
func (s Stretch) Lost() (lost sim.Time) {
	for span := range s.Spans() {
		if IsLoss(span.Kind) {
			lost += span.Length
		}
	}
	return lost
}

// A PartTotal is the time that went on one part, over some stretches.
type PartTotal struct {
	model.Part
	Length sim.Time
	Share  float64 // of all their time
	// Period runs from its first moment to its last.
	Period Period
	// Apps are those that had it, and Worst is the one that had the most.
	Apps        []*App
	Worst       *App
	WorstLength sim.Time
	// Also are the limits that refused at the same time, the longest first. They are not in Part.
	Also []Also
}

// An Also is a further limit behind a wait.
type Also struct {
	Cause   model.Cause `json:"-"`
	Setting string      `json:"setting"`
	Queue   string      `json:"queue,omitempty"`
	Length  sim.Time    `json:"length_ms"`
}

// MarshalJSON has the names of the spans table.
func (t PartTotal) MarshalJSON() ([]byte, error) {
	return json.Marshal(struct {
		Part      string   `json:"part"`
		Cause     string   `json:"cause,omitempty"`
		Setting   string   `json:"setting,omitempty"`
		Queue     string   `json:"queue,omitempty"`
		Partition string   `json:"partition,omitempty"`
		Length    sim.Time `json:"length_ms"`
		Share     float64  `json:"share"`
		Period
		Apps int    `json:"apps"`
		Also []Also `json:"also,omitempty"`
	}{t.Kind.String(), t.Cause.String(), t.Setting, t.Queue, t.Partition, t.Length, t.Share, t.Period, len(t.Apps), t.Also})
}

// Parts adds up where the time of some stretches went, the longest part first.
func Parts(stretches []Stretch) []PartTotal {
	sum := partSum{index: map[*model.Part]int{}, plain: map[model.Part]int{}}
	for _, stretch := range stretches {
		for span := range stretch.Spans() {
			sum.add(stretch.App, span)
		}
	}
	return sum.ranked()
}

type partSum struct {
	totals []PartTotal
	latest []sim.Time // what the last of each total's applications has had
	index  map[*model.Part]int
	plain  map[model.Part]int // by the part without its further limit
}

func (s *partSum) add(app *App, span model.Span) {
	at := s.indexOf(span)
	t := &s.totals[at]
	if len(t.Apps) == 0 || t.Apps[len(t.Apps)-1] != app {
		t.Apps = append(t.Apps, app)
		s.latest[at] = 0
	}
	s.latest[at] += span.Length
	if s.latest[at] > t.WorstLength {
		t.Worst, t.WorstLength = app, s.latest[at]
	}
	t.Length += span.Length
	t.Period = Period{min(t.Period.From, span.From), max(t.Period.To, span.To)}
	isShareOfNothing := span.Cause == model.NoNodes && span.AlsoCause.IsLimit() && span.AlsoCause != model.RunningAppsLimit
	if span.AlsoSetting == "" || isShareOfNothing {
		return
	}
	if i := slices.IndexFunc(t.Also, func(also Also) bool { return also.Setting == span.AlsoSetting && also.Queue == span.AlsoQueue }); i >= 0 {
		t.Also[i].Length += span.Length
	} else {
		t.Also = append(t.Also, Also{span.AlsoCause, span.AlsoSetting, span.AlsoQueue, span.Length})
	}
}

func (s *partSum) indexOf(span model.Span) int {
	at, known := s.index[span.Part]
	if known {
		return at
	}
	plain := *span.Part
	plain.AlsoCause, plain.AlsoSetting, plain.AlsoQueue = model.NoCause, "", ""
	if plain.Setting == "" {
		plain.Queue = ""
	}
	at, known = s.plain[plain]
	if !known {
		at = len(s.totals)
		s.plain[plain] = at
		s.totals = append(s.totals, PartTotal{Part: plain, Period: Period{span.From, span.To}})
		s.latest = append(s.latest, 0)
	}
	s.index[span.Part] = at
	return at
}

func (s *partSum) ranked() []PartTotal {
	for i := range s.totals {
		slices.SortStableFunc(s.totals[i].Also, func(a, b Also) int { return cmp.Compare(b.Length, a.Length) })
	}
	return rankParts(s.totals)
}

func rankParts(totals []PartTotal) []PartTotal {
	var all sim.Time
	for i := range totals {
		all += totals[i].Length
	}
	for i := range totals {
		totals[i].Share = ratio(float64(totals[i].Length), float64(all))
	}
	slices.SortStableFunc(totals, func(a, b PartTotal) int { return cmp.Compare(b.Length, a.Length) })
	return totals
}

// WaitBehind returns the application's wait for a cause and setting, which has the numbers, or nil.
func (a *App) WaitBehind(cause model.Cause, setting string) *model.Wait {
	for i := range a.Waits {
		if a.Waits[i].Cause == cause && a.Waits[i].Setting == setting {
			return &a.Waits[i]
		}
	}
	return nil
}

// TightestType returns the first resource type of which a waiting request would pass the limit. If there
// is none, as in a cluster that is nearly full, it is the one most used.
func TightestType(wait *model.Wait, types int) int {
	tightest, most := 0, 0.0
	for i := range types {
		used, need, limit := wait.Used.Amount(i), wait.Need.Amount(i), wait.Limit.Amount(i)
		if need > 0 && used+need > limit {
			return i
		}
		// A scheduler that counts only memory may hand out more vcores than there are.
		if share := float64(used) / float64(limit); need > 0 && share > most && share <= 1 {
			tightest, most = i, share
		}
	}
	return tightest
}
