package rm

import (
	"fmt"

	"yarnsim/model"
)

// moveTo takes an application to another queue, whoever asks: Hadoop's RMAppManager.moveApplicationAcrossQueue.
func (a *app) moveTo(queue string) error {
	if err := a.checkActive(); err != nil {
		return err
	}
	return a.moveInScheduler(queue)
}

func (a *app) moveInScheduler(queue string) error {
	from := a.scheduled.Queue
	if err := a.rm.scheduler.MoveApp(&a.scheduled, queue); err != nil {
		return err
	}
	a.rm.scheduler.Accounts.Of(a.AppID()).LeftQueue(from.Path)
	for c := range a.heldContainers {
		before := *a.rm.containers.describe(c, model.NotExited)
		before.Queue = from.ID
		a.rm.containers.reportChange(c, &before)
	}
	return nil
}

// checkActive refuses an application that the scheduler has yet to accept, or that is ending.
func (a *app) checkActive() error {
	if a.state != appAccepted && a.state != appRunning {
		return fmt.Errorf("it is %s, and must be ACCEPTED or RUNNING", appMachine.StateName(a.state))
	}
	return nil
}

// heldContainers yields those whose end the observer has yet to hear of.
func (a *app) heldContainers(yield func(*container) bool) {
	if a.attempt == nil {
		return
	}
	for c := range a.attempt.containers {
		if !yield(c) {
			return
		}
	}
	for _, c := range a.absent {
		if c.absent && !yield(c) {
			return
		}
	}
}

// reportChange follows a change of a container's size or queue.
func (t *containerTable) reportChange(c *container, before *model.ContainerReport) {
	if observer, listens := t.rm.observer.(model.ChangeObserver); listens {
		observer.ContainerChanged(t.rm.clock.Now(), before, t.describe(c, model.NotExited))
	}
}
