package collect

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"time"

	"github.com/gofrs/flock"

	"yarnsim/internal/text/human"
	"yarnsim/traces/formats/collected"
)

const (
	lockFile = ".lock"
	// draftFile is a new file until it is whole.
	draftFile = ".yarnsim-writing-poll"
)

// errAtBound ends a collector, where any other failure to write may pass.
var errAtBound = errors.New("nothing has been deleted; raise --max-size, or move the oldest files away, and start again")

// A folder is where one collector stores its polls.
type folder struct {
	path string
	lock *flock.Flock
	mode fs.FileMode // of the marker, which new segments take
	// bytes is what the segments take, unless the user has since moved some away.
	bytes, maxBytes int64
	// write is File.Write, but for tests of a full disk.
	write func(*os.File, []byte) (int, error)

	// last is the poll that was stored last, with its nodes and settings, or nil.
	last *collected.Poll
	// segment is the newest. It is appended to only while it has wholeBytes, which is 0 if it ends badly.
	segment    collected.Segment
	wholeBytes int64
}

// openFolder makes the folder or takes it over, and keeps other collectors out until close.
func openFolder(path string, maxBytes int64) (*folder, error) {
	if err := checkFolder(path); err != nil {
		return nil, err
	}
	if err := os.MkdirAll(path, 0o777); err != nil {
		return nil, err
	}
	f := &folder{path: path, lock: flock.New(filepath.Join(path, lockFile)), maxBytes: maxBytes, mode: 0o666, write: (*os.File).Write}
	locked, err := f.lock.TryLock()
	if err != nil {
		return nil, fmt.Errorf("%s cannot be locked: %w", path, err)
	}
	if !locked {
		return nil, fmt.Errorf("%s: another collector is writing there; one is enough", path)
	}
	if err := f.resume(); err != nil {
		f.close()
		return nil, err
	}
	return f, nil
}

func (f *folder) close() { _ = f.lock.Unlock() } // the end of the process does the same

// checkFolder accepts a folder that is new, empty or a collector's.
func checkFolder(path string) error {
	entries, err := os.ReadDir(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil {
		return fmt.Errorf("%w; it is left as it is", err)
	}
	entries = slices.DeleteFunc(entries, func(entry fs.DirEntry) bool {
		return entry.Name() == lockFile && entry.Type().IsRegular() || entry.Name() == draftFile || entry.Name() == "lost+found"
	})
	if len(entries) == 0 {
		return nil
	}
	marker := filepath.Join(path, collected.MarkerFile)
	info, err := os.Lstat(marker)
	if err != nil || !info.Mode().IsRegular() {
		return fmt.Errorf("%s holds %s and is no collector's folder, so it is left as it is; name a new or empty one", path, entries[0].Name())
	}
	return collected.CheckMarker(marker)
}

// resume finds where the collector before this one stopped.
func (f *folder) resume() error {
	marker := filepath.Join(f.path, collected.MarkerFile)
	if info, err := os.Stat(marker); err == nil {
		f.mode = info.Mode().Perm()
	} else if err := f.create(marker, []byte(collected.Marker)); err != nil {
		return err
	}
	segments, err := f.measure()
	if err != nil || len(segments) == 0 {
		return err
	}
	f.segment = segments[len(segments)-1]
	for _, segment := range slices.Backward(segments) {
		var damage error
		f.last, damage = segment.Latest()
		if errors.Is(damage, collected.ErrNewer) || errors.Is(damage, fs.ErrPermission) {
			return damage
		}
		if info, err := os.Lstat(segment.Path); err == nil && damage == nil && segment == f.segment {
			f.wholeBytes = info.Size()
		}
		if f.last != nil {
			break
		}
	}
	return nil
}

// measure counts the bytes of the segments anew.
func (f *folder) measure() ([]collected.Segment, error) {
	segments, err := collected.Segments(f.path)
	f.bytes = 0
	for _, segment := range segments {
		if info, err := os.Lstat(segment.Path); err == nil {
			f.bytes += info.Size()
		}
	}
	return segments, err
}

// store writes a poll and forces it to disk. After an error the folder has the polls that it had.
func (f *folder) store(poll *collected.Poll) error {
	appends := f.canAppend(poll)
	stored := *poll
	if appends && reflect.DeepEqual(poll.Nodes, f.last.Nodes) {
		stored.Nodes = nil
	}
	if appends && reflect.DeepEqual(poll.Settings, f.last.Settings) {
		stored.Settings = nil
	}
	packed, err := stored.Pack()
	if err != nil {
		return err
	}
	size := int64(len(packed))
	if err := f.checkRoomFor(size); err != nil {
		return err
	}
	if appends {
		err = f.append(packed)
	} else {
		err = f.beginSegment(poll, packed)
	}
	if err != nil {
		return err
	}
	f.last, f.bytes, f.wholeBytes = poll, f.bytes+size, f.wholeBytes+size
	return nil
}

// canAppend reports whether the newest segment is of the poll's hour, and as the last poll left it.
func (f *folder) canAppend(poll *collected.Poll) bool {
	hourMs := time.Hour.Milliseconds()
	if f.last == nil || f.wholeBytes == 0 || poll.AtMs/hourMs != f.last.AtMs/hourMs {
		return false
	}
	info, err := os.Lstat(f.segment.Path)
	return err == nil && info.Mode().IsRegular() && info.Size() == f.wholeBytes
}

func (f *folder) checkRoomFor(size int64) error {
	if f.bytes+size <= f.maxBytes {
		return nil
	}
	if _, err := f.measure(); err != nil || f.bytes+size <= f.maxBytes {
		return err
	}
	return fmt.Errorf("%s has reached its bound of %s, so collecting stops; %w", f.path, human.Memory(f.maxBytes>>20), errAtBound)
}

func (f *folder) isNearlyFull() bool { return f.bytes > f.maxBytes/10*9 }

func (f *folder) append(packed []byte) error {
	file, err := os.OpenFile(f.segment.Path, os.O_WRONLY|os.O_APPEND, 0)
	if err != nil {
		return err
	}
	if err := f.writeAndClose(file, packed); err != nil {
		_ = os.Truncate(f.segment.Path, f.wholeBytes) // if that fails too, the next poll begins a segment
		return err
	}
	return nil
}

func (f *folder) beginSegment(poll *collected.Poll, packed []byte) error {
	begun := time.UnixMilli(poll.AtMs).Truncate(time.Second)
	if !begun.After(f.segment.Begun) { // names keep their order, whatever a clock does
		begun = f.segment.Begun.Add(time.Second)
	}
	segment := collected.Segment{Path: filepath.Join(f.path, collected.SegmentName(begun)), Begun: begun}
	if err := f.create(segment.Path, packed); err != nil {
		return err
	}
	f.segment, f.wholeBytes = segment, 0
	return nil
}

// create makes a file that is whole from the moment that it has its name.
func (f *folder) create(path string, content []byte) error {
	draft := filepath.Join(f.path, draftFile)
	_ = os.Remove(draft) // a collector that was killed may have left one
	defer os.Remove(draft)
	file, err := os.OpenFile(draft, os.O_WRONLY|os.O_CREATE|os.O_EXCL, f.mode)
	if err != nil {
		return err
	}
	if err := f.writeAndClose(file, content); err != nil {
		return err
	}
	return os.Rename(draft, path)
}

func (f *folder) writeAndClose(file *os.File, content []byte) error {
	_, err := f.write(file, content)
	if err == nil {
		err = file.Sync()
	}
	return cmp.Or(err, file.Close())
}
