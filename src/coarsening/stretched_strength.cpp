#include "coarsening/stretched_strength.hpp"

#include "sparse/dense.hpp"
#include "sparse/filter.hpp"
#include "sparse/remote_rows.hpp"

namespace plinthos::PLINTHOS_BACKEND {
namespace {

/// A node follows those to which it has at least this share of its strongest coupling.
constexpr double followed_share = 0.3;
/// A positive entry below this share of its row's strongest coupling changes nothing that matters.
constexpr double least_positive_share = 0.02;
/// A mode whose pivot is below this share of its Gram diagonal depends on the earlier ones.
constexpr double least_pivot_share = 1e-11;

/// Reads the modes, or the identity in their absence.
struct ModeView {
  const double* values;
  int height;
  int count;

  PLINTHOS_INLINE double at(Index node, int r, int mode) const {
    if (values == nullptr) return r == mode ? 1 : 0;
    return values[(Size{node} * height + r) * count + mode];
  }
};

class ExtendedModes {
 public:
  ExtendedModes(const Exec& exec, const Matrix& A, const Modes& modes)
      : height_(A.height), count_(modes.are_given() ? modes.count : A.height) {
    if (modes.are_given()) values_ = extend(exec, *A.halo, modes.values, height_ * count_);
  }

  ModeView view() const { return {values_.data(), height_, count_}; }

 private:
  int height_;
  int count_;
  Array<double> values_;
};

/// Finds in A's rows the columns of a matrix that has more ghosts than A.
struct ColumnLookup {
  CsrView a;
  Numbering of_a;
  Index ghosts;
  Numbering of_other;

  PLINTHOS_INLINE Index find(Index row, Index column) const {
    if (column >= of_a.owned) {
      const GlobalIndex global = of_other(column);
      const Index ghost = lower_bound(of_a.ghosts, 0, ghosts, global);
      if (ghost == ghosts || of_a.ghosts[ghost] != global) return -1;
      column = of_a.owned + ghost;
    }
    return a.find(row, column);
  }
};

/// What positive entries cancel is summed in integers, whose order does not matter. They count this
/// share of the row's strongest coupling, and no term needs to be more than all of that.
constexpr double cancelled_unit = 0x1p-20;

/// Shares each positive a_ik out among the nodes that k follows and to which i has a negative
/// entry. Returns what each entry got.
Array<Index> cancel_positives(const Exec& exec, const Matrix& A, int sign, const Matrix& followed,
                              const Strength& strength) {
  const ColumnLookup lookup{A.view(), A.halo->numbering(), A.halo->ghost_count(),
                            followed.halo->numbering()};
  Array<Index> cancelled = zeros<Index>(exec, A.entries());
  for_each_lane(exec, "cancel positives", A.rows, lanes_for(A.mean_length(), 2),
                [=, f = followed.view(), s = strength.view(),
                 to = cancelled.data()] PLINTHOS_DEVICE(Index i, Group group) {
                  constexpr int held = 4;  // most nodes follow no more
                  const CsrView& a = lookup.a;
                  const double largest = s.largest[i];
                  const auto place_of = [&](Index e) {
                    const Index place = lookup.find(i, f.columns[e]);
                    return place >= 0 && sign * a.values[place] < 0 ? place : -1;
                  };
                  for (Index k = a.begin(i) + group.lane; k < a.end(i) && largest > 0;
                       k += group.size) {
                    const double positive = a.columns[k] != i ? sign * a.values[k] : 0;
                    if (positive <= least_positive_share * largest) continue;
                    const auto [begin, end] = f.span(a.columns[k]);
                    Index places[held];
                    double sum = 0;
                    PLINTHOS_UNROLL
                    for (int u = 0; u < held; ++u) {
                      places[u] = begin + u < end ? place_of(begin + u) : -1;
                      sum += places[u] >= 0 ? f.values[begin + u] : 0;
                    }
                    for (Index e = begin + held; e < end; ++e)
                      sum += place_of(e) >= 0 ? f.values[e] : 0;
                    const double per_value = ratio(positive, largest * sum);
                    const auto give = [&](Index e, Index place) {
                      if (place < 0) return;
                      const double share = smaller(per_value * f.values[e], 1.0);
                      // NOLINTNEXTLINE(bugprone-incorrect-roundings): the share is never negative
                      atomic_add(to + place, static_cast<Index>(share / cancelled_unit + 0.5));
                    };
                    PLINTHOS_UNROLL
                    for (int u = 0; u < held; ++u) give(begin + u, places[u]);
                    for (Index e = begin + held; e < end; ++e) give(e, place_of(e));
                  }
                });
  return cancelled;
}

/// Takes that off the weights, and finds each row's largest anew. A row that would cancel entirely
/// stays as it is.
void lessen_weights(const Exec& exec, const Matrix& A, const Array<Index>& cancelled,
                    Strength& strength) {
  for_each_lane(exec, "lessen weights", A.rows, A.row_lanes(),
                [a = A.view(), less = cancelled.data(), w = strength.weights.data(),
                 units = strength.units.data(),
                 largest = strength.largest.data()] PLINTHOS_DEVICE(Index i, Group group) {
                  const auto unit =
                      static_cast<float>(cancelled_unit * ratio(largest[i], units[i]));
                  const auto left = [=](Index k) {
                    const float weight = w[k] - unit * static_cast<float>(less[k]);
                    return weight > unit ? weight : 0;
                  };
                  float most = 0;
                  walk(group, a.begin(i), a.end(i), left,
                       [&](Index /*k*/, float weight) { most = larger(most, weight); });
                  most = group.max(most);
                  if (most == 0) return;
                  for (Index k = a.begin(i) + group.lane; k < a.end(i); k += group.size)
                    w[k] = left(k);
                  if (group.lane == 0) largest[i] = most * units[i];
                });
  A.halo->update(exec, strength.largest.data());
}

/// For each node the Cholesky factor of Σ B_jᵀ·B_j over the blocks that stay.
Array<double> kept_mode_factors(const Exec& exec, const Matrix& kept, ModeView modes) {
  const int count = modes.count;
  const int area = count * count;
  Array<double> factors(exec, Size{kept.rows} * area);
  double* factor = factors.data();
  for_each(exec, "gram of kept modes", factors.size(),
           [=, a = kept.view()] PLINTHOS_DEVICE(Size t) {
             const auto i = static_cast<Index>(t / area);
             const auto e = static_cast<int>(t % area);
             double sum = 0;
             for (Index k = a.begin(i); k < a.end(i); ++k) {
               for (int r = 0; r < modes.height; ++r)
                 sum += modes.at(a.columns[k], r, e / count) * modes.at(a.columns[k], r, e % count);
             }
             factor[t] = sum;
           });
  for_each(exec, "cholesky", kept.rows, [=] PLINTHOS_DEVICE(Index i) {
    double* gram = factor + Size{i} * area;
    cholesky(count, gram, [=](int k) { return least_pivot_share * gram[k * count + k]; });
  });
  return factors;
}

}  // namespace

Matrix translation_couplings(const Exec& exec, const Matrix& A, const Modes& modes) {
  const ExtendedModes extended(exec, A, modes);
  const ModeView b = extended.view();
  // Rigid-body modes begin with their translations: three of six, or two of three.
  const int translations = !modes.are_given() || b.count < 3 ? b.count : b.count < 6 ? 2 : 3;
  const Array<Index> rows = entry_rows(exec, A);
  Matrix traces = A.with(A.same_pattern(exec, 1, 1));
  for_each(
      exec, "translation couplings", A.entries(),
      [=, a = A.view(), row = rows.data(), to = traces.values.data()] PLINTHOS_DEVICE(Index k) {
        double sum = 0;
        for (int e = 0; e < b.height * b.height; ++e) {
          double overlap = 0;
          for (int mode = 0; mode < translations; ++mode)
            overlap += b.at(row[k], e / b.height, mode) * b.at(a.columns[k], e % b.height, mode);
          sum += overlap * a.block(k)[e];
        }
        to[k] = sum;
      });
  return traces;
}

Strength stretched_strength(const Exec& exec, const Matrix& A, const Array<double>& reference,
                            int sign) {
  Strength strength = definite_strength(exec, A, reference, sign);
  const Matrix own =
      filter(exec, A, [s = strength.view()] PLINTHOS_DEVICE(Index i, Index k) -> bool {
        return s.weights[k] * s.units[i] > tolerant(followed_share) * s.largest[i];
      });
  const Matrix followed = with_ghost_rows(exec, own, *A.halo);
  lessen_weights(exec, A, cancel_positives(exec, A, sign, followed, strength), strength);
  return strength;
}

Matrix filter_keeping_modes(const Exec& exec, const Matrix& A, const Strength& strength,
                            double least_share, const Modes& modes) {
  Matrix kept = filter(exec, A,
                       [=, s = strength.view(), column = A.columns.data()] PLINTHOS_DEVICE(
                           Index i, Index k) -> bool {
                         const double weight = s.weights[k] * s.units[i];
                         return column[k] == i ||
                                (weight > 0 && weight >= tolerant(least_share) * s.largest[i]);
                       });
  const ExtendedModes extended(exec, A, modes);
  const ModeView b = extended.view();
  const Array<double> factors = kept_mode_factors(exec, kept, b);
  for_each(exec, "correct kept blocks", A.scalar_rows(),
           [=, a = A.view(), f = kept.view(), factor = factors.data(),
            values = kept.values.data()] PLINTHOS_DEVICE(Size row) {
             const int size = b.height;
             const auto i = static_cast<Index>(row / size);
             const auto r = static_cast<int>(row % size);
             // lost = Σ A_ik·B_k over the blocks that go, and then times the Gram matrix's inverse.
             double lost[largest_block_size];
             for (int mode = 0; mode < b.count; ++mode) lost[mode] = 0;
             for (Index k = a.begin(i), next = f.begin(i); k < a.end(i); ++k) {
               const bool stays = next < f.end(i) && f.columns[next] == a.columns[k];
               next += stays ? 1 : 0;
               for (int c = 0; c < size && !stays; ++c) {
                 for (int mode = 0; mode < b.count; ++mode)
                   lost[mode] += a.block(k)[r * size + c] * b.at(a.columns[k], c, mode);
               }
             }
             const double* u = factor + Size{i} * b.count * b.count;
             divide_by_upper(b.count, u, lost);
             for (int m = b.count - 1; m >= 0; --m) {
               for (int n = m + 1; n < b.count; ++n) lost[m] -= u[m * b.count + n] * lost[n];
               lost[m] = ratio(lost[m], u[m * b.count + m]);
             }
             for (Index k = f.begin(i); k < f.end(i); ++k) {
               for (int c = 0; c < size; ++c) {
                 for (int mode = 0; mode < b.count; ++mode)
                   values[(Size{k} * size + r) * size + c] +=
                       lost[mode] * b.at(f.columns[k], c, mode);
               }
             }
           });
  return kept;
}

}  // namespace plinthos::PLINTHOS_BACKEND
