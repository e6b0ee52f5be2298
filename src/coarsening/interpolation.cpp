#include "coarsening/interpolation.hpp"

#include "coarsening/tally.hpp"
#include "exec/primitives.hpp"

namespace plinthos::PLINTHOS_BACKEND {
namespace {

/// A row's own aggregate and three others. More entries widen the coarse stencil for no gain.
constexpr int widest_row = 4;

/// The share of a row's strongest connection below which upwind interpolation ignores one.

constexpr double least_upwind_share = 0.25;

/// The best weight of the Jacobi step is ⅔ on a line, and rises with the number of neighbours that
/// share the weight. These two were fitted to the best weights of stencils in 2-D and 3-D.
constexpr double line_omega = 2.0 / 3;
constexpr double omega_intercept = 0.6;
constexpr double omega_per_neighbour = 0.035;

/// How one row averages its neighbours.
struct Blend {
  double omega;
  double leak;  ///< weight that goes to no neighbour, as at a Dirichlet boundary
};

struct ShortRow {
  Index columns[widest_row];
  double values[widest_row];

  PLINTHOS_INLINE void order(int a, int b) {
    if (columns[a] <= columns[b]) return;
    exchange(columns[a], columns[b]);
    exchange(values[a], values[b]);
  }
};

/// Row i of P, sorted, with largest_index in the unused columns. rule.weight(i, k) is the weight of
/// entry k; rule.blend(i, Σ weight, Σ weight²) finishes the row.
template <class Rule>
PLINTHOS_INLINE ShortRow interpolation_row(const CsrView& a, const Index* aggregate_of, Index i,
                                           const Rule& rule) {
  const Index own = aggregate_of[i];
  Tally<Index> tally;
  float to_own = 0;
  float lost = 0;
  float sum = 0;
  float squares = 0;
  const auto load = [&](Index k) { return pair_of(aggregate_of[a.columns[k]], rule.weight(i, k)); };
  walk(Alone{}, a.begin(i), own < 0 ? 0 : a.end(i), load,
       [&](Index /*k*/, Pair<Index, float> entry) {
         const auto [aggregate, weight] = entry;
         if (weight == 0) return;
         sum += weight;
         squares += weight * weight;
         if (aggregate == own) {
           to_own += weight;
         } else if (aggregate < 0) {
           lost += weight;
         } else {
           tally.add(aggregate, weight);
         }
       });
  const Blend blend = sum > 0 ? rule.blend(i, sum, squares) : Blend{0, 1};
  const double gain = blend.omega / (sum + blend.leak);

  ShortRow row{{own < 0 ? largest_index : own}, {1 - blend.omega + gain * to_own}};
  double kept = row.values[0];
  PLINTHOS_UNROLL
  for (int e = 1; e < widest_row; ++e) {
    const auto entry = tally.take_heaviest();
    row.columns[e] = entry.key < 0 ? largest_index : entry.key;
    row.values[e] = gain * entry.weight;
    kept += row.values[e];
  }
  // Keep the sum of the whole row: exactly 1 if nothing leaks, which singular matrices rely on.
  const double rescale = ratio(1 - gain * (blend.leak + lost), kept);
  PLINTHOS_UNROLL
  for (double& value : row.values) value *= rescale;
  row.order(0, 1);
  row.order(2, 3);
  row.order(0, 2);
  row.order(1, 3);
  row.order(1, 2);
  return row;
}

template <class Rule>
Matrix interpolate(const Exec& exec, const Matrix& A, const Aggregates& aggregates,
                   const Rule& rule) {
  const Index rows = A.rows;
  Matrix P{{rows, aggregates.halo->extended(), 1, 1, Array<Index>(exec, Size{rows} + 1), {}, {}},
           A.partition,
           aggregates.halo};
  Array<Index> padded_columns(exec, Size{rows} * widest_row);
  Array<double> padded_values(exec, Size{rows} * widest_row);
  Index* offset = P.offsets.data();
  Index* column = padded_columns.data();
  double* value = padded_values.data();
  for_each(exec, "interpolate", rows,
           [=, a = A.view(), of_node = aggregates.of_node.data()] PLINTHOS_DEVICE(Index i) {
             const ShortRow row = interpolation_row(a, of_node, i, rule);
             Index length = 0;
             PLINTHOS_UNROLL
             for (int e = 0; e < widest_row; ++e) {
               column[Size{i} * widest_row + e] = row.columns[e];
               value[Size{i} * widest_row + e] = row.values[e];
               length += row.columns[e] != largest_index ? 1 : 0;
             }
             offset[i] = length;
           });
  P.columns = Array<Index>(exec, counts_to_offsets(exec, P.offsets));
  P.values = Array<double>(exec, P.entries());
  for_each(exec, "compact", padded_columns.size(),
           [=, columns = P.columns.data(), values = P.values.data()] PLINTHOS_DEVICE(Size t) {
             const Index entry = offset[t / widest_row] + static_cast<Index>(t % widest_row);
             if (column[t] == largest_index) return;
             columns[entry] = column[t];
             values[entry] = value[t];
           });
  return P;
}

struct FilteredJacobi {
  Strength::View strength;
  const float* leaks;
  double least_share;
  double damping;

  PLINTHOS_INLINE float weight(Index i, Index k) const {
    const float w = strength.weights[k];
    return w * strength.units[i] >= tolerant(least_share) * strength.largest[i] ? w : 0;
  }

  PLINTHOS_INLINE Blend blend(Index i, double sum, double squares) const {
    const double neighbours = ratio(sum * sum, squares);
    const double omega =
        smaller(larger(omega_intercept + omega_per_neighbour * neighbours, line_omega), 1.0);
    return {damping * omega, leaks[i]};
  }
};

struct Upwind {
  CsrView norms;
  Strength::View strength;
  double damping;

  PLINTHOS_INLINE float weight(Index i, Index k) const {
    const double w = strength.weights[k] * strength.units[i];
    const double least = tolerant(least_upwind_share) *
                         smaller(strength.largest[i], strength.largest[norms.columns[k]]);
    return w > 0 && w >= least
               ? static_cast<float>(smaller(norms.values[k] / strength.units[i], 1e15))
               : 0;
  }

  // The unit of a row is the norm of its diagonal block.
  PLINTHOS_INLINE Blend blend(Index /*i*/, double sum, double /*squares*/) const {
    return {damping * line_omega * smaller(sum, 1.0), 0};
  }
};

}  // namespace

Matrix filtered_interpolation(const Exec& exec, const Matrix& A, const Strength& strength,
                              const Aggregates& aggregates, double least_share, double damping) {
  return interpolate(exec, A, aggregates,
                     FilteredJacobi{strength.view(), strength.leaks.data(), least_share, damping});
}

Matrix upwind_interpolation(const Exec& exec, const Matrix& norms, const Strength& strength,
                            const Aggregates& aggregates, double damping) {
  return interpolate(exec, norms, aggregates, Upwind{norms.view(), strength.view(), damping});
}

}  // namespace plinthos::PLINTHOS_BACKEND
