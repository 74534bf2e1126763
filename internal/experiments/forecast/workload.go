package forecast

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"

	"yarnsim/sim"
	"yarnsim/traces"
	"yarnsim/traces/rmreport"
)

// This file writes a future as a workload of malleable applications.

// arrivalMs is when all that is not in place is submitted at the earliest, so that it finds the containers there.
// Running applications that ask for more get time to reserve nodes again, or those in line would slip into that room.
func (p *Present) arrivalMs() int64 {
	const toReserveMs = 3000
	if slices.ContainsFunc(p.live, func(a *liveApp) bool { return a.hasStarted() && a.now.Pending > 0 }) {
		return toReserveMs
	}
	return 1
}

// usualTask is the size of containers of which nothing is known.
var usualTask = rmreport.Size{Memory: 1024, VCores: 1}

// build makes the workload of a future. Services that have all they want are not waited for, and nor is expected work that nobody asks about.
func (s *study) build(number int) (err error) {
	f, random := s.futures[number], sim.Stream(uint64(s.Inputs.Seed), "expected work", uint64(number))
	apps, awaited := make([]traces.App, len(f.cast)), map[string]bool{}
	arrivalMs := s.Present.arrivalMs()
	for i := range f.cast {
		if r := &f.cast[i]; r.subject != nil {
			apps[i] = s.liveApp(r.subject, number)
			awaited[r.id] = r.subject.basis != Unending || r.subject.now.Pending > 0 || !r.subject.hasStarted()
		} else {
			apps[i] = s.expectedApp(r, random)
			awaited[r.id] = s.outlook.isAskedAbout(r.like)
		}
		apps[i].SubmitMs = max(apps[i].SubmitMs, arrivalMs)
	}
	f.workload, err = traces.New(apps)
	if err == nil {
		f.workload.OriginMs, f.workload.CountedByLinks = s.Present.NowMs, awaited
	}
	return err
}

func (s *study) liveApp(subject *subject, future int) traces.App {
	left := subject.remainders[future]
	app := subject.goingOn(left, s.grain)
	s.setHabits(&app, subject.app.Type, left.like)
	if subject.holdsMB() > 0 && subject.now.Pending == 0 && !subject.mayAskForMore {
		delete(app.Conf, traces.TurnoverKey) // its tasks are the last, so no container is given back for another
	}
	return app
}

func (s *subject) goingOn(left remainder, g grain) traces.App {
	app := malleable(&s.app, s.master)
	app.InPlace, app.UnmanagedAM = s.place, s.Unmanaged
	bundle := s.bundle(g)
	if !s.hasStarted() {
		bundle = g.bundle(usualWidthMB(left.phases), s.task)
	}
	row := traces.Tasks{Label: s.label}
	if left.like != nil && len(left.like.Tasks) > 0 {
		row.Resources = left.like.Tasks[0].Resources
	}
	phases := inContainers(coarse(s.inOwnSize(left.phases), g.phases()), s.task, bundle)
	if s.hasStarted() {
		phases = s.beginningNow(phases, bundled(s.task, bundle))
	}
	app.Tasks = traces.PhaseRows(phases, withResourcesOf(row, bundle))
	return app
}

// bundle is how many containers a running application takes as one.
func (s *subject) bundle(g grain) int32 { return g.bundle(s.wantsMB(), s.task) }

// usualWidthMB is the mean of what some phases put to work, over their work.
func usualWidthMB(phases []phase) float64 {
	var weighted float64
	for _, p := range phases {
		weighted += p.busyMB * p.busyMB * p.ms
	}
	return weighted / max(1, workOf(phases))
}

// withResourcesOf multiplies a row's custom resources for a bundle of containers.
func withResourcesOf(row traces.Tasks, bundle int32) traces.Tasks {
	row.Resources = slices.Clone(row.Resources)
	for i := range row.Resources {
		row.Resources[i].Value *= int64(bundle)
	}
	return row
}

// inOwnSize gives the phases that are in the size of the present one the size that the application has now.
func (s *subject) inOwnSize(phases []phase) []phase {
	own := slices.Clone(phases)
	for i := 0; i < len(own) && own[i].size == phases[0].size && s.holdsMB() > 0; i++ {
		own[i].size = s.task
	}
	return own
}

// beginningNow makes the first phase keep what the application holds, and the first with work ask for what it asks for.
func (s *subject) beginningNow(phases []traces.Phase, size rmreport.Size) []traces.Phase {
	if len(phases) == 0 {
		phases = []traces.Phase{{MemoryMB: size.Memory, VCores: size.VCores}}
	}
	if at := slices.IndexFunc(phases, func(p traces.Phase) bool { return p.Busy > 0 }); at >= 0 && s.now.Pending > 0 {
		p := &phases[at]
		if wants := count(s.wantsMB(), p.MemoryMB); wants > p.Busy {
			p.Busy, p.Ms = wants, max(1, p.Ms*int64(p.Busy)/int64(wants))
		}
	}
	first := &phases[0]
	first.Idle, first.Ms = max(first.Idle, count(s.holdsMB(), size.Memory)-first.Busy), max(1, first.Ms)
	return phases
}

// count returns how many containers of a size come nearest to an amount.
func count(mb float64, sizeMB int32) int32 {
	return int32(min(math.Round(mb/float64(sizeMB)), rmreport.MostWanted))
}

func (s *study) expectedApp(r *role, random *rand.Rand) traces.App {
	like := r.like.shapes[random.IntN(len(r.like.shapes))]
	app := malleable(like.App, like.master)
	app.ID, app.SubmitMs = r.id, r.like.atMs()-s.Present.NowMs
	if r.after != nil {
		app.AfterApps, app.ThinkMs = r.after, like.ThinkMs
	}
	const mostSurprise = 1 // of the logarithm, so that one of many arrivals is not always huge
	surprise := min(max(runSpread*surprises(1).Quantile(random.Float64()), -mostSurprise), mostSurprise)
	phases := scaled(coarse(like.phases, s.grain.phases()), math.Exp(surprise), cmp.Or(s.outlook.standsFor[r.like], 1))
	size := cmp.Or(like.task, usualTask)
	bundle := s.grain.bundle(usualWidthMB(phases), size)
	var row traces.Tasks
	if len(like.Tasks) > 0 {
		row.Label, row.Resources = like.Tasks[0].Label, like.Tasks[0].Resources
	}
	app.Tasks = traces.PhaseRows(inContainers(phases, size, bundle), withResourcesOf(row, bundle))
	s.setHabits(&app, like.Type, like)
	return app
}

// malleable returns an application that is submitted as another was. Its phases hold the launch of its AM.
func malleable(like *traces.App, master rmreport.Size) traces.App {
	app := traces.App{ID: like.ID, Name: like.Name, Tags: like.Tags, Type: traces.Malleable, Queue: like.Queue, User: like.User,
		Priority: like.Priority, AMMemoryMB: master.Memory, AMVCores: master.VCores, AMLabel: like.AMLabel,
		Admitted: like.Recorded != nil}
	app.KeepLatency(traces.AMLaunch, 0)
	return app
}

// setHabits says what an application loses with a container, and how long it keeps one. Like may be nil.
func (s *study) setHabits(app *traces.App, appType string, like *shape) {
	switch {
	case like != nil && like.hadCompany:
		app.Conf[traces.LossKey] = "0"
	case like != nil && losesOutput(like.App):
		app.Conf[traces.LossKey] = strconv.Itoa(longestMs)
	}
	if turnover := turnoverMs(appType, like); turnover > 0 {
		app.Conf[traces.TurnoverKey] = strconv.FormatInt(max(turnover, s.leastTurnoverMs), 10)
	}
}

// turnoverMs is 0 for an application that keeps its containers.
func turnoverMs(appType string, like *shape) int64 {
	switch {
	case like != nil && like.Type == traces.Malleable:
		ms, _ := strconv.ParseInt(like.Conf[traces.TurnoverKey], 10, 64) // 0 without one
		return ms
	case like != nil && !like.HasTotalsOnly() && (appType == traces.MapReduce || appType == traces.Generic):
		return usualTaskMs(like.App)
	case appType == traces.MapReduce:
		return rmreport.UnknownTaskMs
	default:
		return 0
	}
}

// usualTaskMs weighs each task by its length, as a look at the running containers does.
func usualTaskMs(app *traces.App) int64 {
	var work, weighted float64
	for _, row := range app.Tasks {
		ms := float64(row.DurationMs)
		work, weighted = work+float64(row.Count)*ms, weighted+float64(row.Count)*ms*ms
	}
	return int64(weighted / max(1, work))
}

// inContainers keeps the time of each phase, unless it wants more containers than any application gets.
func inContainers(phases []phase, usual rmreport.Size, bundle int32) []traces.Phase {
	whole := make([]traces.Phase, len(phases))
	for i, p := range phases {
		size := bundled(cmp.Or(p.size, usual), bundle)
		busy := count(p.busyMB, size.Memory)
		if busy == rmreport.MostWanted {
			p.ms *= p.busyMB / float64(busy) / float64(size.Memory)
		}
		whole[i] = traces.Phase{Busy: busy, Idle: max(0, count(p.heldMB(), size.Memory)-busy), Ms: int64(min(p.ms, 2*longestMs)),
			MemoryMB: size.Memory, VCores: size.VCores}
	}
	return whole
}
