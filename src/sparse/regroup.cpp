#include "sparse/regroup.hpp"

#include <optional>

#include "exec/primitives.hpp"
#include "sparse/pattern.hpp"
#include "sparse/shape.hpp"

namespace plinthos::PLINTHOS_BACKEND {
namespace {

SharedHalo grouped_halo(const Exec& exec, const Halo& old, const Partition& groups, int factor) {
  Array<GlobalIndex> ghosts(exec, old.ghost_count());
  for_each(exec, "group ghosts", old.ghost_count(),
           [=, from = old.ghosts().data(), to = ghosts.data()] PLINTHOS_DEVICE(Index k) {
             to[k] = from[k] / factor;
           });
  return std::make_shared<Halo>(exec, groups, ghosts);
}

/// The pattern that takes each column of `old` to the column of `grouped` that holds it.
Csr column_grouping(const Exec& exec, const Halo& old, const Halo& grouped, int factor) {
  const Index count = old.extended();
  Csr Q{count,
        grouped.extended(),
        1,
        1,
        Array<Index>(exec, Size{count} + 1),
        Array<Index>(exec, count),
        {}};
  for_each(exec, "group columns", count + 1,
           [=, global = old.numbering(), to = grouped.numbering(), ghosts = grouped.ghost_count(),
            offset = Q.offsets.data(), column = Q.columns.data()] PLINTHOS_DEVICE(Index j) {
             offset[j] = j;
             if (j == count) return;
             column[j] = j < global.owned
                             ? j / factor
                             : to.owned + lower_bound(to.ghosts, 0, ghosts, global(j) / factor);
           });
  return Q;
}

/// The pattern whose rows are `factor` of A's, end to end.
Csr joined_rows(const Exec& exec, const Csr& A, int factor) {
  const Index rows = A.rows / factor;
  Csr joined{rows, A.column_count, 1, 1, Array<Index>(exec, Size{rows} + 1), A.columns.borrow(),
             {}};
  for_each(exec, "join rows", rows + 1,
           [=, from = A.offsets.data(), to = joined.offsets.data()] PLINTHOS_DEVICE(Index i) {
             to[i] = from[i * factor];
           });
  return joined;
}

/// Returns whether the rows were as `regroup_full_blocks` needs them.
template <int B>
bool copy_full_blocks(const Exec& exec, const Matrix& A, const Csr& Q, Extent<B> size, Csr& G) {
  Array<Index> has_misfit = zeros<Index>(exec, 1);
  for_each_lane(exec, "regroup full blocks", G.rows, lanes_for(G.mean_length() * G.area(), 4),
                [=, a = A.view(), global = A.halo->numbering(), group_of = Q.columns.data(),
                 misfit = has_misfit.data(), offsets = G.offsets.data(), columns = G.columns.data(),
                 values = G.values.data()] PLINTHOS_DEVICE(Index i, Group group) {
                  // nvcc 12.0 crashes if these are const.
                  int area = size * size;
                  Index first = a.begin(i * size);
                  Index length = a.length(i * size);
                  bool fits = first % area == 0 && length % size == 0;
                  for (int r = 1; r < size; ++r) fits = fits && a.length(i * size + r) == length;
                  if (group.lane == 0) offsets[i + 1] = a.end(i * size + size - 1) / area;
                  const auto load = [=](Index t) {
                    const Index left = first + t / area * size;
                    const Index k = left + t % area / size * length + t % size;
                    const Index j = a.columns[left];
                    const bool is_aligned = (j < global.owned ? j % size : global(j) % size) == 0;
                    const bool is_in_place = a.columns[k] == j + t % size && is_aligned &&
                                             group_of[a.columns[k]] == group_of[j] &&
                                             (left == first || a.columns[left - 1] < j);
                    return pair_of(is_in_place ? group_of[j] : -1, a.values[k]);
                  };
                  walk(group, 0, fits ? length * size : 0, load,
                       [&](Index t, Pair<Index, double> entry) {
                         fits = fits && entry.first >= 0;
                         values[Size{first} + t] = entry.second;
                         if (t % area == 0) columns[(first + t) / area] = entry.first;
                       });
                  if (!fits) atomic_max(misfit, 1);
                });
  return fetch(exec, has_misfit.data()) == 0;
}

/// In one pass, if A is of scalars in sorted rows, and every block that it touches is stored whole.
std::optional<Csr> regroup_full_blocks(const Exec& exec, const Matrix& A, const Csr& Q,
                                       int factor) {
  if (factor == 1 || A.height > 1 || A.entries() % (factor * factor) != 0) return {};
  const Index rows = A.rows / factor;
  Csr G{rows,
        Q.column_count,
        factor,
        factor,
        zeros<Index>(exec, Size{rows} + 1),
        Array<Index>(exec, A.entries() / (factor * factor)),
        Array<double>(exec, A.entries())};
  bool fits = false;
  with_shape([&](auto size) { fits = copy_full_blocks(exec, A, Q, size, G); },
             std::tuple<Shape<2>, Shape<3>, Shape<4>, Shape<6>>{}, factor);
  if (!fits) return {};
  return G;
}

}  // namespace

Matrix regroup(const Exec& exec, const Matrix& A, int factor) {
  const Partition partition = A.partition.rescaled(1, factor);
  const SharedHalo halo = factor == 1 ? A.halo : grouped_halo(exec, *A.halo, partition, factor);
  const Csr Q = column_grouping(exec, *A.halo, *halo, factor);
  if (std::optional<Csr> full = regroup_full_blocks(exec, A, Q, factor))
    return {std::move(*full), partition, halo};
  Matrix G{product_pattern(exec, joined_rows(exec, A, factor), Q), partition, halo};
  G.height = G.width = factor * A.height;
  G.values = zeros<double>(exec, Size{G.entries()} * G.area());
  for_each(exec, "regroup", A.scalar_rows(),
           [=, a = A.view(), g = G.view(), global = A.halo->numbering(), group = Q.columns.data(),
            values = G.values.data()] PLINTHOS_DEVICE(Size scalar_row) {
             const auto i = static_cast<Index>(scalar_row / a.height);
             const auto r = static_cast<int>(scalar_row % a.height);
             for (Index k = a.begin(i); k < a.end(i); ++k) {
               const Index j = a.columns[k];
               const Size row_start =
                   Size{g.find(i / factor, group[j])} * g.height + i % factor * a.height + r;
               double* to = values + row_start * g.width + global(j) % factor * a.width;
               for (int c = 0; c < a.width; ++c) to[c] += a.block(k)[r * a.width + c];
             }
           });
  return G;
}

Matrix ungroup(const Exec& exec, const Matrix& A, bool stores_diagonal) {
  if (A.scalar_rows() >= largest_index) throw_too_many_blocks();
  Array<GlobalIndex> ghosts(exec, Size{A.halo->ghost_count()} * A.width);
  list_unknowns(exec, A.halo->ghosts(), A.width, 0, A.width, ghosts.data());
  const auto halo = std::make_shared<Halo>(exec, A.halo->partition().rescaled(A.width, 1), ghosts);
  const auto rows = static_cast<Index>(A.scalar_rows());
  Matrix S{{rows, halo->extended(), 1, 1, Array<Index>(exec, Size{rows} + 1), {}, {}},
           A.partition.rescaled(A.height, 1),
           halo};
  for (const bool is_counting : {true, false}) {
    for_each(exec, "ungroup", rows,
             [=, a = A.view(), offset = S.offsets.data(), column = S.columns.data(),
              value = S.values.data()] PLINTHOS_DEVICE(Index row) {
               const Index i = row / a.height;
               Index next = is_counting ? 0 : offset[row];
               bool lacks_diagonal = stores_diagonal;
               const auto emit = [&](Index j, double entry) {
                 if (!is_counting) {
                   column[next] = j;
                   value[next] = entry;
                 }
                 ++next;
                 lacks_diagonal = lacks_diagonal && j != row;
               };
               for (Index k = a.begin(i); k < a.end(i); ++k) {
                 for (int c = 0; c < a.width; ++c) {
                   const Index j = a.columns[k] * a.width + c;
                   const double entry = a.block(k)[row % a.height * a.width + c];
                   if (lacks_diagonal && j > row) emit(row, 0);
                   if (entry != 0) emit(j, entry);
                 }
               }
               if (lacks_diagonal) emit(row, 0);
               if (is_counting) offset[row] = next;
             });
    if (!is_counting) break;
    S.columns = Array<Index>(exec, counts_to_offsets(exec, S.offsets));
    S.values = Array<double>(exec, S.columns.size());
  }
  return S;
}

}  // namespace plinthos::PLINTHOS_BACKEND
