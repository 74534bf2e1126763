package rest

import (
	"bufio"
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"regexp"

	"yarnsim/traces/rmreport"
)

// historyReply matches the Timeline Server's /ws/v1/applicationhistory/apps, and its page of one application.
// DynoYARN's lines begin with appId too.
var historyReply = regexp.MustCompile(`^\s*(\{\s*"app"\s*:\s*\[|\{\s*"appId"\s*:(?s:.*?)"appState"\s*:|(<\?.*?\?>\s*)?(<apps>\s*)?<app>\s*<appId>)`)

// A historyApp is Hadoop's AppInfo of that service. It shares most of its names with the ResourceManager's.
type historyApp struct {
	rmreport.Report
	AppID          string `json:"appId" xml:"appId"`
	AppType        string `json:"type" xml:"type"`
	AppState       string `json:"appState" xml:"appState"`
	FinalAppStatus string `json:"finalAppStatus" xml:"finalAppStatus"`
	// SubmittedMs stands in where the event of the start is lost.
	SubmittedMs int64 `json:"submittedTime" xml:"submittedTime"`
	// These read "2457600 MB-seconds, 1200 vcore-seconds". Older releases leave them out.
	Allocation string `json:"aggregateResourceAllocation" xml:"aggregateResourceAllocation"`
	Preempted  string `json:"aggregatePreemptedResourceAllocation" xml:"aggregatePreemptedResourceAllocation"`
}

func decodeHistory(replies io.Reader, add func(*rmreport.Report) error) error {
	convert := func(app *historyApp) error {
		report, err := app.report()
		if err != nil {
			return err
		}
		return add(report)
	}
	buffered := bufio.NewReader(replies)
	if opensWith(buffered, "<") {
		return decodeXML(buffered, historyApp{}, convert)
	}
	start, _ := buffered.Peek(buffered.Size()) // an error shows again in the reading
	d := json.NewDecoder(buffered)
	next := func() error { return decodeOne(d, historyApp{}, convert) }
	if !historyList.Match(start) {
		return eachReply(d, next)
	}
	return eachReply(d, func() error {
		return eachKey(d, func(string) error { return eachItem(d, '[', next) })
	})
}

var historyList = regexp.MustCompile(`^\s*\{\s*"app"`)

func (a *historyApp) report() (report *rmreport.Report, err error) {
	r := a.Report
	r.ID, r.Type, r.State, r.FinalStatus = a.AppID, a.AppType, a.AppState, a.FinalAppStatus
	if r.StartedMs == 0 {
		r.ElapsedMs = 0 // it counts from 1970
	}
	r.StartedMs = cmp.Or(r.StartedMs, a.SubmittedMs)
	if r.LaunchMs != nil && *r.LaunchMs == 0 && a.Allocation == "" { // not published, as opposed to never launched
		r.LaunchMs = nil
	}
	r.MemorySeconds, r.VCoreSeconds, err = resourceSeconds(a.Allocation)
	if err != nil {
		return nil, err
	}
	r.PreemptedMemorySeconds, r.PreemptedVCoreSeconds, err = resourceSeconds(a.Preempted)
	return &r, err
}

func resourceSeconds(text string) (memory, vcores int64, err error) {
	if text == "" {
		return 0, 0, nil
	}
	if _, err := fmt.Sscanf(text, "%d MB-seconds, %d vcore-seconds", &memory, &vcores); err != nil {
		return 0, 0, fmt.Errorf("%.80q is not of the form \"2048 MB-seconds, 2 vcore-seconds\"", text)
	}
	return memory, vcores, nil
}
