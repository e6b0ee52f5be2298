#include "auxiliary/nodal_transfer.hpp"

#include "exec/kernels.hpp"
#include "sparse/vectors.hpp"

namespace plinthos::PLINTHOS_BACKEND {
namespace {

/// The axes of Π, or the two gradients.
constexpr int most_in_a_transfer = 3;

using Weights = NodalTransfer::Weights;

/// Null factors stand for ones. Those of the columns are extended.
struct Multipliers {
  const double* rows;
  const double* columns;
  double all;
};

template <class V>
void fill_weights(const Exec& exec, const Matrix& M, ComponentRange range, Multipliers by, V* to) {
  for_each_lane(
      exec, "transfer weights", M.rows, lanes_for(M.mean_length(), 1),
      [=, m = M.view()] PLINTHOS_DEVICE(Index i, Group group) {
        const double of_row = by.all * (by.rows != nullptr ? by.rows[i] : 1);
        for (Index k = m.begin(i) + group.lane; k < m.end(i); k += group.size) {
          const double factor = of_row * (by.columns != nullptr ? by.columns[m.columns[k]] : 1);
          for (int d = 0; d < range.count; ++d)
            to[Size{k} * range.count + d] = static_cast<V>(factor * m.block(k)[range.first + d]);
        }
      });
}

Weights weights_of(const Exec& exec, const Matrix& M, ComponentRange range, Multipliers by,
                   bool is_double) {
  Weights weights;
  weights.pattern = {
      M.rows, M.column_count, 1, 1, copy_of(exec, M.offsets), copy_of(exec, M.columns), {}};
  weights.halo = M.halo;
  weights.storage = WorkVector(exec, Size{M.entries()} * range.count, is_double);
  const Vector values = weights.storage.view();
  with_entry_type(
      values, [&](auto entry) { fill_weights(exec, M, range, by, values.as<decltype(entry)>()); });
  weights.values = values;
  return weights;
}

/// A vector's owned items and its ghosts', which lie apart.
template <class T>
struct Extended {
  const T* owned_items;
  const T* ghost_items;
  Index owned;
  int stride;

  constexpr const T* at(Index j) const {
    return j < owned ? owned_items + Size{j} * stride : ghost_items + Size{j - owned} * stride;
  }
};

template <class T>
Extended<T> with_ghosts(const Exec& exec, const Halo& halo, const T* items, int stride) {
  halo.start(exec, items, stride * Size{sizeof(T)});
  return {items, static_cast<const T*>(halo.finish(exec)), halo.owned(), stride};
}

template <class V>
void restrict_typed(const Exec& exec, const Weights& R, int count, const V* r, NodalVector rhs,
                    bool adds) {
  const Extended<V> residual = with_ghosts(exec, *R.halo, r, 1);
  for_each_lane(
      exec, "to vertices", R.pattern.rows, R.pattern.row_lanes(),
      [=, q = R.pattern.view(), w = R.values.as<V>()] PLINTHOS_DEVICE(Index i, Group group) {
        double sums[most_in_a_transfer] = {};
        walk(
            group, q.begin(i), q.end(i), [&](Index k) { return *residual.at(q.columns[k]); },
            [&](Index k, double value) {
              PLINTHOS_UNROLL
              for (int d = 0; d < most_in_a_transfer; ++d) {
                if (d < count) sums[d] += w[Size{k} * count + d] * value;
              }
            });
        PLINTHOS_UNROLL
        for (int d = 0; d < most_in_a_transfer; ++d) {
          if (d >= count) break;
          const double sum = group.sum(sums[d]);
          double* to = rhs.values + Size{i} * rhs.stride + rhs.first + d;
          if (group.lane == 0) *to = adds ? *to + sum : sum;
        }
      });
}

template <class V>
void prolong_typed(const Exec& exec, const Weights& P, int count, double gain, NodalVector y,
                   V* x) {
  const Extended<double> nodal = with_ghosts<double>(exec, *P.halo, y.values, y.stride);
  for_each(exec, "from vertices", P.pattern.rows,
           [=, q = P.pattern.view(), w = P.values.as<V>()] PLINTHOS_DEVICE(Index e) {
             double sum = 0;
             for (Index k = q.begin(e); k < q.end(e); ++k) {
               const double* at_vertex = nodal.at(q.columns[k]) + y.first;
               PLINTHOS_UNROLL
               for (int d = 0; d < most_in_a_transfer; ++d) {
                 if (d < count) sum += w[Size{k} * count + d] * at_vertex[d];
               }
             }
             if (q.length(e) > 0) x[e] += static_cast<V>(gain * (gain * sum));
           });
}

}  // namespace

// Both sets of weights are over the gain, which brings them near one whatever the matrix's units.
NodalTransfer::NodalTransfer(const Exec& exec, const ComponentMap& Q, ComponentRange components,
                             VectorScaling scaling, bool is_double, int stride)
    : exec_(exec), count_(components.count), gain_(scaling.gain) {
  const bool is_scaled = scaling.before != nullptr;
  const Matrix& Qt = Q.transposed;
  const Array<double> before =
      is_scaled ? extend(exec, *Qt.halo, *scaling.before) : Array<double>();
  restriction_ = weights_of(exec, Qt, components, {nullptr, before.data(), 1 / gain_}, is_double);
  prolongation_ =
      weights_of(exec, Q.matrix, components,
                 {is_scaled ? scaling.after->data() : nullptr, nullptr, 1 / gain_}, is_double);
  restriction_.halo->reserve(exec, sizeof(double));
  prolongation_.halo->reserve(exec, stride * Size{sizeof(double)});
}

void NodalTransfer::restrict_to(ConstVector r, NodalVector rhs) const {
  with_entry_type(r, [&](auto entry) {
    restrict_typed(exec_, restriction_, count_, r.as<decltype(entry)>(), rhs, /*adds=*/false);
  });
}

void NodalTransfer::add_to(ConstVector r, NodalVector rhs) const {
  with_entry_type(r, [&](auto entry) {
    restrict_typed(exec_, restriction_, count_, r.as<decltype(entry)>(), rhs, /*adds=*/true);
  });
}

void NodalTransfer::add_from(NodalVector y, Vector x) const {
  with_entry_type(x, [&](auto entry) {
    prolong_typed(exec_, prolongation_, count_, gain_, y, x.as<decltype(entry)>());
  });
}

}  // namespace plinthos::PLINTHOS_BACKEND
