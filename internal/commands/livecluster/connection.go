package livecluster

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"

	"yarnsim/internal/commands/livecluster/kerberos"
	"yarnsim/internal/files/input"
)

// PasswordVariable is the environment variable that may hold a gateway's password.
const PasswordVariable = "YARNSIM_PASSWORD"

// A Connection says how to log in, and whom to trust. It names files and holds no secret itself.
// The zero value uses the ticket cache if a server asks for Kerberos, and trusts the system's authorities.
type Connection struct {
	// UserName goes with the password to a gateway. Without a password it is sent as Hadoop's user.name.
	UserName string
	// PasswordFile holds the password. If it is empty, PasswordVariable is looked at.
	PasswordFile string
	// Keytab takes the place of the ticket cache. Principal is whom to log in as, and is needed only if it has several.
	Keytab, Principal string
	// CAFile has the certificates of a private authority, in PEM.
	CAFile string
}

func (c Connection) kerberos() kerberos.Login {
	return kerberos.Login{Keytab: c.Keytab, Principal: c.Principal}
}

// check finds what is wrong with the files before a server asks for them, which may be much later.
func (c Connection) check() error {
	if _, err := c.password(); err != nil {
		return err
	}
	return c.kerberos().Check()
}

// password returns "" if there is none. The file is read each time, so that it may change while a collector runs.
func (c Connection) password() (string, error) {
	if c.PasswordFile == "" {
		return os.Getenv(PasswordVariable), nil
	}
	input.Note(c.PasswordFile)
	// The name is left out of the messages, in case it is the password itself.
	content, err := readUnpacked(c.PasswordFile, 64<<10)
	if failure, ok := errors.AsType[*fs.PathError](err); ok {
		err = failure.Err
	}
	if err != nil {
		return "", fmt.Errorf("the file of --password-file cannot be read: %w", err)
	}
	line, _, _ := strings.Cut(string(content), "\n")
	line = strings.TrimSuffix(line, "\r")
	if line == "" {
		return "", errors.New("the first line of the file of --password-file is empty")
	}
	return line, nil
}
