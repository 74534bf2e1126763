package config

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"yarnsim/internal/hadoopconf/capacityconf"
	"yarnsim/sim"
)

// fuzzFile feeds a file to the inputs that name it. They are refused, or give a cluster.
func fuzzFile(f *testing.F, name string, inputs func(path string) Inputs, seeds ...string) {
	for _, seed := range seeds {
		f.Add([]byte(seed))
	}
	path := filepath.Join(f.TempDir(), name)
	f.Fuzz(func(t *testing.T, text []byte) {
		if err := os.WriteFile(path, text, 0o666); err != nil {
			t.Fatal(err)
		}
		resolved, err := inputs(path).Resolve(nil)
		if err != nil {
			return
		}
		if len(resolved.Nodes) == 0 {
			t.Error("no nodes")
		}
		for _, node := range resolved.Nodes {
			if node.Name == "" || node.Capacity.Memory < 1 || node.Capacity.VCores < 1 || node.Capacity.Amount(2) < 0 {
				t.Fatalf("a node is %+v", node)
			}
		}
		for i, event := range resolved.Events {
			if event.At < 0 || i > 0 && event.At < resolved.Events[i-1].At {
				t.Errorf("an event is at %d", event.At)
			}
		}
	})
}

func FuzzXML(f *testing.F) {
	fuzzFile(f, "site.xml", func(path string) Inputs { return Inputs{Conf: path}.With("root.a.weight", "1") },
		site("a=${b}${env.C:-${d}}", "b=${a}", nodeMemoryKey+"=0x400", capacityconf.Prefix+"root.a.capacty=1"),
		site(`<xi:include href="site.xml"/>`), `<?xml version="1.1" encoding="GBK"?><!DOCTYPE c [<!ENTITY n "4">]>`+site("a=&n;"),
		`<allocations><pool name="a"><weight>2</weight></pool></allocations>`)
}

func FuzzExport(f *testing.F) {
	fuzzFile(f, "export.json", func(path string) Inputs { return Inputs{Conf: path} },
		`{"property": [{"name": "a", "value": 1}]}`, `[{"Classification": "yarn-site", "Properties": {"a": "${a}"}}]`,
		"softwareConfig: {properties: {'yarn:a': 1}}\nworkerConfig: {numInstances: -2}",
		`{"serviceType": "YARN", "configs": [{"name": "yarn_config_safety_valve", "value": "<property name='a' value='1'/>"}]}`)
}

func FuzzCluster(f *testing.F) {
	seeds := []string{`{"nodes": {"node": [{"id": "a", "usedResource": {"resourceInformations": {"resourceInformation": [{"name": "x", "value": -1}]}}}]}}`}
	for _, c := range clusterFiles {
		seeds = append(seeds, c.text)
	}
	fuzzFile(f, "nodes", func(path string) Inputs { return Inputs{Cluster: path} }, seeds...)
}

func FuzzEvents(f *testing.F) {
	fuzzFile(f, "events.csv", func(path string) Inputs { return Inputs{Events: path} },
		"time_ms,action,target,value\n5,node-up,a,1\n1e0,kill-app,b,\n", "time_ms;action;target\n2024-01-01;node-down;a\n")
}

func FuzzScenario(f *testing.F) {
	f.Add(specimen)
	f.Add("<<: {scheduler: 'exec:x'}")
	for text := range badScenarios {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		in, err := parseScenario("run.yaml", []byte(text))
		if err != nil && !strings.HasPrefix(err.Error(), "run.yaml") {
			t.Errorf("no file is named in: %v", err)
		}
		if in.AllowCommand || IsCommand(in.Scheduler) || in.Nodes < 0 || in.Until < 0 {
			t.Errorf("took %+v", in)
		}
	})
}

func FuzzDataprocPolicy(f *testing.F) {
	fuzzFile(f, "policy.yaml", func(path string) Inputs {
		return Inputs{NodeGroups: []NodeGroup{{Name: "a", Memory: 1024, VCores: 1}}, Autoscaling: &Autoscaling{Dataproc: path, Groups: []ScaledGroup{{Name: "a"}}}}
	}, "workerConfig: {minInstances: 2, maxInstances: 9, weight: 1}\nbasicAlgorithm:\n  cooldownPeriod: 120s\n  yarnConfig: {scaleUpFactor: 0.5, gracefulDecommissionTimeout: 1h}\n")
}

func FuzzHosts(f *testing.F) {
	f.Add("a b # c\r\nd\n", false)
	f.Add("<hosts><host><name>a, b</name><timeout>-1</timeout></host></hosts>", true)
	dir := f.TempDir()
	f.Fuzz(func(t *testing.T, text string, isXML bool) {
		path := filepath.Join(dir, "exclude")
		if isXML {
			path += ".xml"
		}
		if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
		hosts, timeouts, err := readHostsFile(path)
		if err != nil {
			mentions(t, err, filepath.Base(path))
		}
		for name, timeout := range timeouts {
			if !hosts[name] || timeout < sim.Never {
				t.Errorf("%q has the timeout %d", name, timeout)
			}
		}
	})
}
