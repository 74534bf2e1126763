package forecast

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/stat/distuv"

	"yarnsim/internal/hadoopconf/queuepath"
	"yarnsim/traces"
	"yarnsim/traces/rmreport"
)

// This file draws what is left of an application that no earlier run of its job explains.

// A Basis says where the estimate of an application's remaining work comes from.
type Basis string

// The bases, from the best to the worst.
const (
	FromLog      Basis = "earlier runs and its event log"
	FromRuns     Basis = "earlier runs"
	FromTotals   Basis = "earlier totals"
	FromProgress Basis = "its progress"
	FromPeers    Basis = "other applications"
	FromAge      Basis = "its age"
	FromNothing  Basis = "nothing"
	Unending     Basis = "a service"
)

// draw gives the application some remainders, which are all equally likely.
func (s *subject) draw(count int, peers peers, random *rand.Rand) {
	s.remainders, s.basis = s.fromExamples(count, random), FromRuns
	if s.remainders != nil && !s.isBehind(s.remainders) {
		if logged, _ := readLog(s.log, s.examples[0]); logged.sigma > 0 {
			s.basis = FromLog
		} else if s.examples[0].HasTotalsOnly() {
			s.basis = FromTotals
		}
		return
	}
	guess, basis := s.guess(peers)
	s.remainders, s.basis = make([]remainder, count), basis
	for i, future := range random.Perm(count) {
		s.remainders[future].phases = guess(quantile(i, count))
	}
}

// guess returns the remaining phases for each chance from 0 to 1, the least work first.
func (s *subject) guess(peers peers) (func(chance float64) []phase, Basis) {
	const leastPeers = 5
	progressSpread := 0.7
	if s.app.Type == traces.Tez {
		progressSpread *= 2 // it is of the latest DAG, and a session may have others before and after
	}
	done := s.workDone()
	progress := progressOf(s.liveApp, nil)
	larger := peers.largerThan(s, done, leastPeers)
	switch {
	case s.app.Type == traces.Service:
		return func(float64) []phase { return []phase{{busyMB: s.widthMB(), ms: 2 * longestMs}} }, Unending
	case s.hasStarted() && done > 0 && progress.done > 0.05:
		return func(chance float64) []phase {
			left := max(1-progress.done, 0.02) / progress.done * math.Exp(progressSpread*distuv.UnitNormal.Quantile(chance))
			return s.flat(done * left)
		}, FromProgress
	case larger != nil:
		return func(chance float64) []phase {
			// It may also lie between what it has done and the smallest of them.
			place := chance * float64(len(larger)+1)
			peer := larger[max(0, int(place)-1)]
			left := (peer.work - done) * min(place, 1)
			if s.hasStarted() && s.wantsMB() > 0 {
				return s.flat(left)
			}
			return []phase{{busyMB: peer.work / peer.ms, ms: peer.ms * left / peer.work}}
		}, FromPeers
	case s.hasStarted():
		// We may have come upon it at any point of its life, so it is as likely as not to be half done.
		// One that has hardly begun counts as a minute old.
		return func(chance float64) []phase {
			if s.wantsMB() == 0 {
				return []phase{{ms: max(s.ranMs(), minuteMs) * chance / (1 - chance)}}
			}
			return s.flat(max(done, s.wantsMB()*minuteMs) * chance / (1 - chance))
		}, FromAge
	default:
		return func(chance float64) []phase {
			return []phase{{busyMB: float64(s.task.Memory), ms: rmreport.UnknownTaskMs * chance / (1 - chance)}}
		}, FromNothing
	}
}

// widthMB is what it wants now, or else what it has held on average.
func (s *subject) widthMB() float64 {
	if s.hasStarted() && s.wantsMB() > 0 {
		return s.wantsMB()
	}
	return s.heldByTasks() / max(1, s.ranMs())
}

func (s *subject) flat(work float64) []phase {
	width := max(s.widthMB(), float64(s.task.Memory))
	return []phase{{busyMB: width, ms: work / width}}
}

// peers are the sizes of the applications that have run to their end, in order of work, by what they have in common.
type peers map[peerKey][]peer

type peerKey struct{ user, queue string } // either is empty for any

type peer struct{ work, ms float64 }

func peersIn(h *history) peers {
	all := peers{}
	for _, r := range h.runs {
		if !r.isWhole() || r.Type == traces.Service {
			continue
		}
		flat := flatShape(r).phases
		size := peer{workOf(flat), lengthMs(flat)}
		for _, key := range peerKeys(r.App) {
			all[key] = append(all[key], size)
		}
	}
	for _, sizes := range all {
		slices.SortFunc(sizes, func(a, b peer) int { return cmp.Or(cmp.Compare(a.work, b.work), cmp.Compare(a.ms, b.ms)) })
	}
	return all
}

// peerKeys has the closest kind of peers first.
func peerKeys(app *traces.App) []peerKey {
	queue := queuepath.Name(app.Queue)
	return []peerKey{{app.User, queue}, {user: app.User}, {queue: queue}, {}}
}

// largerThan returns the closest kind of peers of which enough did more work, or nil.
func (all peers) largerThan(s *subject, work float64, enough int) []peer {
	for _, key := range peerKeys(&s.app) {
		sizes := all[key]
		from, _ := slices.BinarySearchFunc(sizes, work, func(p peer, work float64) int {
			return cmp.Or(cmp.Compare(p.work, work), -1)
		})
		if len(sizes)-from >= enough {
			return sizes[from:]
		}
	}
	return nil
}
