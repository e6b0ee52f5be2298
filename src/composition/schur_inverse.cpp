#include "composition/schur_inverse.hpp"

#include "sparse/examine.hpp"
#include "sparse/filter.hpp"
#include "sparse/product.hpp"
#include "sparse/sum.hpp"
#include "sparse/vectors.hpp"

namespace plinthos::PLINTHOS_BACKEND {
namespace {

Problem schur_problem(const Exec& exec, const SplitSystem& split, Matrix S) {
  Problem problem = Problem::of(exec, std::move(S));
  problem.sign = split.schur_sign;
  return problem;
}

/// A hub's term in the Schur complement is dense but of rank one, so the Krylov method makes up for
/// it.
Matrix without_hubs(const Exec& exec, const Matrix& Y) {
  return filter(exec, Y,
                [y = Y.view(), hub = hub_length(Y)] PLINTHOS_DEVICE(Index i, Index /*k*/) -> bool {
                  return y.length(i) <= hub;
                });
}

}  // namespace

Matrix divided_gradient(const Exec& exec, const SplitSystem& split, const Array<double>& diagonal) {
  const Matrix& G = split.G;
  Matrix Y = G.with(G.same_pattern(exec, 1, 1));
  for_each_lane(exec, "divide gradient", G.rows, G.row_lanes(),
                [g = G.view(), d = diagonal.data(), to = Y.values.data()] PLINTHOS_DEVICE(
                    Index i, Group group) {
                  const double factor = ratio(1.0, d[i]);
                  for (Index k = g.begin(i) + group.lane; k < g.end(i); k += group.size)
                    to[k] = factor * g.values[k];
                });
  return Y;
}

Matrix schur_through(const Exec& exec, const SplitSystem& split, const Matrix& Y) {
  Matrix product = multiply(exec, split.B, split.has_hubs ? without_hubs(exec, Y) : Y.borrow());
  if (split.C.comm().any(split.C.entries() > 0)) return add(exec, -1, product, 1, split.C);
  combine(exec, product.values.size(), product.values.data(), -1, product.values.data());
  return product;
}

bool SchurInverse::set_up(const Builder& build, const FieldSplit& method, const SplitSystem& split,
                          Matrix S, Flow flow, Reuse reuse) {
  const Exec& exec = build.exec;
  const Phase phase(exec, "constraints");
  bool has_kept = false;
  if (method.constraints) {
    if (!inverse_) inverse_.emplace();
    has_kept = inverse_->set_up(build, *method.constraints,
                                schur_problem(exec, split, std::move(S)), reuse);
  } else {
    inverse_diagonal_ = invert_blocks(exec, diagonal_blocks(exec, S), 1);
  }
  if (!method.laplacian) return has_kept;
  if (!laplacian_) laplacian_.emplace();
  Matrix L = schur_through(exec, split, divided_gradient(exec, split, split.diagonal));
  laplacian_->set_up(build, *method.laplacian, schur_problem(exec, split, std::move(L)), reuse);
  flow_ = std::move(flow);
  if (flow_.convection) convection_ = pack_plainly(exec, *flow_.convection);
  rhs_ = Array<double>(exec, split.constraints.size());
  step_ = Array<double>(exec, rhs_.size());
  return has_kept;
}

void SchurInverse::solve(const Exec& exec, const double* r, double* z) {
  if (inverse_) {
    inverse_->solve(r, z);
  } else {
    apply_blocks(exec, inverse_diagonal_, 1, 1, r, z);
  }
  if (!laplacian_) return;
  const double shift = 2 * flow_.least_eigenvalue;
  if (flow_.convection) {
    apply(exec, convection_, r, rhs_.data(), {1, shift, r});
  } else {
    combine(exec, rhs_.size(), rhs_.data(), shift, r);
  }
  laplacian_->solve(rhs_.data(), step_.data());
  combine(exec, step_.size(), z, 1, z, 1, step_.data());
}

}  // namespace plinthos::PLINTHOS_BACKEND
