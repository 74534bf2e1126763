package model

import (
	"fmt"
	"testing"

	"yarnsim/sim"
)

type demandLog string

func (*demandLog) FollowsDemands() bool { return true }

func (log *demandLog) DemandChanged(d *DemandReport) {
	*log += demandLog(fmt.Sprintf("%d:%d ", d.Since, d.PendingContainers))
}

func TestOnlyDemandsThatLastToAWholeSecondAreKept(t *testing.T) {
	var log demandLog
	level := demandLevel{}
	for _, step := range []struct {
		at         sim.Time
		containers int64
	}{
		{1000, 5}, {1200, 3}, {1700, 2},
		{1900, 2}, // changes that cancel each other
		{2100, 9}, {2200, 2},
		{4500, 0},
	} {
		level.keep()
		level.Since, level.PendingContainers = step.at, step.containers
	}
	account := Account{all: &Accounts{Demands: &log}, demands: []demandLevel{level}}
	account.closeDemands()
	if want := demandLog("1000:5 1700:2 4500:0 "); log != want {
		t.Errorf("got %s, want %s", log, want)
	}
}
