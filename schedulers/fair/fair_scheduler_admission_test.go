package fair

import (
	"testing"

	"yarnsim/schedulers"
)

func TestARefusedSubmissionCreatesItsQueueUnlessACLsAreEnabled(t *testing.T) {
	for enabled, want := range map[string]string{"false": "root.carol", "true": "root.alice"} {
		c := start(t, queue("root", set("aclSubmitApps", "alice"), set("aclAdministerApps", " ")), "yarn.acl.enable", enabled)
		c.AddNodes(1, 8)
		_, err := c.Offer(schedulers.App{User: "carol", QueueName: "default", AMSize: gib(1)})
		equal(t, "whether carol is refused", err != nil, true)
		tagged := c.offer(schedulers.App{User: "alice", TaggedUser: "carol", QueueName: "default", AMSize: gib(1)})
		equal(t, "the queue of an application with her tag", tagged.App.Queue.Path, want)
	}
}
