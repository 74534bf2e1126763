package livecluster

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"net/url"
	"strconv"

	"yarnsim/traces/importer"
)

const (
	historyPage  = "/ws/v1/applicationhistory/apps"
	timelinePage = "/ws/v2/timeline"
)

func (s *server) isTimeline() bool { return s.service == applicationHistory || s.service == timelineV2 }

// history returns all that the Timeline Server's application history has. That gives the latest first, and stops
// at 10,000 unless it is given a limit. Each page ends where the next begins, so that a shared millisecond loses nothing.
func (c *Client) history(ctx context.Context) (importer.Reply, error) {
	query, limit := url.Values{}, c.pageSize
	maps.Copy(query, c.servers[0].filters)
	// The server applies all but the times of the start to a page that it has cut, so only those can be kept.
	maps.DeleteFunc(query, func(key string, _ []string) bool { return key != "startedTimeBegin" && key != "startedTimeEnd" })
	if len(query) < len(c.servers[0].filters) {
		return importer.Reply{}, fmt.Errorf("%s: the address may choose only by startedTimeBegin and startedTimeEnd", c.Name(historyPage))
	}
	all := entries{}
	for w := allTime; ; {
		var reply struct{ App []entry }
		if err := c.getJSON(ctx, historyPage, w.query(query, limit), &reply); err != nil {
			return importer.Reply{}, err
		}
		all.add(reply.App)
		if !mayBeCut(reply.App, limit) {
			return importer.Reply{Name: c.Name(historyPage), Body: all.between(`{"app":`, `}`)}, nil
		}
		earliestMs := w.toMs
		for _, e := range reply.App {
			if e.startedMs > 0 {
				earliestMs = min(earliestMs, e.startedMs)
			}
		}
		if earliestMs == w.toMs {
			limit *= 2
		}
		w.toMs = earliestMs
	}
}

// An entity is what paging needs of one of Timeline Service v2.
type entity struct {
	ID   string
	Info struct {
		From string `json:"FROM_ID"`
		User string `json:"SYSTEM_INFO_USER"`
		Flow string `json:"SYSTEM_INFO_FLOW_NAME"`
	}
}

// timeline returns the applications of Timeline Service v2. That lists them only by flow, and the flows by day.
func (c *Client) timeline(ctx context.Context) (importer.Reply, error) {
	all, seen := entries{}, map[string]bool{}
	// The rest of the settings and metrics are a job's own: large, and some of them secret.
	wanted := url.Values{"fields": {"INFO,EVENTS"}, "metricstoretrieve": {"YARN_APPLICATION_"}, "confstoretrieve": {"YARN_A"}}
	err := c.eachEntity(ctx, timelinePage+"/flows", c.servers[0].filters, func(flow entity, _ json.RawMessage) error {
		path := timelinePage + "/users/" + url.PathEscape(flow.Info.User) + "/flows/" + url.PathEscape(flow.Info.Flow) + "/apps"
		if seen[path] {
			return nil
		}
		seen[path] = true
		return c.eachEntity(ctx, path, wanted, func(app entity, text json.RawMessage) error {
			all[app.ID] = text
			return nil
		})
	})
	if err == nil && len(all) == 0 {
		err = fmt.Errorf("%s: it shows no applications", c.Name(timelinePage))
	}
	return importer.Reply{Name: c.Name(timelinePage), Body: all.between("", "")}, err
}

// eachEntity pages until nothing is new, since ACLs can leave a page short. A page begins with the last of the one before.
func (c *Client) eachEntity(ctx context.Context, path string, base url.Values, visit func(entity, json.RawMessage) error) error {
	query := url.Values{}
	maps.Copy(query, base)
	query.Set("limit", strconv.Itoa(c.pageSize))
	seen := map[string]bool{}
	for more := true; more; {
		var page []json.RawMessage
		if err := c.getJSON(ctx, path, query, &page); err != nil {
			return err
		}
		more = false
		for _, text := range page {
			var e entity
			if json.Unmarshal(text, &e) != nil {
				return fmt.Errorf("%s: the reply is not a list of entities", c.Name(path))
			}
			if seen[e.ID] {
				continue
			}
			seen[e.ID], more = true, e.Info.From != ""
			query.Set("fromid", e.Info.From)
			if err := visit(e, text); err != nil {
				return err
			}
		}
	}
	return nil
}

func (c *Client) getJSON(ctx context.Context, path string, query url.Values, into any) error {
	body, err := c.Get(ctx, path, query)
	if err == nil && json.Unmarshal(body, into) != nil {
		return fmt.Errorf("%s: the reply is not that of a Timeline Server", c.Name(path))
	}
	return err
}
