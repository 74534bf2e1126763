package commands

import (
	"fmt"

	"yarnsim/config"
	"yarnsim/internal/commands/check"
	"yarnsim/internal/text/human"
)

// checked is the data of Check's answer.
type checked struct {
	*check.Report
	Hadoop config.ChosenRelease `json:"hadoop,omitzero"`
}

// Check says whether a configuration loads, and what each queue gets. If it does not load, the answer
// has a Failure and no Page. If only the refresh is refused, it has both. With strict, a warning is a Failure too.
func Check(in config.Inputs, options check.Options, strict bool) (*Answer, error) {
	if err := needsConf(in); err != nil {
		return nil, err
	}
	in.OneScheduler, in.WhatIf = true, nil // there is no trace to change
	report := check.Run(in, options)
	release, _ := in.Release(nil) // the report has any error
	answer := &Answer{Data: checked{report, release}}
	for _, warning := range report.Warnings {
		answer.Warnings = append(answer.Warnings, warning.Error())
	}
	if len(report.Errors) > 0 {
		answer.Failure = report.Errors[0]
	}
	if answer.Failure != nil && report.Changes == nil {
		return answer, nil
	}
	answer.Page = report.Page()
	answer.Page.Title += fmt.Sprintf(" It is read as by %s.", release)
	if strict && answer.Failure == nil && len(report.Warnings) > 0 {
		answer.Failure = fmt.Errorf("%s, and --strict allows none", human.Plural(len(report.Warnings), "warning"))
	}
	return answer, nil
}
