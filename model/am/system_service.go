package am

import (
	"fmt"

	"yarnsim/model"
	"yarnsim/traces"
)

// isSystemService reports whether the ResourceManager itself keeps the application running.
func (e *Env) isSystemService(app *traces.App) (bool, error) {
	text, given := app.Conf[model.SystemServiceKey]
	if !given {
		return false, nil
	}
	own := model.NewSettings(model.Properties{model.SystemServiceKey: {Value: text}})
	switch marked := own.Bool(model.SystemServiceKey, false); {
	case len(own.Warnings()) > 0:
		return false, fmt.Errorf("conf.%s is %q: use true or false", model.SystemServiceKey, text)
	case marked && (app.Type != traces.Service || app.UnmanagedAM):
		return false, fmt.Errorf("conf.%s needs the app_type %s, and an ApplicationMaster that YARN starts", model.SystemServiceKey, traces.Service)
	default:
		return marked && model.StartsSystemServices(e.Settings), nil
	}
}
