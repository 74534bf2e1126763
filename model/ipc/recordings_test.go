package ipc

import (
	"compress/gzip"
	"flag"
	"io"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"yarnsim/model"
	"yarnsim/sim"
)

var recordings = flag.String("recordings", "testdata", "the folder with the recordings that conformance/hadoop/ipc has made")

// replay calls play for each case of a recording, with its settings and the fields of its other lines.
func replay(t *testing.T, name string, play func(t *testing.T, settings *model.Settings, lines [][]string)) {
	file, err := os.Open(filepath.Join(*recordings, name))
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	reader, err := gzip.NewReader(file)
	if err != nil {
		t.Fatal(err)
	}
	text, err := io.ReadAll(reader)
	cases := strings.Split(string(text), "case ")[1:]
	if err != nil || len(cases) == 0 {
		t.Fatalf("%s has no cases: %v", name, err)
	}
	for _, text := range cases {
		seed, text, _ := strings.Cut(text, "\n")
		var properties []string
		var lines [][]string
		for line := range strings.Lines(text) {
			if fields := strings.Fields(line); fields[0] == "set" {
				properties = append(properties, fields[1:]...)
			} else {
				lines = append(lines, fields)
			}
		}
		t.Run(seed, func(t *testing.T) {
			settings := settingsOf(properties...)
			play(t, settings, lines)
			if err := settings.Err(); err != nil {
				t.Error(err)
			}
		})
	}
}

func settingsOf(keysAndValues ...string) *model.Settings {
	properties := model.Properties{}
	for i := 0; i < len(keysAndValues); i += 2 {
		properties[keysAndValues[i]] = model.Property{Value: keysAndValues[i+1]}
	}
	return model.NewSettings(properties)
}

func number(t *testing.T, text string) float64 {
	t.Helper()
	n, err := strconv.ParseFloat(text, 64)
	if err != nil {
		t.Fatal(err)
	}
	return n
}

var failureNamed = map[string]Failure{"refused": Refused, "silent": Silent, "dropped": Dropped, "unanswered": Unanswered, "busy": Busy, "sent-on": SentOn}

func TestCallersRetryAsHadoopsDo(t *testing.T) {
	const servers = 3
	proxies := map[string]func(*model.Settings) RetryPolicy{"RMProxy": RMProxy, "ServerRMProxy": ServerRMProxy, "NMProxy": NMProxy}
	replay(t, "retries.txt.gz", func(t *testing.T, settings *model.Settings, lines [][]string) {
		policy := proxies[lines[0][1]](settings)
		var tries Tries
		now, again := sim.Time(0), true
		for _, line := range lines[1:] {
			if again == (line[0] == "gave-up") || len(line) > 1 && now != sim.Time(number(t, line[1])) {
				t.Fatalf("Hadoop has %v, and we are at %d ms (trying again: %t)", line, now, again)
			}
			if line[0] != "try" {
				continue
			}
			if server := tries.Failovers % servers; server != int64(number(t, line[2])) {
				t.Fatalf("Hadoop has %v, and we try server %d", line, server)
			}
			var wait sim.Time
			wait, again = policy.After(failureNamed[line[3]], &tries, func() float64 { return number(t, line[4]) })
			now += wait
		}
	})
}

func TestCallsAreRankedAndServedAsByHadoop(t *testing.T) {
	type call struct {
		user    string
		level   int
		arrived sim.Time
	}
	replay(t, "call-queues.txt.gz", func(t *testing.T, settings *model.Settings, lines [][]string) {
		server := lines[0]
		queue := NewCallQueue[int](ReadQueueRules(settings, server[1], int(number(t, server[2])), int64(number(t, server[3]))), 0)
		var calls []call
		blocked := false
		for i, line := range lines {
			switch line[0] {
			case "put":
				now := sim.Time(number(t, line[1]))
				c := call{line[2], queue.Level(line[2], now), now}
				admission := queue.Put(len(calls), c.level, now)
				calls, blocked = append(calls, c), admission == Blocked
				outcome := [...]string{Queued: "queued", Blocked: "blocked", TurnedAway: "busy"}[admission]
				if admission == TurnedAway && queue.Refusal() == SentOn {
					outcome = "sent-on"
				}
				if c.level != int(number(t, line[3])) || outcome != line[4] {
					t.Fatalf("Hadoop has %v, and we have level %d and %s", line, c.level, outcome)
				}
			case "take":
				now, taken := sim.Time(number(t, line[1])), queue.Take()
				if taken != int(number(t, line[2])) {
					t.Fatalf("Hadoop has %v, and we take call %d", line, taken)
				}
				c := calls[taken]
				queue.Served(c.user, c.level, now-c.arrived, now)
				resumed := blocked && queue.Resume(len(calls)-1)
				if resumed != (i+1 < len(lines) && lines[i+1][0] == "resumed") {
					t.Fatalf("after %v, resuming the blocked call gives %t, unlike in Hadoop", line, resumed)
				}
				blocked = blocked && !resumed
			}
		}
	})
}
