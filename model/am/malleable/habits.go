package malleable

import (
	"fmt"
	"slices"

	"yarnsim/model"
	"yarnsim/sim"
	"yarnsim/traces"
)

// habits are how an application treats its containers.
type habits struct {
	turnover sim.Time // after which it gives one back and asks for another; 0 for never
	loss     sim.Time // the most work that is lost with one
}

func readHabits(settings *model.Settings, usual habits) habits {
	return habits{
		turnover: settings.Millis(traces.TurnoverKey, usual.turnover, 0),
		loss:     settings.Millis(traces.LossKey, usual.loss, 0),
	}
}

// habitsOf takes an application's own properties, unless the run sets them for all.
func (f framework) habitsOf(app *traces.App) (habits, error) {
	own := model.Properties{}
	for _, key := range []string{traces.TurnoverKey, traces.LossKey} {
		if text, given := app.Conf[key]; given && !f.env.Settings.Has(key) {
			own[key] = model.Property{Value: text}
		}
	}
	settings := model.NewSettings(own)
	found := readHabits(settings, f.usual)
	if settings.Err() != nil {
		return found, fmt.Errorf("conf.%w", settings.Err())
	}
	return found, nil
}

// Check refuses what is not one line of phases.
func (f framework) Check(app *traces.App) error {
	for i := 1; i < len(app.Tasks); i++ {
		row, before := &app.Tasks[i], &app.Tasks[i-1]
		if row.Stage == before.Stage && f.kindOf(row) != f.kindOf(before) {
			return fmt.Errorf("the rows of its stage %.80q differ in size or label, and a malleable application has one kind of container at a time", row.Stage)
		}
		if row.Stage != before.Stage && !slices.Equal(row.After, []string{before.Stage}) {
			return fmt.Errorf("the stages of a malleable application follow one another, so write %.80q in the column after of %.80q", before.Stage, row.Stage)
		}
	}
	_, err := f.habitsOf(app)
	return err
}
