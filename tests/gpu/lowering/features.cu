// Kernels that check themselves. The comment before each gives its launch. out[0] counts the checks that were made,
// out[1] holds the line of one that failed, and the rest is the kernel's own zeroed memory.
#include <algorithm>
#include <cmath>
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>
namespace cg = cooperative_groups;

#define CHECK(...) (atomicAdd(out, 1), (__VA_ARGS__) ? 0 : atomicExch(out + 1, __LINE__))
#define MEMORY(T) ((T *)(out + 4))
// No compiler knows that out[2] is 0.
#define OPAQUE(x) ((x) + out[2])
#define FULL 0xffffffff

// 2 x 16,8,8
__global__ void ids(int *out) {
  __shared__ int seen[8][8][16];
  seen[threadIdx.z][threadIdx.y][threadIdx.x] = threadIdx.x + 100 * threadIdx.y + 10000 * threadIdx.z + blockIdx.x;
  __syncthreads();
  CHECK(seen[7 - threadIdx.z][7 - threadIdx.y][15 - threadIdx.x] + seen[threadIdx.z][threadIdx.y][threadIdx.x] ==
        70715 + 2 * blockIdx.x);
  CHECK(blockDim.x == 16 && blockDim.z == 8 && gridDim.x == 2 && gridDim.y == 1);
}

// 1 x 1000
__global__ void turnsWithLocals(int *out) {
  int own[5];
  for (int i = 0; i < 5; i++) own[i] = threadIdx.x * i;
  CHECK(own[OPAQUE(3)] == 3 * threadIdx.x && threadIdx.x < 1000);
}

template <class T> __device__ T fold(T *slots, T value) {
  slots[threadIdx.x] = value;
  __syncthreads();
  for (int half = blockDim.x / 2; half > 0; half /= 2) {
    if (threadIdx.x < half) slots[threadIdx.x] += slots[threadIdx.x + half];
    __syncthreads();
  }
  return slots[0];
}

// 3 x 128, 512 bytes
__global__ void dynamicShared(int *out) {
  __shared__ char first[3];
  extern __shared__ float slots[];
  first[2] = 7;
  CHECK(fold(slots, threadIdx.x + 0.5f) == 8192 && first[2] == 7);
}

// 2 x 1024
__global__ void fullSharedMemory(int *out) {
  __shared__ long long slots[2048];
  int own[2] = {1, (int)threadIdx.x};
  slots[1024 + threadIdx.x] = 5;
  CHECK(fold(slots, (long long)threadIdx.x << 32) == 523776ll << 32);
  CHECK(own[OPAQUE(1)] == threadIdx.x && slots[2047] == 5);
}

// 2 x 96
__global__ void barrierAfterReturn(int *out) {
  __shared__ int slots[96];
  if (threadIdx.x >= 50) return;
  slots[threadIdx.x] = threadIdx.x;
  for (int step = 0; step < OPAQUE(3); step++) {
    __syncthreads();
    int next = slots[(threadIdx.x + 1) % 50];
    __syncthreads();
    slots[threadIdx.x] = next;
  }
  CHECK(slots[threadIdx.x] == (threadIdx.x + 3) % 50);
}

// 3 x 64
__global__ void foldAfterReturn(int *out) {
  __shared__ int slots[64];
  int t = threadIdx.x, count = 50 - blockIdx.x;
  if (t >= count || blockIdx.y > 0) {
    slots[t] = 0;
    return;
  }
  if (t % 8 != 7 || t < 32) {
    slots[t] = 1;
    for (int half = 32; half >= gridDim.x - 2; half /= 2) {
      __syncthreads();
      if (t < half) slots[t] += slots[t + half];
    }
    if (t == 0) CHECK(slots[0] == count - 2);
  } else slots[t] = 0;
}

// 1 x 70
__global__ void barrierVotes(int *out) {
  MEMORY(int)[threadIdx.x] = threadIdx.x;
  CHECK(__syncthreads_count(threadIdx.x % 7 == 0) == 10);
  CHECK(__syncthreads_or(threadIdx.x == 69) && !__syncthreads_and(threadIdx.x));
  CHECK(MEMORY(int)[69 - threadIdx.x] == 69 - threadIdx.x);
}

// 2 x 320
__global__ void shuffles(int *out) {
  int t = threadIdx.x, lane = t % 32, sum = t;
  for (int delta = 16; delta; delta /= 2) sum += __shfl_down_sync(FULL, sum, delta);
  CHECK(__shfl_sync(FULL, sum, 0) == 32 * (t - lane) + 496);
  CHECK(__shfl_up_sync(FULL, t, 3, 8) == (lane % 8 < 3 ? t : t - 3));
  CHECK(__shfl_down(t + 0.5f, 5, 16) == (lane % 16 < 11 ? t + 5.5f : t + 0.5f));
  CHECK(__shfl_xor_sync(FULL, t * 0x100000001ll, 9) == (t ^ 9) * 0x100000001ll);
  CHECK(__shfl(t, -1, 4) == (t | 3));
}

// 1 x 20
__global__ void shortWarp(int *out) {
  int t = threadIdx.x;
  CHECK(__shfl_xor_sync(FULL, t + 1, 8) == ((t ^ 8) < 20 ? (t ^ 8) + 1 : 0));
}

// 1 x 48
__global__ void shortLastWarp(int *out) {
  int t = threadIdx.x;
  CHECK(__shfl_down_sync(FULL, t + 1, 4) == (t >= 44 ? 0 : t % 32 >= 28 ? t + 1 : t + 5));
}

// 1 x 48
__global__ void votes(int *out) {
  int lane = threadIdx.x % 32;
  unsigned present = threadIdx.x < 32 ? FULL : 0xffff;
  CHECK(__ballot_sync(FULL, lane & 1) == (present & 0xaaaaaaaa));
  CHECK(__any_sync(FULL, lane == 20) == (threadIdx.x < 32) && __all(lane < 32));
  if (lane % 4 == 0) CHECK(__activemask() == (present & 0x11111111));
  CHECK(__activemask() == present);
  CHECK(__match_any_sync(present, lane / 8) == 0xffu << lane / 8 * 8);
  CHECK(__reduce_add_sync(present, lane) == (threadIdx.x < 32 ? 496 : 120));
}

// 1 x 64
__global__ void divergentWarps(int *out) {
  __shared__ int slots[64];
  int t = threadIdx.x, value = t;
  for (int i = 0; i < 3; i++) {
    value = __shfl_xor_sync(FULL, value, 16);
    if (t % 32 < 16) value = __shfl_xor_sync(0xffff, value, 1);
  }
  CHECK(value == (t % 32 < 16 ? t ^ 16 : t ^ 17));
  if (t & 1) slots[t] = t, __syncwarp();
  else slots[t] = -t, __syncwarp();
  CHECK(slots[t ^ 1] == (t & 1 ? -(t ^ 1) : t ^ 1));
}

__device__ void lastWarp(volatile int *v, int t) {
  v[t] += v[t + 32], v[t] += v[t + 16], v[t] += v[t + 8];
  v[t] += v[t + 4], v[t] += v[t + 2], v[t] += v[t + 1];
}

// 2 x 64
__global__ void volatileWarp(int *out) {
  __shared__ int slots[64];
  int t = threadIdx.x, *global = MEMORY(int) + 64 * blockIdx.x;
  slots[t] = global[t] = t * t;
  __syncthreads();
  if (t < 32) lastWarp(slots, t), lastWarp(global, t);
  if (t == 0) CHECK(slots[0] == 85344 && global[0] == 85344);
}

// 1 x 32
__global__ void lanesThatJoinLater(int *out) {
  __shared__ volatile int slots[32];
  int t = threadIdx.x;
  if (t == 0) slots[0] = 1;
  for (int width = 1; width < 32; width *= 2)
    if (t >= width && t < 2 * width) slots[t] = slots[t - width] + width;
  CHECK(slots[31 - t] == 32 - t);
}

__device__ int groupSum(cg::thread_group group, int *slots, int value) {
  for (int half = group.size() / 2; half; half /= 2) {
    slots[group.thread_rank()] = value;
    group.sync();
    if (group.thread_rank() < half) value += slots[group.thread_rank() + half];
    group.sync();
  }
  return value;
}

// 1 x 64
__global__ void groups(int *out) {
  __shared__ int slots[64];
  cg::thread_block block = cg::this_thread_block();
  auto tile = cg::tiled_partition<16>(block);
  int t = block.thread_rank(), whole = groupSum(block, slots, t), part = groupSum(tile, slots + t / 16 * 16, t);
  if (t == 0) CHECK(whole == 2016);
  if (tile.thread_rank() == 0) CHECK(part == 16 * t + 120 && tile.meta_group_rank() == t / 16);
  CHECK(cg::reduce(tile, t, cg::greater<int>()) == (t | 15) && cg::exclusive_scan(tile, 2) == t % 16 * 2);
  if (t % 3) return;
  cg::coalesced_group active = cg::coalesced_threads();
  CHECK(active.size() == 11 && active.shfl(t, 1) == (t < 32 ? 3 : 36));
  CHECK(cg::reduce(cg::labeled_partition(active, t % 2), 1, cg::plus<int>()) == (t / 32 == t % 2 ? 6 : 5));
}

// 3 x 70
__global__ void spinLock(int *out) {
  int *lock = MEMORY(int), *total = lock + 1;
  while (atomicCAS(lock, 0, 1) != 0) {}
  int before = (*total)++;
  __threadfence();
  atomicExch(lock, 0);
  if (atomicAdd(lock + 2, before) + before == 209 * 210 / 2) CHECK(*(volatile int *)total == 210);
}

// 1 x 40
__global__ void waitForHigherThread(int *out) {
  __shared__ volatile int next;
  if (threadIdx.x == 0) next = 39;
  __syncthreads();
  while (next != threadIdx.x) {}
  CHECK(MEMORY(int)[0]++ == 39 - threadIdx.x);
  next = threadIdx.x - 1;
}

__device__ double addByHand(double *address, double value) {
  unsigned long long *bits = (unsigned long long *)address, old = *bits, assumed;
  do old = atomicCAS(bits, assumed = old, __double_as_longlong(value + __longlong_as_double(old)));
  while (old != assumed);
  return __longlong_as_double(old);
}

struct Totals {
  int sum, low, high, bits;
  unsigned ring, done;
  float real;
  double wide, byHand;
  unsigned long long large;
};

// 4 x 100
__global__ void atomics(int *out) {
  __shared__ Totals block;
  if (threadIdx.x == 0) block = {};
  __syncthreads();
  int t = threadIdx.x;
  for (Totals *totals : {&block, MEMORY(Totals)}) {
    atomicSub(&totals->sum, t), atomicMin(&totals->low, t - 7), atomicMax(&totals->high, t - 7);
    atomicOr(&totals->bits, 1 << t % 5), atomicInc(&totals->ring, 6);
    atomicAdd(&totals->real, 0.25f), atomicAdd(&totals->wide, 0x1p-40 + 1), addByHand(&totals->byHand, 0.5);
    atomicAdd(&totals->large, 0xffffffffull);
  }
  __threadfence();
  __syncthreads();
  CHECK(block.sum == -4950 && block.low == -7 && block.high == 92 && block.bits == 31 && block.ring == 2);
  CHECK(block.real == 25 && block.wide == 100 + 100 * 0x1p-40 && block.byHand == 50);
  Totals &all = *MEMORY(Totals);
  if (t == 0 && atomicAdd(&all.done, 1) == 3)
    CHECK(all.real == 100 && all.wide == 400 + 400 * 0x1p-40 && all.byHand == 200 && all.large == 400 * 0xffffffffull);
}

// 1 x 200
__global__ void atomicsGiveOldValues(int *out) {
  atomicAdd(MEMORY(int) + 4 + int(atomicAdd(MEMORY(float), 1.0f)), 1);
  atomicAdd(MEMORY(unsigned long long) + 1, 0x80000000ull);
  __syncthreads();
  CHECK(MEMORY(int)[4 + threadIdx.x] == 1 && MEMORY(unsigned long long)[1] == 100ull << 32);
}

// 1 x 100
__global__ void quads(int *out) {
  int t = threadIdx.x;
  int4 *own = MEMORY(int4), second = own[t];
  own[t] = make_int4(t, 2 + second.y, 3, -t);
  __syncthreads();
  int4 first = own[99 - t];
  second = own[t];
  // A kernel that stores single words does not move quads.
  bool wrong = first.x != 99 - t || first.w != t - 99 || own[0].y != 2 || second.z != 3 || second.w != -t;
  if (wrong) *(int4 *)out = make_int4(1, __LINE__, 0, 0);
  __syncthreads();
  if (t == 0 && out[0] == 0) *(int4 *)out = make_int4(1, 0, 0, 0);
}

// 1 x 64
__global__ void loopsOfLoads(int *out) {
  int t = threadIdx.x, *values = MEMORY(int), sum = 0;
  values[t] = t;
  __syncthreads();
  for (int i = -6; i < 2 * t - 6; i += 2) sum += values[i / 2 + 3];
  CHECK(sum == t * (t - 1) / 2);
  unsigned long long count = 0, end = t + 1ull;
  for (unsigned long long i = 1; i < end; i += 3) count += values[i] % 3;
  CHECK(count == (t + 2) / 3);
}

struct __attribute__((packed)) Packed {
  char tag;
  int value;
  double real;
};
struct Fields {
  unsigned low : 3;
  int high : 9;
};

// 1 x 128
__global__ void narrowValues(int *out) {
  __shared__ short halves[128];
  int t = threadIdx.x;
  MEMORY(char)[t] = t + 100;
  halves[t] = -t * 200;
  Packed *packed = (Packed *)(MEMORY(char) + 128) + t;
  packed->value = -t, packed->real = t / 3.0, packed->tag = 'x';
  __syncthreads();
  CHECK(MEMORY(signed char)[t ^ 1] == (signed char)((t ^ 1) + 100) && halves[127 - t] == (t - 127) * 200);
  Packed copy = *packed;
  CHECK(copy.value == -t && copy.real == t / 3.0 && copy.tag == 'x');
  Fields fields = {unsigned(t) % 8, -t};
  union { float real; unsigned char bytes[4]; } both = {OPAQUE(1.0f)};
  CHECK(fields.low == t % 8 && fields.high == -t && both.bytes[3] == 0x3f);
}

struct Node {
  int value;
  Node *next;
};
__constant__ float weights[3] = {1.5f, 0.1f};
__device__ Node last = {4, nullptr};
__device__ Node first = {30, &last};

// 1 x 1
__global__ void pointers(int *out) {
  __shared__ Node shared;
  Node local = {200, &first}, *global = MEMORY(Node);
  shared = {1000, &local};
  *global = {50000, &shared};
  int sum = 0;
  for (Node *node = global; node; node = node->next) sum += node->value++;
  CHECK(sum == 51234 && local.value == 201 && shared.value == 1001 && last.value == 5);
  const float *end = weights + 3;
  float total = 0;
  for (const float *p = end; p != weights;) total += *--p;
  CHECK(total == 1.6f && end - weights == 3 && (uintptr_t)global % 16 == 0);
  char text[12] = "gridfold";
  memcpy(text + 1, "XYZ", OPAQUE(2));
  memset(MEMORY(char) + 33, 7, OPAQUE(5));
  CHECK(text[OPAQUE(2)] == 'Y' && text[3] == 'd' && MEMORY(int)[9] == 0x0707);
  MEMORY(float4)[4] = make_float4(1, 2, 3, 4);
  float4 vector = MEMORY(float4)[OPAQUE(4)];
  CHECK(vector.w == 4 && MEMORY(float)[17] == 2);
}

struct Shape {
  __device__ virtual int area() const = 0;
};
struct Square : Shape {
  int side = 3;
  __device__ int area() const override { return side * side; }
};
struct Dot : Shape {
  __device__ int area() const override { return 0; }
};
__device__ int twice(int x) { return 2 * x; }
__device__ int negated(int x) { return -x; }
__device__ int (*table[])(int) = {twice, negated};
template <class F> __device__ int apply(F f, int x) { return f(f(x)); }

// 1 x 4
__global__ void calls(int *out) {
  int t = threadIdx.x, count = 0;
  CHECK(apply([&](int x) { return count++, x + t; }, 1) == 1 + 2 * t && count == 2);
  CHECK(apply(table[t % 2], 5) == (t % 2 ? 5 : 20));
  Square square;
  Dot dot;
  const Shape *shape = t ? (Shape *)&square : &dot;
  CHECK(shape->area() == (t ? 9 : 0) && std::max(t, 2) == (t == 3 ? 3 : 2));
}

// 1 x 1
__global__ void roundings(int *out) {
  float tenth = OPAQUE(0.1f), sum = 0, lost = 0, plain = 0, x = OPAQUE(1.000244140625f);
  for (int i = 0; i < 10000; i++) {
    float term = tenth - lost, next = sum + term;
    lost = (next - sum) - term;
    sum = next;
    plain += tenth;
  }
  CHECK(sum == 1000);
  CHECK(plain == 999.90289f);
  CHECK(tenth + 0x1p23f - 0x1p23f == 0 && fmaf(x, x, -__fmul_rn(x, x)) == 0x1p-24f);
  CHECK(__fadd_rn(x * x, -OPAQUE(1.00048828125f)) == 0 && isnan(OPAQUE(INFINITY) * 0));
  CHECK(fabsf(expf(OPAQUE(80.0f)) / 5.5406224e34f - 1) < 4e-7f && fabsf(expf(OPAQUE(-33.0f)) / 4.6588861e-15f - 1) < 4e-7f);
  // Division is correctly rounded, as that of doubles is.
  for (float a = x, b = 3; a < 1e30f; a *= 1.01f, b += 0.7f)
    CHECK(a / b == float(__ddiv_rn(__dmul_rn(a, 1), b)));
}

// 1 x 1
__global__ void numbers(int *out) {
  double third = OPAQUE(1.0) / 3;
  float zero = OPAQUE(0.0f), nan = zero / zero;
  CHECK(__double_as_longlong(third) == 0x3fd5555555555555 && sqrt(OPAQUE(2.0)) == 1.4142135623730951);
  CHECK(nan != nan && isnan(nan));
  CHECK(!(nan < 1) && !(nan >= 1));
  CHECK(std::isinf(1 / zero));
  CHECK(!isfinite(-INFINITY + zero));
  CHECK(int(OPAQUE(3e9f)) == INT_MAX && (long long)OPAQUE(-1e15) == -1000000000000000 && lroundf(OPAQUE(2.5f)) == 3);
  CHECK(fabsf(std::exp(OPAQUE(1.0f)) - 2.7182818f) < 1e-6f && pow(OPAQUE(-2.0f), 3) == -8 && min(nan, 1.0f) == 1);
  CHECK(__popcll(OPAQUE(-1ll)) == 64 && __clz(OPAQUE(1)) == 31 && __ffsll(OPAQUE(1ll << 40)) == 41);
  CHECK(__brev(OPAQUE(1)) == 1u << 31 && __umulhi(OPAQUE(FULL), 16) == 15 && __byte_perm(OPAQUE(0x2211), 0, 0x4401) == 0x1122);
  CHECK(__builtin_clzll(OPAQUE(1ull)) == 63 && __builtin_bswap32(OPAQUE(0x11223344)) == 0x44332211);
  CHECK((1u << OPAQUE(32)) - 1 == FULL && -8 >> OPAQUE(40) == -1 && 1ull << OPAQUE(64) == 0);
  int exponent;
  CHECK(frexpf(OPAQUE(24.0f), &exponent) == 0.75f && exponent == 5 && signbit(-zero));
  long long start = clock64();
  CHECK(clock64() > start);
}

// 1 x 4
__global__ void choices(int *out) {
  int t = threadIdx.x;
  float x = OPAQUE(0.3f) * (t - 1);
  // A double that no compiler knows to be a float.
  double wide = OPAQUE((double)x), zero = OPAQUE(0.0);
  CHECK(float(t < 3 ? x : 0.5) == (t < 3 ? wide : 0.5) && (t < 3 ? x : 0.1) == (t < 3 ? wide : 0.1));
  CHECK((t % 2 ? x : 0.25) * x == (t % 2 ? wide : 0.25) * wide);
  CHECK(max(x, 0.5) == (t == 3 ? wide : 0.5) && min(x, 0.0) == (t == 0 ? wide : 0) && fabs((double)x) == fabs(wide));
  // As in PTX, -0 is less than 0.
  CHECK(!signbit(fmax(-zero, zero)) && !signbit(fmax(zero, -zero)) && signbit(fmin(-zero, zero)) && signbit(fmin(zero, -zero)));
}
