package perfdata

import (
	"bytes"
	"errors"
	"fmt"
	"regexp"
)

const (
	recordAgain = "record again, and stop the recorder with Ctrl-C or --duration and not by killing it"
	giveRaw     = "give the perf.data that `simpleperf record` or `perf record` wrote"
)

var errUnfinished = errors.New("the recording is unfinished: its recorder was killed, or is still running; " +
	"wait for it, or " + recordAgain)

func truncated(part string, size int64) error {
	return fmt.Errorf("the recording is truncated: it ends at byte %d, before the end of %s; "+
		"copy it again once the recorder has exited (from a device with `adb pull`), or record again", size, part)
}

func damaged(format string, args ...any) error {
	return fmt.Errorf("the recording is damaged: %s; copy it again (from a device with `adb pull`), or record again",
		fmt.Sprintf(format, args...))
}

// lookalikes are the files that get mistaken for a recording, by their first bytes.
var lookalikes = []struct{ magic, kind, cure string }{
	{"2ELIFREP", "a recording from a big-endian machine", "only little-endian ones are read, which all Android devices are"},
	{"PERFFILE", "a recording in the format of perf before Linux 3.4", "record with a newer perf"},
	{"SIMPLEPERF", "the output of `simpleperf report-sample --protobuf`, as Android Studio saves it", "give the perf.data that it was made from"},
	{"\x1f\x8b", "a gzip file", "if it holds a recording, unpack it with gunzip"},
	{"\x28\xb5\x2f\xfd", "a zstd file", "if it holds a recording, unpack it with unzstd"},
	{"\xfd7zXZ", "an xz file", "if it holds a recording, unpack it with unxz"},
	{"BZh", "a bzip2 file", "`perf archive` holds only symbols; " + giveRaw},
	{"PK\x03\x04", "a zip file or an APK", "unzip it if it holds a recording; an app goes after --app"},
	{"dex\n", "a dex file", giveRaw + ", and the app after --app"},
	{"\x7fELF", "an ELF file", giveRaw + ", and this file's folder after --symfs"},
	{"SLOW", "an ART method trace", giveRaw},
	{"*version", "an ART method trace", giveRaw},
	{"\xff\xfeP\x00E\x00R\x00F\x00", "a recording that PowerShell's > has turned into text", "copy it with `adb pull`"},
}

// scriptLine matches a sample's first line, or the header, in what `perf script` and simpleperf's report_sample.py print.
var scriptLine = regexp.MustCompile(`(?m)^# =====|\s\d+(/\d+)?\s+(\[\d+\]\s+)?\d+\.\d+:\s`)

// foreign says what a file is that starts with head, and is no recording.
func foreign(head []byte) error {
	kind, cure := "", giveRaw
	switch {
	case len(head) == 0:
		return errors.New("the file is empty: the recorder failed, or the copy did; see what it printed, and " + recordAgain)
	case bytes.HasPrefix([]byte(magic), head):
		return truncated("its header", int64(len(head)))
	case len(head) >= headerSize && bytes.Count(head[:headerSize], []byte{0}) == headerSize:
		// simpleperf writes the header last.
		return errUnfinished
	case scriptLine.Match(head):
		kind = "the text that `perf script` prints"
	case head[0] == '\n' && bytes.ContainsFunc(head, func(r rune) bool { return r < '\t' }):
		// Each packet of a trace is protobuf's field 1.
		kind = "a Perfetto trace, by its looks"
	}
	for _, l := range lookalikes {
		if bytes.HasPrefix(head, []byte(l.magic)) {
			kind, cure = l.kind, l.cure
		}
	}
	if kind == "" {
		return fmt.Errorf("not a perf.data file: it starts with %q and not with %q; %s", head[:min(len(head), len(magic))], magic, cure)
	}
	return fmt.Errorf("not a perf.data file that can be read, but %s; %s", kind, cure)
}
