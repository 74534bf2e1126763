package rmapi

import (
	"net/http"
	"regexp"
	"strconv"
	"strings"
)

// A family is the samples of one metric, which Prometheus wants together.
type family struct {
	name, kind, help string
	samples          []sample
}

type sample struct {
	labels string
	value  any
}

// servePrometheus has the beans under the names that Hadoop's PrometheusMetricsSink gives them. Samples carry
// no time, so Prometheus files them under that of its scrape, and a day can be played faster than it went.
func (s *snapshot) servePrometheus(w http.ResponseWriter, _ *http.Request) {
	seconds := func(ms int64) []sample { return []sample{{"", strconv.FormatFloat(float64(ms)/1000, 'f', -1, 64)}} }
	families := append(familiesOf(s.beans()),
		&family{"yarnsim_time_seconds", "gauge", "The simulated moment, since the epoch.", seconds(s.epochMs(s.now))},
		&family{"yarnsim_elapsed_seconds", "gauge", "The simulated moment, since the start of the run.", seconds(int64(s.now))})
	send(w, http.StatusOK, "text/plain; version=0.0.4", func(p *printer) {
		for _, f := range families {
			p.print("# HELP ", f.name, " ", f.help, "\n# TYPE ", f.name, " ", f.kind, "\n")
			for _, sample := range f.samples {
				p.print(f.name, sample.labels, " ", scalarText(sample.value), "\n")
			}
		}
	})
}

func familiesOf(beans []bean) (families []*family) {
	byName := map[[2]string]*family{}
	for _, b := range beans {
		labels := labelsOf(b.tags)
		add := func(kind string, metrics object) {
			for _, metric := range metrics {
				key := [2]string{b.record, metric.name}
				if byName[key] == nil {
					byName[key] = &family{name: prometheusName(b.record, metric.name), kind: kind, help: metric.name + " of Hadoop's " + b.record + "."}
					families = append(families, byName[key])
				}
				byName[key].samples = append(byName[key].samples, sample{labels, metric.value})
			}
		}
		add("gauge", b.gauges)
		add("counter", b.counters)
	}
	return families
}

var labelEscapes = strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`)

func labelsOf(tags object) string {
	labels := make([]string, len(tags))
	for i, tag := range tags {
		value := strings.ToValidUTF8(scalarText(tag.value), "\uFFFD")
		labels[i] = strings.ToLower(tag.name) + `="` + labelEscapes.Replace(value) + `"`
	}
	return "{" + strings.Join(labels, ",") + "}"
}

// A word begins at a capital after a small letter, and at the last of several capitals if a small letter follows.
var (
	afterSmall    = regexp.MustCompile(`([a-z0-9])([A-Z])`)
	afterCapitals = regexp.MustCompile(`([A-Z])([A-Z][a-z])`)
)

// prometheusName gives queue_metrics_allocated_v_cores for AllocatedVCores of QueueMetrics.
func prometheusName(record, metric string) string {
	name := afterSmall.ReplaceAllString(record+"_"+metric, "${1}_${2}")
	return strings.ToLower(afterCapitals.ReplaceAllString(name, "${1}_${2}"))
}
