package outdir

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
)

const ownerOnly = 0o600

// WritePrivateFile makes a file that only its owner can read. It replaces no file, not even one that yarnsim
// wrote, since such a file is the key to an output that may have been sent away.
func WritePrivateFile(path string, content []byte) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, ownerOnly)
	if errors.Is(err, fs.ErrExist) {
		return keepPrivate(path, content)
	} else if err != nil {
		return cannotWrite(path, err)
	}
	_, err = file.Write(content)
	err = cmp.Or(err, file.Close())
	if err != nil {
		_ = os.Remove(path) // the first error says more
	}
	return cannotWrite(path, err)
}

// keepPrivate accepts a file that has the content already.
func keepPrivate(path string, content []byte) error {
	inTheWay := fmt.Errorf("%s exists with other content, and is left as it is; name a new file", path)
	if info, err := os.Lstat(path); err != nil || !info.Mode().IsRegular() {
		return inTheWay
	}
	if old, err := os.ReadFile(path); err != nil || !bytes.Equal(old, content) {
		return inTheWay
	}
	return cannotWrite(path, os.Chmod(path, ownerOnly))
}
