package shape

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"yarnsim/internal/text/human"
	"yarnsim/traces"
)

// WhatIf returns the workload with a change made to some of its applications. The text is "SCOPE: CHANGE", such
// as "name=backfill: drop", "queue=etl, type=spark: memory=0.5x" or "user=ann: spark.executor.cores=2".
// LeftOut says how many applications it changed, and none is an error.
func WhatIf(w *traces.Workload, text string) (*traces.Workload, error) {
	q, err := parseWhatIf(text)
	if err != nil {
		return nil, err
	}
	changed, err := q.apply(w)
	if err != nil {
		return nil, fmt.Errorf("--what-if: %w", err)
	}
	return changed, nil
}

// CheckWhatIf finds what is wrong with the text of a what-if whatever the workload is.
func CheckWhatIf(text string) error {
	_, err := parseWhatIf(text)
	return err
}

type whatIf struct {
	scopeText, changeText string
	scope                 scope
	change
}

// A change is what becomes of each application in a scope.
type change struct {
	edit    func(traces.App) (traces.App, error) // nil drops it
	appType string                               // the only type that it bears on, or ""
}

func parseWhatIf(text string) (q whatIf, err error) {
	scopeText, changeText, found := cutUnescaped(text, ':')
	if !found {
		return q, errors.New("--what-if needs a scope, a colon and a change, such as 'name=backfill: drop'")
	}
	q.scopeText, q.changeText = strings.TrimSpace(scopeText), strings.TrimSpace(changeText)
	q.scope, err = parseScope(scopeText)
	if err == nil {
		q.change, err = parseChange(q.changeText)
	}
	if err != nil {
		return q, fmt.Errorf("--what-if: %w", err)
	}
	return q, nil
}

func parseChange(text string) (change, error) {
	key, value, found := strings.Cut(text, "=")
	key, value = strings.TrimSpace(key), strings.TrimSpace(value)
	switch {
	case text == "drop":
		return change{}, nil
	case found && key == "memory":
		return parseMemory(value)
	case found && strings.Contains(key, "."):
		return parseProperty(key, value)
	}
	return change{}, fmt.Errorf("%.80q is not a change; write drop, memory=8GiB, memory=0.5x or PROPERTY=VALUE", key)
}

func parseMemory(text string) (change, error) {
	resizeBy := func(resize func(mb float64) float64) change {
		return change{edit: func(app traces.App) (traces.App, error) { return app.WithTaskMemory(resize) }}
	}
	if mb, err := human.ParseMemory(text); err == nil {
		return resizeBy(func(float64) float64 { return float64(mb) }), nil
	}
	number, isFactor := strings.CutSuffix(text, "x")
	if factor, err := strconv.ParseFloat(number, 64); isFactor && err == nil && factor > 0 {
		return resizeBy(func(mb float64) float64 { return mb * factor }), nil
	}
	return change{}, fmt.Errorf("memory is %.80q; write a size such as 8GiB, or a factor above 0 such as 0.5x", text)
}

func (q whatIf) apply(w *traces.Workload) (*traces.Workload, error) {
	chosen, err := q.choose(w)
	if err != nil {
		return nil, err
	}
	if q.edit == nil {
		return q.drop(w, chosen)
	}
	changed := *w
	changed.Apps = slices.Clone(w.Apps)
	for _, i := range chosen {
		changed.Apps[i], err = q.edit(w.Apps[i])
		if err != nil {
			return nil, fmt.Errorf("application %.80q: %w", w.Apps[i].ID, err)
		}
	}
	leaveOut(&changed, "--what-if changes %s (%s: %s).", human.Plural(len(chosen), "application"), q.scopeText, q.changeText)
	return &changed, nil
}

// choose returns the positions of the applications that the change bears on.
func (q whatIf) choose(w *traces.Workload) (chosen []int, err error) {
	for i := range w.Apps {
		if q.scope.includes(w, &w.Apps[i]) {
			chosen = append(chosen, i)
		}
	}
	if len(chosen) == 0 {
		return nil, fmt.Errorf("no application matches '%.200s'", q.scopeText)
	}
	chosen = slices.DeleteFunc(chosen, func(i int) bool { return q.appType != "" && w.Apps[i].Type != q.appType })
	if len(chosen) == 0 {
		return nil, fmt.Errorf("only a %s application reads that property, and none matches '%.200s'", q.appType, q.scopeText)
	}
	return chosen, nil
}

func (q whatIf) drop(w *traces.Workload, chosen []int) (*traces.Workload, error) {
	kept := without(w, chosen)
	if !slices.ContainsFunc(kept.Apps, func(app traces.App) bool { return kept.Counts(&app) }) {
		return nil, fmt.Errorf("to drop '%.200s' leaves no application to count", q.scopeText)
	}
	leaveOut(kept, "--what-if drops %s (%s).", human.Plural(len(w.Apps)-len(kept.Apps), "application"), q.scopeText)
	return kept, nil
}
