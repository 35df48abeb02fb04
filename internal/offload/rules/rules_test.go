package rules

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/dexwright/dexwright/internal/platform"
)

func load(t *testing.T, texts ...string) (*Set, error) {
	t.Helper()
	var files []string
	for _, text := range texts {
		file := filepath.Join(t.TempDir(), "my.rules")
		if err := os.WriteFile(file, []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
		files = append(files, file)
	}
	return Load(files)
}

func verdict(r *Rule) string {
	switch {
	case r == nil:
		return "no rule"
	case r.Reason == "":
		return "allow"
	case r.UnlessThrowing:
		return r.Reason + " unless-throwing"
	}
	return r.Reason
}

func checkMembers(t *testing.T, s *Set, want map[string]string) {
	t.Helper()
	for member, want := range want {
		if got := verdict(s.Member(member)); got != want {
			t.Errorf("%s: %s, want %s", member, got, want)
		}
	}
}

func TestBuiltIn(t *testing.T) {
	s, err := load(t)
	if err != nil {
		t.Fatal(err)
	}
	checkMembers(t, s, map[string]string{
		"Ljava/lang/Math;->sqrt(D)D":                                            "allow",
		"Ljava/lang/Math;->random()D":                                           "device",
		"Ljava/util/Random;-><init>()V":                                         "device",
		"Ljava/util/Random;-><init>(J)V":                                        "allow",
		"Ljava/lang/String;->toUpperCase()Ljava/lang/String;":                   "device unless-throwing",
		"Ljava/lang/String;->toUpperCase(Ljava/util/Locale;)Ljava/lang/String;": "allow",
		"Ljava/lang/System;->out:Ljava/io/PrintStream;":                         "device",
		"Ljava/io/IOException;-><init>()V":                                      "allow",
		"[I->clone()Ljava/lang/Object;":                                         "allow",
		"Landroid/hardware/Camera;->open()Landroid/hardware/Camera;":            "hardware",
		"Landroid/os/Build;->MODEL:Ljava/lang/String;":                          "device",
		"Ljava/util/concurrent/TimeUnit;->sleep(J)V":                            "threads",
		"Landroid/database/Observable;->unregisterAll()V":                       "threads",
		"Landroid/util/TypedValue;-><init>()V":                                  "allow",
		"Ljava/util/EventObject;-><init>(Ljava/lang/Object;)V":                  "allow",
		// What a class overrides or makes is not covered by its superclass's rule; what it only inherits is.
		"Ljava/io/FileInputStream;->read()I":                             "files",
		"Landroid/util/Base64InputStream;->read()I":                      "no rule",
		"Landroid/view/View;-><init>(Landroid/content/Context;)V":        "ui",
		"Landroid/view/View;->toString()Ljava/lang/String;":              "ui",
		"Landroid/view/View;->getClass()Ljava/lang/Class;":               "allow",
		"Landroid/view/View;->notifyAll()V":                              "threads",
		"Ljava/util/concurrent/BlockingQueue;->add(Ljava/lang/Object;)Z": "threads",
		"Ljava/lang/String;->wait()V":                                    "threads",
		"Lno/Such;->hashCode()I":                                         "no rule",
	})
	for _, c := range [][3]string{
		{Libc, "memcpy", "allow"}, {Libc, "sinf", "allow"}, {Libc, "fopen", "files"}, {Libc, "truncate", "files"},
		{Libc, "signal", "device"}, {Libc, "pthread_create", "threads"}, {Libc, "login", "no rule"},
		{Syscall, "ioctl", "hardware"}, {JNI, "GetFieldID", "allow"}, {JNI, "NewGlobalRef", "device"},
	} {
		if got := verdict(s.Native(c[0], c[1])); got != c[2] {
			t.Errorf("%s %s: %s, want %s", c[0], c[1], got, c[2])
		}
	}
}

func TestBuiltInClassesExist(t *testing.T) {
	s, err := load(t)
	if err != nil {
		t.Fatal(err)
	}
	for _, sections := range []map[string][]*section{s.layers[0].exact, s.layers[0].families} {
		for name := range sections {
			if strings.HasSuffix(name, ";") && platform.Lookup(name) == nil {
				t.Errorf("the platform has no %s", name)
			}
		}
	}
}

func TestLaterFilesOverrule(t *testing.T) {
	s, err := load(t,
		"[java.lang.*]\nrandom, sqrt = block hardware\n[com.x.A\n com.x.B] # two\nf(I) .n = allow\n* = block ui\n",
		"\ufeff[java.lang.Math]\r\nrandom = allow\r\n")
	if err != nil {
		t.Fatal(err)
	}
	checkMembers(t, s, map[string]string{
		"Ljava/lang/Math;->random()D": "allow",
		"Ljava/lang/Math;->sqrt(D)D":  "hardware",
		"Ljava/lang/Math;->cos(D)D":   "allow",
		"Lcom/x/B;->f(I)V":            "allow",
		"Lcom/x/B;->f(II)V":           "ui",
		"Lcom/x/A;->n:I":              "allow",
		"Lcom/x/A;->f:I":              "no rule",
	})
}

func TestEffects(t *testing.T) {
	s, err := load(t, "[com.x.A]\nf = allow reads=arg1 result.holds=this[][],args own.files=arg0 overrides=a,b remade=fonts")
	if err != nil {
		t.Fatal(err)
	}
	want := &Rule{ListsReads: true, Overrides: []string{"a", "b"}, Remade: "fonts", Effects: []Effect{
		{Verb: Reads, On: []Operand{{1, 0}}},
		{Verb: Holds, Into: Operand{Result, 0}, On: []Operand{{This, 2}, {Args, 0}}},
		{Verb: Own, Word: "files", On: []Operand{{0, 0}}},
	}}
	if diff := cmp.Diff(want, s.Member("Lcom/x/A;->f()V")); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

var mistakes = map[string]string{
	"f = allow":                          ":1: a rule must follow a section",
	"\n[a.B\nf = allow":                  ":2: the [ has no ]",
	"[a.B":                               ":1: the [ has no ]",
	"[]":                                 ":1: a section is a list of classes",
	"[a.B] f = allow":                    ":1: a section is a list of classes",
	"[Lcom/x/A;]":                        `:1: "Lcom/x/A;" is not jni, libc, syscall, or a class`,
	"[lib]":                              `:1: "lib" is not jni`,
	"[a.B]\nf allow":                     `:2: a rule is "NAMES = allow`,
	"[a.B]\na.f = allow":                 `:2: "a.f" is not a name`,
	"[a.B]\nf = permit":                  `:2: "permit" is neither allow nor block`,
	"[a.B]\nf = block":                   ":2: block needs one of these reasons: hardware",
	"[a.B]\nf = block ui writes=this":    ":2: only unless-throwing can follow",
	"[a.B]\nf = allow writes":            `:2: "writes": "" is not this, arg0`,
	"[a.B]\nf = allow writes=arg-1":      `:2: "writes=arg-1": "arg-1" is not this`,
	"[a.B]\nf = allow that.holds=this":   `:2: "that.holds=this": "that" is not this`,
	"[a.B]\nf = allow calls.run=this":    "calls. needs one of hashCode",
	"[a.B]\nf = allow own=this":          "own. needs one of these reasons",
	"[a.B]\n\n# c\nf = allow changes=it": `:4: "changes=it": not an effect`,
}

func TestMistakes(t *testing.T) {
	for text, want := range mistakes {
		if _, err := load(t, text); err == nil || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), "my.rules:") {
			t.Errorf("%q gave %v, want %s", text, err, want)
		}
	}
	if _, err := Load([]string{"absent.rules"}); err == nil || !strings.Contains(err.Error(), "absent.rules") {
		t.Errorf("a missing file gave %v", err)
	}
}

func FuzzParse(f *testing.F) {
	for text := range mistakes {
		f.Add(text)
	}
	f.Add("[java.* libc]\n*(I .* = block ui unless-throwing this.wraps=args[]")
	f.Fuzz(func(t *testing.T, text string) {
		s := &Set{}
		if err := s.push().parse("f", text); err != nil && !strings.HasPrefix(err.Error(), "f:") {
			t.Errorf("the error %q does not name the file", err)
		}
		s.Member("Ljava/util/ArrayList;->get(I)Ljava/lang/Object;")
		s.Native(Libc, "open")
	})
}
