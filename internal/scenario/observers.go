package scenario

import (
	"errors"
	"io"

	"yarnsim/model"
	"yarnsim/results"
	"yarnsim/sim"
)

// Together returns one observer for a recorder and others, and a function that closes those others.
func Together(recorder *results.Recorder, others []model.Observer) (model.Observer, func() error) {
	all := append([]model.Observer{recorder}, others...)
	if len(all) == 1 {
		return recorder, func() error { return nil }
	}
	return &audience{recorder, all}, func() (err error) {
		for _, observer := range all[1:] {
			if closer, ok := observer.(io.Closer); ok {
				err = errors.Join(err, closer.Close())
			}
		}
		return err
	}
}

// An audience is several observers. The recorder alone hears what optional interfaces tell.
type audience struct {
	*results.Recorder
	all []model.Observer
}

func (a *audience) NodeChanged(now sim.Time, node *model.NodeReport) {
	for _, o := range a.all {
		o.NodeChanged(now, node)
	}
}

func (a *audience) QueueDefined(now sim.Time, queue *model.QueueReport) {
	for _, o := range a.all {
		o.QueueDefined(now, queue)
	}
}

func (a *audience) QueueUsed(now sim.Time, queue model.QueueID, usage *model.Usage) {
	for _, o := range a.all {
		o.QueueUsed(now, queue, usage)
	}
}

func (a *audience) ContainerAllocated(container *model.ContainerReport) {
	for _, o := range a.all {
		o.ContainerAllocated(container)
	}
}

func (a *audience) ContainerEnded(container *model.ContainerReport) {
	for _, o := range a.all {
		o.ContainerEnded(container)
	}
}

func (a *audience) AppEnded(app *model.AppReport) {
	for _, o := range a.all {
		o.AppEnded(app)
	}
}
