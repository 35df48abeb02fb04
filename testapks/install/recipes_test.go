package install

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/dexwright/dexwright/testapks"
	"github.com/dexwright/dexwright/testapks/android"
	"github.com/dexwright/dexwright/testapks/fixture"
)

func TestRecipeForCI(t *testing.T) {
	device, u := android.NewDevice(t), newUser(t)
	variables, err := device.Boot(filepath.Join(t.TempDir(), "device"))
	if err != nil {
		t.Fatal(err)
	}
	for name, value := range variables {
		u = u.with(name + "=" + value)
	}
	u = u.with("PATH="+u.dir+":"+variables["PATH"], "BUILT="+device.Built)
	u.run(`CGO_ENABLED=0 go build -C "$CHECKOUT" -o "$HOME/built" ./cmd/dexwright
		cp "$BUILT/release.apk" app.apk; cp "$BUILT/tests.apk" app-androidTest.apk; cp -R "$CHECKOUT/testapks/android/app" src`)
	// This lets a case choose other tests without a change to the recipe.
	u.write("dexwright", "#!/bin/sh\n[ $1 = run ] || TESTS=\nexec built \"$@\" $TESTS\n")

	for _, c := range []struct {
		setting string
		passes  bool
		says    string
	}{
		{"MINIMUM=", true, "2 passed"},
		{"MINIMUM=100 TESTS=--arg=class=com.example.shop.test.CartTest#adds", false, "under"},
		{"TESTS=--arg=class=com.example.shop.test.CartTest,com.example.shop.test.BrokenTest#fails", false, "1 failed"},
	} {
		u.run("rm -rf recordings coverage.*")
		if said, passed := u.with(strings.Fields(c.setting)...).try(block(t, "recipes.md", "Coverage in a CI job", "sh")); passed != c.passes || !strings.Contains(said, c.says) {
			t.Fatalf("with %s, the job passed: %v, and said:\n%s", c.setting, passed, said)
		}
		rate := testapks.Run(t, "xmllint", "--xpath", `string(//method[@name="add"]/@line-rate)`, filepath.Join(u.dir, "coverage.xml"))
		if !strings.HasPrefix(rate, "1") || !strings.Contains(read(t, u.dir, "coverage.html"), "<html") {
			t.Errorf("with %s, Cart.add has the line rate %q, or there is no page", c.setting, rate)
		}
	}
}

func TestRecipeForAPass(t *testing.T) {
	u := newUser(t).with("GOPROXY=off", "GOSUMDB=off", "CLONE="+checkout(t))
	u.write("Main.java", `public class Main {
		public static void main(String[] args) { System.gc(); System.out.println(Math.abs(-7)); }
	}`)
	dex := filepath.Join(u.dir, "main.dex")
	testapks.Run(t, "artdex", dex, filepath.Join(u.dir, "Main.java"))
	app := fixture.App{Base: fixture.Module{Dex: [][]byte{[]byte(read(t, dex))}}}.APK(t)
	u.write("app.apk", read(t, app))

	u.write("main.go", block(t, "recipes.md", "A pass of your own", "go"))
	if said := u.run(block(t, "recipes.md", "A pass of your own", "sh") + "gofmt -l ."); strings.Contains(said, "left as it was") || strings.Contains(said, "main.go") {
		t.Errorf("the recipe said: %s", said)
	}
	output := filepath.Join(u.dir, "app-nogc.apk")
	testapks.Run(t, "apksigner", "verify", output)
	for path, want := range map[string]int{app: 1, output: 0} {
		if got := strings.Count(testapks.Run(t, "dexdump", "-d", path), "Ljava/lang/System;.gc:"); got != want {
			t.Errorf("%s calls System.gc %d times, want %d", path, got, want)
		}
	}
	if got := testapks.Run(t, "artrun", "-Ddexwright.dir="+t.TempDir(), "-cp", output, "Main"); got != "7\n" {
		t.Errorf("the app printed %q", got)
	}
}
