// What describes a tensor: the type of its elements, its device and its shape.
#pragma once

#include <algorithm>
#include <cassert>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <cuda_bf16.h>
#include <cuda_runtime.h>
#include <limits>
#include <memory>
#include <optional>
#include <sstream>
#include <stdexcept>
#include <string>
#include <tuple>
#include <vector>

#include "checks.h"

namespace c10 {
using std::nullopt;
using std::optional;

// Unlike CUDA's own, these compute in float. With an integer the result is rounded back, and with a float it is not.
#define __GRIDFOLD_TORCH_SIGN(T, sign)                                                                               \
  C10_HOST_DEVICE inline T operator sign(const T &a, const T &b) { return float(a) sign float(b); }                  \
  C10_HOST_DEVICE inline T &operator sign##=(T &a, const T &b) { return a = a sign b; }                              \
  template <class N, class = std::enable_if_t<std::is_arithmetic_v<N>>> C10_HOST_DEVICE auto operator sign(T a, N b) { \
    if constexpr (std::is_integral_v<N>) return a sign T(b);                                                         \
    else return float(a) sign b;                                                                                     \
  }                                                                                                                  \
  template <class N, class = std::enable_if_t<std::is_arithmetic_v<N>>> C10_HOST_DEVICE auto operator sign(N a, T b) { \
    if constexpr (std::is_integral_v<N>) return T(a) sign b;                                                         \
    else return a sign float(b);                                                                                     \
  }
#define __GRIDFOLD_TORCH_HALF(T, Own)                                  \
  struct T {                                                           \
    Own __x;                                                           \
    T() = default;                                                     \
    C10_HOST_DEVICE T(float x) : __x(x) {}                             \
    C10_HOST_DEVICE T(const Own &x) : __x(x) {}                        \
    C10_HOST_DEVICE operator float() const { return __x; }             \
    C10_HOST_DEVICE operator Own() const { return __x; }               \
  };                                                                   \
  C10_HOST_DEVICE inline T operator-(const T &a) { return -float(a); } \
  __GRIDFOLD_TORCH_SIGN(T, +) __GRIDFOLD_TORCH_SIGN(T, -) __GRIDFOLD_TORCH_SIGN(T, *) __GRIDFOLD_TORCH_SIGN(T, /)
__GRIDFOLD_TORCH_HALF(Half, __half)
__GRIDFOLD_TORCH_HALF(BFloat16, __nv_bfloat16)

#define __GRIDFOLD_SCALARS(each)                                                                               \
  each(Byte, 0, uint8_t) each(Char, 1, int8_t) each(Short, 2, int16_t) each(Int, 3, int) each(Long, 4, int64_t) \
  each(Half, 5, Half) each(Float, 6, float) each(Double, 7, double) each(Bool, 11, bool) each(BFloat16, 15, BFloat16)

#define __GRIDFOLD_ENUMERATOR(name, number, T) name = number,
enum class ScalarType : int8_t { __GRIDFOLD_SCALARS(__GRIDFOLD_ENUMERATOR) };

template <ScalarType> struct __Scalar;
template <class T> struct CppTypeToScalarType;
#define __GRIDFOLD_SCALAR(name, number, T)                   \
  constexpr ScalarType k##name = ScalarType::name;           \
  template <> struct __Scalar<k##name> { typedef T type; };  \
  template <> struct CppTypeToScalarType<T> : std::integral_constant<ScalarType, k##name> {};
__GRIDFOLD_SCALARS(__GRIDFOLD_SCALAR)
template <ScalarType type> using __TypeOf = typename __Scalar<type>::type;

constexpr ScalarType kUInt8 = kByte, kInt8 = kChar, kInt16 = kShort, kInt32 = kInt, kInt64 = kLong, kFloat16 = kHalf,
                     kFloat32 = kFloat, kFloat64 = kDouble, kU8 = kByte, kI32 = kInt, kI64 = kLong, kF16 = kHalf, kF32 = kFloat, kF64 = kDouble;

// Calls `use` with a number of that type, and the type's name.
template <class Use> auto __withType(ScalarType type, Use use) {
#define __GRIDFOLD_USE(name, number, T) case k##name: return use(T(), #name);
  switch (type) { __GRIDFOLD_SCALARS(__GRIDFOLD_USE) }
  __fail("Unknown ScalarType");
}
inline const char *toString(ScalarType type) { return __withType(type, [](auto, const char *name) { return name; }); }
inline int64_t elementSize(ScalarType type) { return __withType(type, [](auto number, auto) { return sizeof number; }); }
inline bool isFloatingType(ScalarType type) { return type == kBFloat16 || (type >= kHalf && type <= kDouble); }
inline std::ostream &operator<<(std::ostream &out, ScalarType type) { return out << toString(type); }

struct Scalar {
  double real;
  int64_t whole;
  bool integral;
  template <class T, class = decltype(double(std::declval<T>()))>
  Scalar(T x) : real(x), whole(std::is_integral_v<T> ? int64_t(x) : 0), integral(std::is_integral_v<T>) {}
  template <class T> T to() const { return integral ? T(whole) : T(real); }
  double toDouble() const { return real; }
  float toFloat() const { return real; }
  int toInt() const { return to<int>(); }
  int64_t toLong() const { return to<int64_t>(); }
};

enum class DeviceType : int8_t { CPU, CUDA };
constexpr DeviceType kCPU = DeviceType::CPU, kCUDA = DeviceType::CUDA;
typedef int8_t DeviceIndex;

class Device {
  DeviceType kind;

 public:
  Device(DeviceType type, int = -1) : kind(type) {}
  Device(const char *name) : kind(std::strncmp(name, "cuda", 4) ? kCPU : kCUDA) {}
  DeviceType type() const { return kind; }
  DeviceIndex index() const { return is_cuda() ? 0 : -1; }
  bool is_cuda() const { return kind == kCUDA; }
  bool is_cpu() const { return kind == kCPU; }
  friend bool operator==(Device a, Device b) { return a.kind == b.kind; }
  friend bool operator!=(Device a, Device b) { return a.kind != b.kind; }
  friend std::ostream &operator<<(std::ostream &out, Device device) { return out << (device.is_cuda() ? "cuda:0" : "cpu"); }
};

// PyTorch's does not own its numbers.
struct IntArrayRef : std::vector<int64_t> {
  IntArrayRef() = default;
  IntArrayRef(int64_t only) : vector(1, only) {}
  IntArrayRef(std::initializer_list<int64_t> all) : vector(all) {}
  IntArrayRef(const std::vector<int64_t> &all) : vector(all) {}
  IntArrayRef(const int64_t *first, int64_t count) : vector(first, first + count) {}
  std::vector<int64_t> vec() const { return *this; }
  bool equals(const IntArrayRef &other) const { return *this == other; }
  IntArrayRef slice(int64_t start, int64_t count = -1) const { return {data() + start, count < 0 ? int64_t(size()) - start : count}; }
  friend std::ostream &operator<<(std::ostream &out, const IntArrayRef &all) {
    out << '[';
    for (const int64_t &each : all) out << (&each == all.data() ? "" : ", ") << each;
    return out << ']';
  }
};
}

namespace caffe2 {
// It is also what the older Tensor::type() gives.
struct TypeMeta {
  c10::ScalarType scalar;
  bool onDevice;
  TypeMeta(c10::ScalarType scalar, bool onDevice = false) : scalar(scalar), onDevice(onDevice) {}
  c10::ScalarType toScalarType() const { return scalar; }
  c10::ScalarType scalarType() const { return scalar; }
  int64_t itemsize() const { return c10::elementSize(scalar); }
  bool is_cuda() const { return onDevice; }
  friend bool operator==(TypeMeta a, TypeMeta b) { return a.scalar == b.scalar; }
  friend bool operator!=(TypeMeta a, TypeMeta b) { return a.scalar != b.scalar; }
  friend std::ostream &operator<<(std::ostream &out, TypeMeta type) { return out << type.scalar; }
};
}

namespace c10 {
typedef ScalarType Dtype;
enum Layout { kStrided };
enum class MemoryFormat { Contiguous, Preserve };

struct TensorOptions {
  optional<ScalarType> scalar;
  optional<Device> place;

  TensorOptions() = default;
  TensorOptions(ScalarType type) : scalar(type) {}
  TensorOptions(caffe2::TypeMeta type) : scalar(type.scalar) {}
  TensorOptions(Device device) : place(device) {}
  TensorOptions(DeviceType device) : place(device) {}
  TensorOptions(MemoryFormat) {}
  TensorOptions merge_in(TensorOptions other) const {
    return other.scalar = other.scalar ? other.scalar : scalar, other.place = other.place ? other.place : place, other;
  }
  caffe2::TypeMeta dtype() const { return scalar.value_or(kFloat); }
  Device device() const { return place.value_or(kCPU); }
  TensorOptions dtype(caffe2::TypeMeta type) const { return merge_in(type); }
  TensorOptions device(Device device) const { return merge_in(device); }
  TensorOptions device(DeviceType device, int) const { return merge_in(device); }
  TensorOptions layout(Layout) const { return *this; }
  TensorOptions memory_format(MemoryFormat) const { return *this; }
  TensorOptions requires_grad(bool) const { return *this; }
  friend std::ostream &operator<<(std::ostream &out, const TensorOptions &options) {
    return out << "TensorOptions(dtype=" << options.dtype() << ", device=" << options.device() << ")";
  }
};
inline TensorOptions dtype(caffe2::TypeMeta type) { return type; }
inline TensorOptions device(Device device) { return device; }
}

#define __GRIDFOLD_LIMITS(T, most, least, step)                                     \
  template <> struct std::numeric_limits<T> : std::numeric_limits<float> {          \
    C10_HOST_DEVICE static T max() { return most; }                                 \
    C10_HOST_DEVICE static T lowest() { return -most; }                             \
    C10_HOST_DEVICE static T min() { return least; }                                \
    C10_HOST_DEVICE static T epsilon() { return step; }                             \
    C10_HOST_DEVICE static T infinity() { return INFINITY; }                        \
    C10_HOST_DEVICE static T quiet_NaN() { return NAN; }                            \
  };
__GRIDFOLD_LIMITS(c10::Half, 65504.0f, 0x1p-14f, 0x1p-10f)
__GRIDFOLD_LIMITS(c10::BFloat16, 0x1.fep127f, 0x1p-126f, 0x1p-7f)
