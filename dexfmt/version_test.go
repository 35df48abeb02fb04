package dexfmt

import (
	"crypto/sha1"
	"fmt"
	"hash/adler32"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/dexwright/dexwright/testapks"
)

// The offsets here are the specification's, and on purpose not the package's constants.
func TestHeaderOfEachVersion(t *testing.T) {
	for _, version := range []int{35, 37, 38, 39, 40, 41} {
		f := parseOne(t, testapks.DexFiles(t, testapks.Sample(t))[0])
		f.Version = version
		data := encodeOne(t, f)
		word := func(at int) int { return int(le.Uint32(data[at:])) }
		signature := sha1.Sum(data[0x20:])
		got := map[string]any{
			"magic": string(data[:8]), "checksum": le.Uint32(data[8:]), "signature": string(data[0xc:0x20]),
			"file_size": word(0x20), "header_size": word(0x24), "endian_tag": word(0x28), "string_ids_off": word(0x3c),
			"data_size + data_off": word(0x68) + word(0x6c), "data_size % 4": word(0x68) % 4,
		}
		want := map[string]any{
			"magic": fmt.Sprintf("dex\n0%d\x00", version), "checksum": adler32.Checksum(data[0xc:]), "signature": string(signature[:]),
			"file_size": len(data), "header_size": 0x70, "endian_tag": 0x12345678, "string_ids_off": 0x70,
			"data_size + data_off": len(data), "data_size % 4": 0,
		}
		if version == 41 {
			got["container_size"], got["header_offset"] = word(0x70), word(0x74)
			maps.Copy(want, map[string]any{
				"header_size": 0x78, "string_ids_off": 0x78, "data_size + data_off": 0, "container_size": len(data), "header_offset": 0,
			})
		}
		if diff := cmp.Diff(want, got); diff != "" {
			t.Errorf("version %d (-want +got):\n%s", version, diff)
		}
		if back := parseOne(t, data); back.Version != version || !cmp.Equal(codeOf(t, f), codeOf(t, back)) {
			t.Errorf("version %d reads back as %d, or with other code", version, back.Version)
		}
	}
}

func TestVersion40AllowsSpacesInNames(t *testing.T) {
	const name = "La b\u00a0c\u2003d\u202fe;"
	f := newFile(40)
	f.class(name)
	if got := classNames(rewritten(t, f).Classes); !slices.Equal(got, []string{name}) {
		t.Errorf("got %q", got)
	}
	judge(t, encodeOne(t, f))
}

// container lays out two files by hand, after the specification. Each defines one class without members. All offsets
// count from the start of the container, and the first file uses the strings of the second.
func container() []byte {
	const (
		types, defs, sectionMap = 0x78, 0x80, 0xa0 // from each header
		second                  = 0xe0
		stringIDs               = second + second
		stringData              = stringIDs + 12
		size                    = stringData + 32
	)
	data := make([]byte, size)
	put := func(at int, words ...int) {
		for i, word := range words {
			le.PutUint32(data[at+4*i:], uint32(word))
		}
	}
	put(stringIDs, stringData, stringData+5, stringData+10)
	copy(data[stringData:], "\x03LA;\x00\x03LB;\x00\x12Ljava/lang/Object;\x00")
	for i, h := range []int{0, second} {
		copy(data[h:], "dex\n041\x00")
		put(h+0x20, []int{second, size - second}[i], 0x78, 0x12345678, 0, 0, h+sectionMap)
		put(h+0x38, 3, stringIDs, 2, h+types, 0, 0, 0, 0, 0, 0, 1, h+defs, 0, 0, size, h)
		put(h+types, i, 2)
		put(h+defs, 0, int(Public), 1, 0, -1)
		put(h+sectionMap, 5, 0, 1, h, 2, 2, h+types, 6, 1, h+defs, 0x1000, 1, h+sectionMap, 1, 3, stringIDs)
	}
	return fixChecksums(data)
}

func TestContainerKeepsEveryClass(t *testing.T) {
	files, err := Parse(container())
	check(t, err)
	var names []string
	for _, f := range files {
		back := rewritten(t, f)
		names = append(names, classNames(back.Classes)...)
		if back.Version != 41 || back.Pool.Len(StringRef) != 2 {
			t.Errorf("got version %d with %d strings, want 41 with only its own 2", back.Version, back.Pool.Len(StringRef))
		}
	}
	if !slices.Equal(names, []string{"LA;", "LB;"}) {
		t.Errorf("got the classes %q", names)
	}
}

func TestBrokenContainerLosesNothingSilently(t *testing.T) {
	for want, damage := range map[string]func(data []byte) []byte{
		"truncated":                    func(data []byte) []byte { return data[:0xe0] },
		"no dex header at offset 0xe0": func(data []byte) []byte { data[0xe0] = 0; return data },
		"gives another offset":         func(data []byte) []byte { data[0xe0+0x74] = 0; return data },
		`version "031"`:                func(data []byte) []byte { data[0xe0+5] = '3'; return data },
	} {
		if _, err := Parse(fixChecksums(damage(container()))); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

// D8 writes containers on request, and reads them.
func TestContainerOfD8(t *testing.T) {
	d8 := func(option string, args ...string) []byte {
		out := t.TempDir()
		testapks.Run(t, "java", append([]string{
			option, "-cp", testapks.R8(t), "com.android.tools.r8.D8", "--output", out,
		}, args...)...)
		data, err := os.ReadFile(filepath.Join(out, "classes.dex"))
		check(t, err)
		return data
	}
	const containers = "-Dcom.android.tools.r8.dexContainerExperiment"
	sample := testapks.DexFiles(t, testapks.Sample(t))[0]
	mainList := tempFile(t, "main.txt", []byte("com/example/sample/Main.class\n"))
	original := d8(containers, "--min-api", "20", "--main-dex-list", mainList, tempFile(t, "sample.dex", sample))

	files, err := Parse(original)
	check(t, err)
	if len(files) != 2 || len(codeOf(t, files...)) != len(codeOf(t, parseOne(t, sample))) {
		t.Fatalf("got %d files with %d methods, want 2 with all of the sample's", len(files), len(codeOf(t, files...)))
	}
	var ours []string
	for _, f := range files {
		recode(t, f)
		ours = append(ours, tempFile(t, "ours.dex", encodeOne(t, f)))
	}
	merged := func(paths ...string) map[string]string {
		return codeOf(t, parseOne(t, d8(containers, append([]string{"--min-api", "21"}, paths...)...)))
	}
	if diff := cmp.Diff(merged(tempFile(t, "original.dex", original)), merged(ours...)); diff != "" {
		t.Errorf("D8 reads our files differently (-want +got):\n%s", diff)
	}
}
