#include "auxiliary/nodal_spaces.hpp"

#include "coarsening/reference_diagonal.hpp"
#include "comm/sums.hpp"
#include "sparse/components.hpp"
#include "sparse/filter.hpp"
#include "sparse/transpose.hpp"

namespace plinthos::PLINTHOS_BACKEND {
namespace {

/// A row is fixed if its other entries sum to less than this share of its diagonal one.
constexpr double fixed_coupling = 1e-12;

/// Without a mass term, the products are singular up to rounding. The first share, of the diagonal
/// itself, bounds what a cycle in floats makes of that. The second, of what the diagonal would be
/// without cancellation, outweighs the rounding errors of the product.
constexpr double own_shift = 1e-7;
constexpr double rounding_shift = 1e-15;

/// An edge is heavy if, on average over its ends, A·G has more than this share of its diagonal.
constexpr double heavy_share = 0.5;

/// Leaving out of A·G what is below this share of the diagonal changes a gradient correction's
/// energy by about that share. Most of A·G is then left out, unless the mass term is large.
constexpr double least_residual = 0.02;

/// `heavy` may be null. Of the gradients there are 0, 1 or 2.
Matrix interpolation(const Exec& exec, const Entities& entities, const Index* fixed,
                     const Index* heavy, int gradients) {
  const Matrix& V = entities.vertices;
  const int dimension = entities.dimension;
  Matrix Q = V.with(V.same_pattern(exec, 1, dimension + gradients));
  for_each(exec, "interpolation", V.rows,
           [=, v = V.view(), vectors = entities.vectors.data(),
            values = Q.values.data()] PLINTHOS_DEVICE(Index e) {
             const bool is_free = fixed[e] == 0;
             const bool is_light = is_free && (heavy == nullptr || heavy[e] == 0);
             for (Index k = v.begin(e); k < v.end(e); ++k) {
               double* q = values + Size{k} * (dimension + gradients);
               for (int d = 0; d < dimension; ++d)
                 q[d] = is_light ? vectors[Size{e} * dimension + d] / v.length(e) : 0;
               if (gradients > 0) q[dimension] = is_free ? v.values[k] : 0;
               if (gradients > 1) q[dimension + 1] = is_light ? v.values[k] : 0;
             }
           });
  return Q;
}

/// For each column of Q, 1 if it has an entry in a flagged row, and else 0; extended.
Array<Index> touching_columns(const Exec& exec, const ComponentMap& Q,
                              const Array<Index>& flagged_rows) {
  const Array<Index> rows = extend(exec, *Q.transposed.halo, flagged_rows);
  Array<Index> columns(exec, Q.matrix.halo->extended());
  for_each(
      exec, "touching columns", Q.transposed.rows,
      [qt = Q.transposed.view(), flag = rows.data(), to = columns.data()] PLINTHOS_DEVICE(Index j) {
        Index touches = 0;
        walk(
            Alone{}, qt.begin(j), qt.end(j), [&](Index k) { return flag[qt.columns[k]]; },
            [&](Index /*k*/, Index is_flagged) { touches |= is_flagged; });
        to[j] = touches;
      });
  Q.matrix.halo->update(exec, columns.data());
  return columns;
}

/// The curl's part of A·G cancels, so that its entry for an edge and one of its ends measures the
/// mass term there. That does not hold at the end of a fixed edge, whose column is no gradient.
Array<Index> find_heavy(const Exec& exec, const ComponentMap& Q, const Matrix& AQ,
                        const Array<double>& diagonal, int sign, const Array<Index>& fixed) {
  const Array<Index> at_boundary = touching_columns(exec, Q, fixed);
  Array<Index> heavy(exec, AQ.rows);
  for_each(exec, "find heavy edges", AQ.rows,
           [=, q = Q.matrix.view(), w = AQ.view(), of_q = Q.matrix.halo->numbering(),
            of_w = AQ.halo->numbering(), gradient = AQ.area() - 1, a = diagonal.data(),
            is_at_boundary = at_boundary.data(), to = heavy.data()] PLINTHOS_DEVICE(Index e) {
             double excess = 0;
             for (Index k = q.begin(e); k < q.end(e); ++k) {
               const double g = q.block(k)[gradient];
               if (g == 0 || is_at_boundary[q.columns[k]] != 0) continue;
               for (Index m = w.begin(e); m < w.end(e); ++m) {
                 if (of_w(w.columns[m]) == of_q(q.columns[k]))
                   excess += sign * w.block(m)[gradient] / g - heavy_share * a[e];
               }
             }
             to[e] = excess > 0 ? 1 : 0;
           });
  return heavy;
}

/// The rows of A·Q in which a gradient's entries are not all small. A row stays or goes whole,
/// since its entries cancel on a smooth potential.
Matrix gradient_residuals(const Exec& exec, const Matrix& AQ, const Entities& edges,
                          const Array<double>& diagonal) {
  Array<Index> is_kept(exec, AQ.rows);
  for_each(exec, "find gradient residuals", AQ.rows,
           [w = AQ.view(), g = edges.vertices.view(), first = edges.dimension, a = diagonal.data(),
            to = is_kept.data()] PLINTHOS_DEVICE(Index e) {
             double largest = 0;
             for (Index k = w.begin(e); k < w.end(e); ++k) {
               for (int d = first; d < w.width; ++d) largest = larger(largest, fabs(w.block(k)[d]));
             }
             const double unit = g.length(e) > 0 ? fabs(g.values[g.begin(e)]) : 1;
             to[e] = largest > least_residual * unit * a[e] ? 1 : 0;
           });
  return filter(exec, AQ, [keeps = is_kept.data()] PLINTHOS_DEVICE(Index e, Index /*k*/) -> bool {
    return keeps[e] != 0;
  });
}

bool any_flag(const Exec& exec, const Communicator& comm, const Array<Index>& flags) {
  return reduce_over_ranks<Largest, 1>(exec, comm, "any", flags.size(),
                                       [flag = flags.data()] PLINTHOS_DEVICE(Size i) {
                                         return Values<1>{{static_cast<double>(flag[i])}};
                                       })
             .at[0] > 0;
}

/// For each vertex and component, Σ_e q_ei²·|a_ee|.
Array<double> uncancelled_diagonal(const Exec& exec, const Matrix& Qt, const Matrix& A) {
  const Array<double> owned = reference_diagonal(exec, A);
  const Array<double> diagonal = extend(exec, *Qt.halo, owned);
  Array<double> sums(exec, Size{Qt.rows} * Qt.area());
  for_each(exec, "uncancelled diagonal", sums.size(),
           [q = Qt.view(), count = Qt.area(), a = diagonal.data(),
            to = sums.data()] PLINTHOS_DEVICE(Size item) {
             const auto i = static_cast<Index>(item / count);
             const auto d = static_cast<int>(item % count);
             double sum = 0;
             walk(
                 Alone{}, q.begin(i), q.end(i),
                 [&](Index k) { return square(q.block(k)[d]) * a[q.columns[k]]; },
                 [&](Index /*k*/, double term) { sum += term; });
             to[item] = sum;
           });
  return sums;
}

}  // namespace

ComponentMap::ComponentMap(const Exec& exec, Matrix components)
    : matrix(std::move(components)), transposed(transpose(exec, matrix)) {}

Array<Index> find_fixed(const Exec& exec, const Matrix& A) {
  Array<Index> fixed(exec, A.rows);
  for_each_lane(exec, "find fixed rows", A.rows, A.row_lanes(),
                [a = A.view(), to = fixed.data()] PLINTHOS_DEVICE(Index i, Group group) {
                  double excess = 0;
                  walk(
                      group, a.begin(i), a.end(i),
                      [=](Index k) { return pair_of(a.columns[k], fabs(a.values[k])); },
                      [&](Index /*k*/, Pair<Index, double> entry) {
                        excess += (entry.first == i ? -fixed_coupling : 1) * entry.second;
                      });
                  excess = group.sum(excess);
                  if (group.lane == 0) to[i] = excess <= 0 ? 1 : 0;
                });
  return fixed;
}

void drop_columns(const Exec& exec, Columns which, const Array<Index>& flagged_rows,
                  ComponentMap& Q) {
  const int count = Q.matrix.area();
  const Array<Index> touching = touching_columns(exec, Q, flagged_rows);
  const Index* touches = touching.data();
  const Index dropped = which == Columns::touching ? 1 : 0;
  for_each(
      exec, "drop rows", Q.transposed.rows,
      [=, qt = Q.transposed.view(), values = Q.transposed.values.data()] PLINTHOS_DEVICE(Index j) {
        for (Index k = qt.begin(j); k < qt.end(j) && touches[j] == dropped; ++k)
          values[Size{k} * count + count - 1] = 0;
      });
  for_each(exec, "drop columns", Q.matrix.entries(),
           [=, columns = Q.matrix.columns.data(),
            values = Q.matrix.values.data()] PLINTHOS_DEVICE(Index k) {
             if (touches[columns[k]] == dropped) values[Size{k} * count + count - 1] = 0;
           });
}

void regularise(const Exec& exec, const Matrix& Qt, const Matrix& A, int sign, Matrix& B) {
  const int count = B.area();
  const CsrView b = B.view();
  const Array<double> uncancelled = uncancelled_diagonal(exec, Qt, A);
  Array<double> diagonals(exec, Size{B.halo->extended()} * count);
  double* diagonal = diagonals.data();
  for_each(exec, "shift diagonal", uncancelled.size(),
           [=, m = uncancelled.data()] PLINTHOS_DEVICE(Size item) {
             const auto i = static_cast<Index>(item / count);
             const Index entry = b.find(i, i);
             const double energy = entry < 0 ? 0 : sign * b.block(entry)[item % count];
             diagonal[item] = energy > negligible * m[item] && m[item] > 0
                                  ? sign * ((1 + own_shift) * energy + rounding_shift * m[item])
                                  : 0;
           });
  B.halo->update(exec, diagonal, count);
  for_each_lane(exec, "regularise", B.rows, lanes_for(B.mean_length(), 1),
                [=, values = B.values.data()] PLINTHOS_DEVICE(Index i, Group group) {
                  for (Index k = b.begin(i) + group.lane; k < b.end(i); k += group.size) {
                    const Index j = b.columns[k];
                    for (int d = 0; d < count; ++d) {
                      const double own = diagonal[Size{i} * count + d];
                      const bool is_dropped = own == 0 || diagonal[Size{j} * count + d] == 0;
                      if (is_dropped || j == i) values[Size{k} * count + d] = is_dropped ? 0 : own;
                    }
                  }
                });
}

NodalSpaces NodalProducts::make(const Exec& exec, const Matrix& A, int sign,
                                const Entities& entities, Gradients gradients) {
  const Phase phase(exec, "nodal spaces");
  const Array<Index> fixed = find_fixed(exec, A);
  const bool has_gradients = gradients == Gradients::with;
  NodalSpaces spaces;
  ComponentMap& Q = spaces.Q;
  Q = {exec, interpolation(exec, entities, fixed.data(), nullptr, has_gradients ? 1 : 0)};
  multiply_components(exec, A, Q.matrix, half_product_);
  if (has_gradients) {
    const Array<double> diagonal = reference_diagonal(exec, A);
    const Array<Index> heavy = find_heavy(exec, Q, *half_product_, diagonal, sign, fixed);
    if (any_flag(exec, A.comm(), heavy)) {
      Q = {exec, interpolation(exec, entities, fixed.data(), heavy.data(), 2)};
      // Away from the heavy edges, G′ would only repeat G.
      drop_columns(exec, Columns::not_touching, heavy, Q);
      multiply_components(exec, A, Q.matrix, half_product_);
    }
    spaces.AQ.emplace(exec, gradient_residuals(exec, *half_product_, entities, diagonal));
  }
  const Phase restricting(exec, "R");
  multiply_components(exec, Q.transposed, *half_product_, product_);
  half_product_->values = {};
  spaces.product = product_->borrow();
  spaces.product.values = std::move(product_->values);
  regularise(exec, Q.transposed, A, sign, spaces.product);
  return spaces;
}

}  // namespace plinthos::PLINTHOS_BACKEND
