package scenario

// The built-in frameworks and schedulers register themselves.
import (
	_ "yarnsim/model/am/gang"
	_ "yarnsim/model/am/generic"
	_ "yarnsim/model/am/malleable"
	_ "yarnsim/model/am/mapreduce"
	_ "yarnsim/model/am/service"
	_ "yarnsim/model/am/spark"
	_ "yarnsim/model/am/tez"
	_ "yarnsim/schedulers/capacity"
	_ "yarnsim/schedulers/fair"
	_ "yarnsim/schedulers/fifo"
	_ "yarnsim/schedulers/reference"
)
