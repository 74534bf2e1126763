package yarnsim

// The built-in frameworks and schedulers register themselves.
import (
	_ "yarnsim/model/am/generic"
	_ "yarnsim/model/am/mapreduce"
	_ "yarnsim/schedulers/fair"
	_ "yarnsim/schedulers/fifo"
)
