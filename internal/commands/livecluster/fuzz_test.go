package livecluster

import (
	"encoding/json"
	"encoding/xml"
	"testing"
)

// FuzzQueues requires that whatever a scheduler shows of its queues is rebuilt as well-formed XML.
func FuzzQueues(f *testing.F) {
	f.Add([]byte(`{"queues":{"queue":[{"queueName":"root.a","capacity":60.000004,"mode":"absolute","nodeLabels":["*"],"defaultNodeLabelExpression":"x",
		"userLimit":100,"userLimitFactor":1,"capacities":{"queueCapacitiesByPartition":[{"partitionName":"x","weight":2}]}}]}}`))
	f.Add([]byte(`{"queueName":"root","maxApps":5,"childQueues":{"queue":[{"queueName":"root.a","preemptable":false,"steadyFairResources":{"memory":8},"childQueues":[{}]}]}}`))
	f.Fuzz(func(t *testing.T, reply []byte) {
		var capacity capacityQueue
		if json.Unmarshal(reply, &capacity) == nil {
			settings := properties{}
			capacity.describe("root", capacityQueue{}, settings)
			var file configuration
			if err := xml.Unmarshal(settings.xml(), &file); err != nil || len(file.Properties) != len(settings) {
				t.Errorf("%v in\n%s", err, settings.xml())
			}
		}
		var fair fairQueue
		if json.Unmarshal(reply, &fair) == nil {
			text := document(allocations{Root: fair.element(1)})
			var file allocations
			if err := xml.Unmarshal(text, &file); err != nil || len(file.Root.Children) != len(fair.ChildQueues) {
				t.Errorf("%v in\n%s", err, text)
			}
		}
	})
}
