// Package opened opens apps for tests. Package testapks cannot, because the tests inside apk import it.
package opened

import (
	"testing"

	"github.com/dexwright/dexwright/apk"
)

// App opens an app, or the splits of one, until the test ends.
func App(t testing.TB, paths ...string) *apk.App {
	t.Helper()
	app, err := apk.Open(paths...)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = app.Close() })
	return app
}
