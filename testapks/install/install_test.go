package install

import (
	"debug/buildinfo"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"testing"

	"github.com/dexwright/dexwright/testapks"
)

const host = runtime.GOOS + "/" + runtime.GOARCH

// The three ways share a clone, because Go compiles the project again in each new folder.
func TestInstalling(t *testing.T) {
	u := newUser(t)
	clone := u.clone()

	// As in the Makefile, so that the two share what they compile.
	clone.with("CGO_ENABLED=0").run("go install ./cmd/dexwright")
	clone.run(`make install PREFIX='~/prefix'; make install PREFIX=/usr DESTDIR="$HOME/staged"`)
	const staged = "bin/dexwright share/bash-completion/completions/dexwright.bash share/fish/vendor_completions.d/dexwright.fish share/zsh/site-functions/_dexwright"
	if got := strings.Fields(u.run("cd staged/usr; find * -type f | sort")); strings.Join(got, " ") != staged {
		t.Errorf("make install wrote %s", got)
	}
	if left := clone.run(`make -s uninstall PREFIX=/usr DESTDIR="$HOME/staged"; find ../staged -type f; git status --short`); left != "" {
		t.Errorf("make uninstall left %s", left)
	}

	if said, ok := clone.try("make dist GRADLE=/nowhere/gradle"); ok || !strings.Contains(said, "GRADLE=none") {
		t.Errorf("without Gradle, make dist said: %s", said)
	}
	// With -trimpath even the standard library is compiled again. TestWholeRelease pays for that.
	u.write("untrimmed", "#!/bin/sh\nGOFLAGS=-buildvcs=false exec '"+testapks.Tool(t, "go")+"' \"$@\"\n")
	clone.run(`test ! -e dist; mkdir ../tools; mv ../untrimmed ../tools/go
		dist() { PATH="$HOME/tools:$PATH" make dist GRADLE=none TARGETS=` + host + ` "$@"; }
		dist DIST=../downloads
		touch LICENSE; chmod 600 README.md; export TZ=Asia/Tokyo; dist; cmp dist/SHA256SUMS ../downloads/SHA256SUMS`)

	u.run("rm -rf clone")
	downloads := u.in("downloads")
	downloads.run(strings.ReplaceAll(block(t, "install.md", "From an archive", "sh"), "linux-amd64", runtime.GOOS+"-"+runtime.GOARCH))
	downloads.checkUnpacked(host)
	for _, binary := range []string{"go/bin/dexwright", "prefix/bin/dexwright", ".local/bin/dexwright"} {
		u.checkInstalled(binary)
	}
	if strings.Contains(u.run("go/bin/dexwright completion bash"), "\r") {
		t.Error("the clone has Windows's line ends")
	}
}

// kinds has what file says of each target's binary.
var kinds = map[string]string{
	"linux/amd64": `ELF 64-bit LSB executable, x86-64.*statically linked`, "linux/arm64": `ELF 64-bit LSB executable, ARM aarch64.*statically linked`,
	"darwin/amd64": `Mach-O 64-bit x86_64 executable`, "darwin/arm64": `Mach-O 64-bit arm64 executable`,
	"windows/amd64": `PE32\+ executable \(console\) x86-64`, "windows/arm64": `PE32\+ executable \(console\) Aarch64`,
}

func (u *user) checkUnpacked(target string) {
	t := u.t
	dir := filepath.Join(u.dir, "dexwright-"+version(t)+"-"+strings.ReplaceAll(target, "/", "-"))
	binary := filepath.Join(dir, "dexwright")
	if strings.HasPrefix(target, "windows") {
		binary += ".exe"
	}
	if kind := testapks.Run(t, "file", "--brief", binary); !regexp.MustCompile(kinds[target]).MatchString(kind) {
		t.Errorf("the binary for %s is %s", target, kind)
	}
	if read(t, dir, "LICENSE") != read(t, checkout(t), "LICENSE") {
		t.Errorf("%s has another licence", target)
	}
	info, err := buildinfo.ReadFile(binary)
	if err != nil || len(info.Deps) == 0 {
		t.Fatalf("%s names no modules: %v", binary, err)
	}
	notices := read(t, dir, "NOTICES.txt")
	wanted := []string{"Go/LICENSE\n\nCopyright"}
	for _, module := range info.Deps {
		wanted = append(wanted, module.Path+"@"+module.Version+"/LICENSE\n")
	}
	for _, want := range wanted {
		if !strings.Contains(notices, want) {
			t.Errorf("the notices for %s lack %q", target, want)
		}
	}
}

func TestWholeRelease(t *testing.T) {
	if !testapks.Everything() {
		t.Skip("is for make test-everything, since it compiles everything six times")
	}
	cache, err := testapks.CacheDir()
	if err != nil {
		t.Fatal(err)
	}
	u := newUser(t).with("GRADLE="+filepath.Join(cache, "gradle", "9", "bin", "gradle"), "JAVA_TOOL_OPTIONS="+testapks.QuickJVM)
	clone := u.clone()
	clone.run(`make dist DIST="$HOME/dist"; for system in windows darwin; do CGO_ENABLED=0 GOOS=$system go vet -trimpath ./cmd/dexwright; done`)
	dist := u.in("dist")
	if said := dist.run(`sha256sum --strict -c SHA256SUMS`); strings.Count(said, ": OK\n") != len(kinds)+1 {
		t.Errorf("sha256sum said:\n%s", said)
	}
	dist.run(`for f in *.tar.gz; do tar -xzf $f; done; for f in *.zip; do unzip -q $f; done; diff -r maven dexwright-*-maven`)
	for target := range kinds {
		dist.checkUnpacked(target)
	}
	u.checkInstalled("dist/dexwright-*-" + runtime.GOOS + "-" + runtime.GOARCH + "/dexwright")

	// Another folder, other settings, and nothing that was compiled before.
	u.run(`git clone -q origin.git other; cd other; GOCACHE="$HOME/empty" GOFLAGS=-tags=purego make dist TARGETS=` + host + `
		cd ../dist; sha256sum --strict -c ../other/dist/SHA256SUMS`)

	u.write("settings.gradle", `pluginManagement { repositories { maven { url = uri('dist/maven') } } }`)
	u.write("build.gradle", `plugins { id 'io.github.dexwright' version '`+version(t)+`' }
		assert extensions.findByName('dexwright') != null`)
	u.run(`"$GRADLE" --no-daemon --offline --quiet help`)
}
