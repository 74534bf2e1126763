package rmreport

import (
	"math"
	"slices"
	"strconv"

	"yarnsim/traces"
	"yarnsim/traces/importer"
)

// This file makes the phases of a malleable application of the reports that were made while it ran.

const (
	// longestGapMs is how far apart two reports may be for the time between them to count as watched.
	// A poll every five minutes comes a little late.
	longestGapMs = 6 * 60_000
	// launchMs is the simulator's own time from the launch of an AM until it registers, and firstGrantMs that until it has a container.
	launchMs, firstGrantMs = 5124, 2000
)

func watched(gapMs int64) int64 {
	if gapMs > longestGapMs {
		return 0
	}
	return max(0, gapMs)
}

// A level is the containers that an application holds besides its AM, and how many it could put to work.
type level struct{ held, wanted float64 }

func (l level) isStarved() bool { return l.wanted > l.held }

// addDemand replaces the tasks that were estimated from totals, if most of the application's run was watched.
func (h *History) addDemand(part *importer.Part) {
	r := h.Latest
	samples := h.whileRunning()
	if part.Type == traces.Service || !isMostlyWatched(samples) {
		return
	}
	master := r.MasterSize(h.samples)
	task := TaskSize(h.samples, master)
	if task == (Size{}) {
		return // its containers, if it had any, came and went between two reports
	}
	like := traces.Tasks{MemoryMB: task.Memory, VCores: task.VCores}
	last := samples[len(samples)-1]
	runSeconds := float64(last.AtMs-samples[0].AtMs) / 1000
	r.addDevices(&like, float64(last.MemorySeconds)-float64(master.Memory)*runSeconds, float64(r.VCoreSeconds)-float64(master.VCores)*runSeconds)
	series := series{samples, float64(master.Memory), float64(like.MemoryMB)}
	phases, launch := withoutStartUp(joinSimilar(series.phases(r.lossMs(task))))
	part.Conf = nil
	part.KeepLatency(traces.AMLaunch, launch)
	if part.Type == traces.MapReduce { // it gives each container back when its one task ends
		part.Conf[traces.TurnoverKey] = strconv.FormatInt(series.taskMs(), 10)
	}
	part.Type, part.Tasks = traces.Malleable, traces.PhaseRows(phases, like)
	if !r.Unmanaged {
		part.AMMemoryMB, part.AMVCores = master.Memory, master.VCores
	}
	part.Recorded.TotalsOnly = false
	part.Work = importer.Basis{Trust: importer.Inferred, Note: "demand over time, from what it held and asked for"}
	if !r.Ended() {
		part.Work = importer.Basis{Trust: importer.Estimated, Note: part.Work.Note + " (still running: the work so far)"}
	}
}

// whileRunning returns the samples from the launch of the AM to the end, with one for each of those two moments.
func (h *History) whileRunning() []Sample {
	r := h.Latest
	samples := slices.DeleteFunc(slices.Clone(h.samples), func(s Sample) bool {
		return s.Containers == 0 && !r.Unmanaged || r.launched() && s.AtMs <= *r.LaunchMs || r.Ended() && s.AtMs > r.FinishedMs
	})
	if len(samples) == 0 {
		return nil
	}
	launch := Sample{AtMs: r.StartedMs}
	if r.launched() {
		launch.AtMs = *r.LaunchMs
	} else if at := slices.IndexFunc(h.samples, func(s Sample) bool { return s.Containers > 0 }); at > 0 {
		launch.AtMs = h.samples[at-1].AtMs
	}
	samples = slices.Insert(samples, 0, launch)
	if r.Ended() {
		samples = append(samples, Sample{AtMs: max(r.FinishedMs, samples[len(samples)-1].AtMs+1), MemorySeconds: r.MemorySeconds, Preempted: r.PreemptedContainers})
	}
	return samples
}

// isMostlyWatched is false of a single report, which gives only totals.
func isMostlyWatched(samples []Sample) bool {
	var watchedMs int64
	for i := 1; i < len(samples); i++ {
		gap := samples[i].AtMs - samples[i-1].AtMs
		watchedMs += max(watched(gap), min(gap, samples[i].watchedMs))
	}
	return len(samples) > 2 && 2*watchedMs > samples[len(samples)-1].AtMs-samples[0].AtMs
}

// lossMs is the work that a run takes to be lost with each preempted container, and that it will put back if it preempts too.
func (r *Report) lossMs(task Size) float64 {
	heldMs := 1000 * float64(r.PreemptedMemorySeconds) / float64(task.Memory) / float64(max(1, r.PreemptedContainers))
	return min(traces.MostLost(heldMs), traces.DefaultLossMs)
}

// withoutStartUp returns apart the time before the first container is asked for, as the launch of the AM.
func withoutStartUp(phases []traces.Phase) (rest []traces.Phase, launch int64) {
	if len(phases) > 0 && phases[0].Busy == 0 {
		launch = min(max(0, phases[0].Ms-firstGrantMs), launchMs)
		phases[0].Ms -= launch + firstGrantMs
	}
	return phases, launch
}

// joinSimilar makes one phase of neighbours whose widths differ by less than an eighth, so that a run of days stays a few rows.
func joinSimilar(phases []traces.Phase) (joined []traces.Phase) {
	var work float64 // of the last one, without rounding
	var first int32  // the width that it began with
	for _, p := range phases {
		last := len(joined) - 1
		switch {
		case p.Ms <= 0:
		case last >= 0 && 8*max(p.Busy-first, first-p.Busy) <= first:
			work += float64(p.Busy) * float64(p.Ms)
			joined[last].Ms += p.Ms
			joined[last].Busy = int32(math.Round(work / float64(joined[last].Ms)))
		default:
			joined, work, first = append(joined, p), float64(p.Busy)*float64(p.Ms), p.Busy
		}
	}
	return joined
}

// A series is the samples of one run, with the sizes of its containers.
type series struct {
	samples          []Sample
	masterMB, taskMB float64
}

func (s series) level(i int) level {
	held := math.Round(max(0, float64(s.samples[i].HeldMB)-s.masterMB) / s.taskMB)
	return level{held, held + math.Ceil(float64(s.samples[i].PendingMB)/s.taskMB)}
}

// work returns the milliseconds for which containers were held between a sample and the one before it.
func (s series) work(i int) float64 {
	from, to := s.samples[i-1], s.samples[i]
	return max(0, 1000*float64(to.MemorySeconds-from.MemorySeconds)-s.masterMB*float64(to.AtMs-from.AtMs)) / s.taskMB
}

func (s series) phases(lossMs float64) (phases []traces.Phase) {
	var owed float64 // lost work that has yet to be taken out
	for i := 1; i < len(s.samples); i++ {
		length := float64(s.samples[i].AtMs - s.samples[i-1].AtMs)
		from, to := s.level(i-1), s.level(i)
		if i == len(s.samples)-1 && s.samples[i].Containers == 0 {
			to = level{from.held, from.held} // it had all that it wanted by its end
		}
		for _, step := range steps(from, to, s.work(i)/length) {
			work := step.held * step.share * length
			redone := min(owed, work)
			owed -= redone
			if step.wanted == 0 {
				phases = append(phases, traces.Phase{Ms: int64(math.Round(step.share * length))})
			} else {
				phases = append(phases, traces.Phase{Busy: int32(min(step.wanted, MostWanted)), Ms: int64(math.Round((work - redone) / min(step.wanted, MostWanted)))})
			}
		}
		owed += lossMs * float64(max(0, s.samples[i].Preempted-s.samples[i-1].Preempted))
	}
	return phases
}

// MostWanted is more containers than a cluster runs at once for one application. A job may ask for a million.
const MostWanted = 20_000

// A step is a level that lasts for a share of the time between two samples.
type step struct {
	level
	share float64
}

// steps returns how an application got from one level to another, given what it held on average. The two levels
// share the time in the way that gives that mean. If it lies beyond both, a level in between reaches further.
func steps(from, to level, mean float64) []step {
	const noise = 0.03 // of totals that are rounded, and not taken at quite the same moment
	low, high := min(from.held, to.held), max(from.held, to.held)
	ends := (from.held + to.held) / 2
	var peak level
	switch {
	case mean > high*(1+noise)+noise:
		peak.held = math.Ceil(mean + (mean-ends)/2)
	case mean < low*(1-noise):
		peak.held = max(0, math.Floor(mean-(ends-mean)/2))
	case low == high:
		return []step{{from, 0.5}, {to, 0.5}}
	default:
		first := min(max((to.held-mean)/(to.held-from.held), 0), 1)
		return []step{{from, first}, {to, 1 - first}}
	}
	peak.wanted = peak.held
	if from.isStarved() && to.isStarved() {
		peak.wanted = max(peak.held, min(from.wanted, to.wanted))
	}
	middle := (mean - ends) / (peak.held - ends)
	return []step{{from, (1 - middle) / 2}, {peak, middle}, {to, (1 - middle) / 2}}
}

// taskMs estimates the length of a task from how fast the number of those that run or wait has fallen.
func (s series) taskMs() int64 {
	var work, ended float64
	for i := 2; i < len(s.samples); i++ {
		work += s.work(i)
		ended += max(0, s.level(i-1).wanted-s.level(i).wanted)
	}
	if ended == 0 {
		return UnknownTaskMs
	}
	return max(5000, int64((work+s.work(1))/ended))
}
