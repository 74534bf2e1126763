package config

import (
	"slices"
	"strings"

	"yarnsim/model"
)

// checkDataCentres refuses to bind a queue to a data centre that the cluster lacks.
func (r *resolver) checkDataCentres() error {
	settings := model.NewSettings(r.site)
	for _, key := range settings.Keys("yarnsim.queue.") {
		centre := settings.String(key, "")
		if strings.HasSuffix(key, ".data-centre") && centre != "" && !slices.ContainsFunc(r.groups, func(g NodeGroup) bool { return g.DataCentre == centre }) {
			settings.Refuse(key, "no node is in the data centre %q; give the cluster file a column data_centre that names it", centre)
		}
	}
	return settings.Err()
}
