#include "composition/convection_term.hpp"

#include "coarsening/reference_diagonal.hpp"
#include "coarsening/strength.hpp"
#include "sparse/filter.hpp"
#include "sparse/product.hpp"
#include "sparse/sum.hpp"
#include "sparse/transpose.hpp"

namespace plinthos::PLINTHOS_BACKEND {
namespace {

/// A node of a quadratic velocity then takes the pressure from the ends of its edge.
constexpr double kept_share = 0.5;

/// The sums of G_jk² over the unknowns j of each node.
Matrix squares_by_node(const Exec& exec, const Matrix& G, const Partition& nodes, int size) {
  Matrix squares = G.with(G.same_pattern(exec, 1, 1));
  for_each(exec, "square", G.entries(),
           [from = G.values.data(), to = squares.values.data()] PLINTHOS_DEVICE(Index k) {
             to[k] = square(from[k]);
           });
  Matrix sums = diagonal_matrix(exec, G.partition, Array<double>(exec, G.rows));
  sums.rows = nodes.owned();
  sums.partition = nodes;
  sums.offsets = Array<Index>(exec, Size{sums.rows} + 1);
  for_each(exec, "join rows", G.rows + 1,
           [=, rows = G.rows, offset = sums.offsets.data(),
            to = sums.values.data()] PLINTHOS_DEVICE(Index j) {
             if (j % size == 0) offset[j / size] = j;
             if (j < rows) to[j] = 1;
           });
  return multiply(exec, sums, squares);
}

Matrix interpolation(const Exec& exec, Matrix weights) {
  double* weight = weights.values.data();
  for_each(exec, "keep largest", weights.rows, [=, w = weights.view()] PLINTHOS_DEVICE(Index i) {
    double largest = 0;
    for (Index k = w.begin(i); k < w.end(i); ++k) largest = larger(largest, weight[k]);
    const double least = tolerant(kept_share) * largest;
    double sum = 0;
    for (Index k = w.begin(i); k < w.end(i); ++k) sum += weight[k] >= least ? weight[k] : 0;
    for (Index k = w.begin(i); k < w.end(i); ++k)
      weight[k] = weight[k] >= least ? ratio(weight[k], sum) : 0;
  });
  return filter(exec, weights, [=] PLINTHOS_DEVICE(Index, Index k) { return weight[k] > 0; });
}

Matrix block_traces(const Exec& exec, const Matrix& F) {
  if (F.height == 1) return F.borrow();
  Matrix traces = F.with(F.same_pattern(exec, 1, 1));
  for_each(exec, "block traces", F.entries(),
           [f = F.view(), to = traces.values.data()] PLINTHOS_DEVICE(Index k) {
             double sum = 0;
             for (int r = 0; r < f.height; ++r) sum += f.block(k)[r * (f.height + 1)];
             to[k] = sum;
           });
  return traces;
}

}  // namespace

Matrix convection_term(const Exec& exec, const SplitSystem& split) {
  const Phase phase(exec, "convection");
  const Problem& F = split.F;
  const Matrix nodes = block_traces(exec, F.A);
  const Matrix P =
      interpolation(exec, squares_by_node(exec, split.G, F.A.partition, F.copies * F.A.height));
  const Matrix R = transpose(exec, P);
  Matrix term = multiply(exec, R, multiply(exec, nodes, P));
  const Array<double> owned_diagonal =
      restrict_reference(exec, R, reference_diagonal(exec, nodes), true);
  const Array<double> diagonal = extend(exec, *term.halo, owned_diagonal);
  const Array<double> mirrored = mirror_blocks(exec, term);
  for_each(exec, "skew part", term.entries(),
           [sign = F.sign, column = term.columns.data(), d = diagonal.data(),
            mirror = mirrored.data(), to = term.values.data()] PLINTHOS_DEVICE(Index k) {
             to[k] = ratio(to[k] - mirror[k], 2 * sign * d[column[k]]);
           });
  return term;
}

}  // namespace plinthos::PLINTHOS_BACKEND
