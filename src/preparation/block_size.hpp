// How many unknowns make a node.
#pragma once

#include <optional>

#include "sparse/input.hpp"
#include "sparse/matrix.hpp"
#include "sparse/matrix_facts.hpp"

namespace plinthos::PLINTHOS_BACKEND {

/// Collective: the size that the caller has stated in any way: outright, by the matrix's own
/// blocks, or by the number of coordinates. Throws an InputError if it does not fit the matrix.
std::optional<int> stated_block_size(const Matrix& A, std::optional<int> block_size,
                                     const ColumnsInput& coordinates);

/// The most unknowns of a node that is found rather than stated.
constexpr int largest_found_size = 8;
/// A linear triangle has the fewest unknowns of any discontinuous element.
constexpr int smallest_element = 3;

/// Each is 1 if there is none.
struct BlockSizes {
  int node = 1;
  int element = 1;  ///< of nearly full blocks that may be the elements of a discontinuous method
};

/// Collective: what a sample of a scalar matrix with sorted rows shows.
BlockSizes find_block_sizes(const Exec& exec, const Matrix& A, const MatrixFacts& facts);

/// A constant in one component of a vector field exerts no force on the others. So a row of one is
/// balanced: its couplings to each other place of the nodes sum to nothing, or to this share of it.
constexpr double balance_tolerance = 0.01;
/// Rows at a boundary are not balanced, and on a small mesh they are the most.
constexpr double least_balanced_share = 1.0 / 3;

/// Sums a row's entries by the places of their columns, in registers.
class RowBalance {
 public:
  PLINTHOS_INLINE void add(int place, double value) {
    PLINTHOS_UNROLL
    for (int c = 0; c < largest_found_size; ++c) sums_[c] += c == place ? value : 0;
    magnitude_ += fabs(value);
  }

  PLINTHOS_INLINE bool holds(int own_place) const {
    double imbalance = 0;
    PLINTHOS_UNROLL
    for (int c = 0; c < largest_found_size; ++c) imbalance += c == own_place ? 0 : fabs(sums_[c]);
    return imbalance < balance_tolerance * magnitude_;
  }

 private:
  double sums_[largest_found_size] = {};
  double magnitude_ = 0;
};

/// Collective: whether a sample of a block matrix's rows is balanced in its first places.
bool is_vector_field(const Exec& exec, const Matrix& A);

}  // namespace plinthos::PLINTHOS_BACKEND
