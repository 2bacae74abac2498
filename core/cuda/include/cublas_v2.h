// cuBLAS's handles, and its matrix products as a reference to check against: one plain kernel computes them all.
// It is written from cuBLAS's documented interface. A function that launches is a template, so that a program has the
// kernel only if it calls one.
#pragma once

#include <cuda_bf16.h>

enum cudaDataType { CUDA_R_32F, CUDA_R_64F, CUDA_R_16F, CUDA_R_8I, CUDA_R_32I = 10, CUDA_R_16BF = 14 };
typedef cudaDataType cudaDataType_t, cublasDataType_t;

#define __GRIDFOLD_STATUSES(each)                                                                           \
  each(SUCCESS, 0) each(NOT_INITIALIZED, 1) each(ALLOC_FAILED, 3) each(INVALID_VALUE, 7) each(ARCH_MISMATCH, 8) \
  each(MAPPING_ERROR, 11) each(EXECUTION_FAILED, 13) each(INTERNAL_ERROR, 14) each(NOT_SUPPORTED, 15) each(LICENSE_ERROR, 16)
#define __GRIDFOLD_STATUS(name, number) CUBLAS_STATUS_##name = number,
enum cublasStatus_t { __GRIDFOLD_STATUSES(__GRIDFOLD_STATUS) };
inline const char *cublasGetStatusName(cublasStatus_t status) {
#define __GRIDFOLD_STATUS_NAME(name, number) case number: return "CUBLAS_STATUS_" #name;
  switch (status) { __GRIDFOLD_STATUSES(__GRIDFOLD_STATUS_NAME) }
  return "<unknown>";
}
inline const char *cublasGetStatusString(cublasStatus_t status) { return cublasGetStatusName(status); }

enum cublasOperation_t { CUBLAS_OP_N, CUBLAS_OP_T, CUBLAS_OP_C };
enum cublasPointerMode_t { CUBLAS_POINTER_MODE_HOST, CUBLAS_POINTER_MODE_DEVICE };
enum cublasMath_t { CUBLAS_DEFAULT_MATH, CUBLAS_TENSOR_OP_MATH, CUBLAS_PEDANTIC_MATH, CUBLAS_TF32_TENSOR_OP_MATH };
enum cublasGemmAlgo_t { CUBLAS_GEMM_DFALT = -1, CUBLAS_GEMM_DEFAULT = -1, CUBLAS_GEMM_DEFAULT_TENSOR_OP = 99, CUBLAS_GEMM_DFALT_TENSOR_OP = 99 };
enum cublasComputeType_t {
  CUBLAS_COMPUTE_16F = 64, CUBLAS_COMPUTE_16F_PEDANTIC, CUBLAS_COMPUTE_32F = 68, CUBLAS_COMPUTE_32F_PEDANTIC, CUBLAS_COMPUTE_64F,
  CUBLAS_COMPUTE_32I = 72, CUBLAS_COMPUTE_32F_FAST_16F = 74, CUBLAS_COMPUTE_32F_FAST_16BF, CUBLAS_COMPUTE_32F_FAST_TF32
};

struct cublasContext { cudaStream_t stream; cublasMath_t math; cublasPointerMode_t pointers; };
typedef cublasContext *cublasHandle_t;

#define __GRIDFOLD_BLAS inline cublasStatus_t
#define __GRIDFOLD_SETTING(name, T, member)                                                                                       \
  __GRIDFOLD_BLAS cublasSet##name(cublasHandle_t handle, T value) { return handle ? handle->member = value, CUBLAS_STATUS_SUCCESS : CUBLAS_STATUS_NOT_INITIALIZED; } \
  __GRIDFOLD_BLAS cublasGet##name(cublasHandle_t handle, T *value) { return handle ? *value = handle->member, CUBLAS_STATUS_SUCCESS : CUBLAS_STATUS_NOT_INITIALIZED; }

__GRIDFOLD_BLAS cublasCreate(cublasHandle_t *handle) { return *handle = new cublasContext(), CUBLAS_STATUS_SUCCESS; }
__GRIDFOLD_BLAS cublasDestroy(cublasHandle_t handle) { return handle ? delete handle, CUBLAS_STATUS_SUCCESS : CUBLAS_STATUS_NOT_INITIALIZED; }
__GRIDFOLD_BLAS cublasSetWorkspace(cublasHandle_t, void *, uint64_t) { return CUBLAS_STATUS_SUCCESS; }
__GRIDFOLD_SETTING(Stream, cudaStream_t, stream)
__GRIDFOLD_SETTING(MathMode, cublasMath_t, math)
__GRIDFOLD_SETTING(PointerMode, cublasPointerMode_t, pointers)

__GRIDFOLD_BLAS cublasSetMatrix(int rows, int columns, int size, const void *from, int fromLead, void *to, int toLead) {
  if (rows < 0 || columns < 0 || size <= 0 || fromLead <= 0 || toLead <= 0) return CUBLAS_STATUS_INVALID_VALUE;
  uint64_t bytes = size;
  cudaError_t status = fromLead == rows && toLead == rows
                           ? cudaMemcpy(to, from, bytes * rows * columns, cudaMemcpyDefault)
                           : cudaMemcpy2D(to, bytes * toLead, from, bytes * fromLead, bytes * rows, columns, cudaMemcpyDefault);
  return status ? CUBLAS_STATUS_MAPPING_ERROR : CUBLAS_STATUS_SUCCESS;
}
__GRIDFOLD_BLAS cublasSetVector(int count, int size, const void *from, int fromStep, void *to, int toStep) {
  return cublasSetMatrix(1, count, size, from, fromStep, to, toStep);
}
#define cublasGetMatrix cublasSetMatrix
#define cublasGetVector cublasSetVector

#ifdef __CUDACC__
namespace __gridfold_blas {
// The distances between its rows, its columns and the matrices of a batch.
struct Steps {
  int row, column, batch;
  Steps transposed(bool yes = true) const { return yes ? Steps{column, row, batch} : *this; }
};

enum Activation { none, relu, gelu };

// D = activation(alpha A B + beta C + bias), of m × k and k × n.
struct Product {
  int m, n, k, batches;
  Steps a, b, c, d;
  Activation activation;
};

// Each thread sums 4 × 4 results, in the order of k.
template <class In, class Out, class Sum>
__global__ void cublas_reference(Product p, Sum alpha, const In *A, const In *B, Sum beta, const Out *C, Out *D, const Out *bias) {
  int row = blockIdx.x * 64 + threadIdx.x, column = blockIdx.y * 64 + threadIdx.y, batch = blockIdx.z;
  if (row >= p.m || column >= p.n) return;
  Sum sums[4][4] = {};
  for (int k = 0; k < p.k; k++) {
    auto each = [](auto step) { step(0), step(1), step(2), step(3); };
    Sum a[4], b[4];
    each([&](int i) {
      a[i] = A[batch * p.a.batch + min(row + 16 * i, p.m - 1) * p.a.row + k * p.a.column];
      b[i] = B[batch * p.b.batch + k * p.b.row + min(column + 16 * i, p.n - 1) * p.b.column];
    });
    each([&](int i) { each([&](int j) { sums[i][j] += a[i] * b[j]; }); });
  }
  for (int at = 0; at < 16; at++) {
    int i = row + at / 4 * 16, j = column + at % 4 * 16;
    if (i >= p.m || j >= p.n) continue;
    Sum x = alpha * sums[at / 4][at % 4];
    if (beta != 0) x += beta * Sum(C[batch * p.c.batch + i * p.c.row + j * p.c.column]);
    if (bias) x += Sum(bias[i]);
    if (p.activation == relu && x < 0) x = 0;
    if (p.activation == gelu) x = 0.5f * x * (1 + tanhf(0.797884561f * (x + 0.044715f * x * x * x)));
    D[batch * p.d.batch + i * p.d.row + j * p.d.column] = x;
  }
}

struct Operands { const void *alpha, *A, *B, *beta, *C; void *D; const void *bias; };

// Halves are summed as floats, whatever the program asks for. `Scale` is the type of alpha and beta.
template <class In, class Out, class Scale> cublasStatus_t launch(const cublasContext *handle, Product p, Operands o, bool halfScales = false) {
  if (!handle) return CUBLAS_STATUS_NOT_INITIALIZED;
  if (p.m < 0 || p.n < 0 || p.k < 0 || p.batches < 0 || !o.alpha || !o.beta) return CUBLAS_STATUS_INVALID_VALUE;
  if (!p.m || !p.n || !p.batches) return CUBLAS_STATUS_SUCCESS;
  auto scale = [&](const void *given) {
    Scale fetched;
    if (handle->pointers == CUBLAS_POINTER_MODE_DEVICE) cudaMemcpy(&fetched, given, halfScales ? 2 : sizeof fetched, cudaMemcpyDefault), given = &fetched;
    return halfScales ? Scale(*(const half *)given) : *(const Scale *)given;
  };
  Scale alpha = scale(o.alpha), beta = scale(o.beta);
  if (alpha == 0) p.k = 0;
  cublas_reference<<<dim3((p.m + 63) / 64, (p.n + 63) / 64, p.batches), dim3(16, 16), 0, handle->stream>>>(
      p, alpha, (const In *)o.A, (const In *)o.B, beta, (const Out *)o.C, (Out *)o.D, (const Out *)o.bias);
  return CUBLAS_STATUS_SUCCESS;
}

// The types are known only as the program runs. `Float` is a parameter so that nothing is compiled before it is called.
template <class Float, class Half = typename __gridfold_if<sizeof(Float) != 0, half>::type>
cublasStatus_t launch(const cublasContext *handle, Product p, Operands o, cudaDataType in, cudaDataType out, bool halfScales) {
  typedef typename __gridfold_if<sizeof(Float) != 0, nv_bfloat16>::type Brain;
  if (in == CUDA_R_32F && out == in) return launch<Float, Float, Float>(handle, p, o);
  if (in == CUDA_R_16F && out == in) return launch<Half, Half, Float>(handle, p, o, halfScales);
  if (in == CUDA_R_16BF && out == in) return launch<Brain, Brain, Float>(handle, p, o);
  if (in == CUDA_R_16F && out == CUDA_R_32F) return launch<Half, Float, Float>(handle, p, o);
  if (in == CUDA_R_16BF && out == CUDA_R_32F) return launch<Brain, Float, Float>(handle, p, o);
  return CUBLAS_STATUS_NOT_SUPPORTED;
}

// A leading dimension that is too short gives a product that `launch` refuses.
inline Product gemm(cublasOperation_t opA, cublasOperation_t opB, int m, int n, int k, int lda, int ldb, int ldc,
                    int strideA = 0, int strideB = 0, int strideC = 0, int batches = 1) {
  bool fits = lda >= max(1, opA ? k : m) && ldb >= max(1, opB ? n : k) && ldc >= max(1, m);
  Steps c = {1, ldc, strideC};
  return {m, n, k, fits ? batches : -1, Steps{1, lda, strideA}.transposed(opA), Steps{1, ldb, strideB}.transposed(opB), c, c};
}

inline bool scalesByHalves(cublasComputeType_t type) { return type == CUBLAS_COMPUTE_16F || type == CUBLAS_COMPUTE_16F_PEDANTIC; }
inline bool scalesByHalves(cudaDataType type) { return type == CUDA_R_16F; }
}

#define __GRIDFOLD_GEMM(letter, T, Scale)                                                                                          \
  template <class Own = T>                                                                                                         \
  cublasStatus_t cublas##letter##gemmStridedBatched(cublasHandle_t handle, cublasOperation_t opA, cublasOperation_t opB, int m, int n, int k, \
      const T *alpha, const T *A, int lda, int64_t strideA, const T *B, int ldb, int64_t strideB, const T *beta, T *C, int ldc, int64_t strideC, int batches) { \
    return __gridfold_blas::launch<Own, Own, Scale>(handle, __gridfold_blas::gemm(opA, opB, m, n, k, lda, ldb, ldc, strideA, strideB, strideC, batches), \
                                                    {alpha, A, B, beta, C, C}, sizeof(T) == 2);                                    \
  }                                                                                                                                \
  template <class Own = T>                                                                                                         \
  cublasStatus_t cublas##letter##gemm(cublasHandle_t handle, cublasOperation_t opA, cublasOperation_t opB, int m, int n, int k,    \
                                      const T *alpha, const T *A, int lda, const T *B, int ldb, const T *beta, T *C, int ldc) {    \
    return cublas##letter##gemmStridedBatched<Own>(handle, opA, opB, m, n, k, alpha, A, lda, 0, B, ldb, 0, beta, C, ldc, 0, 1);    \
  }
// With a negative step, a vector begins at its end.
#define __GRIDFOLD_GEMV(letter, T)                                                                                                 \
  template <class Own = T>                                                                                                         \
  cublasStatus_t cublas##letter##gemv(cublasHandle_t handle, cublasOperation_t op, int m, int n, const T *alpha, const T *A, int lda, \
                                      const T *x, int xStep, const T *beta, T *y, int yStep) {                                     \
    int rows = op ? n : m, columns = op ? m : n, batches = xStep && yStep && lda >= max(1, m) ? columns != 0 : -1;                 \
    x -= min(0, xStep) * (columns - 1), y -= min(0, yStep) * (rows - 1);                                                           \
    return __gridfold_blas::launch<Own, Own, Own>(                                                                                 \
        handle, {rows, 1, columns, batches, __gridfold_blas::Steps{1, lda}.transposed(op), {xStep}, {yStep}, {yStep}}, {alpha, A, x, beta, y, y}); \
  }
__GRIDFOLD_GEMM(S, float, float) __GRIDFOLD_GEMM(D, double, double) __GRIDFOLD_GEMM(H, half, float)
__GRIDFOLD_GEMV(S, float) __GRIDFOLD_GEMV(D, double)

template <class Compute, class Float = float>
cublasStatus_t cublasGemmStridedBatchedEx(cublasHandle_t handle, cublasOperation_t opA, cublasOperation_t opB, int m, int n, int k, const void *alpha,
                                          const void *A, cudaDataType typeA, int lda, int64_t strideA, const void *B, cudaDataType typeB, int ldb, int64_t strideB,
                                          const void *beta, void *C, cudaDataType typeC, int ldc, int64_t strideC, int batches, Compute compute, cublasGemmAlgo_t) {
  if (typeA != typeB) return CUBLAS_STATUS_NOT_SUPPORTED;
  return __gridfold_blas::launch<Float>(handle, __gridfold_blas::gemm(opA, opB, m, n, k, lda, ldb, ldc, strideA, strideB, strideC, batches),
                                        {alpha, A, B, beta, C, C}, typeA, typeC, __gridfold_blas::scalesByHalves(compute));
}
template <class Compute>
cublasStatus_t cublasGemmEx(cublasHandle_t handle, cublasOperation_t opA, cublasOperation_t opB, int m, int n, int k, const void *alpha,
                            const void *A, cudaDataType typeA, int lda, const void *B, cudaDataType typeB, int ldb,
                            const void *beta, void *C, cudaDataType typeC, int ldc, Compute compute, cublasGemmAlgo_t algorithm) {
  return cublasGemmStridedBatchedEx(handle, opA, opB, m, n, k, alpha, A, typeA, lda, 0, B, typeB, ldb, 0, beta, C, typeC, ldc, 0, 1, compute, algorithm);
}
#endif
