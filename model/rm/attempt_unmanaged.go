package rm

// This file is where an attempt differs if its ApplicationMaster is unmanaged: its user runs it outside the cluster.

// schedule asks for the ApplicationMaster's container, unless it needs none. It sets the state first, since the wait is judged by that.
func (a *attempt) schedule() attemptState {
	if a.app.scheduled.Unmanaged {
		a.state = attemptUnmanagedSaving
		a.app.reviewWait()
		a.store(onAttemptNewSaved)
	} else {
		a.state = attemptScheduled
		a.askForMaster()
		a.putMasterInPlace()
	}
	return a.state
}

// awaitUnmanagedMaster is the start of the application, as the grant of its first container is for any other.
func (a *attempt) awaitUnmanagedMaster() {
	a.app.amAllocated = a.rm.clock.Now()
	a.app.reviewWait()
	a.watchMaster()
	a.app.submission.Unmanaged(a.scheduled.ID)
}

// isSaved reports whether a restart finds the attempt in the state store.
func (a *attempt) isSaved() bool { return a.master != nil || a.app.scheduled.Unmanaged }
