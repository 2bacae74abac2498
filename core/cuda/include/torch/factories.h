// The functions that make a tensor, and those that are also its methods.
#pragma once

#include "tensor.h"

namespace at {
inline Tensor from_blob(void *memory, const IntArrayRef &shape, const TensorOptions &options = {}) { return Tensor(shape, options, memory); }
inline Tensor empty(const IntArrayRef &shape, const TensorOptions &options = {}) { return Tensor(shape, options); }
inline Tensor zeros(const IntArrayRef &shape, const TensorOptions &options = {}) { return empty(shape, options).zero_(); }
inline Tensor ones(const IntArrayRef &shape, const TensorOptions &options = {}) { return empty(shape, options).fill_(1); }

// Where no type is asked for, whole numbers give int64.
inline TensorOptions __suiting(Scalar value, const TensorOptions &options) { return TensorOptions(value.integral ? kLong : kFloat).merge_in(options); }
inline Tensor full(const IntArrayRef &shape, Scalar value, const TensorOptions &options = {}) { return empty(shape, __suiting(value, options)).fill_(value); }
inline Tensor arange(Scalar start, Scalar end, Scalar step, const TensorOptions &options = {}) {
  TORCH_CHECK(step.real != 0, "step must be nonzero");
  Scalar example = start.integral ? (end.integral ? step : end) : start;
  return empty(int64_t(std::ceil((end.real - start.real) / step.real)), __suiting(example, options)).__generate([&](int64_t at) {
    return start.real + at * step.real;
  });
}
inline Tensor arange(Scalar start, Scalar end, const TensorOptions &options = {}) { return arange(start, end, 1, options); }
inline Tensor arange(Scalar end, const TensorOptions &options = {}) { return arange(0, end, 1, options); }
inline Tensor eye(int64_t side, const TensorOptions &options = {}) {
  return empty({side, side}, options).__generate([&](int64_t at) { return at % (side + 1) == 0; });
}
template <class T> Tensor tensor(const std::vector<T> &values, const TensorOptions &options = {}) {
  return empty(int64_t(values.size()), __suiting(T(), options)).__generate([&](int64_t at) { return values[at]; });
}
template <class T> Tensor tensor(std::initializer_list<T> values, const TensorOptions &options = {}) { return tensor(std::vector<T>(values), options); }
inline Tensor tensor(Scalar value, const TensorOptions &options = {}) { return full({}, value, options); }

// They have PyTorch's distributions, and other numbers than its generator's.
inline uint64_t __seed = 0;
inline void manual_seed(uint64_t seed) { __seed = seed; }
inline double __uniform() { return ((__seed = __seed * 6364136223846793005ull + 1442695040888963407ull) >> 40) * 0x1p-24; }
inline Tensor rand(const IntArrayRef &shape, const TensorOptions &options = {}) {
  return empty(shape, options).__generate([](int64_t) { return __uniform(); });
}
inline Tensor randn(const IntArrayRef &shape, const TensorOptions &options = {}) {
  return empty(shape, options).__generate([](int64_t) {
    double radius = std::sqrt(-2 * std::log(1 - __uniform()));
    return radius * std::cos(6.283185307179586 * __uniform());
  });
}

#define __GRIDFOLD_LIKE(name) \
  inline Tensor name##_like(const Tensor &model, const TensorOptions &options = {}) { return name(model.sizes(), model.options().merge_in(options)); }
__GRIDFOLD_LIKE(empty) __GRIDFOLD_LIKE(zeros) __GRIDFOLD_LIKE(ones) __GRIDFOLD_LIKE(rand) __GRIDFOLD_LIKE(randn)
inline Tensor full_like(const Tensor &model, Scalar value, const TensorOptions &options = {}) { return model.new_full(model.sizes(), value, options); }

#define __GRIDFOLD_METHOD(name) \
  template <class... Rest> auto name(const Tensor &tensor, const Rest &...rest) -> decltype(tensor.name(rest...)) { return tensor.name(rest...); }
__GRIDFOLD_METHOD(sum) __GRIDFOLD_METHOD(max) __GRIDFOLD_METHOD(min) __GRIDFOLD_METHOD(sort) __GRIDFOLD_METHOD(index_select)
__GRIDFOLD_METHOD(clone) __GRIDFOLD_METHOD(transpose) __GRIDFOLD_METHOD(flatten) __GRIDFOLD_METHOD(numel)
}
