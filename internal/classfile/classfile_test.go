package classfile

import (
	"encoding/binary"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/dexwright/dexwright/testapks"
)

// tiny is: class p/A { long n; static native void f(I)V; }, with a long among its constants and an attribute on the method.
const tiny = Magic + "\x00\x00\x00\x34" + "\x00\x07" +
	"\x07\x00\x04" + "\x05\x00\x00\x00\x00\x00\x00\x00\x01" + "\x01\x00\x03p/A" + "\x01\x00\x01f" + "\x01\x00\x04(I)V" +
	"\x00\x00\x00\x01\x00\x00" + "\x00\x00" +
	"\x00\x01" + "\x00\x00\x00\x05\x00\x05\x00\x00" +
	"\x00\x01" + "\x01\x08\x00\x05\x00\x06" + "\x00\x01\x00\x05\x00\x00\x00\x02hi" +
	"\x00\x00"

func TestParse(t *testing.T) {
	got, err := Parse([]byte(tiny))
	want := &Class{Name: "p/A", Methods: []Method{{Name: "f", Descriptor: "(I)V", Static: true, Native: true}}}
	if diff := cmp.Diff(want, got); err != nil || diff != "" {
		t.Error(err, diff)
	}
}

func TestDamageIsAnError(t *testing.T) {
	for n := range len(tiny) {
		if _, err := Parse([]byte(tiny[:n])); err == nil {
			t.Errorf("the first %d bytes are accepted", n)
		}
	}
	for _, c := range []struct{ old, new, want string }{
		{"\x07\x00\x04", "\x02\x00\x04", "constant 1 has the unknown tag 2"},
		{"\x07\x00\x04", "\x07\x00\x03", "constant 3 is not a name"},
		{"\x07\x00\x04", "\x08\x00\x04", "constant 1 is not a class"},
		{"\x01\x08\x00\x05", "\x01\x08\x00\x07", "constant 7 is not a name"},
		{"\x00\x00\x00\x02hi", "\xff\xff\xff\xffhi", "it is cut short"},
	} {
		if _, err := Parse([]byte(strings.Replace(tiny, c.old, c.new, 1))); err == nil || !strings.HasSuffix(err.Error(), c.want) {
			t.Errorf("got %v, want %s", err, c.want)
		}
	}
}

// annotatedWith returns tiny with an annotation on its method, whose one element has the given value.
func annotatedWith(value string) []byte {
	body := "\x00\x01" + "\x00\x04\x00\x01" + "\x00\x05" + value
	return []byte(strings.NewReplacer(
		"\x01\x00\x01f", "\x01\x00\x1bRuntimeInvisibleAnnotations",
		"\x00\x00\x00\x02hi", string(binary.BigEndian.AppendUint32(nil, uint32(len(body))))+body,
	).Replace(tiny))
}

func TestDamagedAnnotationsAreErrors(t *testing.T) {
	for value, want := range map[string]string{
		"?\x00\x00":                       "unknown tag 63",
		"I\x00\x00\x00":                   "do not take the 12 bytes",
		strings.Repeat("[\x00\x01", 1000): "nested more than",
	} {
		if _, err := Parse(annotatedWith(value)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestModifiedUTF8(t *testing.T) {
	for encoded, want := range map[string]string{
		"a\xc0\x80b": "a\x00b", "\xed\xa0\xb5\xed\xb0\x80": "\U0001d400", "\ud7a3\ud7a3": "\ud7a3\ud7a3", "\xed\xa0\xb5x": "\xed\xa0\xb5x",
	} {
		if got := decode([]byte(encoded)); got != want {
			t.Errorf("%q gives %q, want %q", encoded, got, want)
		}
	}
}

// oddSource holds the kinds of constant and name that a reader of declarations can stumble on.
const oddSource = `package p.q_r;

import java.util.List;
import java.util.function.Supplier;

public abstract class Odd implements Runnable, Cloneable {
    static final long WIDE = 1L << 40;
    static final double REAL = 0.1;
    static final float SMALL = 0.5f;
    static final int LARGE = 1 << 20;
    static final String TEXT = "a\0b";

    @interface Bare {}

    @interface Full {
        int number();
        String text();
        Thread.State state();
        Class<?> type();
        Bare[] nested();
    }

    @Deprecated
    @Full(number = 1, text = "a", state = Thread.State.NEW, type = Odd.class, nested = {@Bare, @Bare})
    @Bare
    static native void annotated();

    native long overloaded(int[][] a, String b);

    native long overloaded(double d);

    private static synchronized native <T> List<T> generic(T t) throws InterruptedException;

    native void caf\u00e9\u4e16();

    native void beyond\ud835\udc00();

    @Deprecated
    abstract void without();

    static Supplier<String> withCode(List<String> list, int i) {
        return () -> list.get(i) + i;
    }

    static class Inner$Name {
        native Inner$Name under_score();
    }

    record Pair(int first) {}
}
`

func TestAgreesWithJavap(t *testing.T) {
	dir := t.TempDir()
	source := filepath.Join(dir, "Odd.java")
	if err := os.WriteFile(source, []byte(oddSource), 0o644); err != nil {
		t.Fatal(err)
	}
	testapks.Run(t, "javac", "-g", "-d", dir, source)
	libraries := testapks.Libraries(t)
	runtime := libraries[slices.IndexFunc(libraries, func(l testapks.Library) bool { return l.Source == "nativescript9" })]
	unzip := func(args ...string) { testapks.Run(t, "unzip", append([]string{"-q", "-d", dir}, args...)...) }
	unzip(runtime.Java, "classes.jar")
	unzip(filepath.Join(dir, "classes.jar"))
	var files []string
	var got []Class
	err := filepath.WalkDir(dir, func(path string, _ fs.DirEntry, err error) error {
		if err != nil || filepath.Ext(path) != ".class" {
			return err
		}
		data, err := os.ReadFile(path)
		if err != nil {
			return err
		}
		class, err := Parse(data)
		if err == nil {
			files, got = append(files, path), append(got, *class)
		}
		return err
	})
	if err != nil || len(files) < 100 {
		t.Fatalf("read %d classes: %v", len(files), err)
	}
	listing := testapks.Run(t, "javap", slices.Concat([]string{"-J-Dfile.encoding=UTF-8", "-J-Dsun.stdout.encoding=UTF-8", "-p", "-s"}, files)...)
	if diff := cmp.Diff(readListing(listing), got, cmpopts.IgnoreFields(Method{}, "Annotations")); diff != "" {
		t.Errorf("-javap +ours:\n%s", diff)
	}

	verbose := []string{"-p", "-v"}
	var annotations [][]string
	for i, class := range got {
		for _, m := range class.Methods {
			if m.Native {
				verbose, annotations = append(verbose, files[i]), append(annotations, m.Annotations)
			}
		}
	}
	want := readAnnotations(testapks.Run(t, "javap", slices.Compact(verbose)...))
	if diff := cmp.Diff(want, annotations); diff != "" || len(slices.Concat(want...)) == 0 {
		t.Errorf("annotations, -javap +ours:\n%s", diff)
	}
}

// readAnnotations returns the invisible annotations of each native method in the output of javap -p -v.
func readAnnotations(listing string) [][]string {
	attribute := regexp.MustCompile(`(?m)^    RuntimeInvisibleAnnotations:\n(?:      .*\n)+`)
	name := regexp.MustCompile(`(?m)^        (\w[\w.$]*)`)
	var methods [][]string
	for _, method := range regexp.MustCompile(`ACC_NATIVE.*\n(?:    .*\n)*`).FindAllString(listing, -1) {
		var types []string
		for _, match := range name.FindAllStringSubmatch(attribute.FindString(method), -1) {
			types = append(types, "L"+strings.ReplaceAll(match[1], ".", "/")+";")
		}
		methods = append(methods, types)
	}
	return methods
}

// readListing reads the output of javap -p -s, in which each member is followed by a line with its descriptor.
func readListing(listing string) []Class {
	var classes []Class
	var previous string
	for line := range strings.Lines(listing) {
		if words := strings.Fields(line); strings.HasSuffix(line, "{\n") {
			classes = append(classes, readHeading(line))
		} else if strings.HasPrefix(line, "    descriptor: (") {
			class := &classes[len(classes)-1]
			head, _, _ := strings.Cut(previous, "(")
			modifiers := strings.Fields(head)
			name := modifiers[len(modifiers)-1]
			if name == "{};" {
				name = "<clinit>"
			} else if strings.ReplaceAll(name, ".", "/") == class.Name {
				name = "<init>"
			}
			class.Methods = append(class.Methods, Method{
				Name: name, Descriptor: words[1],
				Public: slices.Contains(modifiers, "public"), Protected: slices.Contains(modifiers, "protected"),
				Static: slices.Contains(modifiers, "static"), Final: slices.Contains(modifiers, "final"), Native: slices.Contains(modifiers, "native"),
			})
		}
		previous = line
	}
	return classes
}

// readHeading reads a line like "public final class p.A<T> extends p.B implements p.I<T>, p.J {".
func readHeading(line string) Class {
	line = strings.ReplaceAll(line, ">.", ">$") // an inner class of a generic one
	for parameters := regexp.MustCompile(`<[^<>]*>`); parameters.MatchString(line); {
		line = parameters.ReplaceAllString(line, "")
	}
	words := strings.Fields(strings.NewReplacer(".", "/", ",", " ", "{", "").Replace(line))
	keyword := slices.IndexFunc(words, func(w string) bool { return w == "class" || w == "interface" })
	c := Class{
		Name: words[keyword+1], Super: "java/lang/Object",
		Public: slices.Contains(words, "public"), Final: slices.Contains(words, "final"), Interface: words[keyword] == "interface",
	}
	rest := words[keyword+2:]
	if !c.Interface && len(rest) > 0 && rest[0] == "extends" {
		c.Super, rest = rest[1], rest[2:]
	}
	if len(rest) > 0 {
		c.Interfaces = rest[1:]
	}
	if c.Name == c.Super {
		c.Super = ""
	}
	return c
}

// FuzzParse also checks that what follows a class does not change how it is read.
func FuzzParse(f *testing.F) {
	f.Add([]byte(tiny))
	f.Add(annotatedWith("[\x00\x01@\x00\x04\x00\x00"))
	f.Add([]byte(strings.Replace(tiny, "\x00\x03p/A", "\x00\x08\xc0\x80\xed\xa0\xb5\xed\xb0\x80", 1)))
	f.Fuzz(func(t *testing.T, data []byte) {
		class, err := Parse(data)
		if err != nil {
			return
		}
		if again, err := Parse(append(slices.Clip(data), 0xff)); err != nil || !cmp.Equal(class, again) {
			t.Errorf("one more byte turns %v into %v, %v", class, again, err)
		}
	})
}
