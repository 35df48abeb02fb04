package join

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/dexwright/dexwright/elfarm"
	"github.com/dexwright/dexwright/internal/jni"
	"github.com/dexwright/dexwright/internal/vertical/sampled"
)

func TestExportedMethod(t *testing.T) {
	for symbol, want := range map[string]string{
		"Java_com_x_A_f":                     "Lcom/x/A;->f",
		"Java_com_x_A_00024B__1get_1it.cold": "Lcom/x/A$B;->_get_it",
		"Java_A_f___3ILjava_lang_String_2":   "LA;->f([ILjava/lang/String;)",
		"Java_A_f__":                         "LA;->f()",
		"Java_A_f_0":                         "",
		"Java_":                              "",
		"main":                               "",
	} {
		if got, _ := exportedMethod(symbol); got != want {
			t.Errorf("%s is %q, want %q", symbol, got, want)
		}
	}
}

func TestArrayTemplates(t *testing.T) {
	for name, want := range map[string]string{
		"void art::JNI::GetPrimitiveArrayRegion<_jintArray*, int, art::mirror::PrimitiveArray<int> >": "GetIntArrayRegion",
		"art::JNI<false>::ReleasePrimitiveArray<_jbyteArray*, signed char>":                           "ReleaseByteArrayElements",
		"art::JNI::NewPrimitiveArray<_jlongArray*>":                                                   "NewLongArray",
		"art::JNI::DecodeAndCheckArrayType<_jintArray*, int>":                                         "",
	} {
		if got := jniFunction(&sampled.Frame{Layer: sampled.Runtime, Name: name}); got != want {
			t.Errorf("%s is %q, want %q", name, got, want)
		}
	}
}

var analysis = &jni.ABI{Name: "arm64-v8a", Result: elfarm.Result{Natives: []elfarm.Native{
	{Method: "LA;->n()V", Place: elfarm.Place{Library: "libx.so", Address: 0x1000}, Analysed: true, JNI: []string{"FindClass", "Throw"}},
	{Method: "LA;->nn()V", Place: elfarm.Place{Library: "libx.so", Address: 0x2000}, Analysed: true},
}}}

func TestWhoseJNICall(t *testing.T) {
	type seen = map[string]map[string]int
	const n, nn = "LA;->n()V", "LA;->nn()V"
	for stack, want := range map[string]seen{
		"!lookup @FindClass helper Java_A_n ~stub .f":               {n: {"FindClass": 1}},
		"@FindClass stripped ~stub +n +f":                           {n: {"FindClass": 1}},
		"@FindClass +n +f":                                          {n: {"FindClass": 1}},
		"@FindClass stripped ~stub .f":                              {nn: {"FindClass": 1}},
		"work Java_A_n":                                             {n: {"": 1}},
		"@NewObject !throw @ThrowNew Java_A_n ~stub":                {n: {"ThrowNew": 1}},
		"@NewString !resolve Java_A_n ~stub":                        {n: {"": 1}},
		"@NewString Java_java_io_File_list ~i @Call Java_A_n ~stub": {n: {"Call": 1}},
		"@NewString Java_java_io_File_list ~i +n +f":                {},
		"@NewString !intern ~i .back @Call Java_A_n ~stub":          {n: {"Call": 1}},
		"@Throw Java_A_nn ~stub .back ~i @Call Java_A_n ~stub .f":   {nn: {"Throw": 1}, n: {"Call": 1}},
		"@Throw Java_A_nn ~stub ~i @Call Java_A_n ~stub +n +f":      {nn: {"Throw": 1}, n: {"Call": 1}},
		"@Throw Java_A_n ~stub .back ~i @Call Java_A_n ~stub .f":    {n: {"Throw": 1, "Call": 1}},
		"@FindClass !start":                                         {},
		"@FindClass +f":                                             {},
	} {
		p := newProfile(sampled.Monotonic)
		addSample(p, 0, 0, stack)
		for i := range p.Frames {
			if p.Frames[i].Name == "stripped" {
				p.Frames[i].Address = 0x2040
			}
		}
		w := newWalker(p, analysis, abiOf(p))
		w.walk(p.Stacks[0], 1)
		got := seen{}
		for method, u := range w.seen {
			got[method] = u.functions
			if u.samples != 1 {
				t.Errorf("%s: %s has %d samples", stack, method, u.samples)
			}
		}
		if diff := cmp.Diff(want, got); diff != "" {
			t.Errorf("%s:\n%s", stack, diff)
		}
	}
}

func TestCompare(t *testing.T) {
	got := compare("LA;->n()V", &usage{9, map[string]int{"": 4, "FindClass": 2, "NewString": 3}}, analysis)
	want := Native{"LA;->n()V", 9, []JNICall{{"NewString", 3, "seen only"}, {"FindClass", 2, "seen and predicted"}, {"Throw", 0, "predicted only"}}}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestJNIWithoutTheApp(t *testing.T) {
	p := newProfile(sampled.Monotonic)
	addSample(p, 0, 0, "@FindClass Java_A_n")
	addSample(p, 0, 1, "@NewString Java_java_io_File_list")
	got, err := JNI(t.Context(), p, nil)
	want := &JNICalls{Note: "Give --app to see what the analysis predicts.", Natives: []Native{{"LA;->n", 1, []JNICall{{"FindClass", 1, "seen"}}}}}
	if diff := cmp.Diff(want, got); diff != "" || err != nil {
		t.Error(diff, err)
	}
}

func TestJNISamplesWithoutACallerAreNoted(t *testing.T) {
	p := newProfile(sampled.Monotonic)
	addSample(p, 0, 0, "Java_A_n")
	addSample(p, 0, 1, "@NewString")
	got, err := JNI(t.Context(), p, nil)
	if err != nil || !strings.Contains(got.Note, "lacks 1 sample in JNI functions") {
		t.Error(got, err)
	}
}
