package livecluster

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"os"
	"os/user"
	"slices"
	"strings"
	"time"

	"yarnsim/internal/commands/livecluster/kerberos"
)

// passwordRest is how long a refused password is not sent again. A few wrong ones lock an account unless they are half an hour
// or so apart, but a gateway also refuses the right one while its directory is away.
const passwordRest = 35 * time.Minute

// sendLoggedIn offers a password or a ticket only to a server that asks for it.
func (s *server) sendLoggedIn(request *http.Request) (*reply, *failure) {
	if s.wantsPassword {
		return s.sendWithPassword(request)
	}
	reply, failed := s.send(s.withUserName(request))
	if failed != nil || reply.status != http.StatusUnauthorized {
		return reply, failed
	}
	password, _ := s.connection.password() // an error shows when it is sent
	switch {
	case reply.asksFor("Basic") && (password != "" || !reply.asksFor("Negotiate")):
		s.wantsPassword = true
		return s.sendWithPassword(request)
	case reply.asksFor("Negotiate"):
		return s.sendWithTicket(request)
	case reply.asksFor("PseudoAuth") && s.connection.UserName == "" && localUser() != "":
		s.connection.UserName = localUser()
		return s.send(s.withUserName(request))
	}
	return reply, nil
}

func (r *reply) asksFor(scheme string) bool {
	challenges := strings.Split(strings.Join(r.header.Values("WWW-Authenticate"), ","), ",")
	return slices.ContainsFunc(challenges, func(challenge string) bool {
		first, _, _ := strings.Cut(strings.TrimSpace(challenge), " ")
		return strings.EqualFold(first, scheme)
	})
}

// localUser is whom Hadoop's own clients claim to be without Kerberos.
func localUser() string {
	name := ""
	if current, err := user.Current(); err == nil {
		name = current.Username
	}
	return cmp.Or(os.Getenv("HADOOP_USER_NAME"), name)
}

func (s *server) withUserName(request *http.Request) *http.Request {
	query := request.URL.Query()
	if s.connection.UserName == "" || query.Has("user.name") {
		return request
	}
	query.Set("user.name", s.connection.UserName)
	request = request.Clone(request.Context())
	request.URL.RawQuery = query.Encode()
	return request
}

func (s *server) sendWithPassword(request *http.Request) (*reply, *failure) {
	password, err := s.connection.password()
	switch {
	case err != nil:
	case !s.isPrivate():
		err = errors.New("it asks for a password, which http would show to the network; use its https address")
	case password == "" || s.connection.UserName == "":
		err = errors.New("it asks for a name and a password; give --user-name, and the password in --password-file or $" + PasswordVariable)
	}
	refused := fmt.Errorf("it refuses the password of %s", s.connection.UserName)
	if err == nil && password == s.refusedPassword && time.Since(s.refusedAt) < passwordRest {
		err = refused
	}
	if err != nil {
		return nil, &failure{err: err, status: http.StatusUnauthorized}
	}
	request.SetBasicAuth(s.connection.UserName, password)
	reply, failed := s.send(request)
	if failed == nil && reply.status == http.StatusUnauthorized {
		s.refusedPassword, s.refusedAt = password, time.Now()
		return nil, &failure{err: refused, status: reply.status}
	}
	return reply, failed
}

func (s *server) sendWithTicket(request *http.Request) (*reply, *failure) {
	token, err := s.connection.kerberos().Authorization(request.Context(), s.base.Hostname())
	if err != nil {
		failed := &failure{err: fmt.Errorf("it asks for Kerberos, and %w", err)}
		switch {
		case errors.Is(err, kerberos.ErrUnreachable):
			failed.outlook = faltering
		case errors.Is(err, kerberos.ErrUnknownService):
			failed.outlook = unusable
		default: // no other host would fare better
			failed.status = http.StatusUnauthorized
		}
		return nil, failed
	}
	request.Header.Set("Authorization", token)
	reply, failed := s.send(request)
	if failed == nil && (reply.status == http.StatusUnauthorized || reply.status == http.StatusForbidden && gssFailure.Match(reply.body)) {
		return nil, &failure{outlook: unusable, err: errors.New("it refuses the Kerberos ticket; check the clocks, and that the address has the host's name as its keytab does")}
	}
	return reply, failed
}
