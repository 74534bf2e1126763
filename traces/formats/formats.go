// Package formats lists the formats that yarnsim imports.
package formats

import (
	"flag"

	"yarnsim/traces/alibaba"
	"yarnsim/traces/dynoyarn"
	"yarnsim/traces/importer"
	"yarnsim/traces/jhist"
	"yarnsim/traces/native"
	"yarnsim/traces/opendc"
	"yarnsim/traces/rest"
	"yarnsim/traces/rmlog"
	"yarnsim/traces/rumen"
	"yarnsim/traces/sls"
	"yarnsim/traces/spark"
	"yarnsim/traces/swf"
	"yarnsim/traces/swim"
	"yarnsim/traces/tez"
	"yarnsim/traces/wta"
)

// all is in the order in which the formats are offered a file: those with a sure sign come first.
// Of two that know an application equally well, the earlier one is believed.
var all = []func(*flag.FlagSet) importer.Format{
	// From clusters.
	jhist.Format,
	spark.Format,
	tez.Format,
	rmlog.Format,
	rest.Format,
	rest.Others,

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
