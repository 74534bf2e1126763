package traces

import "strconv"

// A Latency is the name of a setting that an application may also carry as a property of its own,
// where its history says how long that step took.
type Latency string

// The latencies.
const (
	AMLaunch        Latency = "yarnsim.am.launch-ms"
	ContainerLaunch Latency = "yarnsim.container.launch-ms"
	AMFinish        Latency = "yarnsim.am.finish-ms"
	AMExit          Latency = "yarnsim.am.exit-ms"
	// JVMStart is the part of a MapReduce task's duration in which its JVM starts. That is computing which its cpu_ms leaves out.
	JVMStart Latency = "yarnsim.mapreduce.jvm-start-ms"
)

// For returns the setting that holds for the applications of one type which have no value of their own.
func (l Latency) For(appType string) string { return string(l) + "." + appType }

// longestLaunchMs is how long the ResourceManager waits, by default, for an AM to register.
const longestLaunchMs = 600_000

// KeepLatency records a latency that was measured. One that cannot be so comes from clocks that disagree, and is dropped.
func (a *App) KeepLatency(latency Latency, ms int64) {
	if ms < 0 || latency == AMLaunch && ms > longestLaunchMs {
		return
	}
	if a.Conf == nil {
		a.Conf = map[string]string{}
	}
	a.Conf[string(latency)] = strconv.FormatInt(ms, 10)
}
