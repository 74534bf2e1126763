package rumen

import (
	"testing"

	"yarnsim/traces/internal/importtest"
)

func TestAttemptsHaveTheirCountersWithoutTheCopying(t *testing.T) {
	const trace = `{"jobID": "job_1_1", "submitTime": 1000, "finishTime": 30000, "outcome": "SUCCESS", "jobMapMB": 512, "jobReduceMB": 1024,
		"mapTasks": [{"attempts": [
			{"result": "FAILED", "startTime": 1000, "finishTime": 3000, "shuffleFinished": -1, "reduceShuffleBytes": -1,
				"resourceUsageMetrics": {"cumulativeCpuUsage": 0, "physicalMemoryUsage": 0}},
			{"result": "SUCCESS", "startTime": 10000, "finishTime": 20000, "shuffleFinished": -1, "reduceShuffleBytes": -1,
				"resourceUsageMetrics": {"cumulativeCpuUsage": 5000, "physicalMemoryUsage": 629145600}}]}],
		"reduceTasks": [{"attempts": [
			{"result": "SUCCESS", "startTime": 15000, "finishTime": 30000, "shuffleFinished": 23000, "reduceShuffleBytes": 104857600}]}]}`
	importtest.CheckUsage(t, importtest.MustTexts(t, Format, "trace.json", trace).Workload.Apps[0],
		"map 2000ms cpu=1000 shuffle=0 peak=512",
		"map 10000ms cpu=5000 shuffle=0 peak=512",
		"reduce 7000ms cpu=? shuffle=100 peak=0")
}
