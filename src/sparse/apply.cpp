// The fused product of a packed matrix and a vector: which kernel runs, on which part.
#include "exec/error.hpp"
#include "sparse/part_product.hpp"

namespace plinthos::PLINTHOS_BACKEND {
namespace {

template <class S, class X, int K, int Extra = no_extras, class V, int H, int W>
void run(const Exec& exec, const PackedPart& part, Extent<H> height, Extent<W> width, const V* x,
         V* y, const TypedUpdate<V>& update, Extent<K> items = {K}) {
  if constexpr (std::is_same_v<S, Half> && H * W == 1 && (Extra & with_anchors) == 0) {
    if (!part.anchors.empty())
      return run<S, X, K, Extra | with_anchors>(exec, part, height, width, x, y, update, items);
  }
  const auto* values = reinterpret_cast<const S*>(part.values.data());
  const PartProduct<S, V, X, H, W, K, Extra> product{height,
                                                     width,
                                                     items,
                                                     part.lanes,
                                                     part.layout(),
                                                     part.columns.data(),
                                                     part.first_columns.data(),
                                                     part.anchors.data(),
                                                     part.leap,
                                                     part.reach,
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
  // With many columns there are threads enough, and neighbouring ones should read neighbouring
  // items.
  constexpr int lanes_for_many_columns = 4;
  const int lanes =
      4 * items > batch_columns ? smaller(part.lanes, lanes_for_many_columns) : part.lanes;
  for_each_lane(exec, "product", part.row_count * items, lanes, product);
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
#ifndef PLINTHOS_FOR_CUDA
            if (columns == batch_columns)
              return run<S, WholeBatch<V>, 1>(exec, part, height, width, x, y, update);
#endif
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
    with_shape(
        [&](auto size) {
          run<Half, float, 1, with_remainders>(exec, part, size, size, in, y, terms);
        },
        SquareShapes{}, A.height);
  };
  apply_parts<float>(exec, A, x, y, {}, 1, multiply);
}

}  // namespace plinthos::PLINTHOS_BACKEND
