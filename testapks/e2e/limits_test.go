package e2e

import "regexp"

// Every program must print the same after instrumenting. These tables name those whose counts cannot be held to
// the counts of the original.

// mayBeSkipped has the methods that cannot be probed.
var mayBeSkipped = map[string][]string{
	"highpc":    {"LMain;->high(I)I"},                                 // would grow past 65535 code units
	"tryrange":  {"LMain;->guarded(I)I"},                              // the same
	"800-smali": {"LMoveExceptionOnEntry;->moveExceptionOnEntry(I)I"}, // invalid on purpose
}

// stillRunningAtExit has the methods that are on the stack when a program calls System.exit.
var stillRunningAtExit = map[string][]string{
	"105-invoke":      {"LMain;->main([Ljava/lang/String;)V"},
	"106-exceptions2": {"LMain;->main([Ljava/lang/String;)V"},
}

// upToTheCollector has the finalizers that run only if a collection happens to come before the program ends.
var upToTheCollector = []string{"Lorg/apache/commons/compress/compressors/bzip2/BZip2CompressorOutputStream;->finalize()V"}

// linesUpToTheCollector matches the lines of those finalizers.
var linesUpToTheCollector = regexp.MustCompile(`^BZip2CompressorOutputStream\.java:47[3-7]$`)

// dependsOnRuntime has the programs that do more or less work when anything is added to them. Their counts are
// held to ART's counts of the instrumented program.
var dependsOnRuntime = map[string]string{
	"recursion":                         "fills the stack",
	"107-int-math2":                     "fills the stack",
	"061-out-of-memory":                 "fills the heap",
	"163-app-image-methods":             "fills the heap",
	"617-clinit-oome":                   "fills the heap",
	"496-checker-inlining-class-loader": "has its own class loader, which is asked for the counters' class too",
}

// dependsOnTiming has the programs whose counts can differ between two runs of the original.
var dependsOnTiming = map[string]string{
	"004-checker-UnsafeTest18":        "threads spin",
	"004-NativeAllocations":           "waits for the collector",
	"080-oom-throw-with-finalizer":    "races with the finalizer",
	"123-compiler-regressions-mt":     "threads spin",
	"129-ThreadGetId":                 "looks at every thread that is alive",
	"132-daemon-locks-shutdown":       "daemons run until the process ends",
	"145-alloc-tracking-stress":       "threads run for a time",
	"165-lock-owner-proxy":            "a thread runs until the others end",
	"168-vmstack-annotated":           "polls a thread, and leaves daemons blocked",
	"579-inline-infinite":             "a daemon runs until the process ends",
	"607-daemon-stress":               "daemons run until the process ends",
	"616-cha-regression-proxy-method": "a thread spins",
}
