// Dist makes the files of a release, which docs/install.md lists. make dist runs it, in the top folder of the checkout.
//
// The same sources and the same release of Go give the same bytes, whatever the machine, the folder or the time.
package main

import (
	"context"
	"crypto/sha256"
	"errors"
	"flag"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/dexwright/dexwright/internal/atomicfile"
)

const program = "./cmd/dexwright"

// A tree holds the contents of files, by their names with slashes.
type tree map[string][]byte

func main() {
	output := flag.String("o", "dist", "write to this folder")
	targets := flag.String("targets", "", "build for these systems, as in \"linux/amd64 darwin/arm64\"")
	gradle := flag.String("gradle", "gradle", "build the plugin with this program, or not at all with none")
	flag.Parse()
	if err := release(*output, strings.Fields(*targets), *gradle); err != nil {
		fmt.Fprintln(os.Stderr, "dist:", err)
		os.Exit(1)
	}
}

// release writes nothing until all has been built.
func release(output string, targets []string, gradle string) error {
	version, err := os.ReadFile(program + "/VERSION")
	if err != nil {
		return err
	}
	scratch, err := os.MkdirTemp("", "dexwright-dist")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(scratch) }()
	stem, files := "dexwright-"+strings.TrimSpace(string(version)), tree{}
	if gradle != "none" {
		if err := addPlugin(files, stem+"-maven", gradle, scratch); err != nil {
			return err
		}
	}
	for _, target := range targets {
		if err := addArchive(files, stem, target, scratch); err != nil {
			return fmt.Errorf("%s: %w", target, err)
		}
	}
	var sums []byte
	for _, name := range files.names() {
		if path.Dir(name) == "." {
			sums = fmt.Appendf(sums, "%x  %s\n", sha256.Sum256(files[name]), name)
		}
	}
	files["SHA256SUMS"] = sums
	for name, data := range files {
		err := atomicfile.Write(context.Background(), filepath.Join(output, name), nil, func(w io.Writer) error {
			_, err := w.Write(data)
			return err
		})
		if err != nil {
			return err
		}
	}
	_, err = os.Stdout.Write(sums)
	return err
}

// addPlugin adds the Maven repository, as a folder and as a zip.
func addPlugin(files tree, name, gradle, scratch string) (err error) {
	if _, err := exec.LookPath(gradle); err != nil {
		return fmt.Errorf("the plugin needs Gradle, and %q is no program here: put gradle on PATH, name it with GRADLE=PATH, or leave the plugin out with GRADLE=none", gradle)
	}
	published := filepath.Join(scratch, "maven")
	cmd := exec.Command(gradle, "--project-dir", "gradle", "--no-daemon", "--quiet", "publish", "-PrepositoryDir="+published)
	cmd.Stdout, cmd.Stderr = os.Stderr, os.Stderr
	if err := cmd.Run(); err != nil {
		return fmt.Errorf("building the plugin: %w", err)
	}
	repository := tree{}
	if err := repository.read(published, "."); err != nil {
		return err
	}
	// These hold the time of the build, and a request for one exact version does not read them.
	maps.DeleteFunc(repository, func(name string, _ []byte) bool { return strings.HasPrefix(path.Base(name), "maven-metadata.xml") })
	for name, data := range repository {
		files["maven/"+name] = data
	}
	files[name+".zip"], err = repository.zip(name)
	return err
}

func addArchive(files tree, stem, target, scratch string) (err error) {
	system, processor, _ := strings.Cut(target, "/")
	if system == "" || processor == "" {
		return errors.New("write a target as in linux/amd64")
	}
	name, binary, ext, pack := stem+"-"+system+"-"+processor, executable, ".tar.gz", tree.tarball
	if system == "windows" {
		binary, ext, pack = executable+".exe", ".zip", tree.zip
	}
	fmt.Fprintln(os.Stderr, "building", name)
	if _, err := goFor(system, processor, "build", "-ldflags=-s -w -buildid=", "-o", filepath.Join(scratch, binary), program); err != nil {
		return err
	}
	contents := tree{}
	if err := contents.read(scratch, binary); err != nil {
		return err
	}
	if err := contents.read(".", "LICENSE", "README.md", "docs"); err != nil {
		return err
	}
	if contents["NOTICES.txt"], err = notices(system, processor); err != nil {
		return err
	}
	files[name+ext], err = pack(contents, name)
	return err
}

// goFor runs go for a target, and overrides the user's settings that would change a binary.
func goFor(system, processor string, args ...string) (string, error) {
	cmd := exec.Command("go", args...)
	cmd.Stderr = os.Stderr
	cmd.Env = append(os.Environ(), "GOOS="+system, "GOARCH="+processor, "GOFLAGS=-trimpath -buildvcs=false",
		"CGO_ENABLED=0", "GOAMD64=v1", "GOARM64=v8.0", "GOWORK=off", "GOEXPERIMENT=", "GOFIPS140=off")
	output, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("go %s: %w", args[0], err)
	}
	return strings.TrimSpace(string(output)), nil
}

// read adds the named files and folders of dir, without hidden files.
func (t tree) read(dir string, names ...string) error {
	for _, top := range names {
		err := fs.WalkDir(os.DirFS(dir), top, func(name string, entry fs.DirEntry, err error) error {
			if err == nil && !entry.IsDir() && !strings.HasPrefix(entry.Name(), ".") {
				t[name], err = os.ReadFile(filepath.Join(dir, name))
			}
			return err
		})
		if err != nil {
			return fmt.Errorf("%s: %w", dir, err)
		}
	}
	return nil
}

func (t tree) names() []string { return slices.Sorted(maps.Keys(t)) }
