package capacity

import (
	"testing"

	"yarnsim/schedulers/internal/rig"
	"yarnsim/sim"
)

// AMs may hold 4 GiB, of which each user has an equal part. The user limit never matters.
const sharedAMLimit = oneQueue + "maximum-am-resource-percent=0.5 minimum-user-limit-percent=10 "

// twoUsersWait fills a node of 8 GiB, so that no offer recomputes the user limit. Ann runs four AMs, which is the
// limit, and bob and eve have only pending applications. Ann's fifth is pending too. Only her first AM heartbeats.
func twoUsersWait(r *liveRig) (ann []*rig.App, fifth *rig.App) {
	for range 4 {
		ann = append(ann, r.start("ann", "a"))
	}
	r.beat(ann[0]).Ask(4, gib(1))
	r.Wait(5 * sim.Second)
	fifth = r.Submit("ann", "a")
	r.Wait(2 * sim.Second)
	r.Submit("bob", "a")
	r.Submit("eve", "a")
	return ann, fifth
}

// outdateUserLimit kills a task, which leaves its queue but goes on filling the node.
func (r *liveRig) outdateUserLimit(app *rig.App) { r.Kill(app.Tasks()[0]) }

// With bob and eve counted, ann's part of the AM limit is 2 GiB, so the room that her application leaves goes to bob.
func TestASleepingAMsHeartbeatCountsTheUsersWithOnlyPendingApplications(t *testing.T) {
	sameAsWithEveryHeartbeat(t, 1, sharedAMLimit, func(r *liveRig) {
		ann, fifth := twoUsersWait(r)
		r.outdateUserLimit(ann[0])
		r.Wait(2 * sim.Second)
		ann[3].Finish()
		r.pass(sim.Second)
		expect(t, "GiB that ann's fifth holds", held(fifth), []int64{0})
	})
}

func TestAHeartbeatFromBeforeTheLimitWentOutOfDateCountsNobody(t *testing.T) {
	sameAsWithEveryHeartbeat(t, 1, sharedAMLimit, func(r *liveRig) {
		ann, fifth := twoUsersWait(r)
		r.Wait(2 * sim.Second)
		ann[3].Finish()
		r.pass(sim.Second)
		expect(t, "GiB that ann's fifth holds", held(fifth), []int64{1})
	})
}

func TestASleepingAMsHeartbeatLeavesTheLimitUpToDate(t *testing.T) {
	sameAsWithEveryHeartbeat(t, 1, sharedAMLimit, func(r *liveRig) {
		ann, _ := twoUsersWait(r)
		r.outdateUserLimit(ann[0])
		r.Wait(2 * sim.Second)
		r.Submit("joe", "a") // he comes after the count
		r.Wait(2 * sim.Second)
		r.note(r.cs.appOf(ann[0].Attempt).leaf.users.numActiveUsers())
	})
}

func TestTheCountCatchesUpWhenALargerClusterActivatesApplications(t *testing.T) {
	sameAsWithEveryHeartbeat(t, 1, sharedAMLimit, func(r *liveRig) {
		ann, fifth := twoUsersWait(r)
		r.outdateUserLimit(ann[0])
		r.Wait(2 * sim.Second)
		r.join(2, "")
		r.pass(sim.Second)
		expect(t, "GiB that ann's fifth holds", held(fifth), []int64{0})
	})
}

func TestAHeartbeatRefreshesOnlyThePartitionsThatItsAMHasAskedFor(t *testing.T) {
	sameAsWithEveryHeartbeat(t, 1, sharedAMLimit+labels, func(r *liveRig) {
		r.join(8, "gpu")
		ann, _ := twoUsersWait(r)
		r.outdateUserLimit(ann[0])
		r.Headroom(ann[0].Attempt) // the limit of the partition gpu stays out of date
		r.Submit("joe", "a")
		r.Wait(2 * sim.Second)
		expect(t, "users without joe", r.cs.appOf(ann[0].Attempt).leaf.users.numActiveUsers(), 3)
	})
}

func TestTheCountLooksAtTheAMsOnlyOnceInAMoment(t *testing.T) {
	r := newLiveRig(t, 1, sharedAMLimit, false)
	ann, _ := twoUsersWait(r)
	r.outdateUserLimit(ann[0])
	r.Wait(1)
	users := &r.cs.appOf(ann[0].Attempt).leaf.users
	before := users.numActiveUsers()
	users.pendingOnly.outdatedAt = sim.Moment{} // a second look would find a heartbeat after this
	expect(t, "active users", users.numActiveUsers(), before)
}
