package traces

import (
	"cmp"
	"slices"
	"strconv"
)

// The properties of a malleable application.
const (
	// TurnoverKey is how long it keeps a container before it has to ask for another.
	TurnoverKey = "yarnsim.malleable.turnover-ms"
	// LossKey is the most work that it loses with a container.
	LossKey = "yarnsim.malleable.loss-ms"
	// DefaultLossMs is half of a task of a minute.
	DefaultLossMs = 30_000
)

// MostLost returns how much of a container's work can be lost with it. Some stays, so an application that is preempted again and again gets on.
func MostLost[T ~int64 | ~float64](heldMs T) T { return heldMs * 3 / 4 }

// A Phase is a stretch of a malleable application's life.
type Phase struct {
	// Busy is how many containers it can put to work, and Idle how many more it keeps if it has them.
	Busy, Idle int32
	// Ms is how long it takes with all the busy ones.
	Ms int64
	// MemoryMB and VCores are the size of its containers, or 0 for the usual one.
	MemoryMB, VCores int32
}

func (p Phase) lasting(ms int64) Phase {
	p.Ms = ms
	return p
}

// IsIdle reports whether a row of a malleable application only keeps its containers.
func (t *Tasks) IsIdle() bool { return t.CPUMs != nil && *t.CPUMs == 0 }

// PhaseRows returns the rows of a malleable application. Like gives the usual size, label and resources of its containers.
func PhaseRows(phases []Phase, like Tasks) (rows []Tasks) {
	var after []string
	var pauseMs int64
	stages := 0
	addStage := func(phase Phase) {
		stages++
		row := Tasks{Stage: "phase-" + strconv.Itoa(stages), After: after, DelayMs: pauseMs, DurationMs: phase.Ms,
			MemoryMB: cmp.Or(phase.MemoryMB, like.MemoryMB), VCores: cmp.Or(phase.VCores, like.VCores), Label: like.Label, Resources: like.Resources}
		if phase.Busy > 0 {
			row.Count = phase.Busy
			rows = append(rows, row)
			row.DelayMs = 0
		}
		if phase.Idle > 0 {
			row.Count, row.CPUMs = phase.Idle, new(int64(0))
			rows = append(rows, row)
		}
		after, pauseMs = []string{row.Stage}, 0
	}
	for _, phase := range joinAlike(phases) {
		if phase.Busy+phase.Idle == 0 {
			pauseMs += phase.Ms
		} else {
			addStage(phase)
		}
	}
	if pauseMs > 0 { // a pause needs a stage to lead to
		addStage(Phase{Busy: 1})
	}
	return slices.Clip(rows)
}

// joinAlike makes one phase of neighbours that want the same, and drops those that take no time.
func joinAlike(phases []Phase) (joined []Phase) {
	for _, phase := range phases {
		switch last := len(joined) - 1; {
		case phase.Ms <= 0:
		case last >= 0 && joined[last].lasting(phase.Ms) == phase:
			joined[last].Ms += phase.Ms
		default:
			joined = append(joined, phase)
		}
	}
	return joined
}

// InPlace says where the containers are of a malleable application that is running when a run begins.
// A node is its position in the cluster. No trace stores this.
type InPlace struct {
	AMNode int32
	Nodes  []int32 // one for each further container
	AgeMs  int64   // how long it has had those, if it keeps its containers
}
