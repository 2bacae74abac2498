// A tensor, with its views and accessors. Whatever changes or reads its numbers does so on the host, between two copies,
// so that the only kernels in a profile are the user's.
#pragma once

#include "scalars.h"

namespace at {
using namespace c10;

template <class T> struct DefaultPtrTraits { typedef T *PtrType; };
template <class T> struct RestrictPtrTraits { typedef T *__restrict__ PtrType; };

// It holds its own shape, so one type serves the host and the kernels.
template <class T, size_t N, template <class> class Traits = DefaultPtrTraits, class Index = int64_t> struct TensorAccessor {
  T *__x;
  Index lengths[N], steps[N];

  C10_HOST_DEVICE Index size(Index axis) const { return lengths[axis]; }
  C10_HOST_DEVICE Index stride(Index axis) const { return steps[axis]; }
  C10_HOST_DEVICE T *data() const { return __x; }
  C10_HOST_DEVICE decltype(auto) operator[](Index at) const {
    if constexpr (N == 1) return __x[at * steps[0]];
    else return __rest(__x + at * steps[0], std::make_index_sequence<N - 1>());
  }
  template <size_t... axes> C10_HOST_DEVICE auto __rest(T *first, std::index_sequence<axes...>) const {
    return TensorAccessor<T, N - 1, Traits, Index>{first, {lengths[axes + 1]...}, {steps[axes + 1]...}};
  }
};
template <class T, size_t N, template <class> class Traits = DefaultPtrTraits, class Index = int64_t>
using GenericPackedTensorAccessor = TensorAccessor<T, N, Traits, Index>;
template <class T, size_t N, template <class> class Traits = DefaultPtrTraits, class Index = int64_t>
using PackedTensorAccessor = TensorAccessor<T, N, Traits, Index>;
template <class T, size_t N, template <class> class Traits = DefaultPtrTraits> using PackedTensorAccessor32 = TensorAccessor<T, N, Traits, int>;
template <class T, size_t N, template <class> class Traits = DefaultPtrTraits> using PackedTensorAccessor64 = TensorAccessor<T, N, Traits>;

class Tensor {
  std::shared_ptr<void> storage;
  char *first = nullptr;
  IntArrayRef shape, steps;
  ScalarType scalar = kFloat;
  bool onDevice = false, isDefined = false;

  int64_t axis(int64_t given, int64_t extra = 0) const {
    int64_t count = dim() + extra;
    TORCH_CHECK(given >= -count && given < count, "Dimension out of range (expected to be in range of [", -count, ", ", count - 1, "], but got ", given, ")");
    return given < 0 ? given + count : given;
  }

  static IntArrayRef denseSteps(const IntArrayRef &shape) {
    IntArrayRef steps = std::vector<int64_t>(shape.size(), 1);
    for (int at = int(shape.size()) - 1; at > 0; at--) steps[at - 1] = steps[at] * std::max<int64_t>(shape[at], 1);
    return steps;
  }

  // The bytes from its first element to the end of its last.
  int64_t span() const {
    int64_t last = 0;
    for (int at = 0; at < dim(); at++) last += (shape[at] - 1) * steps[at];
    return numel() ? (last + 1) * element_size() : 0;
  }

  static void move(void *to, const void *from, int64_t bytes, bool throughDevice) {
    if (bytes && throughDevice) C10_CUDA_CHECK(cudaMemcpy(to, from, bytes, cudaMemcpyDefault));
    else if (bytes) std::memmove(to, from, bytes);
  }

  // The same layout, in the host's memory.
  Tensor mirror(bool filled = true) const {
    if (!onDevice) return *this;
    Tensor copy(span() / element_size(), scalar);
    if (filled) move(copy.first, first, span(), true);
    return copy.as_strided(shape, steps);
  }

  char *element(int64_t flat) const {
    int64_t offset = 0;
    for (int at = dim() - 1; at > 0; flat /= shape[at--]) offset += flat % shape[at] * steps[at];
    return first + (offset + (dim() ? flat * steps[0] : 0)) * element_size();
  }

  Scalar get(int64_t flat) const {
    return __withType(scalar, [&](auto number, auto) { return Scalar(*(decltype(number) *)element(flat)); });
  }

  // For each line along an axis: its numbers in order, and where they were. A NaN is the largest.
  std::tuple<Tensor, Tensor> sorted(int64_t along, bool descending) const {
    Tensor lines = mirror().transpose(along, -1), order(lines.shape, kLong);
    int64_t length = size(along), *indices = (int64_t *)order.first;
    for (int64_t start = 0; start < numel(); start += length) {
      for (int64_t at = 0; at < length; at++) indices[start + at] = at;
      std::stable_sort(indices + start, indices + start + length, [&](int64_t i, int64_t j) {
        double a = lines.get(start + (descending ? j : i)).real, b = lines.get(start + (descending ? i : j)).real;
        return a < b || (a == a && b != b);
      });
    }
    Tensor values = Tensor(lines.shape, scalar).__generate([&](int64_t at) { return lines.get(at - at % length + indices[at]); });
    return {values.transpose(along, -1).to(device()).contiguous(), order.transpose(along, -1).to(device()).contiguous()};
  }

  std::tuple<Tensor, Tensor> extreme(int64_t along, bool keep, bool largest) const {
    auto [values, indices] = cpu().sorted(along, largest);
    auto firstOf = [&](const Tensor &all) { return (keep ? all.narrow(along, 0, 1) : all.select(along, 0)).contiguous().to(device()); };
    return {firstOf(values), firstOf(indices)};
  }

 public:
  Tensor() = default;

  // Over the caller's memory, or else over new memory that nothing has written.
  Tensor(const IntArrayRef &shape, const TensorOptions &options, void *memory = nullptr)
      : first((char *)memory), shape(shape), steps(denseSteps(shape)), scalar(options.dtype().scalar), onDevice(options.device().is_cuda()), isDefined(true) {
    for (int64_t length : shape) TORCH_CHECK(length >= 0, "Trying to create tensor with negative dimension ", length, ": ", shape);
    if (memory || !numel()) return;
    if (onDevice) C10_CUDA_CHECK(cudaMalloc(&memory, nbytes()));
    else memory = uint64_t(nbytes()) <= PTRDIFF_MAX && size_t(nbytes()) == uint64_t(nbytes()) ? std::malloc(nbytes()) : nullptr;
    TORCH_CHECK(memory, "There is not enough memory for a tensor of ", nbytes(), " bytes");
    storage.reset(first = (char *)memory, [onDevice = onDevice](void *memory) { onDevice ? void(cudaFree(memory)) : std::free(memory); });
  }

  bool defined() const { return isDefined; }
  int64_t dim() const { return shape.size(); }
  int64_t ndimension() const { return dim(); }
  const IntArrayRef &sizes() const { return shape; }
  const IntArrayRef &strides() const { return steps; }
  int64_t size(int64_t along) const { return shape[axis(along)]; }
  int64_t stride(int64_t along) const { return steps[axis(along)]; }
  int64_t numel() const {
    int64_t count = isDefined;
    for (int64_t length : shape) count *= length;
    return count;
  }
  int64_t element_size() const { return elementSize(scalar); }
  int64_t itemsize() const { return element_size(); }
  int64_t nbytes() const { return numel() * element_size(); }
  ScalarType scalar_type() const { return scalar; }
  caffe2::TypeMeta dtype() const { return scalar; }
  caffe2::TypeMeta type() const { return {scalar, onDevice}; }
  Device device() const { return onDevice ? kCUDA : kCPU; }
  DeviceIndex get_device() const { return device().index(); }
  TensorOptions options() const { return TensorOptions(scalar).device(device()); }
  bool is_cuda() const { return onDevice; }
  bool is_cpu() const { return !onDevice; }
  bool is_floating_point() const { return isFloatingType(scalar); }
  bool is_same_size(const Tensor &other) const { return shape == other.shape; }
  bool requires_grad() const { return false; }
  bool is_contiguous(MemoryFormat = MemoryFormat::Contiguous) const {
    IntArrayRef dense = denseSteps(shape);
    for (int at = 0; at < dim(); at++)
      if (shape[at] > 1 && steps[at] != dense[at]) return !numel();
    return true;
  }

  template <class T = void> T *data_ptr() const {
    if constexpr (!std::is_void_v<T>) {
      constexpr ScalarType wanted = CppTypeToScalarType<std::remove_const_t<T>>::value;
      TORCH_CHECK(scalar == wanted, "expected scalar type ", wanted, " but found ", scalar);
    }
    return (T *)first;
  }
  template <class T = void> T *mutable_data_ptr() const { return data_ptr<T>(); }
  template <class T = void> const T *const_data_ptr() const { return data_ptr<T>(); }
  template <class T> T *data() const { return data_ptr<T>(); }

  template <class T, size_t N, template <class> class Traits = DefaultPtrTraits, class Index = int64_t>
  TensorAccessor<T, N, Traits, Index> packed_accessor() const {
    TORCH_CHECK(dim() == N, "TensorAccessor expected ", N, " dims but tensor has ", dim());
    TensorAccessor<T, N, Traits, Index> made{data_ptr<T>()};
    for (size_t at = 0; at < N; at++) made.lengths[at] = shape[at], made.steps[at] = steps[at];
    return made;
  }
  template <class T, size_t N> auto accessor() const { return packed_accessor<T, N>(); }
  template <class T, size_t N, template <class> class Traits = DefaultPtrTraits> auto packed_accessor32() const { return packed_accessor<T, N, Traits, int>(); }
  template <class T, size_t N, template <class> class Traits = DefaultPtrTraits> auto packed_accessor64() const { return packed_accessor<T, N, Traits>(); }

  // Views
  Tensor as_strided(const IntArrayRef &lengths, const IntArrayRef &strides) const {
    Tensor view = *this;
    return view.shape = lengths, view.steps = strides, view;
  }
  Tensor view(IntArrayRef lengths) const {
    int64_t known = 1;
    for (int64_t length : lengths) known *= length == -1 ? 1 : length;
    auto open = std::find(lengths.begin(), lengths.end(), -1);
    TORCH_CHECK(open == lengths.end() ? known == numel() : known && numel() % known == 0, "shape '", lengths, "' is invalid for input of size ", numel());
    TORCH_CHECK(is_contiguous(), "view needs a contiguous tensor here. Use .reshape(...) instead.");
    if (open != lengths.end()) *open = numel() / known;
    return as_strided(lengths, denseSteps(lengths));
  }
  Tensor reshape(const IntArrayRef &lengths) const { return contiguous().view(lengths); }
  Tensor view_as(const Tensor &other) const { return view(other.shape); }
  Tensor reshape_as(const Tensor &other) const { return reshape(other.shape); }
  Tensor flatten(int64_t from = 0, int64_t to = -1) const {
    if (!dim()) return view(1);
    IntArrayRef lengths = shape;
    lengths.erase(lengths.begin() + axis(from), lengths.begin() + axis(to));
    return lengths[axis(from)] = -1, reshape(lengths);
  }
  Tensor permute(const IntArrayRef &axes) const {
    TORCH_CHECK(int64_t(axes.size()) == dim(), "permute: the tensor has ", dim(), " dimensions, and the order is ", axes);
    Tensor view = *this;
    for (int at = 0; at < dim(); at++) view.shape[at] = size(axes[at]), view.steps[at] = stride(axes[at]);
    return view;
  }
  Tensor transpose(int64_t a, int64_t b) const {
    Tensor view = *this;
    return std::swap(view.shape[axis(a)], view.shape[axis(b)]), std::swap(view.steps[axis(a)], view.steps[axis(b)]), view;
  }
  Tensor t() const { return transpose(0, -1); }
  Tensor narrow(int64_t along, int64_t start, int64_t length) const {
    if (start < 0) start += size(along);
    TORCH_CHECK(start >= 0 && length >= 0 && start + length <= size(along), "index ", start, " is out of bounds for dimension ", along, " with size ", size(along));
    Tensor view = *this;
    return view.first += start * stride(along) * element_size(), view.shape[axis(along)] = length, view;
  }
  Tensor slice(int64_t along = 0, int64_t start = 0, int64_t end = std::numeric_limits<int64_t>::max()) const {
    auto within = [length = size(along)](int64_t at) { return std::clamp<int64_t>(at < 0 ? at + length : at, 0, length); };
    return narrow(along, within(start), std::max<int64_t>(0, within(end) - within(start)));
  }
  Tensor squeeze(int64_t along) const {
    Tensor view = *this;
    if (size(along) == 1) view.shape.erase(view.shape.begin() + axis(along)), view.steps.erase(view.steps.begin() + axis(along));
    return view;
  }
  Tensor squeeze() const {
    Tensor view = *this;
    for (int at = dim() - 1; at >= 0; at--) view = view.squeeze(at);
    return view;
  }
  Tensor unsqueeze(int64_t along) const {
    Tensor view = *this;
    int64_t at = axis(along, 1);
    view.shape.insert(view.shape.begin() + at, 1), view.steps.insert(view.steps.begin() + at, at < dim() ? shape[at] * steps[at] : 1);
    return view;
  }
  Tensor expand(const IntArrayRef &lengths) const {
    Tensor view = *this;
    while (view.shape.size() < lengths.size()) view = view.unsqueeze(0);
    for (int at = 0; at < view.dim(); at++) {
      TORCH_CHECK(view.shape.size() == lengths.size() && (lengths[at] == -1 || lengths[at] == view.shape[at] || view.shape[at] == 1),
                  "A tensor of size ", shape, " cannot be expanded to ", lengths);
      if (lengths[at] != -1 && lengths[at] != view.shape[at]) view.shape[at] = lengths[at], view.steps[at] = 0;
    }
    return view;
  }
  Tensor expand_as(const Tensor &other) const { return expand(other.shape); }
  Tensor select(int64_t along, int64_t at) const { return narrow(along, at, 1).squeeze(along); }
  Tensor operator[](int64_t at) const { return select(0, at); }
  Tensor detach() const { return *this; }

  // Sets each element from its flat index.
  template <class Make> const Tensor &__generate(Make make) const {
    Tensor here = mirror(!is_contiguous());
    __withType(scalar, [&](auto number, auto) {
      for (int64_t at = 0, count = numel(); at < count; at++) *(decltype(number) *)here.element(at) = Scalar(make(at)).to<decltype(number)>();
    });
    if (onDevice) move(first, here.first, span(), true);
    return *this;
  }
  const Tensor &zero_() const {
    if (!onDevice || !is_contiguous()) return __generate([](int64_t) { return 0; });
    if (numel()) C10_CUDA_CHECK(cudaMemset(first, 0, nbytes()));
    return *this;
  }
  const Tensor &fill_(Scalar value) const { return __generate([&](int64_t) { return value; }); }
  const Tensor &copy_(const Tensor &from, bool = false) const {
    if (from.scalar == scalar && from.shape == shape && is_contiguous() && from.is_contiguous())
      return move(first, from.first, nbytes(), onDevice || from.onDevice), *this;
    Tensor source = from.mirror().expand(shape);
    return __generate([&](int64_t at) { return source.get(at); });
  }

  // Copies
  Tensor clone(MemoryFormat = MemoryFormat::Contiguous) const { return new_empty(shape).copy_(*this); }
  Tensor contiguous(MemoryFormat = MemoryFormat::Contiguous) const { return is_contiguous() ? *this : clone(); }
  Tensor to(const TensorOptions &wanted, bool = false) const {
    TensorOptions all = options().merge_in(wanted);
    return all.dtype() == scalar && all.device() == device() ? *this : Tensor(shape, all).copy_(*this);
  }
  Tensor to(Device place, ScalarType type) const { return to(TensorOptions(type).device(place)); }
  Tensor toType(ScalarType type) const { return to(type); }
  Tensor type_as(const Tensor &other) const { return to(other.options()); }
  Tensor cpu() const { return to(kCPU); }
  Tensor cuda() const { return to(kCUDA); }
  Tensor new_empty(const IntArrayRef &lengths, const TensorOptions &wanted = {}) const { return Tensor(lengths, options().merge_in(wanted)); }
  Tensor new_zeros(const IntArrayRef &lengths, const TensorOptions &wanted = {}) const { return new_empty(lengths, wanted).zero_(); }
  Tensor new_full(const IntArrayRef &lengths, Scalar value, const TensorOptions &wanted = {}) const { return new_empty(lengths, wanted).fill_(value); }
  Tensor new_ones(const IntArrayRef &lengths, const TensorOptions &wanted = {}) const { return new_full(lengths, 1, wanted); }

  // What launchers compute around their kernels
  Scalar item() const {
    TORCH_CHECK(numel() == 1, "a Tensor with ", numel(), " elements cannot be converted to Scalar");
    return mirror().get(0);
  }
  template <class T> T item() const { return item().to<T>(); }
  Tensor sum() const {
    Tensor here = mirror();
    Scalar total = 0;
    for (int64_t at = 0, count = numel(); at < count; at++) total.real += here.get(at).real, total.whole += here.get(at).whole;
    return total.integral = !is_floating_point(), new_full({}, total, total.integral ? kLong : scalar);
  }
  std::tuple<Tensor, Tensor> sort(int64_t along = -1, bool descending = false) const { return sorted(along, descending); }
  std::tuple<Tensor, Tensor> sort(optional<bool>, int64_t along, bool descending) const { return sorted(along, descending); }
  std::tuple<Tensor, Tensor> max(int64_t along, bool keep = false) const { return extreme(along, keep, true); }
  std::tuple<Tensor, Tensor> min(int64_t along, bool keep = false) const { return extreme(along, keep, false); }
  Tensor max() const { return std::get<0>(flatten().max(0)); }
  Tensor min() const { return std::get<0>(flatten().min(0)); }
  Tensor index_select(int64_t along, const Tensor &indices) const {
    IntArrayRef lengths = shape;
    lengths[axis(along)] = indices.numel();
    Tensor source = mirror(), which = indices.mirror(), chosen(lengths, scalar);
    for (int64_t at = 0; at < which.numel(); at++) chosen.select(along, at).copy_(source.select(along, which.get(at).toLong()));
    return chosen.to(device());
  }

  friend std::ostream &operator<<(std::ostream &out, const Tensor &tensor) {
    Tensor here = tensor.mirror();
    for (int64_t at = 0; at < here.numel(); at++) out << ' ' << here.get(at).real << (here.dim() < 2 || (at + 1) % here.size(-1) == 0 ? "\n" : "");
    return out << "[ " << (tensor.onDevice ? "CUDA" : "CPU") << here.scalar << "Type" << here.shape << " ]";
  }
};
}
