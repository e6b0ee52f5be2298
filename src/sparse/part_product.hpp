// The kernel of the fused product, for one part of a packed matrix. It reads the matrix, x, u and v
// once, and writes y once.
#pragma once

#include "exec/kernels.hpp"
#include "sparse/block_chunks.hpp"
#include "sparse/shape.hpp"

namespace plinthos::PLINTHOS_BACKEND {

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

#ifndef PLINTHOS_FOR_CUDA
/// A whole batch in the host's SIMD registers, which compilers do not use for the loops above.
template <class V>
struct WholeBatch {
  static constexpr int parts = batch_columns * sizeof(V) / 16;
  using Part [[gnu::vector_size(16)]] = V;
  Part at[parts];

  WholeBatch& operator+=(const WholeBatch& other) {
    for (int c = 0; c < parts; ++c) at[c] += other.at[c];
    return *this;
  }
  friend WholeBatch operator*(V factor, WholeBatch x) {
    for (Part& part : x.at) part *= factor;
    return x;
  }
};
#endif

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

/// What a kernel is compiled to read besides a part's values. Each costs it registers.
enum Extras { no_extras = 0, with_remainders = 1, with_anchors = 2 };

/// The vectors have `items` of type X for each unknown. A group takes one of them, for one block
/// row.
template <class S, class V, class X, int H, int W, int K, int Extra>
struct PartProduct {
  static constexpr bool adds_remainders = (Extra & with_remainders) != 0;
  /// The scalar rows that one walk along a block row sums.
  static constexpr int strip = H > 0 ? H : 4;
  using Wide = std::conditional_t<std::is_same_v<S, Half>, float, S>;

  Extent<H> height;
  Extent<W> width;
  Extent<K> items;
  int lanes;  ///< of the layout
  Layout layout;
  const Index* __restrict__ columns;
  const Index* __restrict__ first_columns;
  const Anchors* __restrict__ anchors;
  Index leap;
  Index reach;
  const S* __restrict__ values;
  const Half* __restrict__ remainders;
  const X* __restrict__ x;
  X* y;
  TypedUpdate<V> update;

  PLINTHOS_INLINE Half remainder_at(Size place) const {
    return adds_remainders ? remainders[place] : Half{};
  }

  static PLINTHOS_INLINE V widen(S value, Half remainder) {
    const auto rounded = static_cast<V>(static_cast<Wide>(value));
    return adds_remainders ? rounded + remainder_unit * static_cast<float>(remainder) : rounded;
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

  /// Padding comes last, and reading the columns ahead lets a block's loads start with x's.
  template <bool IsSliced>
  PLINTHOS_INLINE void add_blocks(const LaneEntries& mine, const X* __restrict__ in,
                                  X (&sums)[strip]) const {
    constexpr int area = larger(H * W, 1);
    constexpr int batch = is_gpu && area * sizeof(S) + W * sizeof(X) <= 32 ? 2 : 1;
    Index next[batch];
    const auto read_columns = [&](Index first) {
      PLINTHOS_UNROLL
      for (int u = 0; u < batch; ++u)
        next[u] = first + u * mine.step < mine.end ? columns[first + u * mine.step] : -1;
    };
    read_columns(mine.begin);
    for (Index first = mine.begin; next[0] >= 0; first += batch * mine.step) {
      HeldBlock<S, area> blocks[batch];
      HeldBlock<Half, area> rests[batch];
      X factors[batch][larger(W, 1)];
      PLINTHOS_UNROLL
      for (int u = 0; u < batch; ++u) {
        const bool is_padding = u > 0 && next[u] < 0;  // then the first block counts for nothing
        const Index k = is_padding ? first : first + u * mine.step;
        blocks[u].template load<IsSliced>(values, mine, k);
        if (adds_remainders) rests[u].template load<IsSliced>(remainders, mine, k);
        PLINTHOS_UNROLL
        for (int c = 0; c < W; ++c)
          factors[u][c] = is_padding ? X{} : in[(Size{next[u]} * W + c) * items];
      }
      read_columns(first + batch * mine.step);
      PLINTHOS_UNROLL
      for (int e = 0; e < batch * H * W; ++e) {
        const int u = e / area;
        const int place = e % area % strip * W + e % area / strip;  // column by column
        sums[e % strip] +=
            widen(blocks[u].at[place], adds_remainders ? rests[u].at[place] : Half{}) *
            factors[u][e % area / strip];
      }
    }
  }

  /// For a strip of a block whose size is not compiled in.
  PLINTHOS_INLINE void add_strips(const LaneEntries& mine, const X* __restrict__ in, int top,
                                  X (&sums)[strip]) const {
    for (Index k = mine.begin; k < mine.end && columns[k] >= 0; k += mine.step) {
      const X* node = in + Size{columns[k]} * (width * items);
      for (int c = 0; c < width; ++c) {
        const X factor = node[c * items];
        PLINTHOS_UNROLL
        for (int r = 0; r < strip; ++r) {
          const Size place = place_of<S>(mine, k, (top + r) * width + c, height * width);
          if (top + r < height) sums[r] += widen(values[place], remainder_at(place)) * factor;
        }
      }
    }
  }

  PLINTHOS_INLINE void add_lane(Index row, int lane, int lane_count, const X* in, int top,
                                X (&sums)[strip]) const {
    const LaneEntries mine = layout.entries(row, lane, lane_count);
    const Size number = Size{row} * lane_count + lane;
    if ((Extra & with_anchors) != 0) {
      const Anchors own = anchors[number];
      const auto step_of = [&](SteppedEntry entry) { return own.step(entry); };
      add_stepped(mine, in, own.first_column, step_of, sums[0]);
    } else if (std::is_same_v<S, Half> && H * W == 1 && (first_columns != nullptr || reach >= 0)) {
      const auto step_of = [&](SteppedEntry entry) { return entry.step(leap); };
      const Index start = reach >= 0 ? larger(row - reach, 0) : first_columns[number];
      add_stepped(mine, in, start, step_of, sums[0]);
    } else if (H * W == 1) {
      add_scalars(mine, in, sums[0]);
    } else if (H == 0) {
      add_strips(mine, in, top, sums);
    } else if (layout.is_sliced) {
      add_blocks<true>(mine, in, sums);
    } else {
      add_blocks<false>(mine, in, sums);
    }
  }

  /// A host thread takes a whole slice of scalars at once: its loops then have no branch to
  /// mispredict, and its sums do not wait for each other.
  void run_slice(Index slice, Index row_count) const {
    constexpr int most = Layout::slice_lanes;
    const Index first_row = slice * most;
    const int rows = smaller(most, row_count - first_row);
    V sums[most] = {};
    for (Index k = layout.offsets[slice]; k < layout.offsets[slice + 1]; k += most) {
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
      if (K > 0) add_lane(row, group.lane, group.size, in, top, sums);
      for (int lane = group.lane; K == 0 && lane < lanes; lane += group.size)
        add_lane(row, lane, lanes, in, top, sums);
      PLINTHOS_UNROLL
      for (int r = 0; r < strip; ++r) {
        rest[r] += update.gain * sum_of(group, sums[r]);
        if (group.lane == 0 && top + r < height) y[first + r * items] = rest[r];
      }
    }
  }
};

}  // namespace plinthos::PLINTHOS_BACKEND
