// Reductions over a group within a warp.
#pragma once

#include "operators.h"

namespace cooperative_groups {

template <class T, class Operation> __device__ T reduce(const coalesced_group &group, T value, Operation operation) {
  return __gridfold_fold(group.__mask, value, operation);
}

template <unsigned Size, class Parent, class T, class Operation>
__device__ T reduce(const thread_block_tile<Size, Parent> &tile, T value, Operation operation) {
  for (unsigned bit = Size / 2; bit; bit /= 2) value = operation(value, tile.shfl_xor(value, bit));
  return value;
}

}  // namespace cooperative_groups
