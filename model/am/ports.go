package am

import (
	"strconv"
	"strings"

	"yarnsim/model"
	"yarnsim/traces"
)

// This file has the ports that ApplicationMasters listen on. A range for them limits how many fit on a node.

const (
	mapReducePortsKey    = "yarn.app.mapreduce.am.job.client.port-range"
	mapReduceWebPortsKey = "yarn.app.mapreduce.am.webapp.port-range"
	tezClientPortsKey    = "tez.am.client.am.port-range"
	tezTaskPortsKey      = "tez.am.task.am.port-range"
	highestPort          = 65535
)

// serverPorts names the range of each server that an ApplicationMaster starts.
// MapReduce takes the ports for its clients and for its tasks from one range.
var serverPorts = map[string][]string{
	traces.MapReduce: {mapReducePortsKey, mapReducePortsKey, mapReduceWebPortsKey},
	traces.Tez:       {tezClientPortsKey, tezTaskPortsKey},
}

func readMasterPorts(appType string, settings *model.Settings) (ranges []model.PortRange) {
	for _, key := range serverPorts[appType] {
		if spans := readPortSpans(settings, key); len(spans) > 0 {
			ranges = append(ranges, model.PortRange{Setting: key, Spans: spans})
		}
	}
	return ranges
}

// readPortSpans reads Hadoop's IntegerRanges. It returns none for a range with port 0, which stands for any that is free.
func readPortSpans(settings *model.Settings, key string) (spans []model.PortSpan) {
	for _, item := range settings.List(key) {
		first, last, isSpan := strings.Cut(item, "-")
		if !isSpan {
			last = first
		}
		span := model.PortSpan{First: parsePort(first, 0), Last: parsePort(last, highestPort)}
		switch {
		case span.First < 0 || span.Last < span.First:
			settings.Refuse(key, "%.80q is not a range of ports; write a list such as 50000-50050,50100", item)
			return nil
		case span.First == 0:
			return nil
		}
		spans = append(spans, span)
	}
	return spans
}

// parsePort returns -1 for what is no port. An end that is left out is open.
func parsePort(text string, open int) int {
	text = strings.TrimSpace(text)
	if text == "" {
		return open
	}
	port, err := strconv.Atoi(text)
	if err != nil || port > highestPort {
		return -1
	}
	return port
}

type nodePort struct {
	node model.NodeID
	port int
}

// bindPorts reports whether each of its servers has found one.
func (p *process) bindPorts() bool {
	for _, ports := range p.context.MasterPorts {
		if !p.bindOne(ports.Spans) {
			return false
		}
	}
	return true
}

func (p *process) bindOne(spans []model.PortSpan) bool {
	env := p.master.Env
	if env.boundPorts == nil {
		env.boundPorts = map[nodePort]bool{}
	}
	for _, span := range spans {
		for port := span.First; port <= span.Last; port++ {
			if place := (nodePort{p.master.Container.Node, port}); !env.boundPorts[place] {
				env.boundPorts[place] = true
				p.ports = append(p.ports, place)
				return true
			}
		}
	}
	return false
}

func (p *process) releasePorts() {
	for _, place := range p.ports {
		delete(p.master.Env.boundPorts, place)
	}
}
