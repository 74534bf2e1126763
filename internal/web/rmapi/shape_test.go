package rmapi_test

import (
	"compress/gzip"
	"encoding/json"
	"encoding/xml"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"yarnsim/internal/files/testfiles"
	"yarnsim/sim"
)

// A shape has the path and the type of each value in some replies, such as "/apps/app[]/id text".
type shape map[string]bool

func (s shape) add(path string, value any) {
	switch value := value.(type) {
	case map[string]any:
		for key, field := range value {
			s.add(path+"/"+key, field)
		}
	case []any:
		for _, item := range value {
			s.add(path+"[]", item)
		}
	case json.Number:
		s[fmt.Sprint(path, " number with a point: ", strings.Contains(value.String(), "."))] = true
	default:
		s[fmt.Sprintf("%s %T", path, value)] = true
	}
}

// checkAmong reports what one shape has and another lacks, but for the paths that a pattern excuses.
func (s shape) checkAmong(t *testing.T, other shape, complaint, excused string) {
	t.Helper()
	for _, path := range slices.Sorted(maps.Keys(s)) {
		if !other[path] && (excused == "" || !regexp.MustCompile(excused).MatchString(path)) {
			t.Errorf("%s: %s", complaint, path)
		}
	}
}

func recorded(t *testing.T, folder, pattern string) (texts []string) {
	for _, path := range must(filepath.Glob(filepath.Join(testfiles.Shared(t, folder), pattern))) {
		text := string(must(os.ReadFile(path)))
		if strings.HasSuffix(path, ".gz") {
			text = string(must(io.ReadAll(must(gzip.NewReader(strings.NewReader(text))))))
		}
		texts = append(texts, text)
	}
	if len(texts) == 0 {
		t.Fatalf("%s has no %s", folder, pattern)
	}
	return texts
}

// flatCluster has only leaves below the root, as the recorded clusters do.
const flatCluster = `
node_groups: [{name: worker, count: 3, memory: 8GiB, vcores: 8}]
properties:
  yarn.scheduler.capacity.root.queues: etl,adhoc,bi
  yarn.scheduler.capacity.root.etl.capacity: 50
  yarn.scheduler.capacity.root.adhoc.capacity: 25
  yarn.scheduler.capacity.root.bi.capacity: 25
`

func TestRepliesHaveTheShapeOfRealOnes(t *testing.T) {
	capacity, fair := play(t, flatCluster, busyTrace), play(t, fairCluster, busyTrace, "fair-scheduler.xml", fairFile)
	for _, page := range []struct {
		rig                 *rig
		path, folder, files string
		unknown             string // the fields that Hadoop also leaves out where it has no value
	}{
		{capacity, "/info", "live/recorded", "*/rest/info.json", ""},
		{capacity, "/metrics", "live/recorded", "*-1/rest/*metrics.json", ""},
		{capacity, "/nodes", "live/recorded", "*-1/rest/*nodes.json", ""},
		{capacity, "/scheduler", "live/recorded", "*-1/rest/*scheduler.json", ""},
		{play(t, busyCluster, busyTrace), "/apps", "live/recorded", "*-1/rest/*apps.json", "/(trackingUrl|amRPCAddress) "},
		{capacity, "/apps/" + appID(1) + "/appattempts", "corpus/recorded", "*/rest/appattempts-*.json", ""},
		{fair, "/scheduler", "corpus/recorded", "mr-fair/rest/*scheduler.json", ""},
		{fair, "/metrics", "corpus/recorded", "mr-fair/rest/*metrics.json", ""},
	} {
		ours, hadoops := shape{}, shape{}
		for _, text := range recorded(t, page.folder, page.files) {
			hadoops.add("", parse(text).value)
		}
		for _, at := range []sim.Time{0, busyMoment, sim.EndOfTime} {
			ours.add("", page.rig.get(at, api+page.path).value)
		}
		ours.checkAmong(t, hadoops, "Hadoop has no", "")
		hadoops.checkAmong(t, ours, "we lack", page.unknown)
	}
}

func TestBeansHaveTheNamesAndAttributesOfRealOnes(t *testing.T) {
	shapeOf := func(page tree) shape {
		beans := shape{}
		for _, bean := range page.items("beans") {
			if name := bean.at("name").String(); !strings.HasSuffix(name, "q1=bi") {
				beans.add(name+" "+bean.at("modelerType").String(), bean.value)
			}
		}
		return beans
	}
	ours := shapeOf(play(t, flatCluster, busyTrace).get(busyMoment, "/jmx"))
	hadoops := shapeOf(parse(recorded(t, "live/recorded", "modern-preemption-1/rest/jmx.json.gz")[0]))
	ours.checkAmong(t, hadoops, "Hadoop has no", "")
	hadoops.checkAmong(t, ours, "we lack", `^[^H]|name=([^Q]|Queue.*q1=analytics)|/(Unmanaged|AMResourceLimit|AppAttemptFirst)`)
}

// xmlShape has the path of each element, with its attributes.
func xmlShape(text string) shape {
	elements, path := shape{}, ""
	decoder := xml.NewDecoder(strings.NewReader(text))
	for token := must(decoder.Token()); ; token = must(decoder.Token()) {
		switch token := token.(type) {
		case xml.StartElement:
			path += "/" + token.Name.Local
			attributes := slices.DeleteFunc(token.Attr, func(a xml.Attr) bool { return a.Name.Space == "xmlns" })
			elements[fmt.Sprint(path, attributes)] = true
		case xml.EndElement:
			path = path[:strings.LastIndexByte(path, '/')]
			if path == "" {
				return elements
			}
		}
	}
}

func TestXMLHasTheShapeOfRealReplies(t *testing.T) {
	r := play(t, flatCluster, busyTrace)
	ours := xmlShape(r.text(sim.EndOfTime, api+"/apps", "application/xml"))
	hadoops := xmlShape(recorded(t, "corpus/recorded", "mr-capacity/rest/apps.xml")[0])
	ours.checkAmong(t, hadoops, "Hadoop has no", "")
	hadoops.checkAmong(t, ours, "we lack", "/(trackingUrl|amRPCAddress)")

	// Only an early release has been recorded for these pages, and has fewer fields.
	for _, page := range []string{"scheduler", "nodes", "metrics"} {
		ours := xmlShape(r.text(busyMoment, api+"/"+page, "application/xml"))
		xmlShape(recorded(t, "corpus/traces/rm-rest", page+"-2.4.xml")[0]).checkAmong(t, ours, "we lack", "/(maxActiveApplications|healthStatus)")
	}
}
