package rm

// This file is where an attempt differs if its ApplicationMaster is unmanaged: its user runs it outside the cluster.

// schedule asks for the ApplicationMaster's container, unless it needs none.
func (a *attempt) schedule() attemptState {
	if a.app.scheduled.Unmanaged {
		a.store(onAttemptNewSaved)
		return attemptUnmanagedSaving
	}
	a.state = attemptScheduled // by which its wait is judged
	a.askForMaster()
	return attemptScheduled
}

// awaitUnmanagedMaster is the start of the application, as the grant of its first container is for any other.
func (a *attempt) awaitUnmanagedMaster() {
	a.app.amAllocated = a.rm.clock.Now()
	a.watchMaster()
	a.app.submission.Unmanaged(a.scheduled.ID)
}

// isSaved reports whether a restart finds the attempt in the state store.
func (a *attempt) isSaved() bool { return a.master != nil || a.app.scheduled.Unmanaged }
