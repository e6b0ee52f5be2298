#include "sparse/regroup.hpp"

#include "exec/primitives.hpp"
#include "sparse/pattern.hpp"

namespace plinthos::PLINTHOS_BACKEND {
namespace {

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

}  // namespace

Matrix regroup(const Exec& exec, const Matrix& A, int factor) {
  std::vector<GlobalIndex> ghosts = A.halo->ghosts();
  for (GlobalIndex& ghost : ghosts) ghost /= factor;
  const Partition partition = A.partition.rescaled(1, factor);
  const auto halo = std::make_shared<Halo>(exec, partition, std::move(ghosts));
  const Csr Q = column_grouping(exec, *A.halo, *halo, factor);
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
  std::vector<GlobalIndex> ghosts;
  for (const GlobalIndex ghost : A.halo->ghosts()) {
    for (int c = 0; c < A.width; ++c) ghosts.push_back(ghost * A.width + c);
  }
  const auto halo =
      std::make_shared<Halo>(exec, A.halo->partition().rescaled(A.width, 1), std::move(ghosts));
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
