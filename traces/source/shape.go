package source

import (
	"errors"
	"fmt"
	"strings"
	"time"

	"yarnsim/internal/text/human"
	"yarnsim/traces"
	"yarnsim/traces/shape"
)

// Check finds what is wrong with the shaping whatever the trace is, so that none is read in vain.
func (s Spec) Check() error {
	if s.Load != 0 {
		if _, err := shape.Load(&traces.Workload{}, s.Load, 0); err != nil {
			return err
		}
	}
	for _, text := range s.WhatIf {
		if err := shape.CheckWhatIf(text); err != nil {
			return err
		}
	}
	const anyOrigin = 1
	_, warmUpErr := Moment("--warm-up", s.WarmUp, 0, 0)
	_, fromErr := Moment("--from", s.From, anyOrigin, 0)
	_, toErr := Moment("--to", s.To, anyOrigin, 0)
	return errors.Join(warmUpErr, fromErr, toErr)
}

// shapingRules is the version of what From, To, WarmUp and Load mean. Results without one cut the
// trace to the window, and scaled the number of applications.
const shapingRules = 2

// rules returns the Rules under which this yarnsim shapes the workload, or 0 if none apply.
func (s Spec) rules() int {
	if s.From == "" && s.To == "" && (s.Load == 0 || s.Load == 1) {
		return 0
	}
	return shapingRules
}

// shape sets the window before it scales the load, so that the counted work grows by the factor.
// The history comes before that too, so that a change does not change which days are drawn.
func (s Spec) shape(w *traces.Workload) (_ *traces.Workload, history *shape.History, err error) {
	if s.Digest != "" && s.Rules != s.rules() {
		return nil, nil, errors.New("that run was made when --from, --to and --load gave another workload than they do in this yarnsim; run it again")
	}
	w, err = s.cut(w)
	if err != nil {
		return nil, nil, err
	}
	if s.ForDays || s.Day > 0 {
		history, err = shape.NewHistory(w)
		if err != nil {
			return nil, nil, err
		}
		w.Drawn = history.Describe()
	} else if s.ForTrends {
		history, _ = shape.NewHistory(w) // a window of under a day has no trend either
	}
	w, err = s.change(w)
	if err == nil && s.Day > 0 {
		w = shape.Day{History: history, Number: s.Day}.Of(w)
	}
	return w, history, err
}

func (s Spec) cut(w *traces.Workload) (_ *traces.Workload, err error) {
	if len(s.Queues) > 0 {
		w, err = shape.Queues(w, s.Queues)
		if err != nil {
			return nil, err
		}
	}
	if s.From != "" || s.To != "" || s.WarmUp != "" {
		return s.window(w)
	}
	return w, nil
}

func (s Spec) change(w *traces.Workload) (_ *traces.Workload, err error) {
	if s.Load != 0 {
		w, err = shape.Load(w, s.Load, shape.LoadSeed)
		if err != nil {
			return nil, err
		}
	}
	return shape.WhatIf(w, s.WhatIf...)
}

func (s Spec) window(w *traces.Workload) (*traces.Workload, error) {
	warmUp, warmUpErr := Moment("--warm-up", s.WarmUp, 0, 0)
	from, fromErr := Moment("--from", s.From, w.OriginMs, 0)
	to, toErr := Moment("--to", s.To, w.OriginMs, 0)
	if err := errors.Join(warmUpErr, fromErr, toErr); err != nil {
		return nil, err
	}
	if s.From == "" && s.WarmUp != "" {
		from = w.Apps[0].SubmitMs + warmUp
	}
	if s.To != "" && to <= max(from, 0) {
		return nil, shape.EmptyWindow(w)
	}
	w, err := shape.Window(w, from, to)
	if err != nil || s.WarmUp == "" {
		return w, err
	}
	return shape.WarmUp(w, warmUp), nil
}

var timestampLayouts = []string{time.RFC3339, "2006-01-02T15:04Z07:00", "2006-01-02T15:04:05", "2006-01-02T15:04", time.DateOnly}

// Moment reads a flag's text as milliseconds from the origin, and gives otherwise if it is empty. It takes a time since
// the start or, if the trace has a calendar, a timestamp or a time of day, which is the first at or after the origin.
func Moment(flag, text string, originMs, otherwise int64) (int64, error) {
	if text == "" {
		return otherwise, nil
	}
	if ms, err := human.ParseDuration(text); err == nil {
		return ms, nil
	}
	if originMs == 0 {
		return 0, fmt.Errorf("%s is %q; write a length of time, such as 90m, 6h or 2d (a timestamp or a time of day is for --from and --to on a trace with dates)", flag, text)
	}
	if clock, err := human.ParseClock(text); err == nil {
		return human.TimeOfDay(clock - originMs), nil
	}
	for _, layout := range timestampLayouts {
		if t, err := time.Parse(layout, strings.Replace(text, " ", "T", 1)); err == nil {
			return t.UnixMilli() - originMs, nil
		}
	}
	return 0, fmt.Errorf("%s is %q; write a time since the start, such as 6h, a time of day, such as 01:00, or a timestamp, such as 2024-03-01T14:30:00Z", flag, text)
}
