// Atomic functions. Each is labelled "gridfold.atomic.OPERATION.TYPE".
#pragma once

#define __GRIDFOLD_ATOMIC(name, label, ...)                            \
  __device__ name(__VA_ARGS__) asm("gridfold.atomic." label);          \
  __device__ name##_block(__VA_ARGS__) asm("gridfold.atomic." label);  \
  __device__ name##_system(__VA_ARGS__) asm("gridfold.atomic." label);

#define __GRIDFOLD_INTEGER_ATOMICS(T, type)                            \
  __GRIDFOLD_ATOMIC(T atomicMin, "min." type, T *, T)                  \
  __GRIDFOLD_ATOMIC(T atomicMax, "max." type, T *, T)                  \
  __GRIDFOLD_ATOMIC(T atomicAnd, "and." type, T *, T)                  \
  __GRIDFOLD_ATOMIC(T atomicOr, "or." type, T *, T)                    \
  __GRIDFOLD_ATOMIC(T atomicXor, "xor." type, T *, T)

#define __GRIDFOLD_SWAPS(T, type)                                      \
  __GRIDFOLD_ATOMIC(T atomicExch, "exchange." type, T *, T)            \
  __GRIDFOLD_ATOMIC(T atomicCAS, "compare-exchange." type, T *, T, T)

__GRIDFOLD_INTEGER_ATOMICS(int, "i32")
__GRIDFOLD_INTEGER_ATOMICS(unsigned, "u32")
__GRIDFOLD_INTEGER_ATOMICS(long long, "i64")
__GRIDFOLD_INTEGER_ATOMICS(unsigned long long, "u64")
__GRIDFOLD_SWAPS(int, "i32")
__GRIDFOLD_SWAPS(unsigned, "u32")
__GRIDFOLD_SWAPS(unsigned long long, "u64")
__GRIDFOLD_ATOMIC(unsigned short atomicCAS, "compare-exchange.u16", unsigned short *, unsigned short, unsigned short)

__GRIDFOLD_ATOMIC(int atomicAdd, "add.i32", int *, int)
__GRIDFOLD_ATOMIC(unsigned atomicAdd, "add.u32", unsigned *, unsigned)
__GRIDFOLD_ATOMIC(unsigned long long atomicAdd, "add.u64", unsigned long long *, unsigned long long)
__GRIDFOLD_ATOMIC(float atomicAdd, "add.f32", float *, float)
__GRIDFOLD_ATOMIC(int atomicSub, "subtract.i32", int *, int)
__GRIDFOLD_ATOMIC(unsigned atomicSub, "subtract.u32", unsigned *, unsigned)
__GRIDFOLD_ATOMIC(float atomicExch, "exchange.f32", float *, float)
__GRIDFOLD_ATOMIC(unsigned atomicInc, "increment.u32", unsigned *, unsigned)
__GRIDFOLD_ATOMIC(unsigned atomicDec, "decrement.u32", unsigned *, unsigned)

// Older programs define these two for themselves, and a function is chosen before a template.
__device__ double __gridfold_add(double *, double) asm("gridfold.atomic.add.f64");
__device__ long long __gridfold_add(long long *, long long) asm("gridfold.atomic.add.i64");
template <class = void> __device__ double atomicAdd(double *sum, double x) { return __gridfold_add(sum, x); }
template <class = void> __device__ long long atomicAdd(long long *sum, long long x) { return __gridfold_add(sum, x); }
__device__ double atomicAdd_block(double *, double) asm("gridfold.atomic.add.f64");
__device__ double atomicAdd_system(double *, double) asm("gridfold.atomic.add.f64");
