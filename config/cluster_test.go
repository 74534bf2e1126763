package config

import (
	"fmt"
	"path/filepath"
	"testing"

	"yarnsim/internal/files/testfiles"
	"yarnsim/internal/hadoopconf"
	"yarnsim/internal/hadoopconf/capacityconf"
	"yarnsim/internal/hadoopconf/fairconf"
	"yarnsim/model"
)

func listed(nodes []model.NodeSpec) (text string) {
	for _, node := range nodes {
		text += fmt.Sprintf("[%s %s %s %d/%d/%d]", node.Name, node.Rack, node.Label, node.Capacity.Memory, node.Capacity.VCores, node.Capacity.Amount(2))
	}
	return text
}

var clusterFiles = map[string]struct{ text, want string }{
	"CSV": {"node,rack,memory_mb,vcores,count,label,resource.yarn.io/gpu\na,r1,4096,4,2,,\nb,,8192,8,,big,2\nc,r1,1024,1,0,,\n",
		"[a-1 /r1  4096/4/0][a-2 /r1  4096/4/0][b /default-rack big 8192/8/2]"},
	"a spreadsheet's CSV": {"\ufeffNode;Rack;Memory MB;vcores\r\na;/r1;4096;4\r\n;;;\r\n", "[a /r1  4096/4/0]"},
	"REST": {`{"nodes": {"node": [{"nodeHostName": "a", "rack": "/r1", "state": "RUNNING", "usedMemoryMB": 1024, "availMemoryMB": 3072,
		"usedVirtualCores": 1, "availableVirtualCores": 3, "nodeLabels": ["big"],
		"usedResource": {"resourceInformations": {"resourceInformation": [{"name": "vcores", "value": 1}, {"name": "yarn.io/gpu", "value": 1}]}},
		"availableResource": {"resourceInformations": {"resourceInformation": [{"name": "yarn.io/gpu", "value": 2}]}}},
		{"nodeHostName": "b", "state": "LOST"}]}}`, "[a /r1 big 4096/4/3]"},
	"REST XML, with two on a host and no vcores": {`<nodes><node><id>a:1</id><nodeHostName>a</nodeHostName><availMemoryMB>4096</availMemoryMB></node>
		<node><id>a:2</id><nodeHostName>a</nodeHostName><availMemoryMB>2048</availMemoryMB></node></nodes>`,
		"[a:1 /default-rack  4096/16/0][a:2 /default-rack  2048/16/0]"},
	"SLS": {`{"rack": "r1", "nodes": [{"node": "a", "memory-mb": 2048, "vcores": 6}]} {"rack": "r2", "nodes": [{"node": "b", "labels": "big(exclusive=false)"}]}`,
		"[a /r1  2048/6/0][b /r2 big 10240/10/0]"},
	"Rumen": {`{"name": "<root>", "children": [{"name": "r\\.1", "children": [{"name": "a\\.b", "children": null}]}]}`, "[a.b /r.1  65536/16/0]"},
}

func TestClusterFiles(t *testing.T) {
	for name, c := range clusterFiles {
		t.Run(name, func(t *testing.T) {
			inFolder(t, "nodes", c.text)
			equal(t, "the cluster", listed(resolve(t, Inputs{Cluster: "nodes"}, nil).Nodes), c.want)
		})
	}
}

func TestFlagsAndSettingsCompleteAClusterFile(t *testing.T) {
	inFolder(t, "nodes", clusterFiles["SLS"].text, hadoopconf.SiteFile, site(nodeVCoresKey+"=3"))
	in := Inputs{Cluster: "nodes", Conf: ".", NodeMemory: 5120}
	resolved := resolve(t, in, nil)
	equal(t, "the cluster", listed(resolved.Nodes), "[a /r1  2048/6/0][b /r2 big 5120/3/0]")
	equal(t, labelsEnabledKey, resolved.Hadoop.Site[labelsEnabledKey].Value, "true")
	equal(t, "yarnsim.node-labels.non-exclusive", resolved.Hadoop.Site["yarnsim.node-labels.non-exclusive"].Value, "big")

	resolved = resolve(t, in.With(labelsEnabledKey, "false"), nil)
	equal(t, "the label", resolved.Nodes[1].Label, "")
	mentions(t, resolved.Warnings, "labels of the nodes are ignored")
}

func TestANodeWithoutACostAmongOthersGetsAWarning(t *testing.T) {
	inFolder(t, "nodes.csv", "node,memory_mb,vcores,cost_per_hour\na,1024,1,0.5\nb,1024,1,\n")
	mentions(t, resolve(t, Inputs{Cluster: "nodes.csv"}, nil).Warnings, `nodes.csv:3: node "b" has no cost_per_hour`)
}

func TestBadClusterFiles(t *testing.T) {
	const header = "node,memory_mb,vcores,count\n"
	for text, want := range map[string]string{
		header:                                        "has no nodes",
		header + "a,1024,1,1\na,1024,1,1\n":           `nodes:3: node "a" is listed twice`,
		header + "a,64GB,1,1\n":                       `line 2: memory_mb is "64GB"`,
		header + "a,0,1,1\n":                          "nodes:2: node \"a\" needs memory",
		header + "a,68719476736,1,1\n":                "memory is in MiB",
		header + "a,1024,1,1000000000000000\n":        "at most 1,000,000 nodes",
		"node,vcores\na,1\n":                          "no column memory_mb",
		header + "a,1024,1,2\nTotal,1024,1,2\n":       "looks like a row of totals",
		"node,memory_mb,vcores,label\na,1024,1,x y\n": "YARN takes one label",
		`{"nodes": null}`:                             "has no nodes",
		`{"apps": null}`:                              "lists no nodes in a form",
		`{"nodes": [{"node": 3}]}`:                    "cannot be a JSON number",
		"<apps/>":                                     "not the ResourceManager's nodes answer",
	} {
		inFolder(t, "nodes", text)
		_, err := Inputs{Cluster: "nodes"}.Resolve(nil)
		mentions(t, err, want)
	}
}

func TestResizingKeepsTheMix(t *testing.T) {
	inFolder(t, "nodes", "node,memory_mb,vcores,count\nsmall,1024,1,6\nlarge,2048,1,2\n")
	for _, size := range []int{4, 16} {
		names, large := map[string]bool{}, 0
		for _, node := range resolve(t, Inputs{Cluster: "nodes", Nodes: Count(size)}, nil).Nodes {
			names[node.Name] = true
			if node.Capacity.Memory == 2048 {
				large++
			}
		}
		equal(t, "the number of names", len(names), size)
		equal(t, "the number of large nodes", large, size/4)
	}
}

func TestClusterFilesOfTheCorpus(t *testing.T) {
	corpus := testfiles.Shared(t, "corpus/traces")
	for name, want := range map[string]int{"rumen/4jobs-topology.json.gz": 547, "sls/nodes.json": 19, "sls/nodes-with-resources.json": 4,
		"rm-rest/nodes-2.4.json": 1, "rm-rest/nodes-2.4.xml": 1, "rm-rest/nodes-2.9-labels-gpu.json": 2} {
		equal(t, name, len(resolve(t, Inputs{Cluster: filepath.Join(corpus, name)}, nil).Nodes), want)
	}
}

func TestAClusterIsAssumedToSuitTheTrace(t *testing.T) {
	// 700 tasks of 4 GiB, side by side, fill 44 nodes.
	resolved := resolve(t, Inputs{}, workloadOf(t, "app_id,submit_ms,count,duration_ms,memory_mb\na,0,700,60000,4096\n"))
	equal(t, "the number of nodes", len(resolved.Nodes), 63)
	mentions(t, resolved.Assumptions, "63 nodes", "64 GiB", "one queue", "Capacity")

	resolved = resolve(t, Inputs{Nodes: 3, Racks: 2}, workloadOf(t,
		"app_id,submit_ms,duration_ms,memory_mb,hosts,label,resource.yarn.io/gpu\na,0,1000,100000,h1,,3\nb,0,1000,1024,,big,\n"))
	equal(t, "the cluster", listed(resolved.Nodes), "[h1 /r1  131072/16/4][n1 /r2  131072/16/4][n2 /r1 big 131072/16/4]")
	equal(t, maximumMemoryKey, resolved.Hadoop.Site[maximumMemoryKey].Value, "131072")

	_, err := Inputs{Nodes: maxNodes + 1}.Resolve(nil)
	mentions(t, err, "at most 1,000,000 nodes")
}

func TestEachQueueOfTheTraceGetsAnEqualShare(t *testing.T) {
	workload := workloadOf(t, "app_id,submit_ms,duration_ms,queue\na,0,1,root.x.a\nb,0,1,root.x.b\nc,0,1,root.x.c\nd,0,1,y\n")
	capacity := resolve(t, Inputs{}, workload).Hadoop.Capacity
	equal(t, "root's queues", capacity[capacityconf.RootQueuesKey].Value, "x,y")
	equal(t, "the share of x", capacity[capacityconf.Prefix+"root.x.capacity"].Value, "75")
	fair := resolve(t, Inputs{Scheduler: "fair"}, workload).Hadoop.Allocations
	equal(t, "the weight of x", fairconf.Setting{Owner: "root.x", Element: "weight"}.Text(fair), "3")
}

func TestNodesHaveAttributes(t *testing.T) {
	const header = "node,memory_mb,vcores,Attribute.java,attribute.nm.yarn.io/os\n"
	inFolder(t, "good.csv", header+"a,4096,4,1.8,linux\nb,4096,4,,\n", "bad.csv", header+"a,4096,4,17,Red Hat\n")
	nodes := resolve(t, Inputs{Cluster: "good.csv"}, nil).Nodes
	equal(t, "the attributes of a", nodes[0].Attributes, "java=1.8 nm.yarn.io/os=linux")
	equal(t, "the attributes of b", nodes[1].Attributes, "")
	_, err := Inputs{Cluster: "bad.csv"}.Resolve(nil)
	mentions(t, err, "bad.csv:2", `has the value "Red Hat"`)
}
