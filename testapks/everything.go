package testapks

import "os"

// Everything reports whether a test that repeats a check on many inputs should take them all, and not a sample of
// every kind. make test-everything asks for that. It is not a flag, which go test ./... could not give to every package.
func Everything() bool {
	return os.Getenv("DEXWRIGHT_TEST_EVERYTHING") != ""
}
