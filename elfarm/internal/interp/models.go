package interp

import (
	"strings"
	"sync"
)

// A model is what a function of the system does to the memory and control flow of its caller.
type model struct {
	// arguments has a letter for each: r or w if it points to memory that is read or written, b for both, and - for neither.
	// The last may be p or s, for a format of printf or scanf.
	arguments string
	action    action
	// For callsBack, and the destructor of what is thrown: the argument that is called, and the arguments or other things that are passed to it.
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
	findsThreadBlock
	returnsTwice
	findsSymbol
	givesVMs
	makesSystemCall
)

var modelRows = []struct {
	model
	names string
}{
	{model{action: neverReturns}, `abort exit _exit _Exit quick_exit __stack_chk_fail __assert __assert2 __assert_fail __android_log_assert
		longjmp _longjmp siglongjmp pthread_exit err errx __cxa_rethrow __cxa_pure_virtual __cxa_bad_cast __cxa_bad_typeid
		__cxa_call_unexpected __cxa_end_cleanup __cxa_throw_bad_array_new_length _Unwind_Resume _ZSt9terminatev`},
	{model{action: neverReturns, callback: 2, passes: []int{0}}, `__cxa_throw`},
	{model{action: allocates}, `malloc calloc memalign aligned_alloc valloc mmap mmap64 __cxa_allocate_exception _Znwj _Znwm _Znaj _Znam
		_ZnwjRKSt9nothrow_t _ZnwmRKSt9nothrow_t _ZnajRKSt9nothrow_t _ZnamRKSt9nothrow_t _ZnwjSt11align_val_t _ZnwmSt11align_val_t`},
	{model{arguments: "r", action: allocates}, `strdup strndup`},
	{model{arguments: "w", action: allocatesThrough}, `posix_memalign`},
	{model{arguments: "b", action: reallocates}, `realloc`},
	{model{arguments: "w", action: plain}, `free _ZdlPv _ZdaPv _ZdlPvj _ZdlPvm _ZdaPvj _ZdaPvm munmap`},
	{model{action: plain}, `__cxa_begin_catch __cxa_end_catch __cxa_free_exception
		__cxa_finalize malloc_usable_size close getpid gettid getuid geteuid pthread_self pthread_detach sleep usleep rand srand sysconf
		getppid getgid getegid getpagesize sched_yield clock random lrand48 drand48 srand48 abs labs llabs toupper tolower
 isalpha isalnum isdigit isxdigit isspace isupper islower isprint ispunct
 __aeabi_idiv __aeabi_uidiv __aeabi_idivmod __aeabi_uidivmod __aeabi_ldivmod __aeabi_uldivmod`},
	{model{arguments: "wr", action: copies}, `memcpy memmove __memcpy_chk __memmove_chk __aeabi_memcpy __aeabi_memcpy4 __aeabi_memcpy8
		__aeabi_memmove __aeabi_memmove4 __aeabi_memmove8`},
	{model{arguments: "w", action: returnsFirst}, `memset __memset_chk __aeabi_memset __aeabi_memset4 __aeabi_memset8 __aeabi_memclr
		__aeabi_memclr4 __aeabi_memclr8 getcwd fgets`},
	{model{arguments: "wr", action: returnsFirst}, `strcpy strncpy __strcpy_chk __strncpy_chk`},
	{model{arguments: "br", action: returnsFirst}, `strcat strncat __strcat_chk __strncat_chk`},
	{model{arguments: "r", action: searches}, `strchr strrchr memchr memrchr __strchr_chk __strrchr_chk`},
	{model{arguments: "rr", action: searches}, `strstr strcasestr strpbrk`},
	{model{arguments: "r", action: plain}, `strlen strnlen __strlen_chk atoi atol atoll atof puts open open64 __open_2 access unlink
		mkdir rmdir opendir getenv dlopen`},
	{model{arguments: "rr", action: plain}, `memcmp bcmp strcmp strncmp strcasecmp strncasecmp strspn strcspn fopen rename`},
	{model{arguments: "rw", action: plain}, `strtol strtoul strtoll strtoull strtod strtof stat lstat readlink localtime_r gmtime_r`},
	{model{arguments: "wr", action: plain}, `strlcpy`},
	{model{arguments: "w-r", action: plain}, `strftime`},
	{model{arguments: "p", action: plain}, `printf`},
	{model{arguments: "-p", action: plain}, `fprintf dprintf syslog`},
	{model{arguments: "wp", action: plain}, `sprintf`},
	{model{arguments: "w-p", action: plain}, `snprintf`},
	{model{arguments: "w--p", action: plain}, `__sprintf_chk`},
	{model{arguments: "w---p", action: plain}, `__snprintf_chk`},
	{model{arguments: "-rp", action: plain}, `__android_log_print`},
	{model{arguments: "rs", action: plain}, `sscanf`},
	{model{arguments: "-s", action: plain}, `fscanf`},
	{model{arguments: "wr", action: plain}, `vsprintf`},
	{model{arguments: "w-r", action: plain}, `vsnprintf`},
	{model{arguments: "w--r", action: plain}, `__vsprintf_chk`},
	{model{arguments: "w---r", action: plain}, `__vsnprintf_chk`},
	{model{arguments: "w", action: plain}, `time gettimeofday fread`},
	{model{arguments: "-w", action: plain}, `read pread pread64 recv recvfrom __read_chk __pread_chk __pread64_chk __recvfrom_chk fstat clock_gettime pthread_join`},
	{model{arguments: "-r", action: plain}, `write pwrite pwrite64 send sendto __write_chk __pwrite_chk __pwrite64_chk`},
	{model{arguments: "-rr", action: plain}, `__android_log_write __android_log_vprint`},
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
	{model{action: findsThreadBlock}, `__tls_get_addr`},
	{model{arguments: "w", action: returnsTwice}, `setjmp _setjmp sigsetjmp`},
	{model{arguments: "-r", action: findsSymbol}, `dlsym`},
	{model{arguments: "w-w", action: givesVMs}, `JNI_GetCreatedJavaVMs`},
	{model{action: makesSystemCall}, `syscall`},
}

// mathematics lists the functions of libm that take only numbers. Each has forms that end in f and l.
const mathematics = `sin cos tan asin acos atan atan2 sinh cosh tanh asinh acosh atanh exp exp2 expm1 log log2 log10 log1p logb ilogb
	pow sqrt cbrt hypot floor ceil round lround llround trunc rint lrint llrint nearbyint fabs fmod remainder fmin fmax fdim fma
	copysign nextafter ldexp scalbn erf erfc tgamma`

var models = sync.OnceValue(func() map[string]model {
	all := map[string]model{}
	for _, row := range modelRows {
		for name := range strings.FieldsSeq(row.names) {
			all[name] = row.model
		}
	}
	for name := range strings.FieldsSeq(mathematics) {
		all[name], all[name+"f"], all[name+"l"] = model{action: plain}, model{action: plain}, model{action: plain}
	}
	return all
})

func modelOf(name string) model {
	m := models()[name]
	// libc++ and libstdc++ have a family of these.
	if m.action == unlisted && strings.HasPrefix(name, "_Z") && strings.Contains(name, "__throw_") {
		m.action = neverReturns
	}
	// ARM's helpers for arithmetic and conversions.
	if m.action == unlisted && strings.HasPrefix(name, "__aeabi_") && !strings.Contains(name, "mem") {
		m.action = plain
	}
	return m
}

// replaces reports whether the model tells more than the function's code would.
func (m model) replaces() bool {
	return m.action == neverReturns || m.action == allocates || m.action == findsThreadVariable
}
