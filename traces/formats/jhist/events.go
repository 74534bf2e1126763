package jhist

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"sync"

	"github.com/twmb/avro"
)

const (
	jsonVersion   = "Avro-Json"
	binaryVersion = "Avro-Binary"
	// maxEventBytes bounds an event and the schema. Real ones have a few kilobytes.
	maxEventBytes = 16 << 20
)

// errCutShort means that the file ends within an event, as that of a job in progress may.
var errCutShort = errors.New("it breaks off within an event")

// An event holds the fields that matter of every kind of record; each kind fills its own.
type event struct {
	JobID          string   `avro:"jobid"`
	JobName        string   `avro:"jobName"`
	UserName       string   `avro:"userName"`
	JobQueueName   string   `avro:"jobQueueName"`
	SubmitTime     int64    `avro:"submitTime"`
	StartTime      int64    `avro:"startTime"`
	LaunchTime     int64    `avro:"launchTime"`
	FinishTime     int64    `avro:"finishTime"`
	TotalMaps      int64    `avro:"totalMaps"`
	TotalReduces   int64    `avro:"totalReduces"`
	Uberized       bool     `avro:"uberized"`
	TaskID         string   `avro:"taskid"`
	TaskType       string   `avro:"taskType"`
	AttemptID      string   `avro:"attemptId"`
	SplitLocations string   `avro:"splitLocations"`
	ShuffleFinish  int64    `avro:"shuffleFinishTime" json:"shuffleFinishTime"`
	Error          string   `avro:"error"`
	TotalCounters  counters `avro:"totalCounters"`
	Counters       counters `avro:"counters"`

	WorkflowID          optional `avro:"workflowId"`
	WorkflowNodeName    optional `avro:"workflowNodeName"`
	WorkflowAdjacencies optional `avro:"workflowAdjacencies"`
}

type counters struct {
	Groups []struct {
		Counts []struct {
			Name  string `avro:"name"`
			Value int64  `avro:"value"`
		} `avro:"counts"`
	} `avro:"groups"`
	// Wrapped is where JSON has those of an attempt that did not succeed, since they are optional.
	Wrapped *counters `avro:"-" json:"org.apache.hadoop.mapreduce.jobhistory.JhCounters"`
}

func (c counters) value(name string) int64 {
	if c.Wrapped != nil {
		return c.Wrapped.value(name)
	}
	for _, group := range c.Groups {
		for _, count := range group.Counts {
			if count.Name == name {
				return count.Value
			}
		}
	}
	return 0
}

// An optional is a string that later releases wrap in JSON as {"string": ...}.
type optional string

func (o *optional) UnmarshalJSON(text []byte) error {
	if text[0] == '{' {
		return json.Unmarshal(text, &struct{ String *string }{(*string)(o)})
	}
	return json.Unmarshal(text, (*string)(o))
}

// readEvents calls handle with each event of a history file, in order. The event is valid only during the call.
func readEvents(r io.Reader, handle func(kind string, e *event)) error {
	in := bufio.NewScanner(r)
	in.Buffer(nil, maxEventBytes)
	var header [2]string
	var decode func(data []byte, atEOF bool) (int, []byte, error)
	in.Split(func(data []byte, atEOF bool) (int, []byte, error) {
		if decode == nil {
			return bufio.ScanLines(data, atEOF)
		}
		return decode(data, atEOF)
	})
	for i := range header {
		if !in.Scan() {
			return errors.Join(errors.New("it has no schema in line 2"), in.Err())
		}
		header[i] = in.Text()
	}
	if header[0] != binaryVersion {
		return readJSON(in, handle)
	}
	schema, err := parseSchema(header[1])
	if err != nil {
		return fmt.Errorf("line 2: %w", err)
	}
	var record binaryRecord
	decode = record.splitter(schema)
	n := 1
	for ; in.Scan(); n++ {
		handle(record.Type, &record.Event)
	}
	return failure(in.Err(), "event", n)
}

func readJSON(in *bufio.Scanner, handle func(string, *event)) error {
	line := 3
	for ; in.Scan(); line++ {
		text := bytes.TrimSpace(in.Bytes())
		if len(text) == 0 {
			continue
		}
		var record struct {
			Type  string
			Event map[string]event // by the record's name
		}
		if err := json.Unmarshal(text, &record); err != nil {
			if syntax, ok := errors.AsType[*json.SyntaxError](err); ok && syntax.Offset == int64(len(text)) && !in.Scan() {
				return failure(errors.Join(errCutShort, in.Err()), "line", line)
			}
			return failure(err, "line", line)
		}
		for _, e := range record.Event {
			handle(record.Type, &e)
		}
	}
	return failure(in.Err(), "line", line)
}

type binaryRecord struct {
	Type  string `avro:"type"`
	Event event  `avro:"event"`
}

// splitter finds where each record ends in the only way there is: by decoding it, into b.
func (b *binaryRecord) splitter(schema *avro.Schema) bufio.SplitFunc {
	return func(data []byte, atEOF bool) (int, []byte, error) {
		if len(data) == 0 {
			return 0, nil, nil
		}
		*b = binaryRecord{}
		rest, err := schema.Decode(data, b, avro.SkipUnknown())
		_, short := errors.AsType[*avro.ShortBufferError](err)
		switch {
		case err == nil && len(rest) == len(data):
			return 0, nil, errors.New("the schema in line 2 describes no event")
		case err == nil:
			return len(data) - len(rest), data[:len(data)-len(rest)], nil
		case !atEOF: // lengths are checked against what is left, so any error may mean too little data
			return 0, nil, nil
		case short:
			return 0, nil, errCutShort
		default:
			return 0, nil, err
		}
	}
}

func failure(err error, unit string, n int) error {
	switch {
	case err == nil:
		return nil
	case errors.Is(err, bufio.ErrTooLong):
		return fmt.Errorf("%s %d is damaged, or longer than the limit of %d MiB", unit, n, maxEventBytes>>20)
	default:
		return fmt.Errorf("%s %d: %w", unit, n, err)
	}
}

// lastSchema saves parsing it again, since the files of one cluster share theirs.
var lastSchema struct {
	sync.Mutex
	text   string
	parsed *avro.Schema
}

func parseSchema(text string) (*avro.Schema, error) {
	lastSchema.Lock()
	defer lastSchema.Unlock()
	if lastSchema.parsed == nil || lastSchema.text != text {
		parsed, err := avro.Parse(text)
		if err != nil {
			return nil, err
		}
		lastSchema.text, lastSchema.parsed = text, parsed
	}
	return lastSchema.parsed, nil
}
