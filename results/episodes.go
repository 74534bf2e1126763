package results

import (
	"cmp"
	"slices"

	"yarnsim/internal/files/table"
	"yarnsim/model"
	"yarnsim/sim"
)

// The kinds of episode.
const (
	AttemptEpisode = "attempt"
	StageEpisode   = "stage"
	LossEpisode    = "loss"
)

// An Episode is a row of the episodes table: an attempt of an application, a stage, or a loss of containers.
type Episode struct {
	Kind string
	// Name is a stage's name, or what ended the attempt or the containers: a fault, or else an exit.
	Name string
	Period
	// Count is the number of the attempt, the tries of the stage's tasks, or the containers that were lost.
	Count int64
	// Struck is the time of the event behind a loss, or Never.
	Struck sim.Time
}

// lossesJoin is the time within which losses of one kind make one episode.
const lossesJoin = sim.Minute

// noteEnd keeps the end of a container, if it was an AM or its work was lost.
func (a *App) noteEnd(c *model.ContainerReport, struck sim.Time) {
	isLoss := c.Fault != model.NoFault || c.Exit == model.Preempted
	if !c.IsAM && !isLoss {
		return
	}
	ending := cmp.Or(c.Fault.String(), c.Exit.String())
	if c.IsAM {
		a.Episodes = append(a.Episodes, Episode{AttemptEpisode, ending, Period{c.Allocated, c.Released}, int64(c.Attempt), sim.Never})
	}
	if isLoss && c.Released != sim.Never {
		a.noteLoss(ending, c.Released, struck)
	}
}

func (a *App) noteLoss(name string, now, struck sim.Time) {
	for i := len(a.Episodes) - 1; i >= 0 && now-a.Episodes[i].To < 2*lossesJoin; i-- {
		if e := &a.Episodes[i]; e.Kind == LossEpisode && e.Name == name && e.Struck == struck && now-e.From < lossesJoin {
			e.To = now
			e.Count++
			return
		}
	}
	a.Episodes = append(a.Episodes, Episode{LossEpisode, name, Period{now, now}, 1, struck})
}

// closeEpisodes adds the stages, and ends with the run what was still going on.
func (a *App) closeEpisodes(stages []model.Stage, end sim.Time) {
	for _, stage := range stages {
		a.Episodes = append(a.Episodes, Episode{StageEpisode, stage.Name, Period{stage.From, stage.To}, stage.Tasks, sim.Never})
	}
	for i := range a.Episodes {
		if a.Episodes[i].To == sim.Never {
			a.Episodes[i].To = end
		}
	}
	slices.SortFunc(a.Episodes, func(x, y Episode) int {
		return cmp.Or(cmp.Compare(x.From, y.From), cmp.Compare(x.Kind, y.Kind), cmp.Compare(x.Name, y.Name), cmp.Compare(x.Count, y.Count), cmp.Compare(x.Struck, y.Struck))
	})
}

type episodeRow struct {
	app string
	Episode
}

var episodeFields = []field[episodeRow]{
	textField("app_id", func(e *episodeRow) *string { return &e.app }),
	textField("kind", func(e *episodeRow) *string { return &e.Kind }),
	textField("name", func(e *episodeRow) *string { return &e.Name }),
	wholeField("from_ms", func(e *episodeRow) *sim.Time { return &e.From }),
	wholeField("to_ms", func(e *episodeRow) *sim.Time { return &e.To }),
	wholeField("count", func(e *episodeRow) *int64 { return &e.Count }),
	momentField("event_ms", func(e *episodeRow) *sim.Time { return &e.Struck }),
}

func writeEpisodes(path string, r *Result) error {
	return writeTable(path, episodeFields, func(yield func(*episodeRow)) {
		var row episodeRow
		for i := range r.Apps {
			for _, episode := range r.Apps[i].Episodes {
				row = episodeRow{r.Apps[i].ID, episode}
				yield(&row)
			}
		}
	})
}

func readEpisodes(path string, r *Result) error {
	apps := r.byID()
	return readTable(path, episodeFields, len(episodeFields), func(reader *table.Reader, row *episodeRow) {
		if app := apps.find(reader, row.app); app != nil {
			app.Episodes = append(app.Episodes, row.Episode)
		}
	})
}
