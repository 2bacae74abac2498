// Comes before every CUDA file, as nvcc's header of this name does. It is written from CUDA's documented interface.
#pragma once

// Helper headers, such as those of NVIDIA's samples, test for these names.
#define __CUDA_RUNTIME_H__
#define __DRIVER_TYPES_H__
#ifdef __CUDACC__
#define __NVCC__
#define __CUDACC_VER_MAJOR__ 12
#define __CUDACC_VER_MINOR__ 0
#endif
#define CUDA_VERSION 12000
#define CUDART_VERSION CUDA_VERSION

// Gridfold clocks the blocks itself, so gridfold.cuh has nothing to record.
#define GRIDFOLD_DISABLE

#define CUDART_CB

#include <gridfold_base.h>

#include <gridfold_library_begin.h>

#include <vector_types.h>

// In a C++ file, names such as min and max are the user's to define.
#pragma push_macro("__host__")
#ifndef __CUDACC__
#undef __host__
#define __host__
#endif
#include <device/device.h>
#pragma pop_macro("__host__")

#include <gridfold_library_end.h>

#include <cuda_runtime_api.h>
