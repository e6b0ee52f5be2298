#include "coarsening/aggregates.hpp"
#include "coarsening/embedded_space.hpp"
#include "comm/sums.hpp"
#include "exec/primitives.hpp"
#include "sparse/filter.hpp"
#include "sparse/fixed_rows.hpp"

namespace plinthos::PLINTHOS_BACKEND {
namespace {

/// A link has at least this share of its block's largest coupling. An unknown that is not on the
/// shared face has only far smaller ones.
constexpr double least_link_share = 0.15;
/// Only the unknowns on a face have links across it: at most three quarters, and all of a vector
/// field.
constexpr double largest_linked_share = 0.8;
/// The elements around a vertex are at most this many faces apart on any usable mesh.
constexpr int most_rounds = 24;
/// Even cubic triangles have fewer than this share of their unknowns when they are continuous.
constexpr double largest_coarse_share = 0.7;

/// For each block and each of its rows, the unknown of the other element to which that row has the
/// largest negative entry of both its row and its column, after scaling by the diagonal; or −1.
Array<Index> find_links(const Exec& exec, const Problem& problem) {
  const Matrix& A = problem.A;
  const int size = A.height;
  const Array<double> owned_scales = diagonal_power(exec, problem.reference, 1, -0.5);
  const Array<double> scales = extend(exec, *A.halo, owned_scales, size);
  const Array<Index> rows = entry_rows(exec, A);
  Array<Index> links(exec, Size{A.entries()} * size);
  for_each(exec, "find links", links.size(),
           [=, a = A.view(), sign = problem.sign, row = rows.data(), scale = scales.data(),
            link = links.data()] PLINTHOS_DEVICE(Size t) {
             const auto k = static_cast<Index>(t / size);
             const auto own = static_cast<int>(t % size);
             const Index i = row[k];
             const Index j = a.columns[k];
             const auto weight = [&](int r, int c) {
               return -sign * a.block(k)[r * size + c] * scale[i * size + r] * scale[j * size + c];
             };
             Candidate best{0, -1};
             for (int c = 0; c < size && i != j; ++c) best = best.best_of({weight(own, c), c});
             bool is_link = best.position >= 0;
             for (int r = 0; r < size && is_link; ++r) {
               is_link = weight(r, best.position) <= best.value;
               for (int c = 0; c < size; ++c)
                 is_link = is_link && least_link_share * weight(r, c) < best.value;
             }
             link[t] = is_link ? j * size + best.position : -1;
           });
  return links;
}

bool has_inner_unknowns(const Exec& exec, const Matrix& A, const Array<Index>& links) {
  const auto linked = reduce_over_ranks<Sum, 1>(exec, A.comm(), "count links", links.size(),
                                                [link = links.data()] PLINTHOS_DEVICE(Size t) {
                                                  return Values<1>{{link[t] >= 0 ? 1.0 : 0.0}};
                                                });
  const Size places = A.comm().reduce(links.size() - A.scalar_rows(), Reduction::sum);
  return linked.at[0] <= largest_linked_share * static_cast<double>(places);
}

/// Gives each unknown the least number that it can reach by links. Nothing, if that does not
/// settle.
std::optional<Array<GlobalIndex>> label_points(const Exec& exec, const Matrix& A,
                                               const Array<Index>& links) {
  const int size = A.height;
  Array<GlobalIndex> labels(exec, Size{A.halo->extended()} * size);
  Array<GlobalIndex> next(exec, labels.size());
  for_each(exec, "number", A.scalar_rows(),
           [first = A.partition.first() * size, label = labels.data()] PLINTHOS_DEVICE(Size row) {
             label[row] = first + row;
           });
  for (int round = 0; round < most_rounds; ++round) {
    A.halo->update(exec, labels.data(), size);
    const auto changed = reduce_over_ranks<Largest, 1>(
        exec, A.comm(), "spread labels", A.scalar_rows(),
        [=, a = A.view(), link = links.data(), label = labels.data(),
         to = next.data()] PLINTHOS_DEVICE(Size row) {
          const auto i = static_cast<Index>(row / size);
          GlobalIndex least = label[row];
          walk(
              Alone{}, a.begin(i), a.end(i),
              [&](Index k) {
                const Index other = link[Size{k} * size + row % size];
                return label[other < 0 ? row : other];
              },
              [&](Index /*k*/, GlobalIndex theirs) { least = smaller(least, theirs); });
          to[row] = least;
          return Values<1>{{least != label[row] ? 1.0 : 0.0}};
        });
    if (changed.at[0] == 0) return labels;
    labels.swap(next);
  }
  return {};
}

/// A block row has a unit column for each of its unknowns. Nothing, if two of them are at one
/// point.
std::optional<Matrix> element_rows(const Exec& exec, const Matrix& A, const Aggregates& points) {
  const int size = A.height;
  const auto entries = static_cast<Index>(A.scalar_rows());
  Csr P{A.rows, points.halo->extended(), size, 1, {}, {}, {}};
  P.offsets = Array<Index>(exec, Size{A.rows} + 1);
  P.columns = Array<Index>(exec, entries);
  P.values = zeros<double>(exec, Size{entries} * size);
  for_each(exec, "offsets", A.rows + 1,
           [=, offset = P.offsets.data()] PLINTHOS_DEVICE(Index i) { offset[i] = i * size; });
  const auto repeats = reduce_over_ranks<Largest, 1>(
      exec, A.comm(), "element rows", entries,
      [=, point = points.of_node.data(), column = P.columns.data(),
       value = P.values.data()] PLINTHOS_DEVICE(Size row) {
        const Size first = row - row % size;
        const Index before = rank_among(point + first, size, point[row]);
        if (rank_among(point + first, size, point[row] + 1) > before + 1) return Values<1>{{1}};
        column[first + before] = point[row];
        value[(first + before) * size + row % size] = 1;
        return Values<1>{{0}};
      });
  if (repeats.at[0] > 0) return {};
  return Matrix{std::move(P), A.partition, points.halo};
}

}  // namespace

std::optional<EmbeddedSpace> find_continuous_space(const Exec& exec, const Problem& problem) {
  const Phase phase(exec, "continuous space");
  const Matrix& A = problem.A;
  const Array<Index> links = find_links(exec, problem);
  if (!has_inner_unknowns(exec, A, links)) return {};
  const auto labels = label_points(exec, A, links);
  if (!labels) return {};
  const Aggregates points =
      number_aggregates(exec, A.partition.rescaled(A.height, 1),
                        Array<GlobalIndex>::borrow(labels->data(), A.scalar_rows()));
  // Too few points are the components of a vector field, each linked all over a small mesh.
  const auto share = static_cast<double>(points.total()) / static_cast<double>(A.global_unknowns());
  if (share > largest_coarse_share || points.total() <= A.height) return {};
  std::optional<Matrix> P = element_rows(exec, A, points);
  if (!P) return {};
  clear_rows(exec, problem.fixed_rows, *P);
  return EmbeddedSpace{std::move(*P), {}};
}

}  // namespace plinthos::PLINTHOS_BACKEND
