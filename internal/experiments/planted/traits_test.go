package planted

import (
	"regexp"
	"strings"
)

// A trait is something that a world may have or lack.
type trait int

const (
	fairScheduler trait = iota
	busy
	severalQueues
	createdQueues
	managedQueues // created by the older mechanism of the Capacity scheduler
	mappings
	acls
	priorities
	preemption
	timedScheduling
	countsVcores
	labels
	gpus
	preferredHosts
	autoscaler
	nodeLoss
	nodeTrouble
	rmRestart
	standbyRM
	amCrash
	stragglers
	failingTasks
	peakMemory
	cgroups
	workflows
	mostlyMapReduce
	mostlySpark
	mostlyTez
	sparkCaches
	sparkExclusion
	noShuffleService
	tezSessions
	sessionPool
	traitCount
)

type traits [traitCount]bool

// usualChance is how often a world has a trait that its setting does not call for.
var usualChance = [traitCount]float64{
	fairScheduler: 0.4, busy: 0.2, severalQueues: 0.7, createdQueues: 0.05, mappings: 0.05, acls: 0.05,
	priorities: 0.1, preemption: 0.25, countsVcores: 0.4, labels: 0.1, preferredHosts: 0.25, autoscaler: 0.07,
	nodeLoss: 0.1, rmRestart: 0.05, stragglers: 0.15, peakMemory: 0.2, cgroups: 0.05, workflows: 0.2,
	sparkCaches: 0.2, noShuffleService: 0.1, tezSessions: 0.2,
}

// needs says without which traits a setting cannot bite. It matches "TOPIC: KEY", and every match counts.
var needs = []struct {
	setting *regexp.Regexp
	traits  []trait
}{
	{regexp.MustCompile(`^Fair`), []trait{fairScheduler}},
	{regexp.MustCompile(`^MapReduce`), []trait{mostlyMapReduce}},
	{regexp.MustCompile(`^Spark`), []trait{mostlySpark}},
	{regexp.MustCompile(`^Tez`), []trait{mostlyTez}},
	{regexp.MustCompile(`^Autoscaler`), []trait{autoscaler}},
	{regexp.MustCompile(`(?i)^(Capacity|Fair).*(preempt|starvation|BeforeKill)`), []trait{preemption, busy, severalQueues}},
	{regexp.MustCompile(`(?i)ordering|weight|schedulingPolicy|minResources|reserv|slowstart|rampup|src-fraction|idle`), []trait{busy}},
	{regexp.MustCompile(`\.capacity$|queue/weight|Resources|<queue>\.priority`), []trait{severalQueues}},
	{regexp.MustCompile(`auto-queue-creation|maxChild|undeclared`), []trait{createdQueues}},
	{regexp.MustCompile(`auto-create-child|leaf-queue-template|queue-management`), []trait{managedQueues}},
	{regexp.MustCompile(`(?i)mapping|placement|user-as-default`), []trait{mappings, severalQueues}},
	{regexp.MustCompile(`[./]acl`), []trait{acls}},
	{regexp.MustCompile(`priority`), []trait{priorities, busy}},
	{regexp.MustCompile(`asynchronously\.sched|continuous-scheduling-sleep|locality-delay-.*-ms`), []trait{timedScheduling}},
	{regexp.MustCompile(`vcores|\.cores|drf`), []trait{countsVcores}},
	{regexp.MustCompile(`(?i)label`), []trait{labels}},
	{regexp.MustCompile(`gpu`), []trait{gpus}},
	{regexp.MustCompile(`(?i)locality|fallback`), []trait{preferredHosts}},
	{regexp.MustCompile(`liveness|[.a-z]task\.timeout|network\.timeout|shuffle\.(io|connect|max)|(?i:fetch|ConsecutiveAttempts|maxNumFail)`), []trait{nodeLoss}},
	{regexp.MustCompile(`health|decommission|nodemanager\.(recovery|resourcemanager)`), []trait{nodeTrouble}},
	{regexp.MustCompile(`resourcemanager\.(recovery|work-preserving|connect)`), []trait{rmRestart}},
	{regexp.MustCompile(`\.ha\.|failover|zk`), []trait{rmRestart, standbyRM}},
	{regexp.MustCompile(`(?i)max-attempts|app.?attempts|validity|keep-containers|am-scheduling|(job|dag)\.recovery`), []trait{amCrash}},
	{regexp.MustCompile(`speculat`), []trait{stragglers}},
	{regexp.MustCompile(`(?i)maxattempts|failures|failed|blacklisting|excludeOn|reschedule|mapreduce\.task\.timeout`), []trait{failingTasks}},
	{regexp.MustCompile(`excludeOnFailure\..*\.|excludeOnFailure\.[tku]`), []trait{sparkExclusion}},
	{regexp.MustCompile(`(?i)[pv]mem|memory|container\.size|nodemanager.*monitor`), []trait{peakMemory}},
	{regexp.MustCompile(`cgroups|resource\.cpu\.enabled|physical-cpu|container-executor`), []trait{cgroups}},
	{regexp.MustCompile(`cached|rddBlocks|wait\.process`), []trait{sparkCaches}},
	{regexp.MustCompile(`shuffleTracking|periodicGC`), []trait{noShuffleService, busy}},
	{regexp.MustCompile(`^Tez.*session`), []trait{tezSessions}},
	{regexp.MustCompile(`hive\.server2`), []trait{sessionPool}},
}

// drawTraits returns those of a world in which s has a chance to matter.
func drawTraits(d dice, s setting) (has traits) {
	for each, probability := range usualChance {
		has[each] = d.chance(probability)
	}
	var needed traits
	for _, need := range needs {
		if !need.setting.MatchString(s.topic + ": " + s.Pattern) {
			continue
		}
		for _, each := range need.traits {
			has[each] = true
			needed[each] = true
		}
	}
	onlyCapacityHasIt := strings.HasPrefix(s.topic, "Capacity") || needed[labels]
	if onlyCapacityHasIt {
		has[fairScheduler] = false
	}
	has.reconcile()
	return has
}

// reconcile drops the traits that cannot go with the others, and adds those that they rest on.
func (has *traits) reconcile() {
	if has[fairScheduler] {
		has[labels] = false
	}
	if has[managedQueues] {
		has[createdQueues] = false
		has[mappings] = true
	}
	if has[sessionPool] {
		has[tezSessions] = true
		has[mappings] = false
		has[createdQueues] = false
	}
	if has[gpus] || has[cgroups] {
		has[countsVcores] = true
	}
}
