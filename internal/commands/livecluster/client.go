package livecluster

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"time"

	"yarnsim/traces/importer"
)

// A Client asks the active ResourceManager of one cluster. It may be kept for weeks, and is for one goroutine at a time.
type Client struct {
	servers     []*server
	active      int // the one that answered last
	failingOver time.Duration
	patience
	pageSize int
	// thins is set once the ResourceManager has been seen to hide applications from this user.
	thins bool
	// lacksStatistics is set once that page has been refused.
	lacksStatistics bool
}

// patience says how long a request is tried again.
type patience struct {
	firstPause time.Duration
	// A failover takes as long as ZooKeeper needs to miss the active ResourceManager, and the other to recover its state.
	forGlitch, forFailover time.Duration
}

var usualPatience = patience{firstPause: 250 * time.Millisecond, forGlitch: 3 * time.Second, forFailover: time.Minute}

// NewClient takes the addresses of a cluster's ResourceManagers. If there are none, it reads them from conf,
// a folder of Hadoop's XML, which may otherwise be "". It sends nothing yet.
func NewClient(addresses []string, conf string, connection Connection) (*Client, error) {
	servers, err := newServers(addresses, conf, connection)
	if err != nil {
		return nil, err
	}
	if at := slices.IndexFunc(servers, (*server).isTimeline); at >= 0 {
		return nil, errors.New(servers[at].base.String() + " is a Timeline Server, which only import reads; name the ResourceManager")
	}
	return clientOf(servers...), nil
}

func clientOf(servers ...*server) *Client {
	return &Client{servers: servers, patience: usualPatience, pageSize: 2500}
}

func newServers(arguments []string, conf string, connection Connection) (servers []*server, err error) {
	if len(arguments) == 0 && conf == "" {
		return nil, errors.New("name the address of a ResourceManager, such as http://rm:8088")
	}
	if len(arguments) == 0 {
		arguments, err = addressesIn(conf)
		if err != nil {
			return nil, err
		}
	}
	addresses, err := parseAddresses(arguments)
	if err != nil {
		return nil, err
	}
	if err := connection.check(); err != nil {
		return nil, err
	}
	authorities, err := readAuthorities(connection.CAFile)
	if err != nil {
		return nil, err
	}
	for _, at := range addresses {
		servers = append(servers, newServer(at, connection, authorities))
	}
	return servers, nil
}

// Name returns the address of a page on the ResourceManager that answered last. It holds no secret.
func (c *Client) Name(path string) string { return c.servers[c.active].name(path) }

// Get returns a page of the active ResourceManager, such as NodesPage: JSON, but for ConfPage. The query may be nil.
// It tries again for a few seconds after a glitch, and for a minute during a failover. After an error the Client is still of use.
func (c *Client) Get(ctx context.Context, path string, query url.Values) ([]byte, error) {
	began, wasActive := time.Now(), c.active
	for pause := c.firstPause; ; pause = min(2*pause, 16*c.firstPause) {
		body, failures := c.askEach(ctx, path, query)
		if c.active != wasActive {
			c.failingOver += time.Since(began)
		}
		if failures == nil {
			return body, nil
		}
		if ctx.Err() != nil {
			return nil, context.Cause(ctx)
		}
		// One more try is due however long the first has taken.
		if wait := c.patienceFor(failures); wait == 0 || pause > c.firstPause && time.Since(began) > wait {
			return nil, joined(failures)
		}
		select {
		case <-ctx.Done():
			return nil, context.Cause(ctx)
		case <-time.After(pause):
		}
	}
}

// FailingOver returns how long, in all, requests have taken that ended at another ResourceManager. That time was no load on either.
func (c *Client) FailingOver() time.Duration { return c.failingOver }

// askEach asks one server after another until one is active.
func (c *Client) askEach(ctx context.Context, path string, query url.Values) (body []byte, failures []*failure) {
	for i := range c.servers {
		at := (c.active + i) % len(c.servers)
		body, failed := c.askIfActive(ctx, c.servers[at], path, query)
		switch {
		case failed == nil:
			c.active = at
			return body, nil
		case failed.outlook == refused:
			return nil, []*failure{failed}
		}
		failures = append(failures, failed)
	}
	return nil, failures
}

// askIfActive looks first where a standby would answer with a page of its own, in place of a redirect.
func (c *Client) askIfActive(ctx context.Context, s *server, path string, query url.Values) ([]byte, *failure) {
	if len(c.servers) == 1 || path != InfoPage && path != ConfPage {
		return s.get(ctx, path, query)
	}
	info, failed := s.get(ctx, InfoPage, nil)
	switch state := readInfo(info).HAState; {
	case failed != nil:
		return nil, failed
	case state != "" && state != activeState:
		return nil, &failure{page: s.base.String(), err: errStandby, outlook: standby}
	case path == InfoPage:
		return info, nil
	}
	return s.get(ctx, path, query)
}

const activeState, startingState = "ACTIVE", "INITIALIZING"

type clusterInfo struct {
	ID      int64  // when it became active
	HAState string // ACTIVE also without high availability
}

func readInfo(body []byte) clusterInfo {
	var page struct{ ClusterInfo clusterInfo }
	_ = json.Unmarshal(body, &page) // any other page says nothing
	return page.ClusterInfo
}

func (c *Client) patienceFor(failures []*failure) time.Duration {
	seen := map[outlook]bool{}
	for _, failed := range failures {
		seen[failed.outlook] = true
	}
	switch {
	case seen[standby] && len(failures) > 1 && !seen[unusable] && !seen[faltering]:
		return c.forFailover
	case seen[down] || seen[faltering]:
		return c.forGlitch
	default:
		return 0
	}
}

func joined(failures []*failure) error {
	if len(failures) == 1 {
		return failures[0]
	}
	err := errors.New("no ResourceManager answers as the active one")
	for _, failed := range failures {
		err = fmt.Errorf("%w\n  %w", err, failed)
	}
	return err
}

// Cluster returns the nodes and settings, without the applications. What cannot be read is among its warnings.
func (c *Client) Cluster(ctx context.Context) (*Snapshot, error) {
	s := readCluster(livePages{ctx, c})
	return s, ctx.Err()
}

// Snapshot returns the applications that fit the query, and what Cluster does. Only the applications are required.
func (c *Client) Snapshot(ctx context.Context, query AppsQuery) (*Snapshot, error) {
	if err := c.RequireRecovered(ctx); err != nil {
		return nil, err
	}
	apps, err := c.Apps(ctx, query)
	if err != nil {
		return nil, err
	}
	s, err := c.Cluster(ctx)
	if err != nil {
		return nil, err
	}
	s.Replies = append([]importer.Reply{apps.Reply}, s.Replies...)
	s.Hidden = apps.Hidden
	if s.Hidden > 0 {
		s.warnf("%s", HiddenMessage(s.Hidden))
	}
	return s, nil
}

type livePages struct {
	ctx    context.Context
	client *Client
}

func (p livePages) get(path string) ([]byte, error) { return p.client.Get(p.ctx, path, nil) }
func (p livePages) name(path string) string         { return p.client.Name(path) }
