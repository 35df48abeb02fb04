// Functions in both of ARM's modes, that only the unwind table names. Their frames differ, so that the linker merges
// few of its rows.
#define HIDDEN(mode) __attribute__((target(#mode), visibility("hidden"), noinline))

int use(int, void *);

#define FUNCTIONS(mode, n)                                                                      \
    HIDDEN(mode) int mode##_leaf##n(int a) { return a * n + 1; }                                \
    HIDDEN(mode) int mode##_buffer##n(int a) { char b[40 * n]; return use(a, b) + 1; }          \
    HIDDEN(mode) int mode##_tail##n(int a) { return use(a + n, 0); }                            \
    HIDDEN(mode) int mode##_loop##n(int *a, int count) {                                        \
        int sum = 0;                                                                            \
        for (int i = 0; i < count; i++) sum += a[i] > n ? use(a[i], a) : sum * i;               \
        return sum;                                                                             \
    }                                                                                           \
    HIDDEN(mode) void mode##_empty##n(void) {}                                                  \
    HIDDEN(mode) double mode##_real##n(double a, double b) { return use(n, 0) * a + b; }        \
    HIDDEN(mode) int mode##_early##n(int *a) { return !a ? -n : *a < 0 ? 0 : use(*a, a) + *a; }

FUNCTIONS(arm, 1)
FUNCTIONS(thumb, 2)
FUNCTIONS(arm, 30)
FUNCTIONS(thumb, 400)
