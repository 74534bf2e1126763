package jhist

import (
	"slices"
	"testing"

	"yarnsim/traces/internal/importtest"
)

func counted(cpuMs, fetchedMB, memoryMB int64) fields {
	return fields{"groups": []any{fields{"counts": []any{
		fields{"name": "CPU_MILLISECONDS", "value": cpuMs},
		fields{"name": "REDUCE_SHUFFLE_BYTES", "value": fetchedMB << 20},
		fields{"name": "PHYSICAL_MEMORY_BYTES", "value": memoryMB << 20},
	}}}}
}

func submitted(maps, reduces int) []record {
	return []record{{"JOB_SUBMITTED", fields{"jobid": "job_1_1", "submitTime": epoch}}, {"JOB_INITED", fields{"totalMaps": maps, "totalReduces": reduces}}}
}

func checkUsage(t *testing.T, records []record, want ...string) {
	t.Helper()
	conf := confOf("mapreduce.map.memory.mb", "1000", "mapreduce.reduce.memory.mb", "2000")
	for _, content := range []string{asJSON(records), asBinary(t, records)} {
		importtest.CheckUsage(t, importtest.MustTexts(t, Format, "job", content, "job_1_1_conf.xml", conf).Workload.Apps[0], want...)
	}
}

func TestAttemptsHaveTheirCountersWithoutTheCopying(t *testing.T) {
	checkUsage(t, slices.Concat(submitted(2, 3),
		ran("MAP", "m_0_0", 0, 10_000, "FINISHED", fields{"counters": counted(9000, 0, 300)}),
		ran("MAP", "m_1_0", 0, 2000, "FAILED", nil),
		ran("MAP", "m_1_1", 50_000, 60_000, "FINISHED", fields{"counters": counted(7000, 0, 400)}),
		ran("REDUCE", "r_0_0", 11_000, 70_000, "FINISHED", fields{"shuffleFinishTime": epoch + 64_000, "counters": counted(20_000, 900, 2040)}),
		ran("REDUCE", "r_1_0", 11_000, 70_000, "FINISHED", fields{"shuffleFinishTime": epoch + 64_000, "counters": counted(1000, 1, 100)}),
		ran("REDUCE", "r_2_0", 70_000, 80_000, "FINISHED", fields{"shuffleFinishTime": epoch + 73_000, "counters": counted(0, 900, 0)}),
		[]record{{"JOB_FINISHED", fields{"finishTime": epoch + 80_000}}}),
		"map 10000ms cpu=9000 shuffle=0 peak=400",
		"map 2000ms cpu=1600 shuffle=0 peak=400",
		"map 10000ms cpu=7000 shuffle=0 peak=400",
		"reduce 6000ms cpu=6000 shuffle=900 peak=2000",
		"reduce 9900ms cpu=1000 shuffle=1 peak=2000",
		"reduce 7000ms cpu=? shuffle=900 peak=2000")
}

func TestTheTasksThatAKilledJobHadLeftUseAsMuchAsTheOthers(t *testing.T) {
	checkUsage(t, slices.Concat(submitted(0, 5),
		ran("REDUCE", "r_0_0", 0, 2000, "FINISHED", fields{"shuffleFinishTime": epoch + 1000, "counters": counted(500, 100, 0)}),
		ran("REDUCE", "r_1_0", 0, 4000, "FINISHED", fields{"shuffleFinishTime": epoch + 1000, "counters": counted(2500, 300, 0)}),
		[]record{{"JOB_KILLED", fields{"finishTime": epoch + 5000}}}),
		"reduce 1000ms cpu=500 shuffle=100 peak=0",
		"reduce 3000ms cpu=2500 shuffle=300 peak=0",
		"reduce 2000ms cpu=1500 shuffle=200 peak=0")
}

func TestAFailedAttemptsCountersAreReadFromTheirWrapperInJSON(t *testing.T) {
	wrapped := fields{"org.apache.hadoop.mapreduce.jobhistory.JhCounters": counted(700, 0, 0)}
	records := slices.Concat(submitted(1, 0), ran("MAP", "m_0_0", 0, 2000, "FAILED", fields{"counters": wrapped}),
		[]record{{"JOB_FAILED", fields{"finishTime": epoch + 2000}}})
	importtest.CheckUsage(t, importtest.MustTexts(t, Format, "job", asJSON(records)).Workload.Apps[0], "map 2000ms cpu=700 shuffle=0 peak=0")
}
