package livecluster

import (
	"bufio"
	"bytes"
	"cmp"
	"compress/gzip"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"yarnsim/internal/files/input"
	"yarnsim/internal/hadoopconf"
	"yarnsim/internal/text/human"
	"yarnsim/traces/formats/collected"
	"yarnsim/traces/formats/rest"
	"yarnsim/traces/importer"
	"yarnsim/traces/rmreport"
)

// A savedReply is a file that holds one of a ResourceManager's pages.
type savedReply struct {
	path     string
	modified time.Time
	momentMs int64 // of a list of applications: the latest time in it
}

// savedPages has one reply for each page, by the last word of the page's path.
type savedPages map[string]savedReply

// ReadSaved returns the snapshot in replies that were saved from a ResourceManager. The paths are files, or folders
// with such files directly in them. Of several replies of one kind it takes the latest. If there is no list of
// applications, Replies has none. A folder of 'yarnsim collect' gives its last poll.
func ReadSaved(paths ...string) (*Snapshot, error) {
	if at := slices.IndexFunc(paths, collected.IsFolder); at >= 0 && len(paths) > 1 {
		return nil, fmt.Errorf("%s is a collected folder, which has the whole present; earlier runs go after --history", paths[at])
	} else if at >= 0 {
		return readCollected(paths[at])
	}
	if err := checkSaved(paths); err != nil {
		return nil, err
	}
	found, err := findSaved(paths)
	if err != nil {
		return nil, err
	}
	saved := latestOf(found)
	if len(saved) == 0 {
		return nil, fmt.Errorf("%s: there is no saved reply of a ResourceManager, such as that of %s", strings.Join(paths, ", "), AppsPage)
	}
	s := readCluster(saved)
	if saved.has(AppsPage) {
		apps, err := saved.get(AppsPage)
		if err != nil {
			return nil, err
		}
		s.Replies = slices.Insert(s.Replies, 0, importer.Reply{Name: saved.name(AppsPage), Body: apps})
		s.Saved, s.Doubts = saved["apps"].modified, saved.checkList()
		s.Warnings = append(s.Warnings, s.Doubts...)
	}
	return s, nil
}

// pageName matches the name of a file that is meant to hold one of the pages that describe the present.
var pageName = regexp.MustCompile(`(^|[-_.])(apps|nodes|scheduler)\.(json|xml)(\.gz)?$`)

// checkSaved refuses a file that is named, or is called as a reply is, and holds none. To pass it over would change the answer.
func checkSaved(paths []string) error {
	files, err := filesIn(paths)
	for _, file := range files {
		name := filepath.Base(file.path)
		isMeant := slices.Contains(paths, file.path) || pageName.MatchString(name) && name != hadoopconf.CapacityFile && name != hadoopconf.FairFile
		if !isMeant {
			continue
		}
		switch head, _ := readUnpacked(file.path, headBytes); {
		case rest.PageOf(head) != "":
		case rest.RefusalIn(head) != nil:
			return fmt.Errorf("%s: %w", file.path, rest.RefusalIn(head))
		case len(bytes.TrimSpace(head)) == 0:
			return fmt.Errorf("%s: it is empty; save the reply again", file.path)
		case bytes.HasPrefix(head, []byte("HTTP/")):
			return fmt.Errorf("%s: it begins with the headers of the reply; save it again, without curl's -i", file.path)
		default:
			return fmt.Errorf("%s: there is no saved reply of a ResourceManager in it; earlier runs go after --history", file.path)
		}
	}
	return err
}

// headBytes is as much of a file as tells which page it is.
const headBytes = 4 << 10

// ReadSavedCluster is ReadSaved without the applications, for any paths: it returns nil if they hold neither
// the nodes nor the scheduler. The warnings are about the list of applications.
func ReadSavedCluster(paths ...string) (_ *Snapshot, warnings []string, err error) {
	found, err := findSaved(paths)
	if err != nil || len(found) == 1 && found["apps"] != nil { // finding the latest of many lists takes as long as their import
		return nil, nil, err
	}
	saved := latestOf(found)
	if !saved.has(NodesPage) && !saved.has(SchedulerPage) {
		return nil, saved.checkList(), nil
	}
	return readCluster(saved), saved.checkList(), nil
}

// checkList sets the list of applications against the counts that were saved with it. Only a wide gap
// tells, and even that is no proof: they are of two moments, and the list may have been asked with a filter.
func (p savedPages) checkList() (warnings []string) {
	statistics, _ := p.get(statisticsPage) // what is missing counts none
	metrics, _ := p.get(MetricsPage)
	var page struct {
		ClusterMetrics struct{ AppsRunning, AppsPending int }
	}
	_ = json.Unmarshal(metrics, &page)
	counted := max(countIn(statistics, nil).all, page.ClusterMetrics.AppsRunning+page.ClusterMetrics.AppsPending)
	if counted == 0 {
		return nil
	}
	list, err := p.get(AppsPage)
	listed := 0
	if err != nil || rest.Decode(bytes.NewReader(list), func(*rmreport.Report) error { listed++; return nil }) != nil {
		return nil // whoever reads the list says so
	}
	if counted-listed <= max(2, counted/10) {
		return nil
	}
	return []string{fmt.Sprintf("%s lists %s, but the ResourceManager counted at least %d; unless you asked for only some, it hid the others "+
		"(yarn.webapp.filter-entity-list-by-user), so save the list as a YARN administrator", p.name(AppsPage), human.Plural(listed, "application"), counted)}
}

func (p savedPages) has(page string) bool { return p[path.Base(page)].path != "" }

func (p savedPages) name(page string) string { return cmp.Or(p[path.Base(page)].path, page) }

func (p savedPages) get(page string) ([]byte, error) {
	reply, found := p[path.Base(page)]
	switch {
	case !found && page == ConfPage:
		return nil, fmt.Errorf("no reply of %s was saved", page)
	case !found:
		return nil, fmt.Errorf("no reply of %s was saved in JSON", page)
	}
	input.Note(reply.path)
	body, err := readUnpacked(reply.path, maxReplyBytes+1)
	if err == nil && len(body) > maxReplyBytes {
		err = fmt.Errorf("it is longer than the limit of %d MiB", maxReplyBytes>>20)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", reply.path, err)
	}
	return body, nil
}

// findSaved returns the replies by the last word of their page.
func findSaved(paths []string) (map[string][]savedReply, error) {
	files, err := filesIn(paths)
	if err != nil {
		return nil, err
	}
	byPage := map[string][]savedReply{}
	for _, file := range files {
		head, _ := readUnpacked(file.path, headBytes) // what cannot be read has no sign
		page := rest.PageOf(head)
		isRead := !hadoopconf.IsXML(head) || page == "apps" || page == "info" || page == "conf"
		if page != "" && isRead && !strings.HasPrefix(filepath.Base(file.path), "job_") { // a job's settings look like /conf
			byPage[page] = append(byPage[page], file)
		}
	}
	return byPage, nil
}

func latestOf(byPage map[string][]savedReply) savedPages {
	saved := savedPages{}
	if lists := byPage["apps"]; len(lists) > 0 {
		saved["apps"] = latestList(lists)
	}
	for page, replies := range byPage {
		if page != "apps" {
			saved[page] = savedWith(saved["apps"], page, replies)
		}
	}
	return saved
}

func filesIn(paths []string) (files []savedReply, err error) {
	for _, name := range paths {
		info, err := os.Stat(name)
		if failure, ok := errors.AsType[*fs.PathError](err); ok {
			return nil, fmt.Errorf("%s: %w", name, failure.Err)
		}
		names := []string{name}
		if info.IsDir() {
			entries, err := os.ReadDir(name)
			if err != nil {
				return nil, err
			}
			for _, entry := range entries {
				names = append(names, filepath.Join(name, entry.Name()))
			}
		}
		for _, name := range names {
			if info, err := os.Stat(name); err == nil && info.Mode().IsRegular() {
				files = append(files, savedReply{path: name, modified: info.ModTime()})
			}
		}
	}
	return files, nil
}

func compareAge(a, b savedReply) int {
	return cmp.Or(cmp.Compare(a.momentMs, b.momentMs), a.modified.Compare(b.modified), cmp.Compare(a.path, b.path))
}

// latestList goes by the times inside, since copying changes those of the files.
func latestList(lists []savedReply) savedReply {
	if len(lists) == 1 {
		return lists[0]
	}
	for i := range lists {
		list := &lists[i]
		body, _ := readUnpacked(list.path, maxReplyBytes) // a damaged list counts as far as it goes
		_ = rest.Decode(bytes.NewReader(body), func(report *rmreport.Report) error {
			list.momentMs = max(list.momentMs, report.LatestMs())
			return nil
		})
	}
	return slices.MaxFunc(lists, compareAge)
}

// savedWith returns the reply that is named like the list of applications, as 0900-nodes.json is like 0900-apps.json,
// or else the newest. Most pages do not say when they were made.
func savedWith(list savedReply, word string, replies []savedReply) savedReply {
	stem := func(name string) string {
		name = strings.TrimSuffix(name, ".gz")
		return strings.TrimSuffix(name, filepath.Ext(name))
	}
	folder, name := filepath.Split(stem(list.path))
	twin := folder + strings.Replace(name, "apps", word, 1)
	if at := slices.IndexFunc(replies, func(reply savedReply) bool { return stem(reply.path) == twin }); at >= 0 {
		return replies[at]
	}
	return slices.MaxFunc(replies, compareAge)
}

// readUnpacked returns the start of a file, without gzip or a byte order mark. To look at a file does not make it an input.
func readUnpacked(name string, limit int64) ([]byte, error) {
	file, err := os.Open(name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	buffered := bufio.NewReader(file)
	var content io.Reader = buffered
	if magic, _ := buffered.Peek(2); string(magic) == "\x1f\x8b" {
		content, err = gzip.NewReader(buffered)
		if err != nil {
			return nil, err
		}
	}
	return io.ReadAll(io.LimitReader(transform.NewReader(content, unicode.BOMOverride(transform.Nop)), limit))
}
