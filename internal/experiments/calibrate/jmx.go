package calibrate

import (
	"bufio"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"

	"yarnsim/internal/hadoopconf/queuepath"
	"yarnsim/traces/importer"
)

const (
	beanPrefix = "Hadoop:service=ResourceManager,name="
	// maxDumpBytes bounds one dump, which has some beans for each queue, partition and user.
	maxDumpBytes = 512 << 20
)

var (
	dumpSign = regexp.MustCompile(`^\s*\{\s*"beans"\s*:`)
	// epochInName is seconds or milliseconds, from 2011 to 2039.
	epochInName = regexp.MustCompile(`(?:^|\D)((?:1[3-9]|2[01])\d{8})(\d{3})?(?:\D|$)`)

	errNoMoment = errors.New("nothing tells when this dump was made: it lacks the bean java.lang:type=Runtime; " +
		"save all of /jmx, or save each dump under a name with its epoch time, as in jmx-$(date +%s).json")
)

// A bean has the attributes of those that matter here.
type bean struct {
	Name string `json:"name"`
	// Title is not used. Without it, the attribute Name would be read in place of name.
	Title                  any    `json:"Name"`
	Queue                  string `json:"tag.Queue"`
	AllocatedMB, PendingMB float64
	StartTime, Uptime      int64  // of the JVM
	State                  string // of the ResourceManager
}

type dump struct{ Beans []bean }

// readDumps reads a file with one dump or with several in a row, or the files of that kind in a folder.
func readDumps(ctx context.Context, path string) (readings []Reading, err error) {
	err = importer.Each(ctx, path, func(file *importer.File) error {
		content, err := file.Open()
		if err != nil {
			return err
		}
		defer content.Close()
		buffered := bufio.NewReader(content)
		if head, _ := buffered.Peek(buffered.Size()); !dumpSign.Match(head) { // an error shows again in the reading
			return nil
		}
		more, err := decodeDumps(buffered, filepath.Base(file.Name))
		readings = append(readings, more...)
		return err
	})
	if err == nil && len(readings) == 0 {
		err = fmt.Errorf("%s: there are no metrics of queues; name a folder of 'yarnsim collect', or saved dumps of the active ResourceManager's /jmx", path)
	}
	return readings, err
}

func decodeDumps(content io.Reader, name string) (readings []Reading, err error) {
	limited := &io.LimitedReader{R: content}
	decoder := json.NewDecoder(limited)
	isNameUsed := false
	for number := 1; ; number++ {
		var d dump
		limited.N = maxDumpBytes
		err := decoder.Decode(&d)
		if err == io.EOF {
			return readings, nil
		}
		// Other beans may have attributes of the same names and of other types.
		if _, isOtherType := errors.AsType[*json.UnmarshalTypeError](err); err != nil && !isOtherType {
			return nil, fmt.Errorf("dump %d breaks off, is no JSON, or is longer than %d MiB; remove it", number, maxDumpBytes>>20)
		}
		reading := d.reading()
		if len(reading.Queues) == 0 {
			continue
		}
		if reading.AtMs == 0 && !isNameUsed {
			reading.AtMs, isNameUsed = momentInName(name), true
		}
		if reading.AtMs == 0 {
			return nil, errNoMoment
		}
		readings = append(readings, reading)
	}
}

// momentInName returns 0 if there is none.
func momentInName(name string) int64 {
	match := epochInName.FindStringSubmatch(name)
	if match == nil {
		return 0
	}
	ms, _ := strconv.ParseInt(match[1]+cmp.Or(match[2], "000"), 10, 64) // they are digits
	return ms
}

// reading has no queues if the dump is of a standby, or of another daemon.
func (d dump) reading() Reading {
	reading := Reading{Queues: map[string]Use{}}
	for _, b := range d.Beans {
		switch {
		case b.Name == "java.lang:type=Runtime" && b.StartTime > 0:
			reading.AtMs = b.StartTime + b.Uptime
		case b.Name == beanPrefix+"RMInfo" && b.State != "active":
			return Reading{}
		case b.countsForQueue():
			reading.Queues[b.Queue] = reading.Queues[b.Queue].plus(Use{max(int64(b.AllocatedMB), 0), max(int64(b.PendingMB), 0)})
		}
	}
	for _, b := range d.Beans {
		delete(reading.Queues, queuepath.Parent(b.Queue))
	}
	return reading
}

// countsForQueue leaves out the beans that repeat others. Where there are PartitionQueueMetrics, QueueMetrics
// counts only the default partition.
func (b bean) countsForQueue() bool {
	name, isManagers := strings.CutPrefix(b.Name, beanPrefix)
	if !isManagers || b.Queue == "" || strings.Contains(name, ",user=") {
		return false
	}
	return strings.HasPrefix(name, "QueueMetrics,") || strings.HasPrefix(name, "PartitionQueueMetrics,") && !strings.Contains(name, ",partition=,")
}
