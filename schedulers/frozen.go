package schedulers

// Frozen reports whether the ResourceManager's process is paused. A policy's own timers must then do nothing.
func (c *Cluster) Frozen() bool { return c.Clock.Now() < c.FrozenUntil }
