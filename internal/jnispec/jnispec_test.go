package jnispec

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/dexwright/dexwright/testapks"
)

func TestTablesAgreeWithHeader(t *testing.T) {
	header, err := os.ReadFile(filepath.Join(filepath.Dir(testapks.Tool(t, "artrun")), "../include/jni.h"))
	if err != nil {
		t.Fatal(err)
	}
	field := regexp.MustCompile(`reserved\d;|(\w+\s*\*?)\s*\(\*(\w+)\)\(([^)]*)\)`)
	for name, table := range map[string][]Function{"JNINativeInterface": Env(), "JNIInvokeInterface": VM} {
		body := regexp.MustCompile(`(?ms)^struct ` + name + ` \{.*?^\};`).Find(header)
		fields := field.FindAllStringSubmatch(string(body), -1)
		if len(fields) == 0 || len(fields) != len(table) {
			t.Fatalf("%s has %d entries, and jni.h gives it %d", name, len(table), len(fields))
		}
		for i, f := range table {
			if f.Name != fields[i][2] {
				t.Errorf("entry %d of %s is %q, want %q", i, name, f.Name, fields[i][2])
			} else if f.Name != "" {
				checkRole(t, f, strings.TrimSpace(fields[i][1]), strings.Split(fields[i][3], ","))
			}
		}
	}
}

// checkRole wants the arguments that a function's role names to have the right types.
func checkRole(t *testing.T, f Function, result string, parameters []string) {
	t.Helper()
	want := func(n int, typ string) {
		if n >= len(parameters) || !strings.Contains(parameters[n], typ) {
			t.Errorf("argument %d of %s(%s) is no %s", n, f.Name, strings.Join(parameters, ","), typ)
		}
	}
	typed := func(typ string) {
		letters := map[string]byte{
			"jobject": 'L', "jboolean": 'Z', "jbyte": 'B', "jchar": 'C', "jshort": 'S', "jint": 'I', "jlong": 'J', "jfloat": 'F',
			"jdouble": 'D', "void": 'V',
		}
		// Reflection gives no value of the member's own type.
		if f.Type != letters[strings.TrimSpace(typ)] && !strings.HasPrefix(f.Name, "ToReflected") {
			t.Errorf("%s has the type %c, want that of %s", f.Name, f.Type, typ)
		}
	}
	switch f.Role {
	case FindsClass:
		want(1, "char*")
	case FindsMethod, FindsField:
		want(1, "jclass")
		want(2, "char*")
		want(3, "char*")
	case Calls:
		want(f.Subject, "jmethodID")
		typed(result)
	case Constructs:
		want(f.Subject, "jmethodID")
	case GetsField:
		want(f.Subject, "jfieldID")
		typed(result)
	case SetsField:
		want(f.Subject, "jfieldID")
		typed(parameters[3])
	case NamesClass:
		want(f.Subject, "jclass")
	case GivesVM, GivesEnv:
		want(1, "**")
	}
	if (f.Role == FindsMethod) != (result == "jmethodID" && len(parameters) == 4) ||
		(f.Role == FindsField) != (result == "jfieldID" && len(parameters) == 4) || f.Role == LendsData && !strings.HasSuffix(result, "*") {
		t.Errorf("%s gives a %s, but has the role %d", f.Name, result, f.Role)
	}
	for _, n := range []int{f.Reads, f.Writes} {
		want(n, "*")
	}
	if f.Writes != 0 && strings.Contains(parameters[f.Writes], "const") {
		t.Errorf("%s cannot write through %s", f.Name, parameters[f.Writes])
	}
}

func TestSymbolsAgreeWithJavac(t *testing.T) {
	const source = `package a_b.c1;
class Outer_ {
	native void plain();
	native void _under_0score();
	native void caf\u00e9$();
	native void \ud801\udc00();
	native void over();
	native void over(int[][] a, String b, long c);
	native void over(In[] a, boolean b);
	static class In { native int f(); }
}`
	const class = "La_b/c1/Outer_;->"
	dir := t.TempDir()
	path := filepath.Join(dir, "Outer_.java")
	if err := os.WriteFile(path, []byte(source), 0o644); err != nil {
		t.Fatal(err)
	}
	testapks.Run(t, "javac", "-h", dir, "-d", dir, path)
	var want, got []string
	for _, name := range []string{"a_b_c1_Outer_.h", "a_b_c1_Outer__In.h"} {
		header, err := os.ReadFile(filepath.Join(dir, name))
		if err != nil {
			t.Fatal(err)
		}
		want = append(want, regexp.MustCompile(`Java_\w+`).FindAllString(string(header), -1)...)
	}
	for _, text := range []string{
		class + "plain()V", class + "_under_0score()V", class + "café$()V", class + "\U00010400()V", class + "over()V",
		class + "over([[ILjava/lang/String;J)V", class + "over([La_b/c1/Outer_$In;Z)V", "La_b/c1/Outer_$In;->f()I",
	} {
		m, ok := ParseMethod(text)
		if !ok || m.String() != text {
			t.Fatalf("%s was read as %v", text, m)
		}
		symbol, long := m.Symbols()
		told := Method{Class: m.Class, Name: m.Name}
		if m.Name == "over" {
			symbol, told.Signature = long, strings.TrimSuffix(m.Signature, "V")
		}
		got = append(got, symbol)
		if back, ok := ParseSymbol(symbol); !ok || back != told {
			t.Errorf("%s was read as %v, want %v", symbol, back, told)
		}
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("-javac +ours:\n%s", diff)
	}
}

func TestBadNames(t *testing.T) {
	for _, symbol := range []string{"", "Java_", "Java_A", "Java_A_", "Java_A_f_0", "Java_A_f_0xyzw", "Java_A_f__Q", "Java_A_f__La", "java_A_f"} {
		if m, ok := ParseSymbol(symbol); ok {
			t.Errorf("%q was read as %v", symbol, m)
		}
	}
	for _, text := range []string{"", "LA;->f", "LA;->(I)V", "A;->f()V", "LA;->f([)V", "LA;->f(La)V", "LA;->f(I"} {
		if m, ok := ParseMethod(text); ok {
			t.Errorf("%q was read as %v", text, m)
		}
	}
	for _, name := range []string{"", "?", "f(", "a\nb", "\x1b[0m", "a;->b", "<init>", "a.b"} {
		if IsMethodName(name) {
			t.Errorf("%q is taken for a native method's name", name)
		}
	}
	if names := []string{"f", "_0$", "get-impl", "café", "two words"}; slices.ContainsFunc(names, func(s string) bool { return !IsMethodName(s) }) {
		t.Errorf("one of %q is rejected", names)
	}
}

func TestDecodeString(t *testing.T) {
	for data, want := range map[string]string{
		"café": "café", "a\xed\xa0\x81\xed\xb0\x80b": "a\U00010400b", "a\xed\xa0\x81": "a\ufffd", "\xff": "\ufffd",
	} {
		if got := DecodeString([]byte(data)); got != want {
			t.Errorf("%q gives %q, want %q", data, got, want)
		}
	}
}
