// Package commands does what each of yarnsim's commands is asked to do. Its functions take plain values and
// print nothing, so they serve any front end. Their messages name an input by its flag, as the manual does.
package commands

import (
	"errors"
	"fmt"

	"yarnsim/internal/text/human"
	"yarnsim/internal/web/page"
	"yarnsim/results"
)

// An Answer is what a command has found, once for people and once for programs.
type Answer struct {
	Page *page.Page
	// Data is the same answer, to be encoded as JSON.
	Data     any
	Warnings []string
	// Failure, if set, says why the command counts as failed although it has an answer to show.
	Failure error
}

// ErrMissed is the Failure of an answer in which a target was missed.
var ErrMissed = errors.New("a target was missed")

// ErrWorse is the Failure of a comparison in which a queue gets worse than it may.
var ErrWorse = errors.New("a queue gets worse than --no-worse-than allows")

// ErrCannotTell begins the Failure of an answer in which a target is met under only one of the workloads that fit the totals.
var ErrCannotTell = errors.New("cannot tell from totals whether a target is met")

func failureOf(ruling results.Ruling, basis results.Basis) error {
	switch {
	case ruling == results.Met:
		return nil
	case ruling == results.CannotTell && basis.TotalsOnly != nil:
		return fmt.Errorf("%w; %s", ErrCannotTell, basis.TotalsOnly.WouldTell())
	default:
		return ErrMissed
	}
}

// A UsageError says that a command was asked wrongly, rather than that an input is bad or a run has failed.
type UsageError struct{ Cause error }

func (e UsageError) Error() string { return e.Cause.Error() }

// Usagef formats a UsageError.
func Usagef(format string, args ...any) error { return UsageError{fmt.Errorf(format, args...)} }

// A Watcher hears from a command while it works. Calls do not overlap.
type Watcher interface {
	// Progress gives the share of a long step that is done, from 0 to 1, and words for it.
	// It is called often, so the words are left for the watcher to format if it shows them.
	Progress(share float64, format string, args ...any)
	// EndProgress says that the step is over, whether or not it has succeeded.
	EndProgress()
	// Warn gives warnings that no Answer will hold.
	Warn(warnings []string)
	// Note gives a sentence about how the work went, which is no part of the answer.
	Note(sentence string)
}

func readingProgress(w Watcher) func(read, total int64) {
	return func(read, total int64) {
		w.Progress(float64(read)/float64(max(total, 1)), "%s read", human.Memory(read>>20))
	}
}

func runsProgress(w Watcher) func(done float64, runs int) {
	return func(done float64, runs int) {
		w.Progress(done/float64(runs), "%d of %d runs", int(done), runs)
	}
}

// searchProgress is for work whose end is not known: the share grows ever more slowly.
func searchProgress(w Watcher) func(runs int, trying string) {
	return func(runs int, trying string) {
		w.Progress(float64(runs)/float64(runs+12), "%d runs; trying %s", runs, trying)
	}
}
