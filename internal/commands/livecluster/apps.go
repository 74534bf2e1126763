package livecluster

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"yarnsim/internal/text/human"
	"yarnsim/traces/importer"
)

// LiveStates are the states of an application that has not ended.
var LiveStates = []string{"NEW", "NEW_SAVING", "SUBMITTED", "ACCEPTED", "RUNNING"}

// An AppsQuery chooses applications. The zero value chooses all that the ResourceManager remembers.
type AppsQuery struct {
	States []string
	// FinishedSinceMs, if above 0, chooses those that ended at that time or later, by the ResourceManager's clock.
	FinishedSinceMs int64
}

// An AppList is one JSON reply with each application once, however many pages it took. rest.Decode reads it.
type AppList struct {
	importer.Reply
	// Hidden is how many more the ResourceManager counts than it shows to this user. It is 0 for a query by time.
	Hidden int
	length int
}

// HiddenMessage says what it means that a list has hidden applications.
func HiddenMessage(hidden int) string {
	return fmt.Sprintf("the ResourceManager hides %s from this user (yarn.webapp.filter-entity-list-by-user), and their load is missing; "+
		"log in as a YARN administrator (yarn.admin.acl)", human.Plural(hidden, "application"))
}

// Apps returns the applications that fit the query.
func (c *Client) Apps(ctx context.Context, query AppsQuery) (*AppList, error) {
	values, own := query.values(), c.servers[c.active].filters
	if len(own) > 0 { // the user has chosen, as with curl
		maps.Copy(values, own)
		return c.list(ctx, values, false)
	}
	// Those that have not ended are few, and should be of one moment.
	paged := len(query.States) == 0 || slices.ContainsFunc(query.States, func(state string) bool { return !slices.Contains(LiveStates, state) })
	if query.FinishedSinceMs > 0 {
		return c.list(ctx, values, paged && !c.thins)
	}
	list, err := c.listAndCount(ctx, query, paged && !c.thins)
	if err != nil || list.Hidden == 0 || c.thins {
		return list, err
	}
	// It may have been chance. If not, pages cannot be trusted: the limit counts hidden applications, so a cut page looks whole.
	list, err = c.listAndCount(ctx, query, false)
	c.thins = err == nil && list.Hidden > 0
	return list, err
}

// RequireRecovered is for a ResourceManager without a standby, which answers while it reads its state store.
// Its list then lacks applications that it has not forgotten.
func (c *Client) RequireRecovered(ctx context.Context) error {
	info, err := c.Get(ctx, InfoPage, nil)
	if pageFailure(err) != nil {
		return nil // a gateway may not pass it on
	}
	if readInfo(info).HAState == startingState {
		return fmt.Errorf("%s: the ResourceManager is still starting, so its list of applications is not whole yet", c.Name(""))
	}
	return err
}

// listAndCount sets the list against the ResourceManager's own count, which no ACL filters. Applications
// come and go meanwhile, so it takes the lower of a count before and one after.
func (c *Client) listAndCount(ctx context.Context, query AppsQuery, paged bool) (*AppList, error) {
	before, err := c.count(ctx, query.States)
	if err != nil {
		return nil, err
	}
	list, err := c.list(ctx, query.values(), paged)
	if err != nil || before.all <= list.length {
		return list, err
	}
	after, err := c.count(ctx, query.States)
	const liveForOneOfChurn = 50
	if missing := min(before.all, after.all) - list.length; missing > after.live/liveForOneOfChurn {
		list.Hidden = missing
	}
	return list, err
}

// A headcount is how many applications the ResourceManager remembers, and how many of them have not ended.
type headcount struct{ all, live int }

// count gives none where a gateway does not pass the page on.
func (c *Client) count(ctx context.Context, states []string) (headcount, error) {
	if c.lacksStatistics {
		return headcount{}, nil
	}
	body, err := c.Get(ctx, statisticsPage, nil)
	if failed := pageFailure(err); failed != nil {
		c.lacksStatistics = failed.outlook == refused
		return headcount{}, nil
	}
	return countIn(body, states), err
}

// countIn reads the statistics. No states stand for all.
func countIn(statistics []byte, states []string) (count headcount) {
	var page struct {
		AppStatInfo struct {
			StatItem []struct {
				State string
				Count int
			}
		}
	}
	_ = json.Unmarshal(statistics, &page) // any other page counts none
	for _, item := range page.AppStatInfo.StatItem {
		if len(states) > 0 && !slices.Contains(states, item.State) {
			continue
		}
		count.all += item.Count
		if slices.Contains(LiveStates, item.State) {
			count.live += item.Count
		}
	}
	return count
}

func (q AppsQuery) values() url.Values {
	values := url.Values{}
	if len(q.States) > 0 {
		values.Set("states", strings.Join(q.States, ","))
	}
	if q.FinishedSinceMs > 0 {
		values.Set("finishedTimeBegin", strconv.FormatInt(q.FinishedSinceMs, 10))
	}
	return values
}
