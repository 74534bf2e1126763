package nm

import "yarnsim/model"

// Reach implements model.ContainerManager.
func (all *NodeManagers) Reach(id model.NodeID) model.Reach {
	n := all.nodes[id]
	switch {
	case n.phase == up && n.cut == nil:
		return model.NodeAnswers
	case n.phase == down && stopsMachine(n.fault):
		return model.NodeSilent
	default:
		return model.NodeRefuses
	}
}

func stopsMachine(fault model.Fault) bool {
	return fault == model.FaultCrash || fault == model.FaultRack || fault == model.FaultReboot || fault == model.FaultSpot
}
