package mapping

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func example(t *testing.T) *Map {
	t.Helper()
	m, err := ReadFile("testdata/mapping.txt")
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func mustParse(t testing.TB, text string) *Map {
	t.Helper()
	m, err := parse("mapping.txt", text)
	if err != nil {
		t.Fatal(err)
	}
	return m
}

// show writes a guessed file with ? and a synthesized frame with *.
func show(frames []Frame) string {
	var parts []string
	for _, f := range frames {
		marks := map[bool]string{false: "?"}[f.FileKnown] + map[bool]string{true: "*"}[f.Synthesized]
		parts = append(parts, fmt.Sprintf("%s %s%s:%d", f.Name, f.File, marks, f.Line))
	}
	return strings.Join(parts, ", ")
}

func expect(t *testing.T, gotAndWant [][2]string) {
	t.Helper()
	for i, pair := range gotAndWant {
		if pair[0] != pair[1] {
			t.Errorf("case %d: got %s, want %s", i, pair[0], pair[1])
		}
	}
}

func TestNames(t *testing.T) {
	m := example(t)
	expect(t, [][2]string{
		{m.Class("La/a;"), "Lshop/Basket;"},
		{m.Class("(J[La/b;LList;)La/a;"), "(J[Lshop/Item;LList;)Lshop/Basket;"},
		{m.Field("La/a;", "a", "[La/b;").String(), "Lshop/Basket;->items:[Lshop/Item;"},
		{m.Field("La/a;", "b", "Ljava/util/ArrayList;").String(), "Lshop/Basket;->notes:Ljava/util/List;"},
		{m.Field("La/a;", "c", "I").String(), "Lshop/Till;->größe:I"},
		{m.Field("La/a;", "kept", "La/b;").String(), "Lshop/Basket;->kept:Lshop/Item;"},
		{m.Method("La/a;", "a", "(La/b;[[J)V").String(), "Lshop/Basket;->add(Lshop/Item;[[J)V"},
		{m.Method("La/a;", "a", "(I)I").String(), "Lshop/Basket;->share(IZ)I"},
		{m.Method("La/a;", "b", "()V").String(), "Lshop/Till;->open()V"},
		{m.Method("La/a;", "b", "(La/b;)V").String(), "Lshop/Basket;->b(Lshop/Item;)V"},
	})
}

func TestFrames(t *testing.T) {
	m := example(t)
	add, share := m.Method("La/a;", "a", "(La/b;[[J)V"), m.Method("La/a;", "a", "(I)I")
	kept, label := m.Method("La/a;", "c", "()V"), m.Method("La/a;", "d", "()Ljava/lang/String;")
	run := m.Method("La/c;", "run", "()V")
	expect(t, [][2]string{
		{show(add.AtLine(2)), "add Cart.kt:11"},
		{show(add.AtLine(5)), "tax Money.kt:31, add Cart.kt:13"},
		{show(add.AtLine(6)), "add Cart.kt:0"},
		{show(share.AtLine(9)), "share Cart.kt:21"},
		{show(m.Method("La/a;", "b", "()V").AtPC(0)), "open Till.java?:7"},
		{show(kept.AtLine(77)), "keepsItsLines Cart.kt:77"},
		{show(kept.AtPC(77)), "keepsItsLines Cart.kt:0"},
		{show(label.AtLine(1)), "label Cart.kt:40"},
		{show(label.Outlined(1)[1]), "tax Money.kt:32, label Cart.kt:41"},
		{fmt.Sprint(len(label.Outlined(1)), len(label.Outlined(2))), "2 0"},
		{show(run.AtLine(1)), "lambda$clear$0 Cart.kt:50, run R8$$SyntheticClass*:0"},
		{show(run.AtLine(2)), "run R8$$SyntheticClass*:0"},
		{show(m.Method("Lb/UtilKt$f$1;", "g", "()V").AtLine(3)), "g Util.kt?:3"},
	})
	if outline := m.Method("La/d;", "a", "()V"); !outline.Synthesized || !run.Synthesized || add.Synthesized {
		t.Errorf("wrong marks on one of %+v, %+v and %+v", outline, run, add)
	}
}

func TestMergedClasses(t *testing.T) {
	m := example(t)
	price := m.Method("La/b;", "a", "()I")
	expect(t, [][2]string{
		{fmt.Sprint(price.Member, price.Merged, price.Ambiguous), "Lshop/Item;->price()I [Lshop/Coupon;->price()I] false"},
		{show(price.AtLine(1)), "price Item.java?:0"},
		{show(price.AtLine(6)), "price Coupon.java?:15"},
		{m.Field("La/b;", "a", "I").String(), "Lshop/Item;->$r8$classId:I"},
	})
}

func TestFilesWithoutNotedSignatures(t *testing.T) {
	m := mustParse(t, `A -> a:
    5:5:void bridge(java.lang.Object) -> a
    5:5:void real(A) -> a
    1:1:void lostItsParameter(int):9:9 -> b
    1:1:void one(int):10:10 -> c
    2:2:void other$1a2b3c4d(long):20:20 -> c
`)
	either := m.Method("La;", "c", "()V")
	expect(t, [][2]string{
		{show(m.Method("La;", "a", "(La;)V").AtLine(5)), "real A.java?:5"},
		{m.Method("La;", "b", "()V").String(), "LA;->lostItsParameter(I)V"},
		{fmt.Sprint(either.Member, either.Ambiguous), "LA;->c()V true"},
		{show(either.AtLine(2)), "other A.java?:20"},
	})
}

func TestMethodOfUnknownSignature(t *testing.T) {
	m := mustParse(t, `# {"id":"com.android.tools.r8.mapping","version":"2.2"}
A -> a:
    1:1:void only(int):9:9 -> b
    1:1:void one(int):10:10 -> c
    2:2:void other(long):20:20 -> c
`)
	expect(t, [][2]string{
		{m.Method("La;", "b", "").String(), "LA;->only(I)V"},
		{m.Method("La;", "b", "()V").Name, "b"},
		{fmt.Sprint(m.Method("La;", "c", "").Ambiguous), "true"},
	})
}

func TestNilMapChangesNothing(t *testing.T) {
	var m *Map
	expect(t, [][2]string{
		{m.Field("La;", "b", "I").String(), "La;->b:I"},
		{show(m.Method("La;", "b", "()V").AtLine(4)), "b a.java?:4"},
		{fmt.Sprint(m.Warnings(), m.Contradicts(`~~R8{"pg-map-id":"1"}`)), "[] false"},
	})
}

func TestWarnings(t *testing.T) {
	for version, want := range map[string]int{"1.0": 0, "2.2": 0, "2.3": 1, "2.10": 1, "10.0": 1, "experimental": 1} {
		m := mustParse(t, `# {"id":"com.android.tools.r8.mapping","version":"`+version+"\"}\nA -> a:\n")
		if len(m.Warnings()) != want || m.Class("La;") != "LA;" {
			t.Errorf("version %s: warnings %q, class %s", version, m.Warnings(), m.Class("La;"))
		}
	}
	want := []string{"mapping.txt: maps no class, so names stay as they are in the app"}
	if diff := cmp.Diff(want, mustParse(t, "# compiler: R8\n").Warnings()); diff != "" {
		t.Error(diff)
	}
}

func TestContradicts(t *testing.T) {
	for marker, want := range map[string]bool{
		`~~R8{"backend":"dex","pg-map-id":"12ab34c","version":"8.5.35"}`: false,
		`~~R8{"backend":"dex","pg-map-id":"12ab34d","version":"8.5.35"}`: true,
		`~~R8{"backend":"dex"}`:       false,
		`~~L8{"pg-map-id":"0000000"}`: false,
	} {
		if got := example(t).Contradicts(marker); got != want {
			t.Errorf("%s: got %v", marker, got)
		}
	}
}

func TestErrorsNameTheLine(t *testing.T) {
	for text, want := range map[string]string{
		"-keep class A\n":                             `mapping.txt:1: "-keep class A" has no " -> "`,
		"\n    int n -> a\n":                          `mapping.txt:2: "int n -> a" is not a class`,
		"A -> a:\n    1:2:void f(int":                 `mapping.txt:2: "1:2:void f(int" has no`,
		"A -> a:\n    1:x:void f() -> a\n":            "is not a member",
		"A -> a:\n    1:9999999999:void f() -> a\n":   "is not a member",
		"A -> a:\n    void f() ->\n":                  "is not a member",
		"A -> a:\n    int n -> a\nB -> b:\nC -> a:\n": `mapping.txt:4: "C -> a:" repeats the new name of A`,
	} {
		if _, err := parse("mapping.txt", text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gave %v, want %s", text, err, want)
		}
	}
}

func FuzzParse(f *testing.F) {
	text, err := os.ReadFile("testdata/mapping.txt")
	if err != nil {
		f.Fatal(err)
	}
	f.Add(string(text), uint16(1))
	f.Add("A -> a:\n    3:1:void f():9:2 -> a\n    void g():4:6 -> a\n", uint16(5))
	f.Fuzz(func(t *testing.T, text string, position uint16) {
		m, err := parse("mapping.txt", text)
		if err != nil {
			return
		}
		for _, c := range m.byRenamed {
			m.load(c)
			for name, members := range c.methods {
				frames := m.Method(classDescriptor(c.renamed), name, members[0].signature).AtLine(int(position))
				if len(frames) == 0 || frames[0].Line < 0 || frames[0].File == "" {
					t.Errorf("%s.%s has the frames %+v", c.renamed, name, frames)
				}
			}
		}
	})
}

func BenchmarkParse(b *testing.B) {
	var text strings.Builder
	for class := 0; text.Len() < 100<<20; class++ {
		fmt.Fprintf(&text, "com.example.feature.Screen%d -> a.b%d:\n", class, class)
		text.WriteString(`# {"id":"sourceFile","fileName":"Screen.kt"}` + "\n")
		for line := range 40 {
			fmt.Fprintf(&text, "    %d:%d:void com.example.core.Store.update(java.lang.String,int):%d:%d -> a\n", line, line, line, line)
		}
	}
	b.SetBytes(int64(text.Len()))
	for b.Loop() {
		mustParse(b, text.String())
	}
}

func Example() {
	m, err := ReadFile("testdata/mapping.txt")
	if err != nil {
		panic(err)
	}
	for _, frame := range m.Method("La/a;", "a", "(La/b;[[J)V").AtLine(4) {
		fmt.Println(frame.Member, frame.File, frame.Line)
	}
	// Output:
	// Lshop/Prices;->tax(I)I Money.kt 30
	// Lshop/Basket;->add(Lshop/Item;[[J)V Cart.kt 13
}
