package workbench

import (
	"fmt"
	"strings"
	"sync"

	"yarnsim/results"
)

// A judge keeps the result in which targets were last judged.
type judge struct {
	mutex  sync.Mutex
	dir    string
	result *results.Result
}

func (j *judge) read(dir string) (*results.Result, error) {
	j.mutex.Lock()
	defer j.mutex.Unlock()
	if j.dir != dir {
		result, err := results.Read(dir)
		if err != nil {
			return nil, err
		}
		j.dir, j.result = dir, result
	}
	return j.result, nil
}

// yardstick returns the result that shows the files as they are, and words for it. It returns "" until they have a baseline.
func (b *Bench) yardstick(in *inputs) (dir, words string) {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	switch current := b.baselineOf(in.stamp); {
	case current != nil && current.State == done:
		return current.output, "Without the draft"
	case b.first.Kind == storedResult:
		return b.first.output, "In the result that was opened"
	}
	return "", ""
}

// judgeTargets says how each target fares as things are. One that matches nothing there may still match under the draft.
func (b *Bench) judgeTargets(l *loadedDraft) (findings []Finding) {
	dir, where := b.yardstick(l.inputs)
	texts := l.draft.Targets
	if dir == "" || len(texts) == 0 || len(texts) > mostItems {
		return nil
	}
	result, err := b.judge.read(dir)
	if err != nil {
		return nil // its own view says so
	}
	for i, text := range texts {
		targets, err := results.ParseTargets([]string{text})
		if err != nil || targets[0].OnDays > 0 {
			continue
		}
		finding := Finding{Level: isNote, Field: itemField("targets", i)}
		if verdicts, err := result.Judge(targets); err != nil {
			finding.Level, finding.Message = isWarning, err.Error()
		} else {
			finding.Message = fmt.Sprintf("%s it is %s: %s.", where, strings.ToLower(verdicts[0].Word()), detailOf(verdicts[0]))
		}
		findings = append(findings, finding)
	}
	return findings
}

func detailOf(v results.Verdict) string {
	if v.Value != nil && *v.Value < 0 {
		return v.Detail() + ", which is that much early"
	}
	return v.Detail()
}
