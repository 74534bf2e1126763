package reports

import (
	"cmp"
	"fmt"

	"yarnsim/internal/advice"
	"yarnsim/internal/hadoopconf/knob"
	"yarnsim/internal/text/human"
	"yarnsim/model"
	"yarnsim/model/reservation"
	"yarnsim/results"
	"yarnsim/traces"
)

// This file says what lies behind a part, where its name alone would mislead.

// rootOf is a sentence with a blank before it, or "".
func rootOf(r *results.Result, part *results.PartTotal) string {
	switch {
	case part.Setting == reservation.MendKey:
		return " The cause is a defect of Hadoop 3.4.1: the limits of the queues below a reservable Capacity queue do not follow its bookings. " +
			"That takes a patch, which " + reservation.MendKey + "=true stands for."
	case advice.HasFullDisks(r, part):
		return " Full disks had taken nodes out of service (yarnsim.disk.size-mb)."
	case part.Kind == model.Launching:
		return downloadsOf(r, part.Worst)
	default:
		return ""
	}
}

// rootOfWait is rootOf for the wait in which an application is stuck.
func rootOfWait(r *results.Result, a *results.App, parts []results.PartTotal) string {
	wait := a.OpenWait()
	for i := range parts {
		if parts[i].Cause == wait.Cause && parts[i].Setting == wait.Setting {
			return rootOf(r, &parts[i])
		}
	}
	return ""
}

// downloadsOf is a sentence with a blank before it, or "" if the application's containers need no files.
func downloadsOf(r *results.Result, a *results.App) string {
	const speedKey = "yarnsim.localization.mb-per-s"
	values := knob.Of(r)
	var downloads []string
	for _, key := range []string{traces.PublicFilesKey, traces.PrivateFilesKey} {
		files, isOwn := a.Conf[key]
		if !isOwn {
			files = values.Written(key)
		}
		if files != "" {
			speed, _ := values.Find(speedKey)
			downloads = append(downloads, fmt.Sprintf("%.80s (%s), each at %s MiB/s (%s)", files, key, speed.Value, speedKey))
		}
	}
	for _, key := range []string{"yarnsim.localization.public-ms", "yarnsim.localization.application-ms"} {
		if ms := cmp.Or(values.Written(key), "0"); ms != "0" {
			downloads = append(downloads, fmt.Sprintf("files that take %s=%s", key, ms))
		}
	}
	if len(downloads) == 0 {
		return ""
	}
	return " A container starts only when its node has downloaded " + human.List(downloads) + "."
}
