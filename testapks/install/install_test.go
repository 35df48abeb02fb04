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
	// With -trimpath even the standard library is compiled again. TestRelease pays for that.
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
