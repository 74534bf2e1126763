package rig

import (
	"slices"

	"yarnsim/model"
	"yarnsim/schedulers"
	"yarnsim/sim"
)

// An App is the attempt of an application that the policy has accepted.
type App struct {
	*schedulers.Attempt
	rig *Rig
}

// Submit adds an application whose ApplicationMaster asks for 1 GiB.
func (r *Rig) Submit(user, queue string) *App {
	r.t.Helper()
	app, err := r.Offer(schedulers.App{User: user, QueueName: queue, AMSize: GiB(1)})
	if err != nil {
		r.t.Fatal(err)
	}
	return app
}

// Run is Submit, and then Fill. The application must get its ApplicationMaster.
func (r *Rig) Run(user, queue string) *App {
	r.t.Helper()
	app := r.Submit(user, queue)
	r.Fill()
	if app.AM == nil {
		r.t.Fatalf("the application of %s in %s has not started: it waits for %+v", user, queue, app.WaitsFor())
	}
	return app
}

// Offer is Submit for any application, which the policy may refuse.
func (r *Rig) Offer(submitted schedulers.App) (*App, error) {
	r.t.Helper()
	submitted.ID = model.AppID(len(r.apps))
	submitted.Submitted = r.Clock.Now()
	ask, err := r.AddApp(&submitted)
	if err != nil {
		return nil, err
	}
	app := &App{&schedulers.Attempt{ID: model.AttemptID{App: submitted.ID, Attempt: 1}, App: &submitted}, r}
	r.apps = append(r.apps, app)
	r.AddAttempt(app.Attempt, nil)
	r.Update(app.Attempt, []model.Ask{ask})
	r.Settle()
	return app, nil
}

// Ask sets how many containers the application wants at priority 1.
func (a *App) Ask(count int32, size model.Resource) {
	a.rig.t.Helper()
	if err := a.Send(model.Ask{Priority: 1, Count: count, Size: size}); err != nil {
		a.rig.t.Fatal(err)
	}
}

// Send is Ask for any asks, which the policy may refuse.
func (a *App) Send(asks ...model.Ask) error {
	a.rig.t.Helper()
	if a.AM == nil {
		a.rig.t.Fatal("an application asks for tasks before it has an ApplicationMaster")
	}
	if err := a.rig.Vet(a.App, asks); err != nil {
		return err
	}
	a.rig.Update(a.Attempt, asks)
	a.rig.Settle()
	return nil
}

// Tasks lists its live containers other than the ApplicationMaster's, oldest first.
func (a *App) Tasks() []*schedulers.Container {
	return slices.DeleteFunc(slices.Collect(a.Containers()), (*schedulers.Container).IsAM)
}

// WaitsFor lets a millisecond pass, and returns what the application has waited for in it, if anything.
func (a *App) WaitsFor() model.Refusal {
	a.rig.t.Helper()
	before := slices.Clone(a.rig.Waits(a.App, false))
	a.rig.Wait(sim.Time(1))
	for i, wait := range a.rig.Waits(a.App, false) {
		if i == len(before) || wait.Length > before[i].Length {
			return wait.Refusal
		}
	}
	return model.Refusal{}
}

// Finish ends the application, and its containers exit.
func (a *App) Finish() {
	r := a.rig
	r.t.Helper()
	killed := slices.Collect(a.Containers())
	r.RemoveAttempt(a.Attempt)
	r.RemoveApp(a.App)
	for _, c := range killed {
		r.Exited(c, model.Killed, model.ExitAborted)
	}
	r.Settle()
}
