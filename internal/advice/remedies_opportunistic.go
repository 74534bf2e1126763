package advice

import (
	"slices"

	"yarnsim/model"
	"yarnsim/model/am"
)

const queuing = manager + "nm-container-queuing."

var opportunisticRemedies = slices.Concat([]remedy{
	// Where the nodes' queues are there already, maps can use the room that a limit keeps idle.
	{setting: am.OpportunisticMapsKey, hintedAt: queueMaximum | userLimit, values: "50 100", onlyIf: model.OpportunisticKey + "=true"},
	{setting: am.OpportunisticMapsKey, calledBy: nodeQueue},
	{setting: am.OpportunisticMapsKey, calledBy: lostWork, applies: afterFault("evicted")},
	{setting: model.OpportunisticKey, hintedAt: nodeQueue},

	{setting: model.NodeQueueLengthKey, calledBy: named, values: "5 10 20"},
	{setting: model.NodeQueueLengthKey, hintedAt: nodeQueue, values: "x0.5 x0.2"},
	{setting: manager + "opportunistic-container-allocation.nodes-used", calledBy: named, hintedAt: nodeQueue, values: up},
	{setting: manager + "opportunistic.max.container-allocation.per.am.heartbeat", calledBy: named, values: up},
	{setting: queuing + "load-comparator", calledBy: nodeQueue, values: "QUEUE_LENGTH_THEN_RESOURCES", onlyIf: model.OpportunisticKey + "=true"},
},
	atDefault(nodeQueue, queuing, "sorting-nodes-interval-ms", "queue-limit-stdev", "min-queue-length", "max-queue-length"),
	atDefault(nodeQueue, "", model.NodeQueuePolicyKey, model.DistributedKey),
)
