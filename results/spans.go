package results

import (
	"math"
	"slices"

	"yarnsim/internal/files/table"
	"yarnsim/model"
	"yarnsim/sim"
)

// This file has the spans, holdings and asks tables: where each application's time went, and what it held and lacked meanwhile.

// closeStatements comes after closeUses, whose crowding and copying it takes out of the work.
func (r *Recorder) closeStatements(statements []model.Statement, end sim.Time) {
	for i := range statements {
		a := &r.apps[i]
		a.Holdings, a.Asks = statements[i].Holdings, statements[i].Asks
		a.closeEpisodes(statements[i].Stages, end)
		a.GangWait = gangWaitOf(a, &r.workload.Apps[i], statements[i].Stages)
		a.Spans = splitWork(statements[i].Spans, &a.Use, statements[i].Running)
	}
}

// splitWork gives crowding and copying the shares of the work that they had of all the time in which tasks ran.
func splitWork(spans []model.Span, use *Use, running sim.Time) []model.Span {
	crowding, copying := use.Crowding(), use.Copying()
	if crowding+copying == 0 {
		return spans
	}
	whole := float64(max(running, crowding+copying))
	split := make([]model.Span, 0, len(spans))
	for _, span := range spans {
		if span.Kind != model.Working {
			split = append(split, span)
			continue
		}
		crowded := sim.Time(float64(span.Length) * float64(crowding) / whole)
		copied := sim.Time(float64(span.Length) * float64(copying) / whole)
		for i, length := range [...]sim.Time{span.Length - crowded - copied, crowded, copied} {
			if length > 0 {
				split = append(split, model.Span{Part: model.PlainPart(model.Working + model.Kind(i)), From: span.From, To: span.To, Length: length})
			}
		}
	}
	return split
}

type spanRow struct {
	app, kind, cause, alsoCause string
	part                        model.Part
	span                        model.Span
}

var spanFields = []field[spanRow]{
	textField("app_id", func(s *spanRow) *string { return &s.app }),
	wholeField("from_ms", func(s *spanRow) *sim.Time { return &s.span.From }),
	wholeField("to_ms", func(s *spanRow) *sim.Time { return &s.span.To }),
	wholeField("length_ms", func(s *spanRow) *sim.Time { return &s.span.Length }),
	textField("part", func(s *spanRow) *string { return &s.kind }),
	textField("cause", func(s *spanRow) *string { return &s.cause }),
	textField("setting", func(s *spanRow) *string { return &s.part.Setting }),
	textField("limit_queue", func(s *spanRow) *string { return &s.part.Queue }),
	textField("partition", func(s *spanRow) *string { return &s.part.Partition }),
	textField("also_cause", func(s *spanRow) *string { return &s.alsoCause }),
	textField("also_setting", func(s *spanRow) *string { return &s.part.AlsoSetting }),
	textField("also_queue", func(s *spanRow) *string { return &s.part.AlsoQueue }),
}

func writeSpans(path string, r *Result) error {
	return writeTable(path, spanFields, func(yield func(*spanRow)) {
		var row spanRow
		for i := range r.Apps {
			for _, s := range r.Apps[i].Spans {
				row = spanRow{r.Apps[i].ID, s.Kind.String(), s.Cause.String(), s.AlsoCause.String(), *s.Part, s}
				yield(&row)
			}
		}
	})
}

func readSpans(path string, r *Result) error {
	apps, parts := r.byID(), map[model.Part]*model.Part{}
	return readTable(path, spanFields, 5, func(reader *table.Reader, row *spanRow) {
		row.part.Kind = kindNamed(row.kind)
		row.part.Cause, row.part.AlsoCause = causeNamed(row.cause), causeNamed(row.alsoCause)
		if parts[row.part] == nil {
			parts[row.part] = new(row.part)
		}
		row.span.Part = parts[row.part]
		switch app := apps.find(reader, row.app); {
		case row.part.Kind == model.NoKind:
			reader.Failf("%q is not a part of an application's time", row.kind)
		case row.part.Kind == model.Waiting && row.part.Cause == model.NoCause:
			reader.Failf("%q is not a cause of waiting", row.cause)
		case row.span.From < 0 || row.span.Length <= 0 || row.span.Length > row.span.To-row.span.From:
			reader.Failf("length_ms does not fit between from_ms and to_ms")
		case app != nil:
			app.Spans = append(app.Spans, row.span)
		}
	})
}

// spreadWaits makes what it can of a result of version 1.0.0: each wait lies somewhere in its application's life.
func spreadWaits(r *Result) {
	for i := range r.Apps {
		a := &r.Apps[i]
		for _, wait := range a.Waits {
			part := &model.Part{Kind: model.Waiting, Cause: wait.Cause, Setting: wait.Setting, Queue: wait.Queue}
			a.Spans = append(a.Spans, model.Span{Part: part, From: a.Submitted, To: max(r.Summary.orEnd(a.Finished), a.Submitted+wait.Length), Length: wait.Length})
		}
	}
}

// orEnd takes the end of the run for a moment that never came.
func (s *Summary) orEnd(moment sim.Time) sim.Time {
	if moment == sim.Never {
		return s.End
	}
	return moment
}

func kindNamed(name string) model.Kind {
	for kind := range model.Kinds {
		if kind.String() == name {
			return kind
		}
	}
	return model.NoKind
}

type holdingRow struct {
	app string
	model.Holding
}

// A holdingTable is the holdings or the asks.
type holdingTable struct {
	of     func(*App) *[]model.Holding
	prefix string
	more   []field[holdingRow]
}

var (
	asks     = holdingTable{of: func(a *App) *[]model.Holding { return &a.Asks }, prefix: "pending_"}
	holdings = holdingTable{of: func(a *App) *[]model.Holding { return &a.Holdings }, prefix: "held_", more: []field[holdingRow]{
		textField("partition", func(h *holdingRow) *string { return &h.Partition }),
		wholeField("am_memory_mb", func(h *holdingRow) *int64 { return &h.AMMB }),
		wholeField("idle_memory_mb", func(h *holdingRow) *int64 { return &h.IdleMB }),
		textField("former_queue", func(h *holdingRow) *string { return &h.FormerQueue }),
	}}
)

func (t holdingTable) fields(types []string) []field[holdingRow] {
	return slices.Concat([]field[holdingRow]{
		textField("app_id", func(h *holdingRow) *string { return &h.app }),
		wholeField("from_ms", func(h *holdingRow) *sim.Time { return &h.From }),
		wholeField("to_ms", func(h *holdingRow) *sim.Time { return &h.To }),
	}, t.more, resourceFields(t.prefix, types, func(h *holdingRow) *model.Resource { return &h.Held }))
}

func (t holdingTable) write(path string, r *Result) error {
	return writeTable(path, t.fields(r.Summary.Resources), func(yield func(*holdingRow)) {
		var row holdingRow
		for i := range r.Apps {
			for _, holding := range *t.of(&r.Apps[i]) {
				row = holdingRow{r.Apps[i].ID, holding}
				yield(&row)
			}
		}
	})
}

func (t holdingTable) read(path string, r *Result) error {
	apps := r.byID()
	return readTable(path, t.fields(r.Summary.Resources), 3, func(reader *table.Reader, row *holdingRow) {
		if app := apps.find(reader, row.app); app != nil {
			*t.of(app) = append(*t.of(app), row.Holding)
		}
	})
}

// A Period is the time from one moment until before another.
type Period struct {
	From sim.Time `json:"from_ms"`
	To   sim.Time `json:"to_ms"`
}

// Always is the period of any run.
var Always = Period{0, sim.EndOfTime}

// Within returns the part of a period that lies in another. Its length is not positive if there is none.
func (p Period) Within(other Period) Period {
	return Period{max(p.From, other.From), min(p.To, other.To)}
}

// Length returns how long the period lasts.
func (p Period) Length() sim.Time { return p.To - p.From }

// clip returns the part of a span that lies in the period. Where parts took turns, it takes them as evenly spread.
func (p Period) clip(span model.Span) (model.Span, bool) {
	inside := Period{span.From, span.To}.Within(p)
	if inside.Length() <= 0 {
		return span, false
	}
	if whole := span.To - span.From; inside.Length() < whole {
		span.Length = sim.Time(math.Round(float64(span.Length) / float64(whole) * float64(inside.Length())))
	}
	span.From, span.To = inside.From, inside.To
	return span, span.Length > 0
}
