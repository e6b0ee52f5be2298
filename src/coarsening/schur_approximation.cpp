#include "coarsening/schur_approximation.hpp"

#include "coarsening/reference_diagonal.hpp"
#include "coarsening/smoothed_prolongator.hpp"
#include "sparse/block_diagonal.hpp"
#include "sparse/examine.hpp"
#include "sparse/filter.hpp"
#include "sparse/product.hpp"
#include "sparse/regroup.hpp"

namespace plinthos::PLINTHOS_BACKEND {
namespace {

/// SchurApproximation::diagonal, from the entries of each row that lie in its own field. A hub of
/// the whole matrix is stiffened by all the constraints that it is in.
Array<double> field_diagonal(const Exec& exec, const Matrix& A, const Matrix& whole,
                             const Kind* kind, const double* reference) {
  Array<double> diagonal(exec, A.rows);
  for_each(exec, "field diagonal", A.rows,
           [=, a = A.view(), w = whole.view(), hub = hub_length(whole),
            to = diagonal.data()] PLINTHOS_DEVICE(Index i) {
             double sum = 0;
             double own = 0;
             Index own_field = 0;
             for (Index k = a.begin(i); k < a.end(i); ++k) {
               const Index j = a.columns[k];
               if (kind[i] == kind[j]) sum += fabs(a.values[k]);
               if (kind[i] == kind[j]) ++own_field;
               if (j == i) own = a.values[k];
             }
             if (kind[i] == Kind::free && w.length(i) > hub)
               sum *= ratio<double>(w.length(i), own_field);
             to[i] = sum <= negligible * reference[i]
                         ? 0
                         : copysign(kind[i] == Kind::fixed ? sum : sum / l1_overweight, own);
           });
  return diagonal;
}

Matrix upper_factor(const Exec& exec, const Matrix& A, const Kind* kind, const double* reference) {
  const Array<double> diagonal = field_diagonal(exec, A, A, kind, reference);
  // S goes without a hub's dense term of rank one, which the Krylov method makes up for.
  Matrix upper = filter(
      exec, A, [=, a = A.view(), hub = hub_length(A)] PLINTHOS_DEVICE(Index i, Index k) -> bool {
        const Index j = a.columns[k];
        return j == i ||
               (kind[i] == Kind::free && kind[j] == Kind::constraint && a.length(i) <= hub);
      });
  for_each(
      exec, "upper factor", A.rows,
      [u = upper.view(), d = diagonal.data(), to = upper.values.data()] PLINTHOS_DEVICE(Index i) {
        for (Index k = u.begin(i); k < u.end(i); ++k)
          to[k] = u.columns[k] == i ? 1 : -ratio(to[k], d[i]);
      });
  return upper;
}

}  // namespace

SchurApproximation approximate_schur(const Exec& exec, const Matrix& A, const Fields& fields,
                                     const Array<double>& reference) {
  const Phase phase(exec, "schur approximation");
  SchurApproximation schur;
  schur.upper = upper_factor(exec, A, fields.kinds.data(), reference.data());
  const Matrix lower = multiply(exec, A, schur.upper);  // [F *; B S]
  const Array<Kind> kinds = extend(exec, *lower.halo, fields.kinds);
  const Kind* kind = kinds.data();
  schur.fields = filter(
      exec, lower, [=, column = lower.columns.data()] PLINTHOS_DEVICE(Index i, Index k) -> bool {
        return kind[i] == kind[column[k]];
      });
  schur.diagonal = field_diagonal(exec, schur.fields, A, kind, reference.data());
  return schur;
}

Matrix node_norms(const Exec& exec, const SchurApproximation& schur, int node_size) {
  const Matrix& K = schur.fields;
  const Array<double> owned_scales = diagonal_power(exec, schur.diagonal, 1, -0.5);
  const Array<double> scales = extend(exec, *K.halo, owned_scales);
  Matrix scaled = K.with(K.same_pattern(exec, 1, 1));
  for_each(exec, "scale fields", K.rows,
           [a = K.view(), s = scales.data(), to = scaled.values.data()] PLINTHOS_DEVICE(Index i) {
             for (Index k = a.begin(i); k < a.end(i); ++k)
               to[k] = s[i] * a.values[k] * s[a.columns[k]];
           });
  Matrix nodes = regroup(exec, scaled, node_size);
  nodes.values = std::move(block_norms(exec, nodes).values);
  nodes.height = nodes.width = 1;
  return nodes;
}

Matrix field_prolongator(const Exec& exec, const SchurApproximation& schur, const Fields& fields,
                         const Matrix& nodes, const Aggregates& aggregates, double damping) {
  const int size = fields.node_size;
  Matrix blocks = membership(exec, nodes, aggregates, size, size);
  for_each(exec, "unit blocks", nodes.rows,
           [=, t = blocks.view(), kind = fields.kinds.data(),
            to = blocks.values.data()] PLINTHOS_DEVICE(Index i) {
             for (int e = 0; e < size * size * t.length(i); ++e) {
               to[Size{t.begin(i)} * size * size + e] =
                   e % (size + 1) == 0 && kind[i * size + e / size] != Kind::fixed ? 1 : 0;
             }
           });
  Matrix T = ungroup(exec, blocks);
  if (damping == 0) return T;
  // The ℓ1 sums overestimate the spectral radius of a typical field by about this much.
  constexpr double slack = 1.3;
  return smooth_prolongator(exec, schur.fields, schur.fields,
                            diagonal_power(exec, schur.diagonal, 1, -1, true), {std::move(T), {}},
                            damping * slack / l1_overweight, false);
}

}  // namespace plinthos::PLINTHOS_BACKEND
