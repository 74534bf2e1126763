package am

import (
	"fmt"

	"yarnsim/model"
	"yarnsim/sim"
	"yarnsim/traces"
)

// This file is an ApplicationMaster that its user runs outside the cluster. Its container is a token that only names its attempt.

// An Outsider is a Framework whose ApplicationMaster needs no container, and so may be unmanaged.
type Outsider interface{ RunsUnmanaged() }

func (e *Env) checkUnmanaged(app *traces.App) error {
	if _, can := e.frameworks[app.Type].(Outsider); app.UnmanagedAM && !can {
		return fmt.Errorf("unmanaged_am is true, and the ApplicationMaster of %s needs a container; use the app_type generic", app.Type)
	}
	return nil
}

// unmanage has the user start the ApplicationMaster, which holds nothing.
func (e *Env) unmanage(submission *model.Submission, job *Job) {
	newMaster := submission.NewMaster
	submission.NewMaster, submission.AMSize, submission.AMLabel = nil, model.Resource{}, ""
	submission.Unmanaged = func(attempt model.AttemptID) {
		token := &model.Container{ID: model.ContainerID{AttemptID: attempt}, Node: -1}
		newMaster(token).Launched(token)
		job.Account.SetPace(model.Pace{Held: model.Part{Kind: model.Launching}})
	}
}

// stopAtEnd has the user stop an unmanaged ApplicationMaster when its application is over, since no node will.
func (e *Env) stopAtEnd(submission *model.Submission) {
	ended := submission.Ended
	submission.Ended = func(report *model.AppReport) {
		if m := e.running[submission.App]; m != nil {
			m.end()
		}
		if ended != nil {
			ended(report)
		}
	}
}

// exitAt ends the process. Nobody sees an unmanaged one go: after a failure the ResourceManager must wait for it to expire.
func (m *Master) exitAt(at sim.Time, status model.ExitStatus) {
	if !m.Job.App.UnmanagedAM {
		m.Container.Shell.ExitAt(at, status)
		return
	}
	m.end()
	if status != model.ExitSuccess {
		m.Job.Account.SetPace(model.Pace{Held: model.Part{Kind: model.Unnoticed}, Unhurried: true})
	}
}
