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

/// Collective: the size of the nodes that a sample of a scalar matrix with sorted rows shows, or 1.
int find_block_size(const Exec& exec, const Matrix& A, const MatrixFacts& facts);

/// What a sample shows of a scalar matrix that is read in blocks of one size.
struct BlockSample {
  double fill = 0;  ///< the share of the blocks' places that are stored; 0 if the size does not fit
  /// The share of the rows whose couplings to each other place of the nodes sum to nothing. A
  /// constant in one component of a vector field exerts no force on the others.
  double balanced_share = 0;
};

/// Collective: for each size from 0 to `largest`.
std::vector<BlockSample> sample_blocks(const Exec& exec, const Matrix& A, int largest);

}  // namespace plinthos::PLINTHOS_BACKEND
