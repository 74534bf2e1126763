// Package sim is a discrete-event kernel: a virtual clock with a totally ordered event queue,
// periodic pulses that can sleep, a dispatcher, state-machine tables, a service lifecycle and
// keyed random streams. It knows nothing of YARN. Nothing in it is safe for concurrent use:
// one run is one goroutine.
package sim

// Time is a moment or a span of virtual time, in milliseconds.
type Time int64

// Common spans.
const (
	Second Time = 1000
	Minute      = 60 * Second
	Hour        = 60 * Minute
)

// Never stands for a moment that has not come.
const Never Time = -1
