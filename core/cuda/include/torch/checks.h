// PyTorch's checks, and its dispatch on a tensor's type.
#pragma once

#include <cstdlib>
#include <iostream>

namespace c10 {
// PyTorch throws an error that ends the caller's script.
template <class... Words> [[noreturn]] void __fail(const Words &...words) {
  ((std::cerr << "RuntimeError: ") << ... << words) << std::endl;
  std::exit(1);
}
template <class... Words> [[noreturn]] void __failed(const char *condition, const Words &...words) {
  if constexpr (sizeof...(Words) > 0) __fail(words...);
  else __fail("Expected ", condition, " to be true, but got false.");
}
}

#define TORCH_CHECK(condition, ...) if (!(condition)) { ::c10::__failed(#condition, ##__VA_ARGS__); }
#define TORCH_CHECK_VALUE TORCH_CHECK
#define TORCH_CHECK_TYPE TORCH_CHECK
#define TORCH_CHECK_INDEX TORCH_CHECK
#define TORCH_INTERNAL_ASSERT TORCH_CHECK
#define AT_ASSERT TORCH_CHECK
#define AT_ASSERTM TORCH_CHECK
#define AT_ERROR(...) ::c10::__fail(__VA_ARGS__)
#define TORCH_CHECK_EQ(a, b) TORCH_CHECK((a) == (b))
#define TORCH_CHECK_NE(a, b) TORCH_CHECK((a) != (b))
#define TORCH_CHECK_LE(a, b) TORCH_CHECK((a) <= (b))
#define TORCH_CHECK_LT(a, b) TORCH_CHECK((a) < (b))
#define TORCH_CHECK_GE(a, b) TORCH_CHECK((a) >= (b))
#define TORCH_CHECK_GT(a, b) TORCH_CHECK((a) > (b))
#define C10_CUDA_CHECK(...) \
  do { if (cudaError_t __status = (__VA_ARGS__)) ::c10::__fail("CUDA error: ", cudaGetErrorString(__status)); } while (0)
#define AT_CUDA_CHECK C10_CUDA_CHECK
#define C10_CUDA_KERNEL_LAUNCH_CHECK() C10_CUDA_CHECK(cudaGetLastError())
#define CUDA_KERNEL_ASSERT assert
#define C10_HOST_DEVICE __host__ __device__
#define C10_DEVICE __device__
#define C10_WARP_SIZE 32

#define AT_DISPATCH_SWITCH(type, name, ...)                                         \
  [&] {                                                                             \
    switch (::c10::ScalarType __type = ::caffe2::TypeMeta(type).toScalarType()) {   \
      __VA_ARGS__                                                                   \
      default: ::c10::__fail('"', name, "\" not implemented for '", __type, "'");   \
    }                                                                               \
  }()
#define AT_DISPATCH_CASE(type, ...)                            \
  case type: {                                                 \
    using scalar_t [[maybe_unused]] = ::c10::__TypeOf<type>;   \
    return __VA_ARGS__();                                      \
  }
#define AT_DISPATCH_CASE_FLOATING_TYPES(...) AT_DISPATCH_CASE(::c10::kDouble, __VA_ARGS__) AT_DISPATCH_CASE(::c10::kFloat, __VA_ARGS__)
#define AT_DISPATCH_CASE_REDUCED_FLOATING_TYPES(...) AT_DISPATCH_CASE(::c10::kHalf, __VA_ARGS__) AT_DISPATCH_CASE(::c10::kBFloat16, __VA_ARGS__)
#define AT_DISPATCH_CASE_INTEGRAL_TYPES(...)                                                \
  AT_DISPATCH_CASE(::c10::kByte, __VA_ARGS__) AT_DISPATCH_CASE(::c10::kChar, __VA_ARGS__)   \
  AT_DISPATCH_CASE(::c10::kShort, __VA_ARGS__) AT_DISPATCH_CASE(::c10::kInt, __VA_ARGS__) AT_DISPATCH_CASE(::c10::kLong, __VA_ARGS__)
#define AT_DISPATCH_CASE_ALL_TYPES(...) AT_DISPATCH_CASE_INTEGRAL_TYPES(__VA_ARGS__) AT_DISPATCH_CASE_FLOATING_TYPES(__VA_ARGS__)

#define __GRIDFOLD_DISPATCH(cases, type, name, ...) AT_DISPATCH_SWITCH(type, name, AT_DISPATCH_CASE_##cases(__VA_ARGS__))
#define __GRIDFOLD_DISPATCH_1(cases, a, type, name, ...) \
  AT_DISPATCH_SWITCH(type, name, AT_DISPATCH_CASE_##cases(__VA_ARGS__) AT_DISPATCH_CASE(a, __VA_ARGS__))
#define __GRIDFOLD_DISPATCH_2(cases, a, b, type, name, ...) \
  AT_DISPATCH_SWITCH(type, name, AT_DISPATCH_CASE_##cases(__VA_ARGS__) AT_DISPATCH_CASE(a, __VA_ARGS__) AT_DISPATCH_CASE(b, __VA_ARGS__))
#define AT_DISPATCH_FLOATING_TYPES(...) __GRIDFOLD_DISPATCH(FLOATING_TYPES, __VA_ARGS__)
#define AT_DISPATCH_FLOATING_TYPES_AND(...) __GRIDFOLD_DISPATCH_1(FLOATING_TYPES, __VA_ARGS__)
#define AT_DISPATCH_FLOATING_TYPES_AND2(...) __GRIDFOLD_DISPATCH_2(FLOATING_TYPES, __VA_ARGS__)
#define AT_DISPATCH_FLOATING_TYPES_AND_HALF(...) __GRIDFOLD_DISPATCH_1(FLOATING_TYPES, ::c10::kHalf, __VA_ARGS__)
#define AT_DISPATCH_REDUCED_FLOATING_TYPES(...) __GRIDFOLD_DISPATCH(REDUCED_FLOATING_TYPES, __VA_ARGS__)
#define AT_DISPATCH_INTEGRAL_TYPES(...) __GRIDFOLD_DISPATCH(INTEGRAL_TYPES, __VA_ARGS__)
#define AT_DISPATCH_INTEGRAL_TYPES_AND(...) __GRIDFOLD_DISPATCH_1(INTEGRAL_TYPES, __VA_ARGS__)
#define AT_DISPATCH_ALL_TYPES(...) __GRIDFOLD_DISPATCH(ALL_TYPES, __VA_ARGS__)
#define AT_DISPATCH_ALL_TYPES_AND(...) __GRIDFOLD_DISPATCH_1(ALL_TYPES, __VA_ARGS__)
#define AT_DISPATCH_ALL_TYPES_AND2(...) __GRIDFOLD_DISPATCH_2(ALL_TYPES, __VA_ARGS__)
