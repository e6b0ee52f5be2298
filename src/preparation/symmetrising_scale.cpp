#include "preparation/symmetrising_scale.hpp"

#include "comm/sums.hpp"
#include "exec/primitives.hpp"
#include "sparse/packed.hpp"

namespace plinthos::PLINTHOS_BACKEND {
namespace {

/// The least a_ij·a_ji / (a_ii·a_jj) of an edge. The forest first takes the edges whose ratio is
/// accurate, and then those that alone join two weakly coupled fields. Rounding noise is below
/// both.
constexpr double least_weights[] = {1e-6, 1e-14};

/// Around a cycle the ratios must cancel to this share. Those of a swirling flow cancel to about
/// its cell size, which is more on any mesh that fits a machine.
constexpr double largest_cycle_defect = 1e-4;
/// Each cycle counts as at least this long, for where all ratios are one but for rounding.
constexpr double shortest_cycle = 1e-2;
constexpr int sampled_cycles = 512;
constexpr Index longest_search = 256;

/// No change of units spans more than 10³⁰. Convection with a constant wind can, and is better left
/// as it is.
constexpr double largest_log_range = 69;

struct Edges {
  ScalarEntries a;
  double least_weight;

  /// log(d_i / d_j), or NaN if there is no edge. Row i must be owned.
  PLINTHOS_INLINE double log_ratio(Index i, Index j, double value) const {
    if (i == j || value == 0) return NAN;
    const double back = a.at(j, i);
    const bool is_edge = value / a.diagonal(i) * (back / a.diagonal(j)) > least_weight;
    return is_edge ? log(fabs(value / back)) : NAN;
  }

  PLINTHOS_INLINE double among_owned(Index i, Index j) const {
    return i < a.owned && j < a.owned ? log_ratio(i, j, a.at(i, j)) : NAN;
  }
};

/// Samples cycles i → j → m → k → i on each rank. Where none is found, nothing speaks against it.
bool ratios_cancel(const Exec& exec, const Matrix& A, const Edges& edges) {
  const auto sums = reduce_over_ranks<Sum, 2>(
      exec, A.comm(), "sample cycles", A.rows > 0 ? sampled_cycles : 0,
      [=] PLINTHOS_DEVICE(Size t) {
        const ScalarEntries& a = edges.a;
        const auto i = static_cast<Index>(scramble(3 * t) % a.owned);
        const Index j = a.entry(i, scramble(3 * t + 1) % a.length(i)).first;
        const Index k = a.entry(i, scramble(3 * t + 2) % a.length(i)).first;
        const double out = edges.among_owned(i, j);
        const double back = edges.among_owned(k, i);
        const bool can_close = j != k && out == out && back == back;
        for (Index e = 0; can_close && e < smaller(a.length(j), longest_search); ++e) {
          const Index m = a.entry(j, e).first;
          const double across = m == i ? NAN : edges.among_owned(j, m);
          const double on = m == k || across != across ? 0 : edges.among_owned(m, k);
          if (across != across || on != on) continue;
          return Values<2>{{fabs(out + across + on + back),
                            fabs(out) + fabs(across) + fabs(on) + fabs(back) + shortest_cycle}};
        }
        return Values<2>{};
      });
  return sums.at[0] <= largest_cycle_defect * sums.at[1];
}

/// An unknown's place in the forest. Those with one label have consistent scales.
struct Place {
  GlobalIndex label;
  double log_scale;
};

/// How a tree joins a neighbour with a larger label. It is its own parent if that is another
/// rank's.
struct Hook {
  GlobalIndex label;
  double shift;
  Index parent;
};

/// Returns whether any hook on this rank moved.
bool jump_pointers(const Exec& exec, Array<Hook>& hooks) {
  Array<Hook> jumped(exec, hooks.size());
  const auto moved =
      reduce_to_host<Largest, 1>(exec, "jump pointers", hooks.size(),
                                 [from = hooks.data(), to = jumped.data()] PLINTHOS_DEVICE(Size i) {
                                   Hook hook = from[i];
                                   const Hook above = from[hook.parent];
                                   const bool moves = above.parent != hook.parent;
                                   if (moves)
                                     hook = {above.label, hook.shift + above.shift, above.parent};
                                   to[i] = hook;
                                   return Values<1>{{moves ? 1.0 : 0.0}};
                                 });
  hooks = std::move(jumped);
  return moved.at[0] > 0;
}

/// Hooks each tree that has a neighbour with a larger label. Returns whether there was any.
bool merge_trees(const Exec& exec, const Matrix& A, const Edges& edges, Array<Place>& places,
                 Array<Index>& roots) {
  const Index rows = edges.a.owned;
  Place* place = places.data();
  Index* root = roots.data();
  A.halo->update(exec, place, A.height);
  Array<Hook> offers(exec, rows);
  Array<Index> speakers(exec, rows);  // for each root, the unknown whose offer it takes
  exec.queue_fill(speakers.data(), 0xff, speakers.bytes());
  Hook* offer = offers.data();
  Index* speaker = speakers.data();
  for_each(exec, "offer hooks", rows, [=] PLINTHOS_DEVICE(Index i) {
    Hook best{place[i].label, 0, root[i]};
    for (Index e = edges.a.length(i) - 1; e >= 0; --e) {
      const auto [j, value] = edges.a.entry(i, e);
      const double step = place[j].label > best.label ? edges.log_ratio(i, j, value) : NAN;
      if (step != step) continue;
      best = {place[j].label, place[j].log_scale + step - place[i].log_scale,
              root[j < rows ? j : i]};
    }
    offer[i] = best;
    if (best.label > place[i].label) atomic_max(speaker + root[i], i);
  });
  const auto has_speaker = [=] PLINTHOS_DEVICE(Size i) { return speaker[i] >= 0; };
  if (!A.comm().any(find_first(exec, rows, has_speaker) >= 0)) return false;

  Array<Hook> hooks(exec, rows);
  for_each(exec, "hook trees", rows, [=, hook = hooks.data()] PLINTHOS_DEVICE(Index i) {
    hook[i] = speaker[i] >= 0 ? offer[speaker[i]] : Hook{place[i].label, 0, i};
  });
  while (jump_pointers(exec, hooks)) {
  }
  for_each(exec, "merge trees", rows, [=, hook = hooks.data()] PLINTHOS_DEVICE(Index i) {
    const Hook own = hook[root[i]];
    const Hook top = hook[own.parent];
    place[i] = {top.label,
                place[i].log_scale + top.shift + (own.parent == root[i] ? 0 : own.shift)};
    root[i] = own.parent;
  });
  return true;
}

/// D, with the signs of the diagonal. A lone unknown gets 1.
std::optional<Array<double>> forest_scales(const Exec& exec, const Matrix& A,
                                           const ScalarEntries& a) {
  Array<Place> places(exec, Size{A.halo->extended()} * A.height);
  Array<Index> roots(exec, a.owned);
  Place* place = places.data();
  for_each(
      exec, "plant trees", a.owned,
      [=, first = A.partition.first() * A.height, root = roots.data()] PLINTHOS_DEVICE(Index i) {
        place[i] = {first + i, 0};
        root[i] = i;
      });
  for (const double least_weight : least_weights) {
    while (merge_trees(exec, A, {a, least_weight}, places, roots)) {
    }
  }
  const auto range = reduce_over_ranks<Largest, 2>(
      exec, A.comm(), "scale range", a.owned, [=] PLINTHOS_DEVICE(Size i) {
        return Values<2>{{larger(place[i].log_scale, 0.0), larger(-place[i].log_scale, 0.0)}};
      });
  if (range.at[0] + range.at[1] > largest_log_range) return {};
  Array<double> scales(exec, a.owned);
  for_each(exec, "scales", a.owned, [=, d = scales.data()] PLINTHOS_DEVICE(Index i) {
    bool is_lone = true;
    for (Index e = 0; is_lone && e < a.length(i); ++e)
      is_lone = a.entry(i, e).first == i || a.entry(i, e).second == 0;
    d[i] = is_lone ? 1 : copysign(exp(place[i].log_scale), a.diagonal(i));
  });
  return scales;
}

/// How far the first mode, or else a constant, is from the nullspace of A·diag(d), row by row and
/// relative to the diagonal. A null d stands for ones.
double mode_defect(const Exec& exec, const Matrix& A, const ScalarEntries& a, const Modes& modes,
                   const double* d) {
  Array<double> mode(exec, a.owned);
  Array<double> image(exec, a.owned);
  for_each(exec, "first mode", a.owned,
           [=, count = modes.count, given = modes.values.data(),
            v = mode.data()] PLINTHOS_DEVICE(Index i) {
             v[i] = (count > 0 ? given[Size{i} * count] : 1) * (d != nullptr ? d[i] : 1);
           });
  const PackedMatrix packed = pack_plainly(exec, A);
  A.comm().checkpoint();
  apply(exec, packed, mode.data(), image.data());
  return reduce_over_ranks<Sum, 1>(exec, A.comm(), "mode defect", a.owned,
                                   [=, y = image.data()] PLINTHOS_DEVICE(Size i) {
                                     const double own = a.diagonal(static_cast<Index>(i)) *
                                                        (d != nullptr ? d[i] : 1);
                                     return Values<1>{{fabs(y[i] / own)}};
                                   })
      .at[0];
}

}  // namespace

std::optional<SymmetrisingScale> find_symmetrising_scale(const Exec& exec, const Matrix& A,
                                                         const ScalarEntries& entries,
                                                         const Modes& modes, ScaledSide side) {
  const Phase phase(exec, "symmetrising scale");
  if (!ratios_cancel(exec, A, {entries, least_weights[0]})) return {};
  std::optional<Array<double>> d = forest_scales(exec, A, entries);
  if (!d) return {};
  if (side == ScaledSide::either) {
    const double as_rows = mode_defect(exec, A, entries, modes, nullptr);
    const double as_columns = mode_defect(exec, A, entries, modes, d->data());
    if (as_columns < as_rows) return SymmetrisingScale{std::move(*d), false};
  }
  return SymmetrisingScale{diagonal_power(exec, *d, 1, -1, true), true};
}

Matrix scaled(const Exec& exec, const Matrix& A, const SymmetrisingScale& scale) {
  const Array<double> factors = extend(exec, *A.halo, scale.factors, A.height);
  Matrix result = A.with(A.same_pattern(exec, A.height, A.width));
  for_each_lane(
      exec, "scale matrix", A.rows, lanes_for(A.mean_length() * A.area(), 4),
      [a = A.view(), is_of_rows = scale.is_of_rows, factor = factors.data(),
       to = result.values.data()] PLINTHOS_DEVICE(Index i, Group group) {
        const int size = a.height;
        const Size end = Size{a.end(i)} * size * size;
        for (Size t = Size{a.begin(i)} * size * size + group.lane; t < end; t += group.size) {
          const Size unknown = is_of_rows ? i * size + t / size % size
                                          : a.columns[t / (size * size)] * size + t % size;
          to[t] = factor[unknown] * a.values[t];
        }
      });
  return result;
}

}  // namespace plinthos::PLINTHOS_BACKEND
