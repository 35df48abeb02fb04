// One pointer of each kind that a linker relocates.
extern int imported[];
extern void imported_function(void);
extern void weak_function(void) __attribute__((weak));

int exported[4] = {1};
int zeroed[4096];
__thread int per_thread;
static int hidden[4] = {2};
const char greeting[] = "hello";

static void local_function(void) { hidden[0]++; }
void exported_function(void) { imported_function(); }
int *thread_address(void) { return &per_thread; }

static void *resolve(void) { return local_function; }
void exported_choice(void) __attribute__((ifunc("resolve")));
__attribute__((visibility("hidden"))) void hidden_choice(void) __attribute__((ifunc("resolve")));

void *const constant_table[] = {
    hidden + 1,        exported + 2,      imported + 3,  imported - 1,    0,
    local_function,    exported_function, imported_function, weak_function, exported_choice,
    hidden_choice,
};

// Long runs with gaps take several RELR bitmaps, and APS2 groups of each kind.
void *run[200] = {[0 ... 79] = hidden, [81 ... 149] = hidden + 3, [160 ... 169] = imported, [199] = zeroed};

void _init(void) { zeroed[0] = 1; }
__attribute__((constructor(101))) static void first_constructor(void) { zeroed[1] = 1; }
__attribute__((constructor(102))) void second_constructor(void) { zeroed[2] = 1; }
__attribute__((used, section(".init_array"))) static void *terminators[] = {(void *)-1, 0};
