package config

import (
	"bytes"
	"cmp"
	"encoding/json"
	"encoding/xml"
	"errors"
	"io"
	"slices"
	"strings"

	"yarnsim/internal/text/human"
	"yarnsim/model"
)

const gpuType = "yarn.io/gpu"

var (
	usualNode = model.Resource{Memory: usualMemoryMB, VCores: usualVCores}
	// slsNode is the size that Hadoop's load simulator gives a node by default.
	slsNode = model.Resource{Memory: 10240, VCores: 10}
)

// A nodeDocument is a JSON object of any of the three kinds that list nodes.
type nodeDocument struct {
	Nodes    json.RawMessage // REST: {"node": [...]} or null. SLS: [...].
	Rack     string          // SLS
	Children []topology      // Rumen
}

// parseNodesJSON reads the ResourceManager's nodes answer, an SLS node file (an object for each rack) or a Rumen topology.
func (r *resolver) parseNodesJSON(text []byte) ([]NodeGroup, error) {
	var groups []NodeGroup
	file := model.Source{File: r.in.Cluster}
	for decoder := json.NewDecoder(bytes.NewReader(text)); ; {
		var document nodeDocument
		err := decoder.Decode(&document)
		var more []NodeGroup
		switch {
		case err == io.EOF:
			return groups, nil
		case err != nil:
		case document.Children != nil:
			more = r.rumenNodes(document.Children)
		case bytes.HasPrefix(document.Nodes, []byte("[")):
			more, err = r.slsNodes(document)
		case document.Nodes != nil:
			var answer restNodes
			err = json.Unmarshal(document.Nodes, &answer)
			if err == nil {
				more, err = r.runningNodes(answer)
			}
		default:
			return nil, refusal(file, "lists no nodes in a form that yarnsim reads: a CSV, the REST nodes answer, an SLS node file or a Rumen topology")
		}
		if err != nil {
			return nil, nodesError(file, text, err)
		}
		groups = append(groups, more...)
	}
}

// nodesError words what went wrong in a JSON list of nodes, without quoting it.
func nodesError(file model.Source, text []byte, err error) error {
	if _, worded := errors.AsType[model.Finding](err); worded {
		return err
	}
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		kind, _, _ := strings.Cut(wrong.Value, " ")
		return refusal(file, "%q cannot be a JSON %s; correct it", cmp.Or(wrong.Field, "nodes"), kind)
	}
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		file = placeOf(file.File, text, syntax.Offset)
	}
	return refusal(file, "not valid JSON: %s", withoutQuotations(err.Error()))
}

func (r *resolver) parseNodesXML(text []byte) ([]NodeGroup, error) {
	var answer restNodes
	decoder := xml.NewDecoder(bytes.NewReader(text))
	decoder.CharsetReader = declaredCharset
	if err := decoder.Decode(&answer); err != nil {
		line, _ := decoder.InputPos()
		return nil, refusal(model.Source{File: r.in.Cluster, Line: line}, "not the ResourceManager's nodes answer: %s", xmlReason(err.Error()))
	}
	return r.runningNodes(answer)
}

// restNodes is the answer of /ws/v1/cluster/nodes. Its JSON has the names of its XML.
type restNodes struct {
	XMLName xml.Name   `xml:"nodes" json:"-"`
	Node    []restNode `xml:"node"`
}

type restNode struct {
	ID                    string       `xml:"id"`
	NodeHostName          string       `xml:"nodeHostName"`
	Rack                  string       `xml:"rack"`
	State                 string       `xml:"state"`
	NodeLabels            []string     `xml:"nodeLabels"`
	UsedMemoryMB          Megabytes    `xml:"usedMemoryMB"`
	AvailMemoryMB         Megabytes    `xml:"availMemoryMB"`
	UsedVirtualCores      Count        `xml:"usedVirtualCores"`
	AvailableVirtualCores Count        `xml:"availableVirtualCores"`
	UsedResource          restResource `xml:"usedResource"`
	AvailableResource     restResource `xml:"availableResource"`
	// Some builds of Hadoop 2 count GPUs in fields of their own.
	UsedGPUs      Count `xml:"usedGPUs"`
	AvailableGPUs Count `xml:"availableGPUs"`
}

type restResource struct {
	ResourceInformations struct {
		ResourceInformation []struct {
			Name  string `xml:"name"`
			Value Count  `xml:"value"`
		} `xml:"resourceInformation"`
	} `xml:"resourceInformations"`
}

func (r *resolver) runningNodes(answer restNodes) ([]NodeGroup, error) {
	listed := len(answer.Node)
	running := slices.DeleteFunc(answer.Node, func(node restNode) bool {
		return node.State != "" && !strings.EqualFold(strings.TrimSpace(node.State), "RUNNING")
	})
	if len(running) == 0 && listed > 0 {
		return nil, refusal(model.Source{File: r.in.Cluster}, "lists %s, but none in the state RUNNING, and only those are taken; "+
			"save the answer again when the NodeManagers are up", human.Plural(listed, "node"))
	}
	if len(running) < listed {
		r.warn(model.Source{File: r.in.Cluster}, "", "left out %s not in the state RUNNING", human.Plural(listed-len(running), "node"))
	}
	managers := map[string]int{}
	for _, node := range running {
		managers[node.NodeHostName]++
	}
	groups := make([]NodeGroup, len(running))
	for i, node := range running {
		groups[i] = NodeGroup{Name: node.NodeHostName, Rack: node.Rack, Label: r.partition(node.NodeLabels), Resources: node.customResources(),
			Memory: node.UsedMemoryMB + node.AvailMemoryMB, VCores: node.UsedVirtualCores + node.AvailableVirtualCores,
			source: model.Source{File: r.in.Cluster}, usual: usualNode}
		if managers[node.NodeHostName] > 1 || node.NodeHostName == "" {
			groups[i].Name = node.ID // with its port
		}
	}
	return groups, nil
}

func (n restNode) customResources() map[string]Count {
	sums := map[string]Count{}
	for _, resource := range []restResource{n.UsedResource, n.AvailableResource} {
		for _, each := range resource.ResourceInformations.ResourceInformation {
			if each.Name != memoryType && each.Name != vcoresType && each.Value != 0 {
				sums[each.Name] += each.Value
			}
		}
	}
	if gpus := n.UsedGPUs + n.AvailableGPUs; gpus > 0 {
		sums[gpuType] = gpus
	}
	return sums
}

func (r *resolver) slsNodes(rack nodeDocument) ([]NodeGroup, error) {
	var nodes []struct {
		Node, Labels string
		Memory       Megabytes `json:"memory-mb"`
		VCores       Count
	}
	if err := json.Unmarshal(rack.Nodes, &nodes); err != nil {
		return nil, err
	}
	var groups []NodeGroup
	file := model.Source{File: r.in.Cluster}
	for _, node := range nodes {
		if node.Node == "" {
			r.warn(file, "", "left out a node of rack %q that has no name", rack.Rack)
			continue
		}
		label, options, _ := strings.Cut(r.partition(strings.Split(node.Labels, ",")), "(")
		if strings.Contains(options, "false") && !slices.Contains(r.sharedLabels, label) {
			r.sharedLabels = append(r.sharedLabels, label)
		}
		groups = append(groups, NodeGroup{Name: node.Node, Rack: rack.Rack, Label: label, Memory: node.Memory, VCores: node.VCores, source: file, usual: slsNode})
	}
	return groups, nil
}

// partition returns the one label that YARN lets a node have.
func (r *resolver) partition(labels []string) string {
	if len(labels) == 0 {
		return ""
	}
	if len(labels) > 1 {
		r.warn(model.Source{File: r.in.Cluster}, "", "a node can be in one partition only, so each keeps the first of its labels")
	}
	return strings.TrimSpace(labels[0])
}

// A topology is a rack with its hosts, or a host, as Rumen writes it.
type topology struct {
	Name     string
	Children []topology
}

func (r *resolver) rumenNodes(racks []topology) []NodeGroup {
	unescaped := func(name string) string { return strings.ReplaceAll(name, `\`, "") } // old files escape each dot
	var groups []NodeGroup
	for _, rack := range racks {
		for _, host := range rack.Children {
			groups = append(groups, NodeGroup{Name: unescaped(host.Name), Rack: unescaped(rack.Name), source: model.Source{File: r.in.Cluster}, usual: usualNode})
		}
	}
	return groups
}
