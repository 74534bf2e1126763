package model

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
