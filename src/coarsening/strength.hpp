// The strength of connection: how strongly the nodes of a matrix are coupled.
#pragma once

#include "sparse/matrix.hpp"

namespace plinthos::PLINTHOS_BACKEND {

/// A weight w_ij ≥ 0 for each entry of a matrix, and 0 on its diagonal. A row holds its weights in
/// a unit of its own, so that floats serve whatever the matrix's range.
struct Strength {
  struct View {
    const float* weights;
    const double* units;
    const double* largest;
  };

  Array<float> weights;
  Array<double> units;
  Array<double> largest;  ///< max_j w_ij itself, in no unit; extended

  /// Only for definite scalars: max(sign·Σ_j a_ij, 0), which is not zero at a Dirichlet boundary.
  Array<float> leaks{};

  View view() const { return {weights.data(), units.data(), largest.data()}; }
};

/// For a definite matrix of the given sign: w_ij = max(−sign·a_ij, 0) for scalars, and the
/// Frobenius norm for blocks. The reference diagonal gives the units.
Strength definite_strength(const Exec& exec, const Matrix& A, const Array<double>& reference,
                           int sign);

/// The leaks alone, of a scalar matrix. It is not collective.
Array<float> leaks_of(const Exec& exec, const Matrix& A, const Array<double>& reference, int sign);

/// The Frobenius norms of the blocks, as a matrix of scalars that borrows A's pattern.
Matrix block_norms(const Exec& exec, const Matrix& A);

/// w_ij = n_ij + n_ji on the pattern of the norms n.
Strength two_way_strength(const Exec& exec, const Matrix& norms);

/// The strong couplings. Node i's neighbours start at the matrix's offset of row i.
struct Graph {
  struct View {
    const Index* offsets;
    const Index* degrees;
    const Index* neighbours;

    constexpr Index begin(Index i) const { return offsets[i]; }
    constexpr Index end(Index i) const { return offsets[i] + degrees[i]; }
  };

  const Index* offsets = nullptr;
  Array<Index> degrees;
  Array<Index> neighbours;

  View view() const { return {offsets, degrees.data(), neighbours.data()}; }
};

/// A share of a weight that is met by ties too, whichever way they were rounded.
constexpr double tolerant(double share) {
  return share * (1 - 1e-5);
}

/// Keeps the couplings with w_ij ≥ threshold·max(m_i, m_j), where m is a row's largest.
Graph strong_couplings(const Exec& exec, const Matrix& A, const Strength& strength,
                       double threshold);

}  // namespace plinthos::PLINTHOS_BACKEND
