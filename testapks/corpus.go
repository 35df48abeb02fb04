package testapks

import (
	"crypto/sha256"
	_ "embed"
	"fmt"
	"os"
	"path"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
)

//go:embed corpus.tsv
var corpusTable string

// A CorpusApp is a real app, an APK or a bare dex file, as corpus.tsv pins it.
type CorpusApp struct {
	Name         string // the file's base name
	Path         string
	Methods      int // methods with code
	Instructions int
	MinSDK       int // 0 for a bare dex file

	sha256 string
}

// Corpus returns every app of the corpus that has code, each with its checksum verified.
func Corpus(t testing.TB) []CorpusApp {
	t.Helper()
	var apps []CorpusApp
	for _, row := range corpusRows(t) {
		row.Path = verifiedPath(t, row)
		apps = append(apps, row.CorpusApp)
	}
	return apps
}

// App returns the path of the corpus app with the given base name, such as ApiDemos-debug.apk.
func App(t testing.TB, baseName string) string {
	t.Helper()
	for _, app := range corpusRows(t) {
		if app.Name == baseName {
			return verifiedPath(t, app)
		}
	}
	t.Fatalf("corpus.tsv has no app with code named %s", baseName)
	return ""
}

// Sample returns the path of the committed sample APK, which needs no setup and no outside tool.
// It also runs on artrun, with [SampleMain] as its main class.
func Sample(t testing.TB) string {
	t.Helper()
	return sourcePath(t, "sample/sample.apk")
}

// SampleMain is the class of the sample app whose main method needs no Android framework.
const SampleMain = "com.example.sample.Main"

// A corpusRow is a line of corpus.tsv.
type corpusRow struct {
	CorpusApp
	abis    []string
	jniName string // shared by the rows of some libraries and of their Java side; "-" for the others
}

// cacheName returns where in the cache setup.sh puts the row's file.
func (r corpusRow) cacheName() string {
	switch {
	case r.Methods > 0:
		return path.Join("corpus", r.Name)
	case path.Ext(r.Name) == ".so":
		return path.Join("corpus/jni", r.jniName, r.abis[0], r.Name)
	}
	return path.Join("corpus/jni", r.jniName, r.Name)
}

func parseCorpus() ([]corpusRow, error) {
	const pathColumn, sumColumn, methodsColumn, instructionsColumn, minSDKColumn, abisColumn, jniColumn = 2, 3, 4, 5, 6, 7, 8
	var rows []corpusRow
	for i, line := range strings.Split(strings.TrimSpace(corpusTable), "\n")[1:] {
		cells := strings.Split(line, "\t")
		if len(cells) <= jniColumn {
			return nil, fmt.Errorf("corpus.tsv:%d: too few columns", i+2)
		}
		row := corpusRow{CorpusApp: CorpusApp{Name: path.Base(cells[pathColumn]), sha256: cells[sumColumn]}, jniName: cells[jniColumn]}
		for column, number := range map[int]*int{methodsColumn: &row.Methods, instructionsColumn: &row.Instructions, minSDKColumn: &row.MinSDK} {
			if cells[column] == "-" {
				continue
			}
			var err error
			if *number, err = strconv.Atoi(cells[column]); err != nil {
				return nil, fmt.Errorf("corpus.tsv:%d: %w", i+2, err)
			}
		}
		if cells[abisColumn] != "-" {
			row.abis = strings.Split(cells[abisColumn], ",")
		}
		rows = append(rows, row)
	}
	return rows, nil
}

// corpusRows returns the rows that have code.
func corpusRows(t testing.TB) []corpusRow {
	t.Helper()
	rows, err := parseCorpus()
	if err != nil {
		t.Fatal(err)
	}
	return slices.DeleteFunc(rows, func(r corpusRow) bool { return r.Methods == 0 })
}

// verified holds the paths whose checksum this process has found right.
var verified sync.Map

func verifiedPath(t testing.TB, row corpusRow) string {
	t.Helper()
	file := cachedPath(t, row.cacheName())
	if _, done := verified.Load(file); done {
		return file
	}
	data, err := os.ReadFile(file)
	if err != nil {
		t.Fatal(err)
	}
	if sum := fmt.Sprintf("%x", sha256.Sum256(data)); sum != row.sha256 {
		t.Fatalf("%s has the SHA-256 %s, not that in corpus.tsv: run testapks/setup.sh", file, sum)
	}
	verified.Store(file, true)
	return file
}
