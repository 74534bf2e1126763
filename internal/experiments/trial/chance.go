package trial

import (
	"yarnsim/internal/experiments"
	"yarnsim/results"
)

// This file keeps luck out of the answer. Scheduling is chaotic, so among hundreds of trials some gain a few percent by chance.

const (
	sureGain      = 0.15 // of the time, from which a gain needs no second look
	checkingSeeds = 3
)

// isChance reports whether a small gain is gone when heartbeats and arrivals are nudged. Where the
// user has asked for several seeds their intervals decide, and where runs are dear nothing is checked.
func (s *search) isChance(st *state) bool {
	isSure := st.score.compareCounts(s.start.score) < 0 || st.score.time.Mean < (1-sureGain)*s.start.score.time.Mean
	if isSure || s.Runner.Seeds > 1 || s.isTight() {
		return false
	}
	if s.nudgedStart.N == 0 {
		s.nudgedStart = s.nudgedTime(s.start)
	}
	return results.UnpairedShift(s.nudgedStart, s.nudgedTime(st)).Gain() <= 0
}

// nudgedTime returns a state's time over the seeds after the first, without an interval.
func (s *search) nudgedTime(st *state) results.Estimate {
	variant, _ := s.variantOf(st) // it has run
	runner := experiments.Runner{Workload: s.Runner.Workload, Seeds: checkingSeeds}
	runs, err := runner.RunAll(s.ctx, []experiments.Variant{variant})
	if err != nil {
		s.err = err
		return results.Estimate{}
	}
	all := s.scoreOf(&runs[0]).time.Mean
	return results.Estimate{N: 1, Mean: (checkingSeeds*all - st.score.time.Mean) / (checkingSeeds - 1)}
}
