package rm

import "yarnsim/model"

// startAfresh is Hadoop's SystemServiceManager, for a system service that a restart has forgotten. There it is a new
// application. Here it is the next attempt of the same one, which keeps its row in the results.
func (a *app) startAfresh() appState {
	if t := a.attempt; t.master != nil {
		a.rm.nodeManagers.StopContainer(t.master.token(), model.ExitKilledByRM) // or two ApplicationMasters would run the one service
	}
	a.dropAbsent()
	a.failures, a.completed = failures{}, nil
	a.watchLifetime()
	a.post(onAppAccepted)
	return appSubmitted
}
