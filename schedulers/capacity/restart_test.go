package capacity

import "testing"

func TestAUserIsActiveAgainAfterARestart(t *testing.T) {
	r := newRig(t, 0, oneQueue+elastic+"minimum-user-limit-percent=25")
	r.AddNodes(2, 8)
	app := r.Run("ann", "a")
	app.Ask(40, gib(1))
	r.RemoveAttempt(app.Attempt)
	r.RemoveAllNodes()
	r.AddNodes(2, 8)
	app.Attempt = app.Resumed()
	r.AddAttempt(app.Attempt, nil)
	app.Ask(40, gib(1))
	r.Fill()
	expect(t, "GiB held by the only user", held(app), []int64{16})
}
