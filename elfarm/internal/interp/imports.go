package interp

import (
	"strings"
	"sync"

	"github.com/dexwright/dexwright/elfarm/internal/ir"
)

// A model is what a function of the system does to the memory and control flow of its caller.
type model struct {
	// arguments has a letter for each: r or w if it points to memory that is read or written, b for both, and - for neither.
	arguments string
	action    action
	// For callsBack: the argument that is called, and the arguments or other things that are passed to it.
	callback int
	passes   []int
}

const (
	anything    = -1
	threadValue = -2 // what pthread_setspecific was given
	element     = -3 // a pointer into the array in argument 0
)

type action uint8

const (
	unlisted action = iota
	plain
	neverReturns
	allocates
	allocatesThrough // the pointer in argument 0
	reallocates
	copies   // to argument 0 from argument 1, for the length in argument 2, and returns the first
	searches // returns a pointer into argument 0
	returnsFirst
	callsBack
	givesErrno
	getsThreadValue // for the key in argument 0
	setsThreadValue
	findsThreadVariable
	findsSymbol
	givesVMs
	makesSystemCall
)

var modelRows = []struct {
	model
	names string
}{
	{model{action: neverReturns}, `abort exit _exit _Exit quick_exit __stack_chk_fail __assert __assert2 __assert_fail __android_log_assert
		longjmp _longjmp siglongjmp pthread_exit err errx __cxa_throw __cxa_rethrow __cxa_pure_virtual __cxa_bad_cast __cxa_bad_typeid
		__cxa_call_unexpected __cxa_end_cleanup __cxa_throw_bad_array_new_length _Unwind_Resume _ZSt9terminatev`},
	{model{action: allocates}, `malloc calloc memalign aligned_alloc valloc mmap mmap64 __cxa_allocate_exception _Znwj _Znwm _Znaj _Znam
		_ZnwjRKSt9nothrow_t _ZnwmRKSt9nothrow_t _ZnajRKSt9nothrow_t _ZnamRKSt9nothrow_t _ZnwjSt11align_val_t _ZnwmSt11align_val_t`},
	{model{arguments: "r", action: allocates}, `strdup strndup`},
	{model{arguments: "w", action: allocatesThrough}, `posix_memalign`},
	{model{arguments: "b", action: reallocates}, `realloc`},
	{model{action: plain}, `free _ZdlPv _ZdaPv _ZdlPvj _ZdlPvm _ZdaPvj _ZdaPvm __cxa_begin_catch __cxa_end_catch __cxa_free_exception
		__cxa_finalize malloc_usable_size munmap close getpid gettid getuid geteuid pthread_self pthread_detach sleep usleep rand srand sysconf
		abs labs sin cos tan asin acos atan atan2 exp log log2 log10 pow sqrt cbrt floor ceil round fmod sinf cosf tanf expf logf powf sqrtf
		toupper tolower isalpha isdigit isspace __aeabi_idiv __aeabi_uidiv __aeabi_idivmod __aeabi_uidivmod __aeabi_ldivmod __aeabi_uldivmod`},
	{model{arguments: "wr", action: copies}, `memcpy memmove __memcpy_chk __memmove_chk __aeabi_memcpy __aeabi_memcpy4 __aeabi_memcpy8
		__aeabi_memmove __aeabi_memmove4 __aeabi_memmove8`},
	{model{arguments: "w", action: returnsFirst}, `memset __memset_chk __aeabi_memset __aeabi_memset4 __aeabi_memset8 __aeabi_memclr
		__aeabi_memclr4 __aeabi_memclr8 getcwd fgets`},
	{model{arguments: "wr", action: returnsFirst}, `strcpy strncpy __strcpy_chk __strncpy_chk`},
	{model{arguments: "br", action: returnsFirst}, `strcat strncat __strcat_chk __strncat_chk`},
	{model{arguments: "r", action: searches}, `strchr strrchr memchr memrchr __strchr_chk __strrchr_chk`},
	{model{arguments: "rr", action: searches}, `strstr strcasestr strpbrk`},
	{model{arguments: "r", action: plain}, `strlen strnlen __strlen_chk atoi atol atoll atof puts printf open open64 __open_2 access unlink
		mkdir rmdir opendir getenv dlopen`},
	{model{arguments: "rr", action: plain}, `memcmp bcmp strcmp strncmp strcasecmp strncasecmp strspn strcspn fopen rename`},
	{model{arguments: "rw", action: plain}, `strtol strtoul strtoll strtoull strtod strtof stat lstat readlink localtime_r gmtime_r`},
	{model{arguments: "wr", action: plain}, `sprintf vsprintf strlcpy`},
	{model{arguments: "w-r", action: plain}, `snprintf vsnprintf strftime`},
	{model{arguments: "w", action: plain}, `time gettimeofday fread`},
	{model{arguments: "-w", action: plain}, `read pread pread64 recv fstat clock_gettime pthread_join`},
	{model{arguments: "-r", action: plain}, `write pwrite pwrite64 send fprintf`},
	{model{arguments: "-rr", action: plain}, `__android_log_print __android_log_write __android_log_vprint`},
	{model{arguments: "b", action: plain}, `pthread_mutex_init pthread_mutex_lock pthread_mutex_trylock pthread_mutex_unlock
		pthread_mutex_destroy pthread_cond_signal pthread_cond_broadcast __cxa_guard_acquire __cxa_guard_release __cxa_guard_abort`},
	{model{arguments: "w", action: callsBack, callback: 2, passes: []int{3}}, `pthread_create`},
	{model{arguments: "b", action: callsBack, callback: 1}, `pthread_once`},
	{model{arguments: "w", action: callsBack, callback: 1, passes: []int{threadValue}}, `pthread_key_create`},
	{model{arguments: "b", action: callsBack, callback: 2, passes: []int{1}}, `_ZNSt6__ndk111__call_onceERVmPvPFvS2_E`},
	{model{arguments: "b", action: callsBack, callback: 3, passes: []int{element, element}}, `qsort`},
	{model{arguments: "rr", action: callsBack, callback: 4, passes: []int{0, anything}}, `bsearch`},
	{model{action: callsBack, passes: []int{1}}, `__cxa_atexit __cxa_thread_atexit __cxa_thread_atexit_impl`},
	{model{action: callsBack, callback: 1, passes: []int{0}}, `__aeabi_atexit`},
	{model{action: callsBack}, `atexit`},
	{model{action: callsBack, passes: []int{anything, anything, 1}}, `dl_iterate_phdr`},
	{model{action: callsBack, callback: 1}, `signal bsd_signal`},
	{model{action: givesErrno}, `__errno __errno_location`},
	{model{action: getsThreadValue}, `pthread_getspecific`},
	{model{action: setsThreadValue}, `pthread_setspecific`},
	{model{action: findsThreadVariable}, `__emutls_get_address`},
	{model{arguments: "-r", action: findsSymbol}, `dlsym`},
	{model{arguments: "w-w", action: givesVMs}, `JNI_GetCreatedJavaVMs`},
	{model{action: makesSystemCall}, `syscall`},
}

var models = sync.OnceValue(func() map[string]model {
	all := map[string]model{}
	for _, row := range modelRows {
		for name := range strings.FieldsSeq(row.names) {
			all[name] = row.model
		}
	}
	return all
})

func modelOf(name string) model {
	m := models()[name]
	// libc++ and libstdc++ have a family of these.
	if m.action == unlisted && strings.HasPrefix(name, "_Z") && strings.Contains(name, "__throw_") {
		m.action = neverReturns
	}
	return m
}

// replaces reports whether the model tells more than the function's code would.
func (m model) replaces() bool {
	return m.action == neverReturns || m.action == allocates || m.action == findsThreadVariable
}

// callImport applies a function of the system to s, and reports whether it returns.
func (r *run) callImport(s *state, name Name) bool {
	if missing := int(name) + 1 - len(r.models); missing > 0 {
		r.models = append(r.models, make([]*model, missing)...)
	}
	if r.models[name] == nil {
		m := modelOf(r.Text(name))
		r.models[name] = &m
	}
	m := r.models[name]
	r.note(Fact{Kind: ImportCall, Name: name})
	for n, use := range m.arguments {
		if v := r.argument(s, n); use != '-' {
			r.touch(v, use != 'w', use != 'r')
			if use != 'r' {
				r.escape(s, v)
			}
		}
	}
	if m.action == unlisted {
		r.callUnlisted(s)
	}
	if s.escaped != notEscaped {
		s.soften(s.escaped)
	}
	result := r.act(s, m)
	r.clobber(s)
	s.regs[0] = result
	return m.action != neverReturns
}

// callUnlisted assumes that a function reads and writes the memory that its first arguments are known to point to.
func (r *run) callUnlisted(s *state) {
	const likely = 4
	for _, v := range s.regs[:likely] {
		if known := r.only(v, 1<<kindHeap|1<<kindImage); known != nothing {
			r.touch(known&^open, true, true)
		}
	}
	r.passStack(s)
}

func (r *run) act(s *state, m *model) value {
	first, second := r.argument(s, 0), r.argument(s, 1)
	switch m.action {
	case allocates:
		return r.allocate()
	case allocatesThrough:
		r.store(s, first, r.word, r.allocate())
	case reallocates:
		return r.join(r.allocate(), r.only(first, 1<<kindHeap))
	case copies:
		r.copyMemory(s, first, second, r.argument(s, 2))
		return first
	case searches:
		return r.compute(ir.Add, first, unknown, r.word).with(soft)
	case returnsFirst:
		return first.with(soft)
	case callsBack:
		r.callBack(s, m)
	case givesErrno:
		return private
	case getsThreadValue:
		return r.join(r.loadShared(threadValues, nothing), unknown)
	case setsThreadValue:
		r.storeShared(threadValues, second)
	case findsThreadVariable:
		// The variable is kept in its control block's last word, which points to its initial value.
		return r.plus(first, 3*int64(r.word))
	case findsSymbol:
		return r.findSymbol(second)
	case givesVMs:
		r.context.jni, r.sharesEnv = true, true
		r.store(s, first, r.word, javaVM|soft)
	case makesSystemCall:
		r.noteSystemCall(first)
		r.passStack(s)
	}
	return unknown
}

// threadValues is the one shared word that stands for every pthread key, since their numbers are not known.
const threadValues = value(kindImported) << kindShift

// callBack runs a function that the system is given, as if it were called at once.
func (r *run) callBack(s *state, m *model) {
	target := r.argument(s, m.callback)
	if target.is(kindInteger) && target.certain() {
		return // Null, or one of signal's constants.
	}
	if !r.nest() {
		return
	}
	inner := r.newState()
	inner.copyFrom(s)
	r.clobber(inner)
	for i, n := range m.passes {
		switch n {
		case anything:
		case threadValue:
			inner.regs[i] = r.join(r.loadShared(threadValues, nothing), unknown)
		case element:
			inner.regs[i] = r.compute(ir.Add, r.argument(s, 0), unknown, r.word)
		default:
			inner.regs[i] = r.argument(s, n)
			r.escape(s, inner.regs[i])
		}
	}
	at := r.at
	r.at = position{r.library, r.block} // An unresolved callback is reported at the call, and not at the PLT.
	inner.regs[ir.LR] = caller
	r.inlined += maxInlined
	r.invoke(inner, target)
	r.inlined -= maxInlined
	r.nesting--
	r.at, r.states = at, append(r.states, inner)
}

// findSymbol returns what dlsym may give for a name, from any of the app's libraries or else the system.
func (r *run) findSymbol(pointer value) value {
	every := make([]int, len(r.libraries))
	for i := range every {
		every[i] = i
	}
	names, _ := r.namesIn(pointer, kindImage)
	r.steps -= len(names) * len(every)
	result := nothing
	for _, name := range names {
		v, ok := r.export(name, every)
		if !ok && name != unnamed {
			v = r.named(kindImported, name)
		}
		result = r.join(result, v.with(soft))
	}
	return result
}
