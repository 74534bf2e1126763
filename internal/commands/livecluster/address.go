package livecluster

import (
	"errors"
	"maps"
	"net"
	"net/url"
	"regexp"
	"slices"
	"strings"
)

// IsAddress reports whether an argument names a server rather than a file.
func IsAddress(argument string) bool {
	return strings.HasPrefix(argument, "http://") || strings.HasPrefix(argument, "https://")
}

// A service is one of YARN's web services.
type service int

const (
	unknownService service = iota // the address is that of a server, and names no page
	resourceManager
	applicationHistory
	timelineV2
)

// pagePaths match what follows the server's own address when that is copied from a browser or from curl.
var pagePaths = []struct {
	service service
	path    *regexp.Regexp
}{
	{applicationHistory, regexp.MustCompile(`(/ws/v1/timeline|(/ws/v1)?/applicationhistory)(/.*)?$`)},
	{timelineV2, regexp.MustCompile(`/ws/v2/timeline(/.*)?$`)},
	{resourceManager, regexp.MustCompile(`((/ws)?/v1/cluster(/.*)?|/cluster(/(apps|nodes|scheduler|cluster)(/.*)?)?|/ui2(/.*)?)$`)},
}

var (
	// knoxPath matches a topology of Knox, alone or with its ResourceManager service.
	knoxPath = regexp.MustCompile(`^(/gateway/[^/]+)$|^(.*)/resourcemanager$`)
	// nextAddress parts a list, and leaves the commas of a query alone.
	nextAddress = regexp.MustCompile(`,\s*(https?://)`)
	// loginKeys are the parts of a query that Hadoop's authentication filters read.
	loginKeys = []string{"user.name", "doAs", "delegation"}
)

// An address is where one server is found. Its query may hold a secret, so messages use only name.
type address struct {
	base    url.URL // without a user, a page or a query
	service service
	user    string
	// login goes with each request, and filters with those for the list of applications.
	login, filters url.Values
}

// parseAddresses takes each argument as one address, or several with commas between them.
func parseAddresses(arguments []string) (addresses []address, err error) {
	for _, argument := range arguments {
		for text := range strings.SplitSeq(nextAddress.ReplaceAllString(argument, "\n$1"), "\n") {
			parsed, err := parseAddress(text)
			if err != nil {
				return nil, err
			}
			if !slices.ContainsFunc(addresses, func(a address) bool { return a.base == parsed.base && a.service == parsed.service }) {
				addresses = append(addresses, parsed)
			}
		}
	}
	return addresses, nil
}

func parseAddress(text string) (address, error) {
	given, err := url.Parse(text)
	if err != nil || !IsAddress(text) || given.Hostname() == "" || strings.Contains(given.Host, ",") {
		return address{}, errors.New("the address is not valid; write it as http://HOST:8088")
	}
	if _, has := given.User.Password(); has {
		return address{}, errors.New("a password in the address can be seen by other users of this machine; " +
			"give --user-name, and the password in --password-file or $" + PasswordVariable)
	}
	a := address{user: given.User.Username(), login: given.Query(), filters: given.Query()}
	maps.DeleteFunc(a.login, func(key string, _ []string) bool { return !slices.Contains(loginKeys, key) })
	maps.DeleteFunc(a.filters, func(key string, _ []string) bool { return slices.Contains(loginKeys, key) })
	a.base = url.URL{Scheme: given.Scheme, Host: given.Host, Path: strings.TrimRight(given.Path, "/")}
	for _, page := range pagePaths {
		if page.path.MatchString(a.base.Path) {
			a.base.Path, a.service = page.path.ReplaceAllString(a.base.Path, ""), page.service
			break
		}
	}
	if a.service == unknownService && knoxPath.MatchString(a.base.Path) {
		a.service = resourceManager
	}
	return a, nil
}

// name returns the address of a page, for a message.
func (a address) name(path string) string { return a.routes(path)[0] }

// routes returns where a page may be, the likeliest first. Knox has the REST API under resourcemanager, without its
// /ws, and with the nodes' names blanked. If it also has the web interface, under yarn, that gives those and /conf.
func (a address) routes(path string) []string {
	direct := a.base.String() + path
	match := knoxPath.FindStringSubmatch(a.base.EscapedPath())
	if match == nil {
		return []string{direct}
	}
	topology := a.base.Scheme + "://" + a.base.Host + match[1] + match[2]
	ofInterface, ofAPI := topology+"/yarn"+path, topology+"/resourcemanager"+strings.TrimPrefix(path, "/ws")
	switch {
	case path == NodesPage:
		return []string{ofInterface, ofAPI, direct}
	case strings.HasPrefix(path, api):
		return []string{ofAPI, ofInterface, direct}
	default:
		return []string{ofInterface, direct}
	}
}

// isPrivate reports whether what is sent to the address is hidden from the network. Loopback may be a tunnel's end.
func (a address) isPrivate() bool {
	return a.base.Scheme == "https" || a.base.Hostname() == "localhost" || net.ParseIP(a.base.Hostname()).IsLoopback()
}
