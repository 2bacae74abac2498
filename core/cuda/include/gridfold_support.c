// Linked into every host, after the user's files: the parts of the C library that must behave as they do on Linux.
#include <limits.h>
#include <pthread.h>
#include <stdint.h>
#include <stdio.h>
#include <time.h>
#include <unistd.h>

int __gridfold_is_microsofts_rand(void);
clock_t __gridfold_clock(void);
time_t __gridfold_time(void);
void *__gridfold_sbrk(intptr_t);
_Noreturn void __gridfold_abort(void);
_Noreturn void __gridfold_thread(void);
void __gridfold_registered(void);

// malloc gives null for 2 GiB or more, and never asks sbrk, which would tell the user why.
void *__real_malloc(size_t), *__real_calloc(size_t, size_t);
void *__wrap_malloc(size_t bytes) { return bytes > INT_MAX ? __gridfold_sbrk(bytes) : __real_malloc(bytes); }
void *__wrap_calloc(size_t count, size_t size) {
  unsigned long long bytes = 1ull * count * size;
  return bytes > INT_MAX ? __gridfold_sbrk(bytes > UINT_MAX ? UINT_MAX : bytes) : __real_calloc(count, size);
}

// Microsoft's rand() keeps bits 16 to 30 of a linear congruential generator. In glibc's, r[i] = r[i - 31] + r[i - 3],
// less its lowest bit; the first 31 come from the seed, and 310 are thrown away.
static struct { unsigned ring[32], at, isMicrosofts, state; } r;
static int draw(void) {
  if (r.isMicrosofts) return (r.state = r.state * 214013 + 2531011) >> 16 & 0x7fff;
  unsigned at = r.at++;
  return (r.ring[at % 32] = r.ring[(at + 1) % 32] + r.ring[(at + 29) % 32]) >> 1;
}
static void sow(unsigned seed) {
  r.isMicrosofts = __gridfold_is_microsofts_rand(), r.state = seed;
  if (r.isMicrosofts) return;
  r.ring[0] = seed ? seed : 1;
  for (int i = 1; i < 31; i++) r.ring[i] = (16807ll * (int)r.ring[i - 1] % INT_MAX + INT_MAX) % INT_MAX;
  for (r.at = 31; r.at < 34; r.at++) r.ring[r.at % 32] = r.ring[r.at - 31];
  while (r.at < 344) draw();
}

// The linker takes these in place of the C library's own, and the user's in place of these.
#define WEAK __attribute__((weak))
WEAK int rand(void) { return draw(); }
WEAK long random(void) { return draw(); }
WEAK void srand(unsigned seed) { sow(seed); }
WEAK void srandom(unsigned seed) { sow(seed); }
WEAK clock_t clock(void) { return __gridfold_clock(); }
WEAK time_t time(time_t *now) { return now ? *now = __gridfold_time() : __gridfold_time(); }
WEAK void *sbrk(intptr_t bytes) { return __gridfold_sbrk(bytes); }
WEAK _Noreturn void abort(void) { __gridfold_abort(); }
WEAK int pthread_create(pthread_t *thread, const pthread_attr_t *how, void *(*start)(void *), void *data) { __gridfold_thread(); }

__attribute__((constructor(101))) static void begin(void) {
  // What was printed before a crash must not be left in a buffer.
  setvbuf(stdout, NULL, _IONBF, 0);
  sow(1);
  // From the root, an absolute path would reach the runtime as a relative one does: see runtime/host-files.ts.
  chdir("/gridfold-run");
}

// Constructors run in the order of their files, so by now each has registered its kernels and variables.
__attribute__((constructor)) static void ready(void) { __gridfold_registered(); }
