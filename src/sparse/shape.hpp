// Block sizes that are known at compile time for the common shapes, and at run time for the rest.
#pragma once

#include <tuple>

#include "exec/backend.hpp"
#include "sparse/input.hpp"

namespace plinthos::PLINTHOS_BACKEND {

/// One side of a block: N, or else, where N is 0, a number given at run time.
template <int N>
struct Extent {
  /// Enough for an array with an item for each row or column.
  static constexpr int bound = N > 0 ? N : largest_block_size;
  int given;

  constexpr operator int() const { return N > 0 ? N : given; }
};

template <int... N>
struct Shape {};

/// Calls work(Extent<N>...) with the first of the shapes that has the given sides, or else with
/// run-time extents.
template <class Work, class... Sides>
void with_shape(const Work& work, std::tuple<> /*shapes*/, Sides... sides) {
  work(Extent<0>{sides}...);
}

template <class Work, int... N, class... Others, class... Sides>
void with_shape(const Work& work, std::tuple<Shape<N...>, Others...> /*shapes*/, Sides... sides) {
  if (((N == sides) && ...)) return work(Extent<N>{sides}...);
  with_shape(work, std::tuple<Others...>{}, sides...);
}

using SquareShapes =
    std::tuple<Shape<1>, Shape<2>, Shape<3>, Shape<4>, Shape<5>, Shape<6>, Shape<7>, Shape<8>>;

/// Those, and the transfers of elasticity in two and three dimensions.
using BlockShapes = std::tuple<Shape<1, 1>, Shape<2, 2>, Shape<3, 3>, Shape<4, 4>, Shape<5, 5>,
                               Shape<6, 6>, Shape<7, 7>, Shape<8, 8>, Shape<3, 6>, Shape<6, 3>,
                               Shape<2, 3>, Shape<3, 2>, Shape<4, 1>, Shape<1, 4>>;

/// A row-major block that is read more than once. Small ones are loaded whole, into registers.
template <int H, int W>
struct Block {
  static constexpr bool is_held = H * W > 0;
  const double* source;
  double held[is_held ? H * W : 1];

  PLINTHOS_INLINE explicit Block(const double* values) : source(values) {
    PLINTHOS_UNROLL
    for (int e = 0; e < H * W; ++e) held[e] = values[e];
  }
  PLINTHOS_INLINE double operator[](int e) const { return is_held ? held[e] : source[e]; }
};

/// Calls use(r, c, value) for each entry of left·block·right, whose outer factors are square.
template <int H, int W, class Use>
PLINTHOS_INLINE void for_each_scaled(Extent<H> height, Extent<W> width, const double* left,
                                     const double* middle, const double* last, const Use& use) {
  const Block<H, W> block(middle);
  const Block<W, W> right(last);
  PLINTHOS_UNROLL
  for (int r = 0; r < height; ++r) {
    double row[Extent<W>::bound];
    PLINTHOS_UNROLL
    for (int c = 0; c < width; ++c) {
      row[c] = left[r * height] * block[c];
      PLINTHOS_UNROLL
      for (int k = 1; k < height; ++k) row[c] += left[r * height + k] * block[k * width + c];
    }
    PLINTHOS_UNROLL
    for (int c = 0; c < width; ++c) {
      double value = row[0] * right[c];
      PLINTHOS_UNROLL
      for (int k = 1; k < width; ++k) value += row[k] * right[k * width + c];
      use(r, c, value);
    }
  }
}

}  // namespace plinthos::PLINTHOS_BACKEND
