package check_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	_ "yarnsim" // the built-in schedulers
	"yarnsim/config"
	"yarnsim/internal/commands/check"
	"yarnsim/internal/files/testfiles"
	"yarnsim/model"
)

func checkCorpus(t *testing.T, folder string, in config.Inputs) *check.Report {
	t.Helper()
	in.Conf = filepath.Join(testfiles.Shared(t, "corpus/configs"), folder)
	return check.Run(in, check.Options{})
}

func TestGivesHadoopsVerdicts(t *testing.T) {
	text, err := os.ReadFile(testfiles.Shared(t, "corpus/configs/verdicts.tsv"))
	if err != nil {
		t.Fatal(err)
	}
	rows := strings.Split(strings.TrimSpace(string(text)), "\n")[1:]
	if len(rows) == 0 {
		t.Fatal("read no verdicts")
	}
	for _, row := range rows {
		cells := strings.Split(row, "\t")
		folder, scheduler, refused := cells[0], cells[1], cells[2] == "refused"
		t.Run(folder+"/"+scheduler, func(t *testing.T) {
			switch errors := checkCorpus(t, folder, config.Inputs{Scheduler: scheduler}).Errors; {
			case refused != (len(errors) > 0):
				t.Errorf("Hadoop: %s; yarnsim: %v", cells[2:], errors)
			case refused && (errors[0].File == "" || errors[0].Line == 0):
				t.Errorf("no file and line in: %v", errors[0])
			}
		})
	}
}

func TestReadsManagersExports(t *testing.T) {
	for folder, leaves := range map[string]int{"rest-labels-deep": 5, "rest-weights-mixed": 5, "ambari-api-hierarchy": 6,
		"emr-classification-gpu": 1, "dataproc-describe": 1, "cdp-cluster-template": 1} {
		report := checkCorpus(t, folder, config.Inputs{})
		got := slices.DeleteFunc(report.Queues, func(q check.Queue) bool { return !q.Leaf || q.Partition != "" })
		if len(got) != leaves {
			t.Errorf("%s has %d leaves, want %d: %v", folder, len(got), leaves, report.Errors)
		}
	}
}

func TestWarnsOfKnownMistakes(t *testing.T) {
	for folder, parts := range map[string][]string{
		"fs-wikimedia-analytics": {"fairSharePreemptionThreshold"},
		"fs-sirius-min-max":      {"queueMaxAMShareDefault", "userMaxAppsDefault"},
		"cs-crlf-three-queues":   {"root.unfunded"},
	} {
		warnings := checkCorpus(t, folder, config.Inputs{}).Warnings
		for _, part := range parts {
			if !slices.ContainsFunc(warnings, func(w model.Finding) bool { return strings.Contains(w.Error(), part) && w.Line > 0 }) {
				t.Errorf("%s: nothing about %s in %s", folder, part, fmt.Sprint(warnings))
			}
		}
	}
}

func TestLoadsWhatOlderReleasesLoaded(t *testing.T) {
	for _, c := range []struct{ folder, scheduler, release string }{
		{"both-azkaban-zeppelin", "capacity", "2.8.5"},
		{"cs-hdp22-ambari-generated", "capacity", "2.6.0"},
		{"both-alibaba-emr", "fair", "2.8.5"},
		{"both-azkaban-zeppelin", "fair", "2.8.5"},
		{"fs-cm-percentages", "fair", "3.0.0"},
		{"fs-preemption-timeouts", "fair", "2.7.7"},
	} {
		errors := checkCorpus(t, c.folder, config.Inputs{Scheduler: c.scheduler}).Errors
		if len(errors) == 0 || !strings.Contains(errors[0].Message, "--hadoop-version") {
			t.Errorf("%s: no refusal points to --hadoop-version: %v", c.folder, errors)
			continue
		}
		report := checkCorpus(t, c.folder, config.Inputs{Scheduler: c.scheduler, HadoopVersion: c.release})
		warned := slices.ContainsFunc(report.Warnings, func(w model.Finding) bool { return w.Source == errors[0].Source })
		if len(report.Errors) > 0 || !warned {
			t.Errorf("%s on %s: want a warning in place of %v, got %v and %v", c.folder, c.release, errors[0], report.Errors, report.Warnings)
		}
	}
}
