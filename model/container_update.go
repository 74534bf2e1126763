package model

import "errors"

// A ContainerUpdateType is one way in which a granted container can change.
type ContainerUpdateType uint8

// The updates, in the order in which an AllocateResponse lists them. An increase and a promotion need room, so the
// scheduler grants them as it does a container. The others take effect in the heartbeat that asks for them.
const (
	IncreaseResource ContainerUpdateType = iota
	DecreaseResource
	PromoteExecutionType
	DemoteExecutionType
)

// An UpdateContainerRequest asks for a change to a container. Hadoop's has a version too, but all actors here share one token.
type UpdateContainerRequest struct {
	Container *Container
	Type      ContainerUpdateType
	Size      Resource // the new one, before rounding; only for an increase or a decrease
}

// An UpdatedContainer tells of a change, which the container's token already shows.
type UpdatedContainer struct {
	Container *Container
	Type      ContainerUpdateType
}

// An UpdateContainerError is the refusal of one update. The rest of its heartbeat takes effect.
type UpdateContainerError struct {
	Request UpdateContainerRequest
	Reason  error
}

// ErrNotUpdatableNow refuses an update of a container that has ended, or that a restarted ResourceManager has yet to recover.
// It also stands for an update that a restart has lost. The ApplicationMaster may ask again.
var ErrNotUpdatableNow = errors.New("the scheduler does not have the container")

// AutoUpdatesContainers reports whether the ResourceManager tells a node of an increase, in the answer to its next heartbeat.
// Otherwise the ApplicationMaster must, by ContainerManager.UpdateContainer.
func AutoUpdatesContainers(settings *Settings) bool {
	return settings.Bool("yarn.resourcemanager.auto-update.containers", false)
}

// An Updatable is a Process that wants to know when its node has heard of an update of its container.
type Updatable interface{ Updated(update UpdatedContainer) }
