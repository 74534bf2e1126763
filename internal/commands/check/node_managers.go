package check

import (
	"errors"

	"yarnsim/model"
	"yarnsim/model/nm"
	"yarnsim/sim"
)

// reviewNodeManagers has them read their settings. What they refuse is only a warning, since the ResourceManager starts all the same.
func reviewNodeManagers(hadoop *model.Config) []model.Finding {
	settings := model.NewSettings(hadoop.Site)
	nm.New(sim.NewClock(), settings, false)
	warnings := settings.Warnings()
	if refusal, ok := errors.AsType[model.Finding](settings.Err()); ok {
		refusal.Message += " (this stops a run)"
		warnings = append(warnings, refusal)
	}
	return warnings
}
