package shape

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"yarnsim/internal/hadoopconf/queuepath"
	"yarnsim/internal/text/human"
	"yarnsim/traces"
	"yarnsim/traces/scope"
)

// WhatIf returns the workload with changes made to some of its applications, in order. A text is "SCOPE: CHANGE, ...", such
// as "name=backfill: drop", "queue=etl, type=spark: memory=0.5x" or "user=ann: copy=risk, queue=root.risk".
// LeftOut says how many applications each matched, and none is an error.
func WhatIf(w *traces.Workload, texts ...string) (*traces.Workload, error) {
	for _, text := range texts {
		q, err := parseWhatIf(text)
		if err != nil {
			return nil, err
		}
		w, err = q.apply(w)
		if err != nil {
			return nil, fmt.Errorf("--what-if: %w", err)
		}
	}
	return w, nil
}

// CheckWhatIf finds what is wrong with the text of a what-if whatever the workload is.
func CheckWhatIf(text string) error {
	_, err := parseWhatIf(text)
	return err
}

// AppsAfter returns about how many applications a workload has at most after a what-if, without making them.
func AppsAfter(w *traces.Workload, text string) (float64, error) {
	q, err := parseWhatIf(text)
	if err != nil {
		return 0, err
	}
	s, err := q.choose(w)
	if err != nil {
		return 0, fmt.Errorf("--what-if: %w", err)
	}
	chosen := float64(len(s.ids))
	others := float64(len(w.Apps)) - chosen
	for _, c := range q.changes {
		chosen *= 1 + c.adds
	}
	return others + chosen, nil
}

// IsOfWhatIf reports whether a line of LeftOut says what a what-if has changed.
func IsOfWhatIf(line string) bool { return strings.HasPrefix(line, "--what-if") }

type whatIf struct {
	text, scopeText string
	scope           scope.Scope
	changes         []change
}

// endOfScope is the colon that a change follows. A name or a time of day may hold others.
var endOfScope = regexp.MustCompile(`^:` + changeStart)

func parseWhatIf(text string) (q whatIf, err error) {
	parts := scope.Split(text, endOfScope)
	if len(parts) == 1 { // the change is misspelt, and the last colon leads to the message that says so
		parts = []string{text[:max(0, strings.LastIndex(text, ":"))]}
	}
	q.scopeText = strings.TrimSpace(parts[0])
	if q.scopeText == "" {
		return q, errors.New("--what-if needs a scope, a colon and a change, such as 'name=backfill: drop', or '*: load=1.3' for all applications")
	}
	changes := text[len(parts[0])+1:]
	q.text = q.scopeText + ": " + strings.TrimSpace(changes)
	q.scope, err = scope.Parse(parts[0])
	if err == nil {
		q.changes, err = parseChanges(changes)
	}
	if err != nil {
		return q, fmt.Errorf("--what-if: %w", err)
	}
	return q, nil
}

// A selection is a workload that is being changed, with the ids of the applications that the next change is for.
type selection struct {
	*traces.Workload
	ids map[string]bool
}

func (s selection) has(app *traces.App) bool { return s.ids[app.ID] }

func (q whatIf) apply(w *traces.Workload) (*traces.Workload, error) {
	s, err := q.choose(w)
	if err != nil {
		return nil, err
	}
	matched := len(s.ids)
	for _, c := range q.changes {
		s, err = c.make(s)
		if err != nil {
			return nil, err
		}
	}
	if !countsAny(s.Workload) {
		return nil, fmt.Errorf("'%.200s' leaves no application to count", q.text)
	}
	changed := *s.Workload
	switch added := len(s.Apps) - len(w.Apps); {
	case len(s.ids) == 0:
		leaveOut(&changed, "--what-if drops %s (%s).", human.Plural(-added, "application"), q.scopeText)
	case added > 0:
		leaveOut(&changed, "--what-if matches %s, and adds %s (%s).", human.Plural(matched, "application"), human.Count(added), q.text)
	case added < 0:
		leaveOut(&changed, "--what-if matches %s, and drops %s (%s).", human.Plural(matched, "application"), human.Count(-added), q.text)
	default:
		leaveOut(&changed, "--what-if changes %s (%s).", human.Plural(matched, "application"), q.text)
	}
	return &changed, nil
}

// choose selects the applications of the scope that some change bears on.
func (q whatIf) choose(w *traces.Workload) (selection, error) {
	s, inScope := selection{w, map[string]bool{}}, false
	if q.scope.NeedsCalendar() && w.OriginMs == 0 {
		return s, errors.New("the trace has no time of day; give it timestamps in submit_ms")
	}
	for i := range w.Apps {
		app := &w.Apps[i]
		if !InScope(q.scope, w, app) {
			continue
		}
		inScope = true
		if slices.ContainsFunc(q.changes, func(c change) bool { return c.appType == "" || c.appType == app.Type }) {
			s.ids[app.ID] = true
		}
	}
	switch {
	case !inScope:
		return s, fmt.Errorf("no application matches '%.200s'; it must meet every term, in which * stands for any text", q.scopeText)
	case len(s.ids) == 0:
		return s, fmt.Errorf("only a %s application reads that property, and none matches '%.200s'", q.changes[0].appType, q.scopeText)
	}
	return s, nil
}

// InScope goes by the queue that an application is submitted to. A copy has its original's name as well as its own.
func InScope(s scope.Scope, w *traces.Workload, app *traces.App) bool {
	subject := scope.Subject{ID: app.ID, Name: app.Name, User: app.User, Type: app.Type, Tags: app.Tags,
		Queue: queuepath.Full(app.Queue), SubmittedMs: new(w.OriginMs + app.SubmitMs)}
	asCopy := subject
	asCopy.Name = w.NameOf(app)
	return s.Includes(&subject) || asCopy.Name != app.Name && s.Includes(&asCopy)
}
