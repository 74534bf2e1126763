package capacity

import (
	"testing"

	"yarnsim/sim"
)

// countedPolicy counts the rounds of the policy that it wraps.
type countedPolicy struct {
	editPolicy
	rounds int
}

func (p *countedPolicy) editSchedule() editOutcome {
	p.rounds++
	return p.editPolicy.editSchedule()
}

// roundsInAMinute returns how many rounds of the monitors run in the next minute.
func (r *testRig) roundsInAMinute() (rounds int) {
	counted := make([]countedPolicy, len(r.cs.monitors))
	for i := range counted {
		counted[i].editPolicy = r.cs.monitors[i].policy
		r.cs.monitors[i].policy = &counted[i]
	}
	r.Wait(sim.Minute)
	for i := range counted {
		r.cs.monitors[i].policy = counted[i].editPolicy
		rounds += counted[i].rounds
	}
	return rounds
}

func TestMonitorsSleepWhileThereIsNothingToWatch(t *testing.T) {
	for _, monitor := range []string{preemption, management, deletion} {
		r := newRig(t, 1, oneQueue+monitor)
		r.Wait(sim.Minute)
		expect(t, "a timer is left with "+monitor, r.Clock.Step(sim.Hour), false)
	}
}

func TestPreemptionRunsOnceForEachChange(t *testing.T) {
	r := newRig(t, 2, halves+preemption)
	app := r.Run("ann", "a")
	r.Wait(sim.Minute)
	expect(t, "rounds without a change", r.roundsInAMinute(), 0)
	app.Ask(1, gib(1))
	expect(t, "rounds after a new request", r.roundsInAMinute(), 1)
	r.cs.queues.updateClusterResource(r.cs.queues.root)
	expect(t, "rounds after new shares", r.roundsInAMinute(), 1)
}

func TestTheFirstApplicationWakesPreemption(t *testing.T) {
	r := newRig(t, 2, halves+preemption)
	r.Wait(sim.Minute)
	r.Submit("ann", "a")
	expect(t, "rounds", r.roundsInAMinute(), 1)
}

func TestARefreshWakesTheDeletionPolicy(t *testing.T) {
	r := newRig(t, 1, onDemand+deletion+"root.u.auto-queue-creation-v2.template.auto-queue-creation-v2.queue-auto-removal.enable=false")
	r.Run("ann", "").Finish()
	r.Wait(sim.Minute)
	expect(t, "queues while they are kept", len(r.guarantees()), 1)
	r.refresh(onDemand + deletion)
	r.Wait(sim.Minute)
	expect(t, "queues afterwards", len(r.guarantees()), 0)
}
