package livecluster

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"net/url"
	"slices"
	"strconv"

	"yarnsim/traces/importer"
)

// An entry is one application of a list: its text as it came, and what paging needs of it.
type entry struct {
	id        string
	startedMs int64 // 0 if the user may not view it
	text      json.RawMessage
}

func (e *entry) UnmarshalJSON(text []byte) error {
	var fields struct {
		ID, AppID   string // the application history has the second
		StartedTime int64
	}
	err := json.Unmarshal(text, &fields)
	*e = entry{fields.ID + fields.AppID, fields.StartedTime, slices.Clone(text)}
	return err
}

// entries has each application once, by its id.
type entries map[string]json.RawMessage

func (all entries) add(page []entry) {
	for _, e := range page {
		all[e.id] = e.text
	}
}

// between returns them as a JSON list, within a text before and one after.
func (all entries) between(before, after string) []byte {
	var texts [][]byte
	for _, id := range slices.Sorted(maps.Keys(all)) {
		texts = append(texts, all[id])
	}
	return slices.Concat([]byte(before+"["), bytes.Join(texts, []byte(",")), []byte("]"+after))
}

// mayBeCut reports whether a page may have been cut at its limit. A server drops a few entries after it has cut,
// so a cut page can be somewhat short. A longer one shows that a gateway has dropped the query.
func mayBeCut(page []entry, limit int) bool { return len(page) >= limit-limit/10 && len(page) <= limit }

// A window holds the applications that started from one time to another, both included.
type window struct{ fromMs, toMs int64 }

var allTime = window{0, math.MaxInt64}

// query adds the window, and a limit if that is above 0.
func (w window) query(base url.Values, limit int) url.Values {
	query := url.Values{}
	maps.Copy(query, base)
	if w.fromMs > allTime.fromMs {
		query.Set("startedTimeBegin", strconv.FormatInt(w.fromMs, 10))
	}
	if w.toMs < allTime.toMs {
		query.Set("startedTimeEnd", strconv.FormatInt(w.toMs, 10))
	}
	if limit > 0 {
		query.Set("limit", strconv.Itoa(limit))
	}
	return query
}

// split parts the window at the median start of a page of it. It gives nil if that cannot be done.
func (w window) split(page []entry) []window {
	var starts []int64
	for _, e := range page {
		switch {
		case e.startedMs == 0:
		case e.startedMs < w.fromMs || e.startedMs > w.toMs: // the query did not arrive
			return nil
		default:
			starts = append(starts, e.startedMs)
		}
	}
	if len(starts) == 0 || w.fromMs == w.toMs {
		return nil
	}
	slices.Sort(starts)
	middle := min(starts[len(starts)/2], w.toMs-1)
	return []window{{w.fromMs, middle}, {middle + 1, w.toMs}}
}

// list returns the applications that fit a query. The ResourceManager cuts a list in the order of a hash table,
// so no page says where the next begins. In place of that, a window whose page was cut is halved until each fits.
func (c *Client) list(ctx context.Context, query url.Values, paged bool) (*AppList, error) {
	limit := 0
	if paged {
		limit = c.pageSize
	}
	all := entries{}
	for windows := []window{allTime}; len(windows) > 0; windows = windows[1:] {
		w := windows[0]
		body, page, err := c.page(ctx, w.query(query, limit))
		if err == nil && paged && mayBeCut(page, limit) {
			if halves := w.split(page); halves != nil {
				windows = append(windows, halves...)
				continue
			}
			body, page, err = c.page(ctx, w.query(query, 0))
		}
		if err != nil {
			return nil, err
		}
		if w == allTime {
			return &AppList{Reply: importer.Reply{Name: c.Name(AppsPage), Body: body}, length: len(page)}, nil
		}
		all.add(page)
	}
	return &AppList{Reply: importer.Reply{Name: c.Name(AppsPage), Body: all.between(`{"apps":{"app":`, `}}`)}, length: len(all)}, nil
}

func (c *Client) page(ctx context.Context, query url.Values) (body []byte, page []entry, err error) {
	body, err = c.Get(ctx, AppsPage, query)
	if err != nil {
		return nil, nil, err
	}
	var reply struct{ Apps struct{ App []entry } }
	if json.Unmarshal(body, &reply) != nil {
		return nil, nil, fmt.Errorf("%s: the reply is not a list of applications", c.Name(AppsPage))
	}
	return body, reply.Apps.App, nil
}
