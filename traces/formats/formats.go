// Package formats lists the formats that yarnsim imports.
package formats

import (
	"flag"

	"yarnsim/traces/formats/alibaba"
	"yarnsim/traces/formats/collected"
	"yarnsim/traces/formats/dynoyarn"
	"yarnsim/traces/formats/jhist"
	"yarnsim/traces/formats/native"
	"yarnsim/traces/formats/opendc"
	"yarnsim/traces/formats/rest"
	"yarnsim/traces/formats/rmlog"
	"yarnsim/traces/formats/rumen"
	"yarnsim/traces/formats/sls"
	"yarnsim/traces/formats/spark"
	"yarnsim/traces/formats/swf"
	"yarnsim/traces/formats/swim"
	"yarnsim/traces/formats/tez"
	"yarnsim/traces/formats/wta"
	"yarnsim/traces/importer"
)

// all is in the order in which the formats are offered a file: those with a sure sign come first.
// Of two that know an application equally well, the earlier one is believed.
var all = []func(*flag.FlagSet) importer.Format{
	// From clusters.
	jhist.Format,
	spark.Format,
	tez.Format,
	rmlog.Format,
	collected.Format,
	rest.Format,
	rest.Others,
	rest.Metrics,

	// From other tools and archives.
	rumen.Format,
	sls.Format,
	sls.Synth,
	dynoyarn.Format,
	wta.Format,
	opendc.Format,
	swf.Format,
	alibaba.Format,
	swim.Format,
	native.Format,
}

// NewImporter returns an importer for every format.
func NewImporter() *importer.Importer { return importer.New(all...) }
