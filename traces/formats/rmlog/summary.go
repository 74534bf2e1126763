package rmlog

import (
	"cmp"
	"encoding/json"
	"strconv"
	"strings"

	"yarnsim/traces/rmreport"
)

// parseSummary reads the key=value pairs of a summary line, of which later releases write more.
func parseSummary(text string) (*rmreport.Report, error) {
	fields := splitSummary(text)
	var err error
	number := func(key string) int64 {
		n, wrong := strconv.ParseInt(cmp.Or(fields[key], "0"), 10, 64)
		if wrong != nil {
			err = missing(key)
		}
		return n
	}
	report := &rmreport.Report{
		ID: fields["appId"], Name: fields["name"], User: fields["user"], Queue: fields["queue"],
		State: fields["state"], FinalStatus: fields["finalStatus"], Type: fields["applicationType"],
		Tags: fields["applicationTags"], Label: fields["applicationNodeLabel"],
		StartedMs: number("startTime"), FinishedMs: number("finishTime"),
		MemorySeconds: number("memorySeconds"), VCoreSeconds: number("vcoreSeconds"),
		PreemptedMemorySeconds: number("preemptedMemorySeconds"), PreemptedVCoreSeconds: number("preemptedVcoreSeconds"),
	}
	// It is written as "2048 MB-seconds, 2 vcore-seconds, 1 yarn.io/gpu-seconds".
	for item := range strings.SplitSeq(fields["resourceSeconds"], ", ") {
		total, name, _ := strings.Cut(strings.TrimSuffix(item, "-seconds"), " ")
		if name != "" && name != "MB" && name != "vcore" {
			report.ResourceSeconds.Entries = append(report.ResourceSeconds.Entries, rmreport.Total{Key: name, Value: json.Number(total)})
		}
	}
	if _, given := fields["launchTime"]; given {
		report.LaunchMs = new(number("launchTime"))
	}
	switch {
	case report.StartedMs <= 0:
		return nil, missing("startTime")
	case !report.Ended():
		return nil, missing("finishTime")
	}
	return report, cmp.Or(err, report.Check())
}

// splitSummary undoes the escapes: a backslash before a comma, an equals sign or itself, and \n and \r.
func splitSummary(text string) map[string]string {
	fields := map[string]string{}
	var key string
	var piece strings.Builder
	take := func() string {
		defer piece.Reset()
		return piece.String()
	}
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case c == '\\' && i+1 < len(text):
			i++
			switch text[i] {
			case 'n':
				piece.WriteByte('\n')
			case 'r':
				piece.WriteByte('\r')
			default:
				piece.WriteByte(text[i])
			}
		case c == '=' && key == "":
			key = take()
		case c == ',':
			fields[key], key = take(), ""
		default:
			piece.WriteByte(c)
		}
	}
	fields[key] = take()
	return fields
}
