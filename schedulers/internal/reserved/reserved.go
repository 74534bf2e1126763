// Package reserved holds what Hadoop's policies do alike with reserved nodes.
package reserved

import "yarnsim/schedulers"

// Wake makes the nodes that are reserved for a request run their next heartbeat.
func Wake(r *schedulers.Request) {
	if r.Reservations == 0 {
		return
	}
	for _, c := range r.Attempt.Reservations {
		if c.Request == r {
			c.Node.Beat.Wake()
		}
	}
}
