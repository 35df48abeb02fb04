package testapks

import "testing"

// Gradle returns the folder with what gradle/setup.sh makes.
func Gradle(t testing.TB) string {
	t.Helper()
	return cachedPath(t, "gradle")
}
