// Scans over a group within a warp.
#pragma once

#include "operators.h"

namespace cooperative_groups {

template <class Group, class T, class Operation = plus<T>>
__device__ T inclusive_scan(const Group &group, T value, Operation operation = {}) {
  for (unsigned delta = 1; delta < group.size(); delta *= 2) {
    T before = group.shfl_up(value, delta);
    if (group.thread_rank() >= delta) value = operation(before, value);
  }
  return value;
}

template <class Group, class T, class Operation = plus<T>>
__device__ T exclusive_scan(const Group &group, T value, Operation operation = {}) {
  T before = group.shfl_up(inclusive_scan(group, value, operation), 1);
  return group.thread_rank() ? before : T();
}

}  // namespace cooperative_groups
