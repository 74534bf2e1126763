package fair

import "yarnsim/schedulers"

// Most reservations end because their request wants nothing more. That wakes just their nodes, so only the
// reservations that are still wanted keep the scheduler from being idle.

func (k *skipping) countWantedReservations(a *fsAppAttempt) {
	wanted := 0
	for _, request := range a.Requests {
		wanted += request.Reservations
	}
	k.wantedReservations += wanted - a.skip.wantedReservations
	a.skip.wantedReservations = wanted
}

func wakeUnwantedReservations(request *schedulers.Request) {
	if request.Count > 0 || request.Reservations == 0 {
		return
	}
	for reservation := range request.Attempt.Reservations() {
		if reservation.Request == request {
			reservation.Node.Beat.Wake()
		}
	}
}
