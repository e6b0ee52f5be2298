#include "coarsening/strength.hpp"

#include "exec/kernels.hpp"
#include "sparse/remote_rows.hpp"
#include "sparse/shape.hpp"

namespace plinthos::PLINTHOS_BACKEND {
namespace {

template <int B>
PLINTHOS_INLINE double frobenius_norm(Extent<B> size, const double* block) {
  if (B == 1) return fabs(*block);
  const Block<B, B> values(block);
  double most = 0;  // the squares themselves might overflow
  PLINTHOS_UNROLL
  for (int e = 0; e < size * size; ++e) most = larger(most, fabs(values[e]));
  const double per_most = ratio(1.0, most);
  double sum = 0;
  PLINTHOS_UNROLL
  for (int e = 0; e < size * size; ++e) sum += square(values[e] * per_most);
  return most * sqrt(sum);
}

/// The couplings with w_ij = max(weight(i, k), 0) for entry k, in units of unit(i). Their leaks are
/// what the negative ones outweigh the others by. The ghosts' largest are left to the caller.
template <class Unit, class Weight>
Strength weigh(const Exec& exec, const Matrix& A, bool has_leaks, const Unit& unit,
               const Weight& weight) {
  Strength strength{Array<float>(exec, A.entries()), Array<double>(exec, A.rows),
                    Array<double>(exec, A.halo->extended()),
                    Array<float>(exec, has_leaks ? A.rows : 0)};
  for_each_lane(
      exec, "weigh", A.rows, A.row_lanes(),
      [=, a = A.view(), w = strength.weights.data(), units = strength.units.data(),
       largest = strength.largest.data(),
       leaks = strength.leaks.data()] PLINTHOS_DEVICE(Index i, Group group) {
        const double row_unit = unit(i);
        const double per_unit = ratio(1.0, row_unit);
        float most = 0;
        double sum = 0;
        walk(
            group, a.begin(i), a.end(i),
            [=](Index k) { return pair_of(a.columns[k], weight(i, k)); },
            [&](Index k, auto entry) {  // nvcc 12.0 crashes if the type is named
              const auto relative = static_cast<float>(
                  entry.first == i ? 0 : smaller(larger(entry.second, 0.0) * per_unit, 1e15));
              sum += entry.second;
              w[k] = relative;
              most = larger(most, relative);
            });
        most = group.max(most);
        if (has_leaks) sum = group.sum(sum);
        if (group.lane > 0) return;
        if (has_leaks) leaks[i] = static_cast<float>(larger(-sum, 0.0) * per_unit);
        units[i] = row_unit;
        largest[i] = most * row_unit;
      });
  return strength;
}

template <int B>
Strength weigh_definite(const Exec& exec, const Matrix& A, const double* reference, int sign,
                        Extent<B> size) {
  const double* values = A.values.data();
  return weigh(
      exec, A, B == 1,
      [=] PLINTHOS_DEVICE(Index i) -> double {
        double sum = 0;
        for (int r = 0; r < size; ++r) sum += reference[Size{i} * size + r];
        return sum;
      },
      [=] PLINTHOS_DEVICE(Index, Index k) -> double {
        return B == 1 ? -sign * values[k] : frobenius_norm(size, values + Size{k} * size * size);
      });
}

template <int B>
void fill_norms(const Exec& exec, const Matrix& A, Extent<B> size, double* norms) {
  for_each(exec, "block norms", A.entries(),
           [=, values = A.values.data()] PLINTHOS_DEVICE(Index k) {
             norms[k] = frobenius_norm(size, values + Size{k} * size * size);
           });
}

}  // namespace

Strength definite_strength(const Exec& exec, const Matrix& A, const Array<double>& reference,
                           int sign) {
  Strength strength;
  with_shape([&](auto size) { strength = weigh_definite(exec, A, reference.data(), sign, size); },
             SquareShapes{}, A.height);
  A.halo->update(exec, strength.largest.data());
  return strength;
}

Array<float> leaks_of(const Exec& exec, const Matrix& A, const Array<double>& reference, int sign) {
  return weigh_definite(exec, A, reference.data(), sign, Extent<1>{1}).leaks;
}

Matrix block_norms(const Exec& exec, const Matrix& A) {
  Matrix norms = A.with(A.same_pattern(exec, 1, 1));
  with_shape([&](auto size) { fill_norms(exec, A, size, norms.values.data()); }, SquareShapes{},
             A.height);
  return norms;
}

Strength two_way_strength(const Exec& exec, const Matrix& norms) {
  const Matrix extended = with_ghost_rows(exec, norms, *norms.halo);
  const CsrView n = norms.view();
  const CsrView mirror = extended.view();
  Strength strength = weigh(
      exec, norms, false,
      [=] PLINTHOS_DEVICE(Index i) -> double {
        const Index diagonal = n.find(i, i);
        double unit = diagonal < 0 ? 0 : n.values[diagonal];
        for (Index k = n.begin(i); unit == 0 && k < n.end(i); ++k) unit = n.values[k];
        return unit;
      },
      [=] PLINTHOS_DEVICE(Index i, Index k) -> double {
        const Index back = mirror.find(n.columns[k], i);
        return n.values[k] + (back < 0 ? 0 : mirror.values[back]);
      });
  norms.halo->update(exec, strength.largest.data());
  return strength;
}

Graph strong_couplings(const Exec& exec, const Matrix& A, const Strength& strength,
                       double threshold) {
  Graph graph{A.offsets.data(), Array<Index>(exec, A.rows), Array<Index>(exec, A.entries())};
  for_each_lane(exec, "strong couplings", A.rows, A.row_lanes(),
                [share = tolerant(threshold), a = A.view(), w = strength.weights.data(),
                 units = strength.units.data(), largest = strength.largest.data(),
                 degrees = graph.degrees.data(),
                 neighbours = graph.neighbours.data()] PLINTHOS_DEVICE(Index i, Group group) {
                  const Index begin = a.begin(i);
                  const Index end = a.end(i);
                  const double unit = units[i];
                  const double own_largest = largest[i];
                  Index degree = 0;
                  constexpr int batch = is_gpu ? 4 : 1;  // loads in flight
                  for (Index first = begin + group.lane; group.any_in_warp(first < end);
                       first += batch * group.size) {
                    Index strong[batch];
                    PLINTHOS_UNROLL
                    for (int u = 0; u < batch; ++u) {
                      const Index k = first + u * group.size;
                      const double weight = k < end ? w[k] * unit : 0;
                      const Index j = k < end ? a.columns[k] : i;
                      strong[u] =
                          weight >= share * larger(own_largest, largest[j]) && weight > 0 ? j : -1;
                    }
                    PLINTHOS_UNROLL
                    for (const Index j : strong) {
                      const Index place = group.append(j >= 0, degree);
                      if (j >= 0) neighbours[begin + place] = j;
                    }
                  }
                  if (group.lane == 0) degrees[i] = degree;
                });
  return graph;
}

}  // namespace plinthos::PLINTHOS_BACKEND
