// Makes a compiler use many kinds of instruction.
#include <arm_neon.h>

struct pointers { void *p[9]; };
struct fields { unsigned a : 3, b : 11; int c : 9; signed char d; short e; };
extern int sink(int, ...);
extern __thread int per_thread;
int table[64];

void copy(struct pointers *to, const struct pointers *from, void *fill) {
  to[0] = *from;
  to[1] = (struct pointers){0};
  for (int i = 0; i < 8; i++) to[2].p[i] = fill;
}

int pack(struct fields *f, unsigned x) {
  f->a = 0;
  f->b = x;
  return f->c + f->b + f->d + f->e + (unsigned char)(x >> 8) + (x >> 7 | x << 25) + __builtin_bswap32(x) + __builtin_clz(x);
}

long long wide(long long *p, long long x, int n, unsigned m) {
  p[1] = (p[0] << n) + (x >> m) - (long long)n * n;
  return p[2] < x ? (unsigned long long)m * m + x : ~x & p[n];
}

int choose(int which, int (*next)(int), int x) {
  switch (which) {
    case 0: return sink(x) + 1;
    case 1: return x / table[x & 63];
    case 2: return next(x);
    case 3: return next(0x12345678) ^ 0xff00ff00;
    case 4: return per_thread++;
    case 5: __builtin_trap();
    case 6: return x > 9 ? 100 - x : x * x - which;
  }
  return 0;
}

// So many values are live that high registers become indexes.
void shuffle(int *a, const int *i, const short *s, int n) {
  for (; n > 0; n--, i += 8) {
    int p = i[0], q = i[1], r = i[2], t = i[3], u = i[4], v = i[5], w = i[6];
    a[p] = s[q], a[q] = s[r], a[r] = t, a[t] = u, a[u] = v, a[v] = w, a[w] = p;
  }
}

long long atomics(char *c, short *s, int *i, long long *l) {
  int expected = __atomic_load_n(i, __ATOMIC_ACQUIRE);
  __atomic_store_n(c, 1, __ATOMIC_RELEASE);
  __atomic_compare_exchange_n(i, &expected, 2, 0, __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST);
  __builtin_prefetch(l);
  return __atomic_fetch_add(c, 1, __ATOMIC_RELAXED) + __atomic_exchange_n(s, 3, __ATOMIC_ACQ_REL) +
         __atomic_fetch_or(l, 4, __ATOMIC_SEQ_CST);
}

double floats(double *d, float f, int n) {
  double sum = 1.5;
  for (int i = 0; i < n; i++) sum += d[i] > f ? d[i] / 3.14159 : -f * sink((int)sum, sum);
  return sum;
}

int vectors(uint8_t *bytes, float *f, int n) {
  uint8x16x3_t rgb = vld3q_u8(bytes);
  uint16x8_t sum = vmlal_u8(vmovl_u8(vget_low_u8(rgb.val[0])), vget_high_u8(rgb.val[1]), vld1_dup_u8(bytes + n));
  vst2_u8(bytes, vzip_u8(vshrn_n_u16(sum, 3), vtbl1_u8(vget_low_u8(rgb.val[2]), vdup_n_u8(n))));
  vst1q_lane_f32(f, vmulq_n_f32(vld1q_f32(f + 4), f[n]), 3);
  return vgetq_lane_u16(vextq_u16(sum, sum, 3), 5);
}
