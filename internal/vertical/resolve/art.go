package resolve

import (
	"path"
	"regexp"

	"github.com/dexwright/dexwright/internal/vertical/sampled"
)

var (
	runtimeLibrary = regexp.MustCompile(`^lib(artd?(-compiler)?|artbased?|artpalette(-system)?|dexfiled?|profiled?|openjdkjvmd?)\.so`)
	// A template's name follows its result type.
	interpreterSymbol = regexp.MustCompile(`^(?:[^(<]* )?(?:art::interpreter::|[MmNn]terp|Execute(?:Mterp|Nterp|SwitchImpl)|` +
		`artNterp|artMterp|art\w+FromMterp|artQuickToInterpreterBridge|art_quick_to_interpreter_bridge|` +
		`art_quick_invoke_(?:static_)?stub|art::ArtMethod::Invoke\b|art::PerformCall\b)`)
	nativeCallSymbol = regexp.MustCompile(`jni_trampoline$|^(?:art::|art)(?:Quick)?(?:GenericJni|JniMethod)|^art::BuildGenericJniFrameVisitor::`)
	jniSymbol        = regexp.MustCompile(`^(?:art::(?:\(anonymous namespace\)::)?(?:JNI(?:<\w+>)?|CheckJNI|JII|CheckJII)|` + jniTable + `)::(\w+)(?:\(|$)`)
)

// jniTable is put before the name of a function that only its slot in that table names.
const jniTable = "JNINativeInterface"

// classify gives a frame of machine code its layer, and says what it does for ART.
func (r *resolver) classify(l *library, frame *sampled.Frame, address uint64) {
	inLibart := sampled.IsLibart(l.path)
	if inLibart && frame.Name == "" && l.elf != nil {
		if l.stripped == nil {
			l.stripped = readStripped(l.elfPath, l.elf)
		}
		frame.Name = l.stripped.name(address)
	}
	switch {
	case inLibart && interpreterSymbol.MatchString(frame.Name):
		frame.Layer, frame.Interpreter = sampled.Bytecode, true
	case inLibart, l.content == oatCode, l.content == jitCode:
		frame.Layer, frame.Interpreter = sampled.Runtime, nativeCallSymbol.MatchString(frame.Name)
		// CheckJNI has helpers among its entries.
		if parts := jniSymbol.FindStringSubmatch(frame.Name); parts != nil && isJNIFunction(parts[1]) {
			frame.JNI = parts[1]
		}
	case runtimeLibrary.MatchString(path.Base(l.path)):
		frame.Layer = sampled.Runtime
	case l.content == madeCode && frame.Name == "":
		frame.Layer = sampled.Unknown
	default:
		frame.Layer = sampled.Native
	}
}
