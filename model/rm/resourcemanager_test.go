package rm_test

import (
	"testing"

	"yarnsim/model"
	"yarnsim/sim"
)

func TestSeveralResourceManagersShareAClockAndNothingElse(t *testing.T) {
	s := newSite(t)
	east, west := s.addCluster(1), s.addCluster(2)
	inEast, inWest := east.submit(), west.submit()
	for _, c := range inEast.acquire(7) {
		want(t, "a node of the east", c.Node, east.nodeIDs[0])
		s.nodes.StartContainer(c, task(sim.Hour))
	}
	east.Admin.Restart(sim.Minute) // without recovery, so it loses its application
	for _, c := range inWest.acquire(15) {
		s.nodes.StartContainer(c, task(2*sim.Minute))
	}
	s.runFor(5 * sim.Minute)
	want(t, "the application of the east", east.reports[inEast.id].State, "FAILED")
	want(t, "the exits in the west", len(west.exits), 15)
	for _, exit := range west.exits {
		want(t, "an exit in the west", exit.Exit, model.Succeeded)
	}
}
