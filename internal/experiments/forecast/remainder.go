package forecast

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"

	"yarnsim/traces"
)

// This file draws what is left of a live application from the earlier runs of its job. It proposes many pasts, each an
// earlier run that is somewhat longer or shorter, and weighs them by how well they explain what the application shows now.

// A remainder is one possible future of an application.
type remainder struct {
	phases []phase
	like   *shape // nil if it is a guess
}

// The spreads are of natural logarithms, so 0.1 is about 10%.
const (
	// runSpread is how much a job differs from an earlier run, and looseSpread from one that only has a like name.
	runSpread, looseSpread = 0.08, 0.3
	// heldSpread is the doubt in how much of what it has held was of use.
	heldSpread = 0.08
	// modelSpread is the error of taking tasks for an even flow of work.
	modelSpread = 0.12
	// slackMs is the doubt in any moment, from launches and heartbeats.
	slackMs = 3000
)

// surprises returns the chances of a job's size, in spreads. The fewer runs it has been seen in, the likelier it is to be far off them all.
func surprises(runs int) distuv.StudentsT { return distuv.StudentsT{Sigma: 1, Nu: float64(1 + runs)} }

// A proposal is one past of an application, with its weight.
type proposal struct {
	like          *shape
	at            position
	longer, wider float64
	weight        float64
	leftMs        float64
}

// lostToPreemption returns how much of what it has held went with its preempted containers, for a chance from 0 to 1.
func (s *subject) lostToPreemption(like *shape, chance float64) float64 {
	all := 1000 * float64(s.PreemptedMemorySeconds)
	lastTasks := min(all, float64(s.PreemptedContainers)*float64(s.task.Memory)*traces.DefaultLossMs)
	switch {
	case like != nil && (like.hadCompany || like.HasTotalsOnly()):
		return 0 // its phases have such losses too
	case s.app.Type == traces.MapReduce || s.app.Type == traces.Generic:
		return all
	case s.app.Type != traces.Spark:
		return lastTasks
	case like != nil && losesOutput(like.App):
		return all * (1 + chance) / 2
	default:
		return lastTasks + (all-lastTasks)*chance
	}
}

// losesOutput reports whether a Spark application runs without a shuffle service, so that an executor's output dies with it.
func losesOutput(app *traces.App) bool {
	return app.Type == traces.Spark && app.Conf["spark.shuffle.service.enabled"] != "true" &&
		(app.Conf["spark.shuffle.service.enabled"] != "" || app.Conf["spark.dynamicAllocation.enabled"] != "")
}

// fromExamples returns some remainders, or nil if the application has outgrown every earlier run.
func (s *subject) fromExamples(count int, random *rand.Rand) []remainder {
	const (
		proposals, leastEach = 200, 16
		// The factors lie densely near 1, and reach from a twentieth to twenty.
		finest, reach = 0.03, 5.3
		// leastChance is the chance of what it shows, below which it is no run of this job in any usual sense.
		leastChance = 1e-4
	)
	var all []proposal
	var total, prior float64
	var shapes []*shape
	for _, example := range s.examples {
		shapes = append(shapes, example.shapes...)
	}
	spread, sizes := s.spread(), surprises(len(s.examples))
	for k, like := range shapes {
		progress := progressOf(s.liveApp, like.run)
		logged, loggedLonger := readLog(s.log, like.run)
		slower := 1 + (loggedLonger-1)*busyShare(like.phases)
		each := max(leastEach, proposals/len(shapes))
		alike := s.faresLike(like)
		for i := range each {
			x := reach * (2*(float64(i)+float64(k+1)/float64(len(shapes)+1))/float64(each) - 1)
			logLonger := finest * math.Sinh(x)
			chance := sizes.Prob(logLonger/spread) * math.Cosh(x)
			p := proposal{like: like, longer: math.Exp(logLonger) * slower, weight: 1}
			p.wider = math.Exp((spread - runSpread) * random.NormFloat64())
			p = s.weigh(p, random, progress, logged)
			p.weight *= chance * alike
			all, total, prior = append(all, p), total+p.weight, prior+chance
		}
	}
	if total <= leastChance*prior {
		return nil
	}
	return sample(all, total, count, random)
}

// spread is how much the application may differ from one of its examples. The more those differ from each other, the more it may.
func (s *subject) spread() float64 {
	var sizes []float64
	for _, example := range s.examples {
		sizes = append(sizes, math.Log(1+example.held))
	}
	switch {
	case len(sizes) > 1:
		return min(max(runSpread, stat.StdDev(sizes, nil)/3), looseSpread)
	case s.job.isLoose:
		return looseSpread
	default:
		return runSpread
	}
}

// faresLike weighs a shape by whether the application has got as much of the cluster as that had by the same age.
func (s *subject) faresLike(like *shape) float64 {
	const unknown, spread = 0.5, 0.15
	if !like.hadCompany || !s.hasStarted() {
		return unknown
	}
	unit := float64(s.task.Memory) * 10 * slackMs
	then := retrace(like.phases, s.ranMs()).held
	return likelihood(math.Log((s.heldByTasks()+unit)/(then+unit)) / spread)
}

// weigh finds the position of a proposal, and how well that fits.
func (s *subject) weigh(p proposal, random *rand.Rand, signs ...sign) proposal {
	like, longer, phases := p.like, p.longer, p.like.phases
	if !s.hasStarted() {
		p.leftMs = longer * lengthMs(phases)
		return p
	}
	// Its time is scaled in place of the phases.
	ranMs := max(0, s.ranMs()+slackMs*random.NormFloat64()) / longer
	held := max(0, s.heldByTasks()-s.lostToPreemption(like, random.Float64())) * math.Exp(heldSpread*random.NormFloat64()) / longer / p.wider
	if (like.HasTotalsOnly() || s.RestartMs() > 0) && random.IntN(2) == 0 {
		// Totals do not say when it held how much, so what it has held may only be the shape of its own demand.
		// After a restart, what it has held is itself a guess.
		return s.byAgeAlone(p, ranMs)
	}
	// Where it has held about as much as the replay had at its age, it has likely waited as that did.
	p.at = retrace(phases, ranMs)
	if !like.hadCompany || math.Abs(held-p.at.held) > heldSpread*p.at.held {
		p.at = locate(phases, ranMs, held)
	}
	if p.at.phase == len(phases) {
		return proposal{}
	}
	// One that has held more than the earlier run could have by now is wider than that was.
	unit := peakMB(phases) + float64(s.task.Memory)
	const widthSpread, leastSpan = 0.25, 10_000
	excess := max(1, (held+unit*leastSpan)/(p.at.held+unit*leastSpan))
	p.wider, p.weight = p.wider*excess, p.weight*likelihood(math.Log(excess)/widthSpread)

	least, most := p.at.around(phases, slackMs+lengthMs(phases)/30)
	wants := s.wantsMB() / p.wider
	if s.mayAskForMore {
		wants = max(wants, least)
	}
	if one := float64(s.task.Memory); wants < least {
		p.weight *= (wants + one) / (least + one) // so one that asks for no more is hardly a large one that is starved
	}
	p.weight *= likelihood(max(0, least-wants, wants-most) / (0.25 * unit))

	rest := p.at.ahead(phases)
	for _, sign := range signs {
		if work := workOf(phases); sign.sigma > 0 && work > 0 {
			p.weight *= likelihood((1 - workOf(rest)/work - sign.done) / sign.sigma)
		}
	}
	p.leftMs = longer * lengthMs(rest)
	return p
}

func (s *subject) byAgeAlone(p proposal, ranMs float64) proposal {
	const unknown = 0.5
	p.at = retrace(p.like.phases, ranMs)
	if p.at.phase == len(p.like.phases) {
		return proposal{}
	}
	p.weight, p.leftMs = unknown, p.longer*lengthMs(p.at.ahead(p.like.phases))
	return p
}

// likelihood weighs a miss of some standard deviations. No single sign is trusted enough to rule a past out.
func likelihood(miss float64) float64 {
	const doubt = 0.05
	return doubt + math.Exp(-miss*miss/2)
}

// sample takes proposals at even steps of their weight, from the shortest to the longest, and returns them in a random order.
func sample(all []proposal, total float64, count int, random *rand.Rand) []remainder {
	all = slices.DeleteFunc(all, func(p proposal) bool { return p.weight == 0 })
	slices.SortStableFunc(all, func(a, b proposal) int { return cmp.Compare(a.leftMs, b.leftMs) })
	drawn, noise := make([]remainder, count), random.Perm(count)
	var below float64
	for i, place := range random.Perm(count) {
		for len(all) > 1 && below+all[0].weight < total*quantile(i, count) {
			below, all = below+all[0].weight, all[1:]
		}
		p := all[0]
		longer := p.longer * math.Exp(modelSpread*distuv.UnitNormal.Quantile(quantile(noise[i], count)))
		drawn[place] = remainder{scaled(p.at.ahead(p.like.phases), longer, p.wider), p.like}
	}
	return drawn
}

// quantile is the middle of one of some equal parts of all chance.
func quantile(part, parts int) float64 { return (float64(part) + 0.5) / float64(parts) }
