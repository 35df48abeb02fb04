package testapks

import "testing"

// Android returns the folder with what android/build.sh makes.
func Android(t testing.TB) string {
	t.Helper()
	return cachedPath(t, "android")
}

// Robolectric returns the folder with the jars that android/pom.xml names.
func Robolectric(t testing.TB) string {
	t.Helper()
	return cachedPath(t, "robolectric")
}

// OldestSDK returns the folder that holds the signatures of Android 5's public API, and their reader.
func OldestSDK(t testing.TB) string {
	t.Helper()
	return cachedPath(t, "sdk")
}
