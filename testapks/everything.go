package testapks

import "os"

// Everything reports whether a test that repeats a check on many inputs should take them all, and not a sample of
// every kind. make test-everything asks for that. It is not a flag, which go test ./... could not give to every package.
func Everything() bool {
	return os.Getenv("DEXWRIGHT_TEST_EVERYTHING") != ""
}

// InSample reports whether a costly check should take the app. The sample has the small apps, among them the work
// of dx, D8 and two obfuscators, and one with two dex files.
func (a CorpusApp) InSample() bool {
	return a.Methods < 10000 || a.Name == "app-prod-debug.apk" || Everything()
}
