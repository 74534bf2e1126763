package am

import (
	"maps"
	"slices"

	"yarnsim/model"
)

// A Client stands between a user and the ResourceManager, for an application of the trace that may be several
// of YARN's in a row, or none. It tells Env.Observer of the application's end, and calls the submission's Finished and Ended.
type Client interface {
	Submit(submission *model.Submission)
	Kill(diagnostics string)
	// Stop reports an application that the end of the run cuts short. The ResourceManager has stopped by then.
	Stop()
}

// Submit hands a submission to its job's Client, or else to the ResourceManager.
func (e *Env) Submit(submission *model.Submission) {
	if submission.Unmanaged != nil {
		e.stopAtEnd(submission)
	}
	client := e.clients[submission.App]
	if client == nil {
		e.Clients.Submit(submission)
		return
	}
	ended := submission.Ended
	submission.Ended = func(report *model.AppReport) {
		delete(e.clients, submission.App)
		if ended != nil {
			ended(report)
		}
	}
	client.Submit(submission)
}

// Kill ends a submitted application, unless it is over.
func (e *Env) Kill(id model.AppID, diagnostics string) {
	if client := e.clients[id]; client != nil {
		client.Kill(diagnostics)
	} else {
		e.Clients.Kill(id, diagnostics)
	}
}

// Stop has the clients report the applications that have not ended.
func (e *Env) Stop() {
	for _, id := range slices.Sorted(maps.Keys(e.clients)) {
		e.clients[id].Stop()
	}
}
