package main

import (
	"path/filepath"
	"testing"

	"github.com/dexwright/dexwright/testapks"
)

func TestManyAppsUnderParallel(t *testing.T) {
	runScripts(t, filepath.Join("testdata", "parallel"), map[string]string{
		"GNU_PARALLEL": testapks.Tool(t, "parallel"), "SAMPLE": testapks.Sample(t), "SMALL": testapks.App(t, "com.politedroid_4.apk"),
	})
}
