package nm

import "yarnsim/model"

// UpdateContainer tells a container's process of an update, unless it is halted or has exited. The token shows the new size already.
func (all *NodeManagers) UpdateContainer(update model.UpdatedContainer) {
	c := all.live(update.Container.Shell.Process)
	if c == nil {
		return
	}
	if s := c.node.scheduler; s != nil {
		s.update(c, update.Type)
	}
	if process, listens := c.process.(model.Updatable); listens {
		process.Updated(update)
	}
}
