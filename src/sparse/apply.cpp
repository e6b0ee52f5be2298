// The fused product of a packed matrix and a vector. It reads the matrix, x, u and v once, and
// writes y once.
#include "exec/error.hpp"
#include "exec/kernels.hpp"
#include "sparse/packed.hpp"
#include "sparse/shape.hpp"

namespace plinthos::PLINTHOS_BACKEND {
namespace {

/// An Update, for kernels.
template <class V>
struct TypedUpdate {
  V gain = 1;
  V u_weight = 0;
  const V* u = nullptr;
  V v_weight = 0;
  const V* v = nullptr;
};

/// Neighbouring columns of a batch. One instruction loads four.
template <class V, int N>
struct alignas(N == 4 ? 16 : sizeof(V)) Few {
  V at[N];

  PLINTHOS_INLINE Few& operator+=(const Few& other) {
    PLINTHOS_UNROLL
    for (int c = 0; c < N; ++c) at[c] += other.at[c];
    return *this;
  }
  friend PLINTHOS_INLINE Few operator*(V factor, Few x) {
    PLINTHOS_UNROLL
    for (V& item : x.at) item *= factor;
    return x;
  }
};

template <class V>
PLINTHOS_INLINE V sum_of(const Group& group, V mine) {
  return group.sum(mine);
}

template <class V, int N>
PLINTHOS_INLINE Few<V, N> sum_of(const Group& group, Few<V, N> x) {
  PLINTHOS_UNROLL
  for (V& item : x.at) item = group.sum(item);
  return x;
}

/// The vectors have `items` of type X for each unknown. A group takes one of them, for one block
/// row.
template <class S, class V, class X, int H, int W, int K, bool AddsRemainders>
struct PartProduct {
  /// The scalar rows that one walk along a block row sums.
  static constexpr int strip = H > 0 ? H : 4;
  using Wide = std::conditional_t<std::is_same_v<S, Half>, float, S>;

  Extent<H> height;
  Extent<W> width;
  Extent<K> items;
  Layout layout;
  const Index* __restrict__ columns;
  const Index* __restrict__ first_columns;
  const Anchors* __restrict__ anchors;
  Index leap;
  const S* __restrict__ values;
  const Half* __restrict__ remainders;
  const X* __restrict__ x;
  X* y;
  TypedUpdate<V> update;

  PLINTHOS_INLINE Half remainder_at(Size place) const {
    return AddsRemainders ? remainders[place] : Half{};
  }

  static PLINTHOS_INLINE V widen(S value, Half remainder) {
    const auto rounded = static_cast<V>(static_cast<Wide>(value));
    return AddsRemainders ? rounded + remainder_unit * static_cast<float>(remainder) : rounded;
  }

  PLINTHOS_INLINE void add_scalars(const LaneEntries& mine, const X* __restrict__ in,
                                   X& sum) const {
    constexpr int batch = is_gpu ? 8 : 1;  // loads in flight
    for (Index first = mine.begin; first < mine.end; first += batch * mine.step) {
      Index column[batch];
      S value[batch];
      Half remainder[batch];
      PLINTHOS_UNROLL
      for (int u = 0; u < batch; ++u) {
        const Index k = first + u * mine.step;
        column[u] = k < mine.end ? columns[k] : -1;
        value[u] = k < mine.end ? values[k] : S{};
        remainder[u] = k < mine.end ? remainder_at(k) : Half{};
      }
      PLINTHOS_UNROLL
      for (int u = 0; u < batch; ++u)
        sum += widen(value[u], remainder[u]) * (column[u] >= 0 ? in[Size{column[u]} * items] : X{});
    }
  }

  template <class StepOf>
  PLINTHOS_INLINE void add_stepped(const LaneEntries& mine, const X* __restrict__ in, Index column,
                                   const StepOf& step_of, X& sum) const {
    constexpr int batch = is_gpu ? 8 : 1;
    const auto* entries = reinterpret_cast<const SteppedEntry*>(values);
    for (Index first = mine.begin; first < mine.end; first += batch * Layout::slice_lanes) {
      SteppedEntry entry[batch];
      Half remainder[batch];
      PLINTHOS_UNROLL
      for (int u = 0; u < batch; ++u) {
        const Index k = first + u * Layout::slice_lanes;
        entry[u] = k < mine.end ? entries[k] : SteppedEntry{};
        remainder[u] = k < mine.end ? remainder_at(k) : Half{};
      }
      PLINTHOS_UNROLL
      for (int u = 0; u < batch; ++u) {
        column += step_of(entry[u]);
        sum += widen(entry[u].value, remainder[u]) * in[Size{column} * items];
      }
    }
  }

  template <int Spacing>
  PLINTHOS_INLINE void add_blocks(const LaneEntries& mine, const X* __restrict__ in, int top,
                                  X (&sums)[strip]) const {
    Index next = mine.begin < mine.end ? columns[mine.begin] : -1;
    // Padding comes last, and reading one column ahead lets the block's loads start with x's.
    for (Index k = mine.begin; next >= 0; k += mine.step) {
      const X* node = in + Size{next} * (width * items);
      next = k + mine.step < mine.end ? columns[k + mine.step] : -1;
      const Size block = mine.first_value(k, height * width) + top * width * Spacing;
      PLINTHOS_UNROLL
      for (int c = 0; c < width; ++c) {
        const X factor = node[c * items];
        PLINTHOS_UNROLL
        for (int r = 0; r < strip; ++r) {
          const Size place = block + (r * width + c) * Spacing;
          if (top + r < height) sums[r] += widen(values[place], remainder_at(place)) * factor;
        }
      }
    }
  }

  /// A host thread takes a whole slice of scalars at once: its loops then have no branch to
  /// mispredict, and its sums do not wait for each other.
  void run_slice(Index slice, Index row_count) const {
    constexpr int lanes = Layout::slice_lanes;
    const Index first_row = slice * lanes;
    const int rows = smaller(lanes, row_count - first_row);
    V sums[lanes] = {};
    for (Index k = layout.offsets[slice]; k < layout.offsets[slice + 1]; k += lanes) {
      for (int r = 0; r < rows; ++r)
        sums[r] += static_cast<V>(values[k + r]) * x[larger(columns[k + r], 0)];
    }
    for (int r = 0; r < rows; ++r) sums[r] *= update.gain;
    for (const auto& [weight, vector] :
         {pair_of(update.u_weight, update.u), pair_of(update.v_weight, update.v)}) {
      for (int r = 0; r < rows && vector != nullptr; ++r) sums[r] += weight * vector[first_row + r];
    }
    for (int r = 0; r < rows; ++r) y[first_row + r] = sums[r];
  }

  PLINTHOS_INLINE void operator()(Index item, Group group) const {
    const Index row = item / items;
    const X* in = x + item % items;
    const LaneEntries mine = layout.entries(row, group.lane, group.size);
    for (int top = 0; top < height; top += strip) {
      const Size first = (Size{layout.matrix_row(row)} * height + top) * items + item % items;
      X rest[strip] = {};
      PLINTHOS_UNROLL
      for (int r = 0; r < strip; ++r) {
        if (group.lane > 0 || top + r >= height) continue;
        if (update.u != nullptr)
          rest[r] = update.u_weight * reinterpret_cast<const X*>(update.u)[first + r * items];
        if (update.v != nullptr)
          rest[r] += update.v_weight * reinterpret_cast<const X*>(update.v)[first + r * items];
      }
      X sums[strip] = {};
      constexpr bool may_step = std::is_same_v<S, Half> && H * W == 1;
      const Size lane = Size{row} * group.size + group.lane;
      if (may_step && first_columns != nullptr) {
        add_stepped(
            mine, in, first_columns[lane], [&](SteppedEntry entry) { return entry.step(leap); },
            sums[0]);
      } else if (may_step && anchors != nullptr) {
        const Anchors own = anchors[lane];
        add_stepped(
            mine, in, own.first_column, [&](SteppedEntry entry) { return own.step(entry); },
            sums[0]);
      } else if (H * W == 1) {
        add_scalars(mine, in, sums[0]);
      } else if (layout.is_sliced) {
        add_blocks<Layout::slice_lanes>(mine, in, top, sums);
      } else {
        add_blocks<1>(mine, in, top, sums);
      }
      PLINTHOS_UNROLL
      for (int r = 0; r < strip; ++r) {
        rest[r] += update.gain * sum_of(group, sums[r]);
        if (group.lane == 0 && top + r < height) y[first + r * items] = rest[r];
      }
    }
  }
};

template <class S, class X, int K, bool AddsRemainders = false, class V, int H, int W>
void run(const Exec& exec, const PackedPart& part, Extent<H> height, Extent<W> width, const V* x,
         V* y, const TypedUpdate<V>& update, Extent<K> items = {K}) {
  const auto* values = reinterpret_cast<const S*>(part.values.data());
  const PartProduct<S, V, X, H, W, K, AddsRemainders> product{height,
                                                              width,
                                                              items,
                                                              part.layout(),
                                                              part.columns.data(),
                                                              part.first_columns.data(),
                                                              part.anchors.data(),
                                                              part.leap,
                                                              values,
                                                              part.remainders.data(),
                                                              reinterpret_cast<const X*>(x),
                                                              reinterpret_cast<X*>(y),
                                                              update};
  // Its padding multiplies a real entry of x by zero, which is exact only in a cycle's finite
  // vectors.
  if constexpr (!is_gpu && H * W == 1 && std::is_same_v<X, V> && std::is_same_v<S, float>) {
    if (part.is_sliced && part.rows.empty()) {
      return for_each(exec, "product", divide_up(part.row_count, Layout::slice_lanes),
                      [=, rows = part.row_count](Index slice) { product.run_slice(slice, rows); });
    }
  }
  for_each_lane(exec, "product", part.row_count * items, part.lanes, product);
}

template <class V>
void apply_part(const Exec& exec, const PackedMatrix& A, const PackedPart& part, const V* x, V* y,
                const TypedUpdate<V>& update, int columns) {
  with_storage_type(A.storage, [&](auto value) {
    using S = decltype(value);
    if constexpr (sizeof(S) <= sizeof(V)) {
      if constexpr (std::is_same_v<S, double>) {
        if (columns == 2)
          return run<S, Few<V, 2>, 1>(exec, part, Extent<1>{1}, Extent<1>{1}, x, y, update);
        if (columns == 3)
          return run<S, Few<V, 3>, 1>(exec, part, Extent<1>{1}, Extent<1>{1}, x, y, update);
      }
      if (columns == copy_columns)
        return run<S, Few<V, 4>, 1>(exec, part, Extent<1>{1}, Extent<1>{1}, x, y, update);
      with_shape(
          [&](auto height, auto width) {
            if (columns == 1) return run<S, V, 1>(exec, part, height, width, x, y, update);
            run<S, Few<V, 4>, 0>(exec, part, height, width, x, y, update, {columns / 4});
          },
          BlockShapes{}, A.height, A.width);
    } else {
      throw Error("a matrix stored in fp64 was applied to fp32 vectors");
    }
  });
}

/// Calls multiply(part, x or its ghosts, update) for each part.
template <class V, class Multiply>
void apply_parts(const Exec& exec, const PackedMatrix& A, const V* x, V* y, TypedUpdate<V> update,
                 int columns, const Multiply& multiply) {
  const TypedUpdate<V> accumulate{update.gain, 1, y};
  A.halo->start(exec, x, A.width * columns * Size{sizeof(V)});
  for (const PackedPart& part : A.parts) {
    if (!part.reads_ghosts) multiply(part, x, &part == A.parts.data() ? update : accumulate);
  }
  const auto* ghosts = static_cast<const V*>(A.halo->finish(exec));
  for (const PackedPart& part : A.parts) {
    if (part.reads_ghosts) multiply(part, ghosts, accumulate);
  }
}

}  // namespace

void apply(const Exec& exec, const PackedMatrix& A, ConstVector x, Vector y, Update update,
           int columns) {
  with_entry_type(y, [&](auto entry) {
    using V = decltype(entry);
    apply_parts<V>(exec, A, x.as<V>(), y.as<V>(),
                   {static_cast<V>(update.gain), static_cast<V>(update.u_weight), update.u.as<V>(),
                    static_cast<V>(update.v_weight), update.v.as<V>()},
                   columns, [&](const PackedPart& part, const V* in, const TypedUpdate<V>& terms) {
                     apply_part(exec, A, part, in, y.as<V>(), terms, columns);
                   });
  });
}

void apply_accurately(const Exec& exec, const PackedMatrix& A, const float* x, float* y) {
  if (A.storage != Storage::fp16) return apply(exec, A, x, y);
  const auto multiply = [&](const PackedPart& part, const float* in,
                            const TypedUpdate<float>& terms) {
    with_shape([&](auto size) { run<Half, float, 1, true>(exec, part, size, size, in, y, terms); },
               SquareShapes{}, A.height);
  };
  apply_parts<float>(exec, A, x, y, {}, 1, multiply);
}

}  // namespace plinthos::PLINTHOS_BACKEND
