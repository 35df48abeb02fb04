package dexfmt

import (
	"testing"

	"github.com/dexwright/dexwright/testapks"
)

// BenchmarkStages measures each stage of a rewrite on the corpus's largest dex file.
func BenchmarkStages(b *testing.B) {
	data := testapks.DexFiles(b, testapks.App(b, "app-debug-androidTest.apk"))[0]
	stage := func(name string, run func(f *File)) {
		b.Run(name, func(b *testing.B) {
			f := parseOne(b, data)
			f.Pool.AddMethod("LProbe;", "hit", "V", "I")
			b.ReportAllocs()
			b.SetBytes(int64(len(data)))
			for b.Loop() {
				run(f)
			}
		})
	}
	var c Code
	stage("Parse", func(*File) { parseOne(b, data) })
	stage("Decode", func(f *File) {
		for m := range f.withCode {
			if err := m.Decode(&c); err != nil {
				b.Fatal(err)
			}
		}
	})
	stage("DecodeAndSetCode", func(f *File) { recode(b, f) })
	stage("Encode", func(f *File) { encodeOne(b, f) })
	stage("EncodeInTwo", func(f *File) {
		limits := tableLimits
		limits[MethodRef] = f.Pool.Len(MethodRef) - 100
		_, err := f.encode(limits)
		check(b, err)
	})
}
