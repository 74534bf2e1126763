package usage_test

import (
	"testing"

	"yarnsim/traces"
	"yarnsim/traces/internal/importtest"
	"yarnsim/traces/internal/usage"
)

const mb = 1 << 20

func appOf(works ...usage.Work) traces.App {
	app := traces.App{Tasks: make([]traces.Tasks, len(works))}
	for i, work := range works {
		app.Tasks[i].Stage = "s"
		work.Fill(&app.Tasks[i])
	}
	return app
}

func TestOnlyTheFetchThatBytesExplainIsTakenOut(t *testing.T) {
	importtest.CheckUsage(t, appOf(usage.Works([]usage.Attempt{
		{WorkMs: 9000, FetchMs: 2000, Bytes: 500 * mb},
		{WorkMs: 9000, FetchMs: 2000, Bytes: 5 * mb},
		{WorkMs: 9000, FetchMs: 2000, Bytes: 700},
		{WorkMs: 9000, FetchMs: 2000, Bytes: -1},
		{WorkMs: 9000, FetchMs: -50, Bytes: 500 * mb},
		{WorkMs: 1000, FetchMs: 2000, Bytes: 123_456 * mb},
	}, 1)...),
		"s 7000ms cpu=? shuffle=500 peak=0",
		"s 8500ms cpu=? shuffle=5 peak=0",
		"s 9000ms cpu=? shuffle=0.0006676 peak=0",
		"s 9000ms cpu=? shuffle=0 peak=0",
		"s 9000ms cpu=? shuffle=500 peak=0",
		"s 0ms cpu=? shuffle=123500 peak=0")
}

func TestCPUTimeStaysAsFarAsItFitsTheWorkThatIsLeft(t *testing.T) {
	importtest.CheckUsage(t, appOf(usage.Works([]usage.Attempt{
		{RanMs: 60_000, WorkMs: 1000, CPUMs: 1500},
		{RanMs: 60_000, WorkMs: 1000, CPUMs: 9000},
		{RanMs: 2000, WorkMs: 1000, CPUMs: 10_000},
		{RanMs: 2000, WorkMs: 0, CPUMs: 500},
		{RanMs: 10, WorkMs: 10, CPUMs: 1e9},
		{RanMs: 10, WorkMs: 10, CPUMs: 0.2},
	}, 2)...),
		"s 1000ms cpu=1500 shuffle=0 peak=0",
		"s 1000ms cpu=2000 shuffle=0 peak=0",
		"s 1000ms cpu=5000 shuffle=0 peak=0",
		"s 0ms cpu=0 shuffle=0 peak=0",
		"s 10ms cpu=1280 shuffle=0 peak=0",
		"s 10ms cpu=0 shuffle=0 peak=0")
}

func TestOnlyAFailedAttemptBorrowsItsCPUTime(t *testing.T) {
	failed := usage.Attempt{RanMs: 400, WorkMs: 400, Failed: true}
	works := usage.Works([]usage.Attempt{failed, {RanMs: 1000, WorkMs: 1000}, {RanMs: 1000, WorkMs: 1000, CPUMs: 250}}, 1)
	importtest.CheckUsage(t, appOf(works...), "s 400ms cpu=100 shuffle=0 peak=0", "s 1000ms cpu=? shuffle=0 peak=0")
	importtest.CheckUsage(t, appOf(usage.Works([]usage.Attempt{failed}, 1)...), "s 400ms cpu=? shuffle=0 peak=0")
}

func TestAMeanIsAsBusyAsTheWorksThatWereMeasured(t *testing.T) {
	works := usage.Works([]usage.Attempt{{RanMs: 1000, WorkMs: 1000, CPUMs: 500, Bytes: 3 * mb}, {RanMs: 3000, WorkMs: 3000, Bytes: mb}}, 1)
	importtest.CheckUsage(t, appOf(usage.Mean(works)), "s 2000ms cpu=1000 shuffle=2 peak=0")
}
