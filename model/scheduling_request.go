package model

import "yarnsim/internal/hadoopconf/placementspec"

// A SchedulingRequest is what Hadoop's record of that name has beyond an Ask. It never changes.
type SchedulingRequest struct {
	Tags       []string                  // of each container; there is at least one
	Constraint *placementspec.Constraint // or nil
	// Apps finds the applications that the constraint names. One that is not in it has no containers.
	Apps map[string]AppID
}

// PlacementHandlerKey names the setting that says who places scheduling requests.
const PlacementHandlerKey = "yarn.resourcemanager.placement-constraints.handler"

// A PlacementHandler is a value of that setting.
type PlacementHandler uint8

// The handlers.
const (
	// PlacementDisabled refuses every scheduling request.
	PlacementDisabled PlacementHandler = iota
	// PlacementByScheduler takes the count of an ask as the total, like that of any other.
	PlacementByScheduler
	// PlacementByProcessor takes it as so many containers more.
	PlacementByProcessor
)

// ReadPlacementHandler returns the handler that the settings choose.
func ReadPlacementHandler(settings *Settings) PlacementHandler {
	switch name := settings.String(PlacementHandlerKey, "disabled"); name {
	case "disabled":
		return PlacementDisabled
	case "placement-processor":
		return PlacementByProcessor
	case "scheduler":
	default:
		settings.Warn(PlacementHandlerKey, "%q is not disabled, scheduler or placement-processor, so Hadoop hands scheduling requests to the scheduler", name)
	}
	return PlacementByScheduler
}
