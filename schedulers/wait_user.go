package schedulers

import (
	"slices"

	"yarnsim/model"
)

// userGates are a user's gates in one partition, one for each size that is waited for. A user's limit
// does not depend on the size, so they share one verdict.
type userGates struct {
	user      *User
	partition *Partition
	waiters   int
	listed    bool // in the queue's limitedUsers
	refusal   *reason
	reasons   reasons
	gates     []*gate
}

func (u *User) gatesIn(partition *Partition) *userGates {
	for _, g := range u.waits {
		if g.partition == partition {
			return g
		}
	}
	g := &userGates{user: u, partition: partition}
	u.waits = append(u.waits, g)
	return g
}

// count changes how many containers and reservations the user has.
func (u *User) count(change int) {
	u.containers += change
	if u.containers == 1 {
		for _, g := range u.waits {
			g.list()
		}
	}
}

// mayBeLimited is false for a user who holds nothing, so a long backlog of such users costs nothing.
func (g *userGates) mayBeLimited() bool { return g.waiters > 0 && g.user.containers > 0 }

func (g *userGates) list() {
	if !g.listed && g.mayBeLimited() {
		g.listed = true
		g.user.Queue.limitedUsers = append(g.user.Queue.limitedUsers, g)
	}
}

// enterUser counts an application behind its user's gate, and those above.
func (w *waits) enterUser(app *App, want Want) *gate {
	now := w.cluster.Clock.Now()
	all := app.user.gatesIn(want.Partition)
	g := enterGate(&all.gates, want, w.enterQueue(app.Queue, want), now)
	app.waits.user = all
	all.waiters++
	all.list()
	if g.waiters == 1 {
		w.judgeUser(all)
		g.refuse(all.refusal, now)
	}
	return g
}

func (w *waits) judgeUsers(leaf *Queue) {
	leaf.someUserRefused = false
	leaf.limitedUsers = slices.DeleteFunc(leaf.limitedUsers, func(g *userGates) bool {
		if g.waiters > 0 {
			w.judgeUser(g)
		}
		g.listed = g.mayBeLimited()
		return !g.listed
	})
}

func (w *waits) judgeUser(all *userGates) {
	var verdict model.Refusal
	if all.user.containers > 0 {
		verdict = w.userRefusal(all.user, all.partition)
	}
	refusal := all.reasons.of(&verdict, all.refusal)
	if refusal != nil {
		all.user.Queue.someUserRefused = true
	}
	if refusal == all.refusal {
		return
	}
	all.refusal = refusal
	for _, g := range all.gates {
		if g.waiters > 0 {
			g.refuse(refusal, w.cluster.Clock.Now())
		}
	}
}
