package capacityconf

import (
	"testing"

	"yarnsim/internal/hadoopconf/acl"
)

const (
	enforced   = "yarn.acl.enable=true | " + acl.GroupsKey + "=ann=eng;bob=ops,eng | "
	rootClosed = "root.acl_submit_applications=nobody | root.acl_administer_queue=nobody | "
)

// AbstractCSQueue.hasAccess, ConfiguredYarnAuthorizer and RMAppManager.
func TestWhoMaySubmit(t *testing.T) {
	for _, c := range []struct{ name, settings, want string }{ // whether ann, bob and cy may submit to root.p.x
		{"the root admits everyone by default", enforced + "root.p.x.acl_submit_applications=ann", "[true true true]"},
		{"any other queue admits nobody by default", enforced + rootClosed, "[false false false]"},
		{"a leaf names users", enforced + rootClosed + "root.p.x.acl_submit_applications=ann,cy", "[true false true]"},
		{"groups follow a blank", enforced + rootClosed + "root.p.x.acl_submit_applications=nobody eng", "[true true false]"},
		{"an ancestor's list adds to the leaf's", enforced + rootClosed + "root.p.acl_submit_applications=bob | root.p.x.acl_submit_applications=ann", "[true true false]"},
		{"a sibling's list does not", enforced + rootClosed + "root.p.y.acl_submit_applications=*", "[false false false]"},
		{"an administrator may submit", enforced + rootClosed + "root.p.acl_administer_queue=cy", "[false false true]"},
		{"the lists count only if yarn.acl.enable is true", rootClosed, "[true true true]"},
	} {
		x := sized(t, nested+c.settings).Find("x")
		expect(t, c.name, []bool{x.Admits("ann"), x.Admits("bob"), x.Admits("cy")}, c.want)
	}
}

// AppPriorityACLsManager and CapacityScheduler.checkAndGetApplicationPriority.
func TestPrioritiesThatAUserMayHave(t *testing.T) {
	const (
		base   = twoLeaves + "yarn.cluster.max-application-priority=10 | root.a.default-application-priority=1 | "
		grants = "root.a.acl_application_max_priority=[user=ann,bob max_priority=3 default_priority=2][user=bob max_priority=7 default_priority=5] | "
	)
	for _, c := range []struct {
		name, settings, user string
		asked                int
		want                 string // the user's default priority, the priority granted, and whether it is refused
	}{
		{"the cluster's maximum caps a priority", enforced, "ann", 99, "[1 10 false]"},
		{"a grant gives a default and a maximum", enforced + grants, "ann", 3, "[2 3 false]"},
		{"a priority above the grant is refused", enforced + grants, "ann", 4, "[2 0 true]"},
		{"any grant may allow it, and the last gives the default", enforced + grants, "bob", 7, "[5 7 false]"},
		{"a user without a grant is refused", enforced + grants, "cy", 0, "[1 0 true]"},
		{"grants count only if yarn.acl.enable is true", grants, "ann", 4, "[1 4 false]"},
	} {
		a := sized(t, base+c.settings).Find("a")
		granted, err := a.GrantPriority(c.user, c.asked)
		expect(t, c.name, []any{a.DefaultPriority(c.user), granted, err != nil}, c.want)
	}
}

// WorkflowPriorityMappingsManager.
func TestAWorkflowHasThePriorityOfTheNearestQueue(t *testing.T) {
	const mappings = nested + "workflow-priority-mappings=nightly:root.p:3, nightly:root.p.y:5, hourly:root:7 | "
	on, off := sized(t, mappings+"workflow-priority-mappings-override.enable=true"), sized(t, mappings)
	for _, c := range []struct {
		name       string
		queue      *Queue
		tags, want string
	}{
		{"a parent's mapping", on.Find("x"), "etl,workflowid:nightly", "[3 true]"},
		{"the leaf's own mapping", on.Find("y"), "workflowid:nightly", "[5 true]"},
		{"another queue", on.Find("b"), "workflowid:nightly", "[0 false]"},
		{"the root is never looked at", on.Find("x"), "workflowid:hourly", "[0 false]"},
		{"a tag without the prefix", on.Find("x"), "nightly", "[0 false]"},
		{"mappings that are not enabled", off.Find("x"), "workflowid:nightly", "[0 false]"},
	} {
		priority, mapped := c.queue.WorkflowPriority(c.tags)
		expect(t, c.name, []any{priority, mapped}, c.want)
	}
}
