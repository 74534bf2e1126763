package model

import "yarnsim/sim"

// The settings of tokens that several packages name.
const (
	AuthenticationKey = "hadoop.security.authentication"
	TokenRenewalKey   = "dfs.namenode.delegation.token.renew-interval"
	TokenLifetimeKey  = "dfs.namenode.delegation.token.max-lifetime"
	ProxyUserKey      = "yarn.resourcemanager.proxy-user-privileges.enabled"
)

// MasterKeys say which container and NM tokens of one ResourceManager a node accepts.
type MasterKeys struct {
	Since     sim.Time // when the ResourceManager became active, and made its first keys
	TokenLife sim.Time // of a container token
	// ActivationDelay is from the making of a key until it signs tokens.
	ActivationDelay sim.Time
	// ContainerRoll and NMRoll are the times between two keys of each kind.
	ContainerRoll, NMRoll sim.Time
}

// Accept reports whether a container whose token expires at some time may start now. The ResourceManager
// must be the one that issued it, and a node knows only the two newest keys.
func (k *MasterKeys) Accept(expires, now sim.Time) bool {
	issued := expires - k.TokenLife
	if issued == now { // as nearly all are
		return true
	}
	if issued < k.Since || now > expires {
		return false
	}
	isKnown := func(roll sim.Time) bool { return k.Newest(roll, now)-k.Signing(roll, issued) <= 1 }
	return isKnown(k.ContainerRoll) && isKnown(k.NMRoll)
}

// Newest returns the number, from 0, of the latest key that has been made by some time.
func (k *MasterKeys) Newest(roll, at sim.Time) int64 { return int64((at - k.Since) / roll) }

// Signing returns the number of the key that signs tokens at some time.
func (k *MasterKeys) Signing(roll, at sim.Time) int64 {
	return k.Newest(roll, max(k.Since, at-k.ActivationDelay))
}

// A NameNode issues and renews HDFS's delegation tokens, as Hadoop's AbstractDelegationTokenSecretManager does.
type NameNode struct{ RenewInterval, MaxLifetime sim.Time }

// tokenScanInterval is how often a NameNode forgets the tokens that have expired.
const tokenScanInterval = sim.Hour

// A DelegationToken is good up to and including Expires, which no renewal moves beyond MaxDate.
type DelegationToken struct{ Expires, MaxDate sim.Time }

// IsValid is false for a nil token.
func (t *DelegationToken) IsValid(now sim.Time) bool { return t != nil && now <= t.Expires }

// Issue returns a new token.
func (n NameNode) Issue(now sim.Time) *DelegationToken {
	return &DelegationToken{Expires: now + n.RenewInterval, MaxDate: now + n.MaxLifetime}
}

// Renew reports whether the token could be renewed. One that has expired still can, until the next scan.
func (n NameNode) Renew(token *DelegationToken, now sim.Time) bool {
	lastScan := now - now%tokenScanInterval
	if now > token.MaxDate || token.Expires < lastScan {
		return false
	}
	token.Expires = min(token.MaxDate, now+n.RenewInterval)
	return true
}

// An HDFSAccess says how an application's own program reaches HDFS.
type HDFSAccess uint8

// The kinds of access.
const (
	ByToken  HDFSAccess = iota // with the token that it was submitted with
	ByKeytab                   // it logs in, and gives its containers new tokens
	NoAccess                   // only the nodes read its files from there
)

// Credentials are an application's tokens on a secured cluster.
type Credentials struct {
	NameNode NameNode
	Access   HDFSAccess
	// Own is the token that its user submitted. System is the latest that the ResourceManager has fetched
	// in that user's name, or nil. Only nodes get that one.
	Own, System *DelegationToken
	// Logins counts its ApplicationMasters that run and have logged in with a keytab.
	Logins int
}

// LetDownload reports whether a node can fetch the application's files. It always can with nil credentials.
func (c *Credentials) LetDownload(now sim.Time) bool {
	return c == nil || c.Logins > 0 || c.Own.IsValid(now) || c.System.IsValid(now)
}

// Lapse says that the application's own token has expired, why, and what would help.
func (c *Credentials) Lapse() string {
	switch {
	case c.Own.Expires < c.Own.MaxDate:
		return "its HDFS delegation token had expired, as the ResourceManager did not renew it in time (" + TokenRenewalKey + ")"
	case c.Access == ByToken:
		return "its HDFS delegation token had reached its maximum life (" + TokenLifetimeKey + "); " +
			"only a program with a keytab runs longer (yarnsim.hdfs.access)"
	default:
		return "its HDFS delegation token had reached its maximum life (" + TokenLifetimeKey + "), " +
			"and the node had no newer one to download its files with (" + ProxyUserKey + ")"
	}
}
