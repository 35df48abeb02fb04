package install

import (
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/dexwright/dexwright/testapks"
)

// newReleaser returns a user with Gradle, which works offline from what the setup has fetched.
func newReleaser(t *testing.T) *user {
	if !testapks.Everything() {
		t.Skip("is for make test-everything, since it compiles the standard library several times")
	}
	cache, err := testapks.CacheDir()
	if err != nil {
		t.Fatal(err)
	}
	u := newUser(t)
	u.write("gradle", "#!/bin/sh\nexec \"$TOOLS/9/bin/gradle\" --offline --gradle-user-home \"$TOOLS/home\" \"$@\"\n")
	return u.with("TOOLS="+filepath.Join(cache, "gradle"), "GRADLE="+filepath.Join(u.dir, "gradle"), "JAVA_TOOL_OPTIONS="+testapks.QuickJVM,
		testapks.AwaitDescendants(t))
}

func TestRelease(t *testing.T) {
	u := newReleaser(t)
	u.clone().run(`make dist DIST="$HOME/dist"`)
	dist := u.in("dist")
	if said := dist.run(`sha256sum --strict -c SHA256SUMS`); strings.Count(said, ": OK\n") != len(kinds)+1 {
		t.Errorf("sha256sum said:\n%s", said)
	}
	dist.run(`for f in *.tar.gz; do tar -xzf $f; done; for f in *.zip; do unzip -q $f; done; diff -r maven dexwright-*-maven`)
	for target := range kinds {
		dist.checkUnpacked(target)
	}
	u.checkInstalled("dist/dexwright-*-" + runtime.GOOS + "-" + runtime.GOARCH + "/dexwright")

	u.write("settings.gradle", `pluginManagement { repositories { maven { url = uri('dist/maven') } } }`)
	u.write("build.gradle", `plugins { id 'io.github.dexwright' version '`+version(t)+`' }
		assert extensions.findByName('dexwright') != null`)
	u.run(`"$GRADLE" --no-daemon --quiet help`)
}

// The second build has another folder, other settings, and nothing that was compiled before.
func TestReleaseIsReproducible(t *testing.T) {
	u := newReleaser(t).with("TARGETS=" + host)
	u.clone().run("make dist")
	u.run(`git clone -q origin.git other; cd other; GOCACHE="$HOME/empty" GOFLAGS=-tags=purego make dist; diff -r dist ../clone/dist`)
}

// Vet sees the tests too, so they must compile there.
func TestVetForOtherSystems(t *testing.T) {
	newReleaser(t).run(`cd "$CHECKOUT"; packages=$(go list ./... | grep -v /testapks)
		for system in windows darwin; do CGO_ENABLED=0 GOOS=$system go vet -trimpath $packages; done`)
}
