package platform

import (
	"archive/zip"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/dexwright/dexwright/testapks"
)

func allClasses() (classes []*Class) {
	for _, b := range blocks() {
		for _, class := range b.classes() {
			classes = append(classes, class())
		}
	}
	slices.SortFunc(classes, func(a, b *Class) int { return strings.Compare(a.Name, b.Name) })
	return classes
}

func TestHierarchyIsWhole(t *testing.T) {
	classes := allClasses()
	if len(classes) < 6000 {
		t.Errorf("the table has only %d classes", len(classes))
	}
	for _, c := range classes {
		if Lookup(c.Name) != c {
			t.Errorf("%s is not found by its name", c.Name)
		}
		if super := Lookup(c.Super); c.Name != "Ljava/lang/Object;" && (super == nil || super.Interface || super.Final) {
			t.Errorf("%s extends %q, which is no open class", c.Name, c.Super)
		}
		for _, name := range c.Interfaces {
			if i := Lookup(name); i == nil || !i.Interface {
				t.Errorf("%s implements %s, which is no interface", c.Name, name)
			}
		}
	}
}

func TestOthersAreNotFound(t *testing.T) {
	for _, name := range []string{
		"", "I", "[Ljava/lang/Object;", "Ljava/lang/Object", "Lzz/Z;", "Landroid/support/v4/app/Fragment;",
		"Landroid/app/ActivityThread;", "Ljavax/swing/JFrame;", "Ljavax/annotation/Nullable;",
	} {
		if c := Lookup(name); c != nil {
			t.Errorf("%q gives %s", name, c.Name)
		}
	}
}

func TestMethods(t *testing.T) {
	for _, c := range []struct {
		class, method         string
		declared, overridable bool
	}{
		{"android/app/Activity", "onCreate(Landroid/os/Bundle;)V", true, true},
		{"android/app/Activity", "<init>()V", true, false},
		{"java/lang/Object", "wait(J)V", true, false},
		{"android/app/Activity", "getApplication()Landroid/app/Application;", true, false}, // final
		{"android/app/Activity", "hashCode()I", false, false},                              // inherited
		{"android/view/View", "setFrame(IIII)Z", true, true},                               // hidden, and called
		{"android/os/Looper", "getThread()Ljava/lang/Thread;", true, false},                // in a final class
		{"android/window/OnBackInvokedCallback", "onBackInvoked()V", true, true},
		{"android/net/sip/SipRegistrationListener", "onRegistering(Ljava/lang/String;)V", true, true},
		{"android/test/InstrumentationTestRunner", "onStart()V", true, true},
		{"java/lang/Thread", "sleep(J)V", true, false},
		{"java/util/ArrayList", "grow(I)V", false, false}, // private
		{"java/util/concurrent/Flow$Subscriber", "onComplete()V", true, true},
		{"javax/microedition/khronos/opengles/GL10", "glFlush()V", true, true},
		{"junit/framework/TestCase", "setUp()V", true, true},
		{"org/apache/http/client/ResponseHandler", "handleResponse(Lorg/apache/http/HttpResponse;)Ljava/lang/Object;", true, true},
		{"org/json/JSONObject", "length()I", true, true},
	} {
		class := Lookup("L" + c.class + ";")
		if class == nil {
			t.Errorf("%s is missing", c.class)
		} else if class.Declares(c.method) != c.declared || class.Overridable(c.method) != c.overridable {
			t.Errorf("%s.%s: declared %v, overridable %v", c.class, c.method, class.Declares(c.method), class.Overridable(c.method))
		}
	}
}

var (
	javapClass  = regexp.MustCompile(`(?ms)^([a-z ]*)(class|interface) ([\w.$]+)([^\n]*)\{\n(.*?)^\}`)
	javapMethod = regexp.MustCompile(`(?m)^  (.*?)([\w$]+)\(.*\n +descriptor: (.*)`)
	generics    = regexp.MustCompile(`<[^<>]*>`)
)

// TestAgreesWithJavap reads a sample of the classes from the JDK, and from the framework that Robolectric runs.
// That build has Robolectric's additions and no final flags, so it cannot tell what is overridable.
func TestAgreesWithJavap(t *testing.T) {
	jars, _ := filepath.Glob(filepath.Join(testapks.Robolectric(t), "android-all-*.jar"))
	if len(jars) != 1 {
		t.Fatalf("found the frameworks %q", jars)
	}
	jar, err := zip.OpenReader(jars[0])
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = jar.Close() }()
	sample := []string{"android.app.Activity", "android.view.View", "java.lang.Runnable", "java.util.AbstractList", "java.util.concurrent.FutureTask"}
	for i, f := range jar.File {
		name := strings.TrimSuffix(f.Name, ".class")
		if i%20 == 0 && strings.HasPrefix(name, "android/") && Lookup("L"+name+";") != nil {
			sample = append(sample, name)
		}
	}
	listing := testapks.Run(t, "javap", append([]string{"-protected", "-s", "-cp", jars[0]}, sample...)...)
	listed := javapClass.FindAllStringSubmatch(listing, -1)
	if len(listed) != len(sample) || len(sample) < 100 {
		t.Fatalf("javap listed %d of %d classes", len(listed), len(sample))
	}
	for _, m := range listed {
		c := Lookup(descriptorOf(m[3]))
		checkSupertypes(t, c, m[2] == "interface", m[4])
		checkMethods(t, c, m[5])
	}
}

func descriptorOf(name string) string { return "L" + strings.ReplaceAll(name, ".", "/") + ";" }

func checkSupertypes(t *testing.T, c *Class, isInterface bool, heading string) {
	for generics.MatchString(heading) {
		heading = generics.ReplaceAllString(strings.ReplaceAll(heading, ">.", ">$"), "")
	}
	super, previous := "Ljava/lang/Object;", ""
	for word := range strings.FieldsSeq(strings.ReplaceAll(heading, ",", " ")) {
		switch name := descriptorOf(word); {
		case previous == "extends" && !isInterface:
			super = name
		case strings.Contains(word, ".") && !strings.Contains(word, "robolectric") && !slices.Contains(c.Interfaces, name):
			t.Errorf("%s lacks the interface %s", c.Name, name)
		}
		previous = word
	}
	if c.Super != super || c.Interface != isInterface {
		t.Errorf("%s: super %s, interface %v; javap says %s, %v", c.Name, c.Super, c.Interface, super, isInterface)
	}
}

func checkMethods(t *testing.T, c *Class, members string) {
	inJDK := strings.HasPrefix(c.Name, "Ljava/")
	for _, m := range javapMethod.FindAllStringSubmatch(members, -1) {
		method, constructor := m[2]+m[3], strings.HasSuffix(m[1], ".")
		if constructor {
			method = "<init>" + m[3]
		}
		open := !constructor && !strings.Contains(m[1], "static ") && !strings.Contains(m[1], "final ")
		if c.Overridable(method) && !open || open && (inJDK || c.Interface) && !c.Overridable(method) || inJDK && !c.Declares(method) {
			t.Errorf("%s->%s: declared %v, overridable %v; javap says %q", c.Name, method, c.Declares(method), c.Overridable(method), m[1])
		}
	}
}

// BenchmarkReadBlock gives the cost of a lookup that is the first in its block.
func BenchmarkReadBlock(b *testing.B) {
	files := must(zip.NewReader(strings.NewReader(table), int64(len(table)))).File
	for i := 0; b.Loop(); i++ {
		readBlock(files[i%len(files)])
	}
}
