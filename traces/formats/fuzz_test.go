package formats_test

import (
	"os"
	"path/filepath"
	"testing"

	"yarnsim/traces/formats/alibaba"
	"yarnsim/traces/formats/dynoyarn"
	"yarnsim/traces/formats/native"
	"yarnsim/traces/formats/opendc"
	"yarnsim/traces/formats/rumen"
	"yarnsim/traces/formats/sls"
	"yarnsim/traces/formats/swf"
	"yarnsim/traces/formats/swim"
	"yarnsim/traces/formats/wta"
	"yarnsim/traces/internal/importtest"
)

func fuzzSamples(f *testing.F, format importtest.Format, names ...string) {
	var seeds []string
	for _, name := range names {
		content, err := os.ReadFile(filepath.Join(archiveSamples, name))
		if err != nil {
			f.Fatal(err)
		}
		seeds = append(seeds, string(content))
	}
	importtest.Fuzz(f, format, "sample", seeds...)
}

func FuzzAlibaba(f *testing.F)  { fuzzSamples(f, alibaba.Format, "alibaba2017.csv", "alibaba2018.csv") }
func FuzzDynoYARN(f *testing.F) { fuzzSamples(f, dynoyarn.Format, "dynoyarn.json") }
func FuzzNative(f *testing.F)   { fuzzSamples(f, native.Format, "jobs.swf.want", "rumen.json.want") }
func FuzzOpenDC(f *testing.F)   { fuzzSamples(f, opendc.Format, "opendc.parquet") }
func FuzzRumen(f *testing.F)    { fuzzSamples(f, rumen.Format, "rumen.json") }
func FuzzSLS(f *testing.F)      { fuzzSamples(f, sls.Format, "sls.json") }
func FuzzSWF(f *testing.F)      { fuzzSamples(f, swf.Format, "jobs.swf") }
func FuzzSWIM(f *testing.F)     { fuzzSamples(f, swim.Format, "swim.tsv") }
func FuzzSynth(f *testing.F)    { fuzzSamples(f, sls.Synth, "synth.json") }
func FuzzWTA(f *testing.F)      { fuzzSamples(f, wta.Format, "wta.parquet") }
