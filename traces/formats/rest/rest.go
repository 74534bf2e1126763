// Package rest imports saved replies of the ResourceManager's REST API, in JSON or XML, and what the
// ResourceManager has published of its applications to a Timeline Server.
package rest

import (
	"bufio"
	"cmp"
	"errors"
	"flag"
	"fmt"
	"io"
	"maps"
	"regexp"
	"slices"

	"yarnsim/internal/text/human"
	"yarnsim/traces"
	"yarnsim/traces/importer"
	"yarnsim/traces/rmreport"
)

// maxAppBytes bounds one application's entry, most of which is diagnostics and pending requests.
const maxAppBytes = 64 << 20

// headBytes is as much as the importer shows to recognize.
const headBytes = 64 << 10

// absent tells a startedTime that is missing from one that is 0.
const absent = -1

var appsReply = reply(`apps|app`)

// reply matches the start of a document whose root has one of the names.
func reply(names string) *regexp.Regexp {
	return regexp.MustCompile(`^\s*(\{\s*"(` + names + `)"\s*:\s*(\{|null)|(<\?.*?\?>\s*|(?s:<!--.*?-->)\s*)*<(` + names + `)[\s/>])`)
}

// StandbyText is what RMWebAppFilter answers, with a status of 200 or 307 by release and by case.
var StandbyText = regexp.MustCompile(`^\s*(This is standby RM|Can not find any active RM|There is no active RM)`)

// refusals are what gets saved in place of the list when the ResourceManager does not send it.
var refusals = []struct {
	sign    *regexp.Regexp
	message string
}{
	{StandbyText,
		"it is the answer of a standby ResourceManager, which has no applications; follow its redirect (curl -L), or ask the active one"},
	{regexp.MustCompile(`(?i)^\s*(<!doctype[^>]*>\s*)?<html(?s:.{0,500})<title>Error 40[13]`),
		"it is a server's refusal to answer without a login; fetch the list as a YARN administrator (curl --negotiate -u :)"},
	{regexp.MustCompile(reply(`RemoteException`).String() + `|^\s*\{\s*"exception"\s*:`), // the second is a Timeline Server's
		"it is an error that the server sent in place of the list; read it, and fetch the list again"},
}

// RefusalIn returns what is wrong if a file begins as a refusal does, and else nil.
func RefusalIn(head []byte) error {
	for _, refusal := range refusals {
		if refusal.sign.Match(head) {
			return errors.New(refusal.message)
		}
	}
	return nil
}

// Format returns the format of /ws/v1/cluster/apps. Several dumps give an application's demand over time.
func Format(*flag.FlagSet) importer.Format {
	return importer.Format{
		Name:      "ResourceManager REST",
		Recognize: recognize,
		Read:      read,
		Combine:   combine,
	}
}

func recognize(_ *importer.File, head []byte) bool {
	return appsReply.Match(head) || historyReply.Match(head) || isTimeline(head) || RefusalIn(head) != nil
}

// fromTimeline marks the parts that a Timeline Server gave. They are of this format, so that one of them can end
// an application that a dump shows as running.
var fromTimeline = importer.Basis{Trust: importer.Measured, Note: "time, queue and user, as kept by the Timeline Server"}

func combine(parts []importer.Part) importer.Part {
	var copies, originals []importer.Part
	for _, part := range parts {
		if part.Submission == fromTimeline {
			copies = append(copies, part)
		} else {
			originals = append(originals, part)
		}
	}
	// Of two that are level the later counts, and the copy lacks custom resources.
	combined := rmreport.Combine(append(copies, originals...))
	if len(originals) == 0 {
		combined.Submission = fromTimeline
	}
	return combined
}

func read(file *importer.File, out *importer.Output) error {
	content, err := file.Open()
	if err != nil {
		return err
	}
	defer content.Close()
	buffered := bufio.NewReaderSize(content, headBytes)
	head, _ := buffered.Peek(headBytes) // an error shows again in the reading
	if err := RefusalIn(head); err != nil {
		return err
	}
	list, decode := &reading{out: out, histories: map[string]*rmreport.History{}}, Decode
	switch {
	case isTimeline(head):
		list.basis, decode = fromTimeline, decodeTimeline
	case historyReply.Match(head):
		list.basis, decode = fromTimeline, decodeHistory
	}
	entry := &io.LimitedReader{R: buffered, N: maxAppBytes}
	err = decode(entry, func(report *rmreport.Report) error {
		entry.N = maxAppBytes
		return list.add(report)
	})
	switch {
	case entry.N <= 0:
		return fmt.Errorf("application %d of the list is longer than the limit of %d MiB", list.count+1, maxAppBytes>>20)
	case errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF):
		return fmt.Errorf("the reply breaks off at application %d of the list; save it again", list.count+1)
	case err != nil:
		return fmt.Errorf("application %d of the list: %w", list.count+1, err)
	}
	list.finish()
	return nil
}

// A reading is the import of one file.
type reading struct {
	out       *importer.Output
	basis     importer.Basis               // fromTimeline, or none
	histories map[string]*rmreport.History // so that memory follows the applications, and not the polls

	count, hidden, unended int
}

func (r *reading) add(report *rmreport.Report) error {
	if report.ID == "" || report.StartedMs < 0 {
		return errors.New("it lacks id or startedTime; save /ws/v1/cluster/apps as the ResourceManager sends it")
	}
	r.count++
	switch err := report.Check(); {
	case r.basis == fromTimeline && report.StartedMs == 0:
		r.out.Damagedf("%.80s cannot be replayed: the Timeline Server has lost its submission", report.ID)
	case r.basis == fromTimeline && report.FinishedMs == 0:
		r.unended++
	case report.StartedMs == 0:
		r.hidden++
	case err != nil:
		r.out.Damagedf("%.80s cannot be replayed: %v", report.ID, err)
	case r.histories[report.ID] == nil:
		r.histories[report.ID] = &rmreport.History{}
		fallthrough
	default:
		r.histories[report.ID].Add(report)
	}
	return nil
}

func (r *reading) finish() {
	// A server lists in no fixed order. Of two applications that share a millisecond, the lower number came first.
	byNumber := func(a, b string) int { return cmp.Or(cmp.Compare(len(a), len(b)), cmp.Compare(a, b)) }
	for _, id := range slices.SortedFunc(maps.Keys(r.histories), byNumber) {
		r.out.Add(importer.Part{App: traces.App{ID: id}, Submission: r.basis, Detail: r.histories[id]})
	}
	if r.count == 0 {
		r.out.Warnf("the list of applications is empty")
	}
	if r.hidden > 0 {
		r.out.Damagedf("the times of %d of its %s are 0, as the ResourceManager gives them to a user who may not view an application; "+
			"fetch the list as a YARN administrator (yarn.admin.acl)", r.hidden, human.Plural(r.count, "application"))
	}
	if r.unended > 0 { // such an entry stays for ever if the ResourceManager was restarted, so it tells no run time
		r.out.Warnf("passed over %s with no end, since the Timeline Server learns of the work only then; the ResourceManager's list has those that still run",
			human.Plural(r.unended, "application"))
	}
}
