package livecluster

import (
	"context"
	"fmt"
	"net/http"
	"net/url"
	"slices"
)

// Fetch reads all that a cluster remembers. The addresses are those of its ResourceManagers and of its
// Timeline Server, in any order. If conf is not "", the ResourceManagers that it names are among them.
func Fetch(ctx context.Context, addresses []string, conf string, connection Connection) (*Snapshot, error) {
	if conf != "" {
		named, err := addressesIn(conf)
		if err != nil {
			return nil, err
		}
		addresses = append(named, addresses...)
	}
	servers, err := newServers(addresses, "", connection)
	if err != nil {
		return nil, err
	}
	managers, err := findManagers(ctx, servers)
	if err != nil {
		return nil, err
	}
	s := &Snapshot{}
	if len(managers) > 0 {
		s, err = clientOf(managers...).Snapshot(ctx, AppsQuery{})
		if err != nil {
			return nil, err
		}
	}
	for _, server := range servers {
		if !server.isTimeline() {
			continue
		}
		read := (*Client).history
		if server.service == timelineV2 {
			read = (*Client).timeline
		}
		reply, err := read(clientOf(server), ctx)
		if err != nil {
			return nil, err
		}
		s.Replies = append(s.Replies, reply)
	}
	return s, nil
}

// findManagers asks each server what it is, so that none is passed over as a standby that is not one. It returns
// the ResourceManagers, the active one first. A server that does not answer is taken for one.
func findManagers(ctx context.Context, servers []*server) (managers []*server, err error) {
	var active *server
	var cluster int64
	for _, s := range servers {
		if s.isTimeline() {
			continue
		}
		info, failed := s.get(ctx, InfoPage, nil)
		switch {
		case failed != nil && failed.status == http.StatusUnauthorized:
			return nil, failed
		case failed != nil && failed.status == http.StatusNotFound && s.service == unknownService:
			s.service = s.timelineService(ctx)
		}
		said := readInfo(info)
		switch isActive := said.HAState == activeState; {
		case s.isTimeline():
		case isActive && active != nil && said.ID != cluster:
			return nil, fmt.Errorf("%s and %s are both active, so they are two clusters; import one at a time", &active.base, &s.base)
		case isActive:
			active, cluster = s, said.ID
			managers = slices.Insert(managers, 0, s)
		default:
			managers = append(managers, s)
		}
	}
	return managers, nil
}

func (s *server) timelineService(ctx context.Context) service {
	if _, failed := s.get(ctx, historyPage, url.Values{"limit": {"1"}}); failed == nil {
		return applicationHistory
	}
	if _, failed := s.get(ctx, timelinePage, nil); failed == nil {
		return timelineV2
	}
	return unknownService
}
