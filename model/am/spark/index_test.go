package spark

import (
	"math/rand/v2"
	"slices"
	"testing"

	"yarnsim/sim"
)

func TestMedianIndexAgreesWithSorting(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	var index medianIndex
	var plain []sim.Time
	for range 500 {
		took := sim.Time(random.IntN(200))
		index.add(took)
		plain = append(plain, took)
		slices.Sort(plain)
		if want := plain[len(plain)/2]; index.median() != want || index.len() != len(plain) {
			t.Fatalf("the median of %d times is %d, want %d of %d", index.len(), index.median(), want, len(plain))
		}
	}
}

func TestBacklogIndexAgreesWithASearchOfAllStages(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	profiles := []*profile{{}, {}, {}}
	stages := make([]stage, 20)
	for i := range stages {
		stages[i] = stage{index: i, profile: profiles[random.IntN(len(profiles))]}
	}
	for step := range 5000 {
		s := &stages[random.IntN(len(stages))]
		switch random.IntN(6) {
		case 0:
			s.runnable = !s.runnable
		case 1:
			s.again = make([]*task, random.IntN(3))
		case 2:
			s.askForCopy(&task{})
		case 3:
			for _, marked := range slices.Collect(s.speculatable.All()) {
				s.withdrawCopy(marked)
			}
		case 4:
			s.profile.offers.Put(1, &executor{})
		case 5:
			s.profile.offers.Remove(1)
		}
		s.profile.backlog.update(s)

		after := random.IntN(len(stages)) - 1
		var next *stage
		totals := map[*profile]backlog{}
		for i := range stages {
			s := &stages[i]
			if !s.runnable || s.pending()+s.speculatable.Len() == 0 {
				continue
			}
			total := totals[s.profile]
			totals[s.profile] = backlog{total.pending + s.pending(), total.copies + s.speculatable.Len()}
			if next == nil && i > after && s.profile.offers.Len() > 0 {
				next = s
			}
		}
		if nextToOffer(profiles, after) != next {
			t.Fatalf("step %d: another stage comes after %d", step, after)
		}
		for _, p := range profiles {
			if p.backlog.total != totals[p] {
				t.Fatalf("step %d: the backlog is %v, want %v", step, p.backlog.total, totals[p])
			}
		}
	}
}

func TestIdleIndexAgreesWithASearchOfAllExecutors(t *testing.T) {
	const timeout = 15
	random := rand.New(rand.NewPCG(1, 2))
	p := &profile{}
	var executors []*executor
	for i := range 10 {
		executors = append(executors, &executor{profile: p, number: int64(i + 1), state: running, slots: make([]slot, 1)})
	}
	unread := []*stage{{readersLeft: 1}, {readersLeft: 1}}
	for now := range sim.Time(5000) {
		e, which := executors[random.IntN(len(executors))], random.IntN(len(unread))
		switch {
		case random.IntN(20) == 0:
			unread[which].noteReader()
			unread[which] = &stage{readersLeft: 1}
		case e.isIdle():
			e.free = nil
			p.idle.remove(e)
		default:
			e.free = []*slot{&e.slots[0]}
			e.idleSince = now
			p.idle.add(e)
			if random.IntN(3) == 0 {
				e.outputs = append(e.outputs, &task{stage: unread[which]})
			}
		}
		if random.IntN(3) > 0 {
			continue
		}

		var timedOut []*executor
		var next *executor
		for _, e := range executors {
			switch {
			case !e.isIdle() || slices.ContainsFunc(e.outputs, func(t *task) bool { return !t.stage.isRead() }):
			case e.idleSince+timeout <= now:
				timedOut = append(timedOut, e)
			case next == nil || e.idleSince < next.idleSince:
				next = e
			}
		}
		if p.idle.expire(now-timeout) != next || !slices.Equal(slices.Collect(p.idle.timedOut.All()), timedOut) {
			t.Fatalf("at %d the index differs from the search", now)
		}
	}
}
