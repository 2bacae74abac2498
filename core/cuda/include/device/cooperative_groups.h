// Cooperative groups: blocks, tiles and coalesced groups. A grid has its ranks and sizes, and no barrier.
#pragma once

namespace cooperative_groups {

// A whole block, or the mask's lanes of a warp.
class thread_group {
 public:
  unsigned __mask;
  bool __is_block;
  __device__ thread_group(unsigned mask, bool isBlock) : __mask(mask), __is_block(isBlock) {}
  __device__ void sync() const { __is_block ? __syncthreads() : __gridfold_syncwarp(__mask); }
  __device__ unsigned size() const { return __is_block ? blockDim.x * blockDim.y * blockDim.z : __popc(__mask); }
  __device__ unsigned num_threads() const { return size(); }
  __device__ unsigned thread_rank() const {
    return __is_block ? __gridfold_thread() : __popc(__mask & ((1u << __gridfold_lane()) - 1));
  }
};

class thread_block : public thread_group {
 public:
  __device__ thread_block() : thread_group(0, true) {}
  __device__ static void sync() { __syncthreads(); }
  __device__ static dim3 group_index() { return blockIdx; }
  __device__ static dim3 thread_index() { return threadIdx; }
  __device__ static dim3 group_dim() { return blockDim; }
  __device__ static dim3 dim_threads() { return blockDim; }
};

class grid_group {
 public:
  __device__ static void sync() asm("gridfold.grid-barrier");
  __device__ static dim3 block_index() { return blockIdx; }
  __device__ static dim3 dim_blocks() { return gridDim; }
  __device__ static dim3 group_dim() { return gridDim; }
  __device__ static unsigned long long num_blocks() { return 1ull * gridDim.x * gridDim.y * gridDim.z; }
  __device__ static unsigned long long block_rank() {
    return blockIdx.x + gridDim.x * (blockIdx.y + 1ull * gridDim.y * blockIdx.z);
  }
  __device__ static unsigned long long size() { return num_blocks() * thread_block().size(); }
  __device__ static unsigned long long num_threads() { return size(); }
  __device__ static unsigned long long thread_rank() { return block_rank() * thread_block().size() + __gridfold_thread(); }
};

// What every group within a warp can do, given the group's `__lane(rank)` and `__ranks(lanes)`.
template <class Group> class __warp_group : public thread_group {
  __device__ const Group &self() const { return *static_cast<const Group *>(this); }
  unsigned __meta_rank, __meta_size;

 public:
  __device__ __warp_group(unsigned mask, unsigned rank, unsigned size)
      : thread_group(mask, false), __meta_rank(rank), __meta_size(size) {}
  __device__ void sync() const { __gridfold_syncwarp(__mask); }
  __device__ unsigned meta_group_rank() const { return __meta_rank; }
  __device__ unsigned meta_group_size() const { return __meta_size; }
  template <class T> __device__ T shfl(T value, unsigned rank) const {
    return __gridfold_shuffle(__mask, value, self().__lane(rank % self().size()));
  }
  template <class T> __device__ T shfl_up(T value, unsigned delta) const {
    unsigned rank = self().thread_rank();
    return shfl(value, rank >= delta ? rank - delta : rank);
  }
  template <class T> __device__ T shfl_down(T value, unsigned delta) const {
    unsigned rank = self().thread_rank();
    return shfl(value, rank + delta < self().size() ? rank + delta : rank);
  }
  __device__ int any(int predicate) const { return __any_sync(__mask, predicate); }
  __device__ int all(int predicate) const { return __all_sync(__mask, predicate); }
  __device__ unsigned ballot(int predicate) const { return self().__ranks(__ballot_sync(__mask, predicate)); }
  template <class T> __device__ unsigned match_any(T value) const {
    return self().__ranks(__match_any_sync(__mask, value));
  }
  template <class T> __device__ unsigned match_all(T value, int &allSame) const {
    return self().__ranks(__match_all_sync(__mask, value, &allSame));
  }
};

class coalesced_group : public __warp_group<coalesced_group> {
 public:
  __device__ explicit coalesced_group(unsigned mask, unsigned rank = 0, unsigned size = 1)
      : __warp_group(mask, rank, size) {}
  __device__ unsigned __lane(unsigned rank) const {
    unsigned left = __mask;
    while (rank--) left &= left - 1;
    return __ffs(left) - 1;
  }
  __device__ unsigned __ranks(unsigned lanes) const {
    unsigned ranks = 0;
    for (unsigned left = __mask, bit = 1; left; left &= left - 1, bit <<= 1)
      if (lanes & left & -left) ranks |= bit;
    return ranks;
  }
};

template <unsigned Size, class Parent = void> class thread_block_tile : public __warp_group<thread_block_tile<Size>> {
  static_assert(Size <= 32 && __builtin_popcount(Size) == 1, "Gridfold's tiles have 1, 2, 4, 8, 16 or 32 threads");
  __device__ static unsigned first() { return __gridfold_lane() / Size * Size; }

 public:
  __device__ thread_block_tile(unsigned rank, unsigned size)
      : __warp_group<thread_block_tile<Size>>(~0u >> (32 - Size) << first(), rank, size) {}
  template <class Other>
  __device__ thread_block_tile(const thread_block_tile<Size, Other> &tile)
      : thread_block_tile(tile.meta_group_rank(), tile.meta_group_size()) {}
  __device__ static constexpr unsigned size() { return Size; }
  __device__ static constexpr unsigned num_threads() { return Size; }
  __device__ static unsigned thread_rank() { return __gridfold_thread() % Size; }
  __device__ unsigned __lane(unsigned rank) const { return first() + rank; }
  __device__ unsigned __ranks(unsigned lanes) const { return lanes >> first(); }
  template <class T> __device__ T shfl_xor(T value, unsigned bits) const { return this->shfl(value, thread_rank() ^ bits); }
};

__device__ inline thread_block this_thread_block() { return {}; }
__device__ inline grid_group this_grid() { return {}; }
__device__ inline thread_block_tile<1> this_thread() { return {0, 1}; }
__device__ inline coalesced_group coalesced_threads() { return coalesced_group(__activemask()); }

template <unsigned Size, class Parent> __device__ thread_block_tile<Size> tiled_partition(const Parent &parent) {
  return {parent.thread_rank() / Size, (parent.size() + Size - 1) / Size};
}

__device__ inline coalesced_group tiled_partition(const thread_group &parent, unsigned size) {
  unsigned tile = parent.thread_rank() / size, tiles = (parent.size() + size - 1) / size;
  if (parent.__is_block) {
    unsigned first = __gridfold_lane() / size * size;
    return coalesced_group(~0u >> (32 - min(size, parent.size() - tile * size)) << first, tile, tiles);
  }
  unsigned mask = 0;
  for (unsigned left = parent.__mask, rank = 0; left; left &= left - 1, rank++)
    if (rank / size == tile) mask |= left & -left;
  return coalesced_group(mask, tile, tiles);
}

template <class Group, class Label> __device__ coalesced_group labeled_partition(const Group &group, Label label) {
  unsigned mask = __match_any_sync(group.__mask, label), first = __ffs(mask) - 1;
  unsigned leaders = __ballot_sync(group.__mask, first == __gridfold_lane());
  return coalesced_group(mask, __popc(leaders & ((1u << first) - 1)), __popc(leaders));
}

template <class Group> __device__ coalesced_group binary_partition(const Group &group, bool predicate) {
  unsigned chosen = __ballot_sync(group.__mask, predicate), others = __ballot_sync(group.__mask, !predicate);
  return coalesced_group(predicate ? chosen : others, predicate && others, !!chosen + !!others);
}

template <class Group> __device__ void sync(const Group &group) { group.sync(); }
template <class Group> __device__ auto thread_rank(const Group &group) { return group.thread_rank(); }
template <class Group> __device__ auto group_size(const Group &group) { return group.size(); }

}  // namespace cooperative_groups
