package words

import "testing"

func TestSpelling(t *testing.T) {
	for _, c := range [][2]string{
		{Count(0, "path"), "0 paths"},
		{Count(1, "path"), "1 path"},
		{Count(999, "path"), "999 paths"},
		{Count(uint64(1234567), "run"), "1,234,567 runs"},
		{Printable(`größe "a\b" 名前`), `größe "a\b" 名前`},
		{Printable("a\nb\x1b[2J\u202e\xff"), `a\nb\x1b[2J\u202e\xff`},
	} {
		if c[0] != c[1] {
			t.Errorf("got %q, want %q", c[0], c[1])
		}
	}
}

func TestSpell(t *testing.T) {
	for value, want := range map[float64]string{
		0: "0 J", 1234.4: "1234 J", 99.96: "100 J", 9.996: "10.0 J", 0.9996: "1.00 J", 0.9994: "999 mJ", -0.01234: "-12.3 mJ", 2.5e-9: "2.50 nJ", -1e-16: "0 J",
	} {
		if got := Measure(value, "J"); got != want {
			t.Errorf("%v is spelled %q, want %q", value, got, want)
		}
	}
}
