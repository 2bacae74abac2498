// cuBLASLt's handles and descriptors, and its product by the reference kernel of cublas_v2.h.
#pragma once

#include <cublas_v2.h>

enum cublasLtEpilogue_t {
  CUBLASLT_EPILOGUE_DEFAULT = 1, CUBLASLT_EPILOGUE_RELU, CUBLASLT_EPILOGUE_BIAS = 4, CUBLASLT_EPILOGUE_RELU_BIAS = 6,
  CUBLASLT_EPILOGUE_GELU = 32, CUBLASLT_EPILOGUE_GELU_BIAS = 36
};
enum cublasLtOrder_t { CUBLASLT_ORDER_COL, CUBLASLT_ORDER_ROW };

// Here an attribute is the index of its value in its descriptor.
enum cublasLtMatmulDescAttributes_t {
  CUBLASLT_MATMUL_DESC_SCALE_TYPE, CUBLASLT_MATMUL_DESC_TRANSA, CUBLASLT_MATMUL_DESC_TRANSB, CUBLASLT_MATMUL_DESC_EPILOGUE,
  CUBLASLT_MATMUL_DESC_BIAS_POINTER
};
enum cublasLtMatrixLayoutAttribute_t {
  CUBLASLT_MATRIX_LAYOUT_TYPE, CUBLASLT_MATRIX_LAYOUT_ROWS, CUBLASLT_MATRIX_LAYOUT_COLS, CUBLASLT_MATRIX_LAYOUT_LD,
  CUBLASLT_MATRIX_LAYOUT_BATCH_COUNT, CUBLASLT_MATRIX_LAYOUT_STRIDED_BATCH_OFFSET, CUBLASLT_MATRIX_LAYOUT_ORDER
};
enum cublasLtMatmulPreferenceAttributes_t { CUBLASLT_MATMUL_PREF_MAX_WORKSPACE_BYTES };

#define __GRIDFOLD_DESCRIPTOR(name, Attribute)                                                                         \
  typedef struct name##Opaque_t { int64_t values[7]; } *name##_t;                                                      \
  __GRIDFOLD_BLAS name##SetAttribute(name##_t descriptor, Attribute attribute, const void *value, uint64_t bytes) {    \
    if (!descriptor || !value || bytes > 8) return CUBLAS_STATUS_INVALID_VALUE;                                        \
    return memcpy(&(descriptor->values[attribute] = 0), value, bytes), CUBLAS_STATUS_SUCCESS;                          \
  }                                                                                                                    \
  __GRIDFOLD_BLAS name##Destroy(name##_t descriptor) { return delete descriptor, CUBLAS_STATUS_SUCCESS; }
__GRIDFOLD_DESCRIPTOR(cublasLtMatmulDesc, cublasLtMatmulDescAttributes_t)
__GRIDFOLD_DESCRIPTOR(cublasLtMatrixLayout, cublasLtMatrixLayoutAttribute_t)
__GRIDFOLD_DESCRIPTOR(cublasLtMatmulPreference, cublasLtMatmulPreferenceAttributes_t)

__GRIDFOLD_BLAS cublasLtMatmulDescCreate(cublasLtMatmulDesc_t *made, cublasComputeType_t, cudaDataType scale) {
  return *made = new cublasLtMatmulDescOpaque_t{{scale}}, CUBLAS_STATUS_SUCCESS;
}
__GRIDFOLD_BLAS cublasLtMatrixLayoutCreate(cublasLtMatrixLayout_t *made, cudaDataType type, int64_t rows, int64_t columns, int64_t lead) {
  return *made = new cublasLtMatrixLayoutOpaque_t{{type, rows, columns, lead, 1}}, CUBLAS_STATUS_SUCCESS;
}
__GRIDFOLD_BLAS cublasLtMatmulPreferenceCreate(cublasLtMatmulPreference_t *made) {
  return *made = new cublasLtMatmulPreferenceOpaque_t(), CUBLAS_STATUS_SUCCESS;
}

typedef struct cublasLtContext {} *cublasLtHandle_t;
__GRIDFOLD_BLAS cublasLtCreate(cublasLtHandle_t *handle) { return *handle = new cublasLtContext, CUBLAS_STATUS_SUCCESS; }
__GRIDFOLD_BLAS cublasLtDestroy(cublasLtHandle_t handle) { return delete handle, CUBLAS_STATUS_SUCCESS; }

// There is one algorithm, and it needs no workspace.
struct cublasLtMatmulAlgo_t {};
struct cublasLtMatmulHeuristicResult_t { cublasLtMatmulAlgo_t algo; uint64_t workspaceSize; cublasStatus_t state; float wavesCount; };
__GRIDFOLD_BLAS cublasLtMatmulAlgoGetHeuristic(cublasLtHandle_t, cublasLtMatmulDesc_t, cublasLtMatrixLayout_t, cublasLtMatrixLayout_t, cublasLtMatrixLayout_t,
                                               cublasLtMatrixLayout_t, cublasLtMatmulPreference_t, int, cublasLtMatmulHeuristicResult_t *results, int *found) {
  return *results = {}, *found = 1, CUBLAS_STATUS_SUCCESS;
}

#ifdef __CUDACC__
namespace __gridfold_blas {
struct Matrix {
  cudaDataType type;
  int rows, columns, batches;
  Steps steps;

  Matrix(cublasLtMatrixLayout_t layout, bool transposed = false) {
    auto [scalar, height, width, lead, count, stride, order] = layout->values;
    type = cudaDataType(scalar), rows = transposed ? width : height, columns = transposed ? height : width, batches = count;
    steps = Steps{1, int(lead), int(stride)}.transposed(transposed != (order == CUBLASLT_ORDER_ROW));
  }
};
}

template <class Float = float>
cublasStatus_t cublasLtMatmul(cublasLtHandle_t handle, cublasLtMatmulDesc_t how, const void *alpha, const void *A, cublasLtMatrixLayout_t ofA,
                              const void *B, cublasLtMatrixLayout_t ofB, const void *beta, const void *C, cublasLtMatrixLayout_t ofC,
                              void *D, cublasLtMatrixLayout_t ofD, const cublasLtMatmulAlgo_t *, void *, uint64_t, cudaStream_t stream) {
  if (!handle) return CUBLAS_STATUS_NOT_INITIALIZED;
  const int64_t *values = how->values, epilogue = values[CUBLASLT_MATMUL_DESC_EPILOGUE];
  __gridfold_blas::Matrix a(ofA, values[CUBLASLT_MATMUL_DESC_TRANSA]), b(ofB, values[CUBLASLT_MATMUL_DESC_TRANSB]), c(ofC), d(ofD);
  if (a.rows != d.rows || a.columns != b.rows || b.columns != d.columns) return CUBLAS_STATUS_INVALID_VALUE;
  if (a.type != b.type || c.type != d.type) return CUBLAS_STATUS_NOT_SUPPORTED;
  int activation = epilogue & CUBLASLT_EPILOGUE_GELU ? __gridfold_blas::gelu : epilogue & CUBLASLT_EPILOGUE_RELU ? __gridfold_blas::relu : 0;
  const void *bias = epilogue & CUBLASLT_EPILOGUE_BIAS ? (const void *)values[CUBLASLT_MATMUL_DESC_BIAS_POINTER] : nullptr;
  cublasContext context = {stream};
  return __gridfold_blas::launch<Float>(&context, {d.rows, d.columns, a.columns, d.batches, a.steps, b.steps, c.steps, d.steps, __gridfold_blas::Activation(activation)},
                                        {alpha, A, B, beta, C, D, bias}, a.type, d.type, values[CUBLASLT_MATMUL_DESC_SCALE_TYPE] == CUDA_R_16F);
}
#endif
