// CUDA's vector types, with their documented alignments, and dim3.
#pragma once

#define __GRIDFOLD_VECTORS(name, T)                                                                    \
  struct name##1 { T x; };                                                                             \
  struct alignas(2 * sizeof(T)) name##2 { T x, y; };                                                   \
  struct name##3 { T x, y, z; };                                                                       \
  struct alignas(sizeof(T) < 4 ? 4 * sizeof(T) : 16) name##4 { T x, y, z, w; };                        \
  __GRIDFOLD_INLINE name##1 make_##name##1(T x) { return {x}; }                                        \
  __GRIDFOLD_INLINE name##2 make_##name##2(T x, T y) { return {x, y}; }                                \
  __GRIDFOLD_INLINE name##3 make_##name##3(T x, T y, T z) { return {x, y, z}; }                        \
  __GRIDFOLD_INLINE name##4 make_##name##4(T x, T y, T z, T w) { return {x, y, z, w}; }

__GRIDFOLD_VECTORS(char, signed char)
__GRIDFOLD_VECTORS(uchar, unsigned char)
__GRIDFOLD_VECTORS(short, short)
__GRIDFOLD_VECTORS(ushort, unsigned short)
__GRIDFOLD_VECTORS(int, int)
__GRIDFOLD_VECTORS(uint, unsigned)
__GRIDFOLD_VECTORS(long, long long)
__GRIDFOLD_VECTORS(ulong, unsigned long long)
__GRIDFOLD_VECTORS(longlong, long long)
__GRIDFOLD_VECTORS(ulonglong, unsigned long long)
__GRIDFOLD_VECTORS(float, float)
__GRIDFOLD_VECTORS(double, double)

struct dim3 {
  unsigned x, y, z;
  __GRIDFOLD_INLINE constexpr dim3(unsigned x = 1, unsigned y = 1, unsigned z = 1) : x(x), y(y), z(z) {}
  __GRIDFOLD_INLINE constexpr dim3(uint3 v) : x(v.x), y(v.y), z(v.z) {}
  __GRIDFOLD_INLINE constexpr operator uint3() const { return {x, y, z}; }
};
