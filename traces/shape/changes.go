package shape

import (
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"yarnsim/internal/text/human"
	"yarnsim/traces"
	"yarnsim/traces/scope"
)

// This file reads the changes of a what-if, and makes those that edit each application by itself.

// A change is what becomes of the applications of a selection.
type change struct {
	make    func(selection) (selection, error)
	appType string  // the only type that it bears on, or ""
	adds    float64 // about how many applications it adds for each one that it is for
}

// changeStart is how a change begins. The key of a property has a dot.
const changeStart = `\s*(drop\s*(,|$)|(load|shift|queue|memory\s*<?|duration|copy|[a-z][\w-]*\.[\w.-]+)\s*=)`

var (
	nextChange = regexp.MustCompile(`^,` + changeStart)
	plainName  = regexp.MustCompile(`^[\pL\pN_.@-]+$`)
)

func parseChanges(text string) (changes []change, err error) {
	parts := scope.Split(text, nextChange)
	for _, part := range parts {
		part = strings.TrimSpace(part)
		if part == "drop" && len(parts) > 1 {
			return nil, errors.New("drop leaves nothing for another change; give that a --what-if of its own")
		}
		c, err := parseChange(part)
		if err != nil {
			return nil, err
		}
		changes = append(changes, c)
	}
	return changes, nil
}

func parseChange(text string) (change, error) {
	key, value, found := strings.Cut(text, "=")
	key, value = strings.TrimSpace(key), strings.TrimSpace(value)
	switch {
	case text == "drop":
		return change{make: drop}, nil
	case !found:
	case key == "load":
		return parseLoad(value)
	case key == "shift":
		return parseShift(value)
	case key == "queue":
		return parseQueue(value)
	case key == "memory":
		return parseMemory(value)
	case strings.TrimRight(key, "< ") == "memory":
		return parseMostMemory(value)
	case key == "duration":
		return parseDuration(value)
	case key == "copy":
		return parseCopy(value)
	case strings.Contains(key, "."):
		return parseProperty(key, value)
	}
	return change{}, fmt.Errorf("%.80q is not a change; write drop, load=1.3, shift=2h, queue=root.x, memory=8GiB, memory=0.5x, memory<=8GiB, duration=1.2x, copy=TEAM or PROPERTY=VALUE", key)
}

// editing returns the change that edits each application of a type, or of any if that is "".
func editing(appType string, edit func(traces.App) (traces.App, error)) change {
	return change{appType: appType, make: func(s selection) (_ selection, err error) {
		s.Workload = new(*s.Workload)
		s.Apps = slices.Clone(s.Apps)
		for i, app := range s.Apps {
			if !s.has(&app) || appType != "" && app.Type != appType {
				continue
			}
			s.Apps[i], err = edit(app)
			if err != nil {
				return s, fmt.Errorf("application %.80q: %w", app.ID, err)
			}
		}
		return s, nil
	}}
}

// parseFactor reads "1.2x", which a bare number is not: that could be meant as an amount.
func parseFactor(text string) (factor float64, ok bool) {
	number := strings.TrimRight(text, "x×")
	factor, err := strconv.ParseFloat(number, 64)
	return factor, err == nil && number != text && factor > 0
}

func parseMemory(text string) (change, error) {
	resizeBy := func(resize func(mb float64) float64) change {
		return editing("", func(app traces.App) (traces.App, error) { return app.WithTaskMemory(resize) })
	}
	if mb, err := human.ParseMemory(text); err == nil {
		return resizeBy(func(float64) float64 { return float64(mb) }), nil
	}
	if factor, ok := parseFactor(text); ok {
		return resizeBy(func(mb float64) float64 { return mb * factor }), nil
	}
	return change{}, fmt.Errorf("memory is %.80q; write a size such as 8GiB, or a factor above 0 such as 0.5x", text)
}

func parseMostMemory(text string) (change, error) {
	mb, err := human.ParseMemory(text)
	return editing("", func(app traces.App) (traces.App, error) { return app.WithTaskMemoryUpTo(float64(mb)) }), err
}

func parseDuration(text string) (change, error) {
	factor, ok := parseFactor(text)
	if !ok || factor > maxLoad {
		return change{}, fmt.Errorf("duration is %.80q; write a factor above 0 and up to %d, such as 1.2x", text, maxLoad)
	}
	return editing("", func(app traces.App) (traces.App, error) {
		app.Tasks = slices.Clone(app.Tasks)
		for i := range app.Tasks {
			scaleDuration(&app.Tasks[i], factor)
		}
		app.ScaleEstimate(factor)
		return app, nil
	}), nil
}

// scaleDuration keeps as many cores busy as before, and a resize at the same point of the work.
func scaleDuration(row *traces.Tasks, factor float64) {
	cores, known := row.Cores()
	row.DurationMs = int64(math.Round(factor * float64(row.DurationMs)))
	if known {
		row.CPUMs = new(int64(math.Round(cores * float64(row.DurationMs))))
	}
	if row.Sizing != nil {
		row.Sizing = new(*row.Sizing)
		row.Sizing.ResizeAfterMs = int64(factor * float64(row.Sizing.ResizeAfterMs))
	}
}

func parseQueue(name string) (change, error) {
	if !plainName.MatchString(name) {
		return change{}, fmt.Errorf("queue is %.80q; write the path of one queue, such as root.adhoc", name)
	}
	move := editing("", func(app traces.App) (traces.App, error) {
		app.Queue, app.Admitted = name, true // or a placement rule could undo the move without a word
		app.Reservation = nil                // which was booked in the queue that it leaves
		return app, nil
	})
	return change{make: func(s selection) (selection, error) {
		s, err := move.make(s) // which copies the workload
		s.HasMoves = true
		return s, err
	}}, nil
}
