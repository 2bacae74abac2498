// As much of PyTorch's C++ interface as a kernel's launcher needs, written from its documentation. Every header of
// torch, ATen, c10 and pybind11 is read as this one. It uses only CUDA's runtime, so nvcc compiles it too.
#pragma once

#include "checks.h"
#include "factories.h"

namespace c10::cuda {
struct CUDAStream {
  cudaStream_t stream() const { return nullptr; }
  operator cudaStream_t() const { return nullptr; }
  void synchronize() const { cudaStreamSynchronize(nullptr); }
};
inline CUDAStream getCurrentCUDAStream(int = -1) { return {}; }
inline CUDAStream getDefaultCUDAStream(int = -1) { return {}; }
inline DeviceIndex current_device() { return 0; }
inline DeviceIndex device_count() { return 1; }
inline bool is_available() { return true; }
inline void synchronize(int = -1) { cudaDeviceSynchronize(); }
inline cudaDeviceProp *getCurrentDeviceProperties() {
  static cudaDeviceProp properties;
  return cudaGetDeviceProperties(&properties, 0), &properties;
}

// There is one device, and no gradient.
struct CUDAGuard {
  template <class... Any> CUDAGuard(const Any &...) {}
};
typedef CUDAGuard OptionalCUDAGuard;
}

namespace at {
typedef cuda::CUDAGuard DeviceGuard, OptionalDeviceGuard, NoGradGuard;
inline optional<Device> device_of(const Tensor &tensor) { return tensor.device(); }

template <class T> using opmath_type = std::conditional_t<std::is_class_v<T>, float, T>;
template <class T, bool = true> using acc_type = std::conditional_t<std::is_integral_v<T> && !std::is_same_v<T, bool>, int64_t, opmath_type<T>>;
}

#ifdef __CUDACC__
template <class T, class U> __device__ T gpuAtomicAdd(T *sum, U x) {
  if constexpr (std::is_class_v<T>) return float(atomicAdd(&sum->__x, T(x).__x));
  else return atomicAdd(sum, T(x));
}
#endif

// The binding is compiled and never run: a function is called by its own name.
namespace pybind11 {
struct arg {
  arg(const char * = "") {}
  template <class T> arg &operator=(const T &) { return *this; }
  arg &none(bool = true) { return *this; }
  arg &noconvert(bool = true) { return *this; }
};
struct none {};
struct kw_only {};
struct gil_scoped_release {};
template <class...> struct call_guard {};
struct module_ {
  template <class... Any> module_ &def(const Any &...) { return *this; }
  template <class... Any> module_ &impl(const Any &...) { return *this; }
  arg doc() { return {}; }
  arg attr(const char *) { return {}; }
};
typedef module_ module;
}
namespace py = pybind11;

namespace torch {
using namespace at;
typedef pybind11::module_ Library;
template <class Function> Function wrap_pybind_function(Function function) { return function; }
}

#define __GRIDFOLD_BINDING(line, m) [[maybe_unused]] static inline void __gridfold_binding_##line(pybind11::module_ &m)
#define __GRIDFOLD_BINDING_AT(line, m) __GRIDFOLD_BINDING(line, m)
#define PYBIND11_MODULE(name, m) __GRIDFOLD_BINDING_AT(__LINE__, m)
#define TORCH_LIBRARY(name, m) PYBIND11_MODULE(name, m)
#define TORCH_LIBRARY_FRAGMENT(name, m) PYBIND11_MODULE(name, m)
#define TORCH_LIBRARY_IMPL(name, key, m) PYBIND11_MODULE(name, m)
#define TORCH_FN(...) (__VA_ARGS__)
