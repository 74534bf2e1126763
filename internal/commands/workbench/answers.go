package workbench

import (
	"errors"
	"os"
	"strconv"

	"yarnsim/internal/commands"
	"yarnsim/internal/experiments/plan"
	"yarnsim/internal/experiments/tune"
	"yarnsim/internal/text/human"
	"yarnsim/internal/web/page"
	"yarnsim/reports"
	"yarnsim/results"
)

// answerFile holds what the command line would print, as a page.
const answerFile = "answer-page.json"

// keep stores a command's answer with its job.
func (b *Bench) keep(j *job, answer *commands.Answer, hasTargets bool) error {
	text, err := answer.Page.JSON()
	if err != nil {
		return err
	}
	b.change(func() {
		j.Remedies = remediesOf(answer.Data)
		if hasTargets {
			j.Targets = wordFor(rulingAfter(answer.Failure))
		}
	})
	return os.WriteFile(j.path(answerFile), text, 0o666)
}

func remediesOf(data any) (remedies []page.Remedy) {
	switch found := data.(type) {
	case *results.Advice:
		for _, trial := range found.Trials {
			if trial.Helps {
				remedies = append(remedies, reports.Remedy(trial.Changes))
			}
		}
	case *tune.Answer:
		if len(found.Changes) > 0 {
			remedies = append(remedies, reports.Remedy(found.Changes))
		}
	case *plan.Answer:
		if found.Nodes != nil {
			remedies = append(remedies, page.Remedy{Text: "Have " + human.Plural(*found.Nodes, "node") + ".", Nodes: strconv.Itoa(*found.Nodes)})
		}
	}
	return remedies
}

func rulingAfter(failure error) results.Ruling {
	return results.RulingOf(failure == nil, errors.Is(failure, commands.ErrCannotTell))
}

func wordFor(ruling results.Ruling) string {
	return [...]string{results.Met: "met", results.CannotTell: "cannot tell", results.Missed: "missed"}[ruling]
}

func rulingOf(s *results.Summary) string {
	if len(s.Targets) == 0 {
		return ""
	}
	return wordFor(s.Ruling())
}
