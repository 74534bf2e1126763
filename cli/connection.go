package cli

import (
	"github.com/spf13/cobra"

	"yarnsim/internal/commands/livecluster"
)

// addConnectionFlags adds the flags that say how to log in at a cluster. None of them takes a secret as its value.
// A command that can find its ResourceManagers in a folder of settings has a --conf of its own.
func addConnectionFlags(cmd *cobra.Command, connection *livecluster.Connection) {
	set := cmd.Flags()
	set.StringVar(&connection.Keytab, "keytab", "", "log in to Kerberos with this `FILE` (default: use the tickets of kinit)")
	set.StringVar(&connection.Principal, "principal", "", "the `NAME` to log in as, if the keytab has several")
	set.StringVar(&connection.CAFile, "cacert", "", "also trust the certificate authorities in this PEM `FILE`")
	set.StringVar(&connection.UserName, "user-name", "", "the `NAME` for a gateway's password; without a password, Hadoop's user.name")
	set.StringVar(&connection.PasswordFile, "password-file", "", "a `FILE` with the password for a gateway such as Knox (default: $"+livecluster.PasswordVariable+")")
}
