#include "sparse/transpose.hpp"

#include "exec/primitives.hpp"
#include "sparse/filter.hpp"
#include "sparse/remote_rows.hpp"

namespace plinthos::PLINTHOS_BACKEND {

namespace {

/// The first `rows` rows of Aᵀ. A stable sort by column leaves each in the order of A's rows.
Csr transpose_local(const Exec& exec, const Csr& A, Index rows) {
  Array<Index> keys(exec, A.entries());
  copy_items(exec, keys.data(), A.columns.data(), A.entries());
  const Array<Index> old_rows = entry_rows(exec, A);
  const Array<Index> origins = sort_with_origins(exec, keys, A.column_count);

  Csr T{rows, A.rows, A.width, A.height, Array<Index>(exec, Size{rows} + 1), {}, {}};
  for_each(exec, "find offsets", rows + 1,
           [key = keys.data(), count = A.entries(), offset = T.offsets.data()] PLINTHOS_DEVICE(
               Index j) { offset[j] = lower_bound(key, 0, count, j); });
  const Index entries = rows == A.column_count ? A.entries() : fetch(exec, T.offsets.data() + rows);
  const int area = A.area();
  T.columns = Array<Index>(exec, entries);
  T.values = Array<double>(exec, Size{entries} * area);
  for_each_lane(
      exec, "transpose", entries, lanes_for(area, 2),
      [=, origin = origins.data(), a = A.view(), row = old_rows.data(), columns = T.columns.data(),
       values = T.values.data()] PLINTHOS_DEVICE(Index k, Group group) {
        const double* block = a.block(origin[k]);
        if (group.lane == 0) columns[k] = row[origin[k]];
        if (area == 1) return void(values[k] = *block);
        for (int e = group.lane; e < area; e += group.size) {
          values[Size{k} * area + e] = block[e % a.height * a.width + e / a.height];
        }
      });
  return T;
}

}  // namespace

Matrix transpose(const Exec& exec, const Matrix& A) {
  const Index rows = A.halo->owned();
  if (!A.halo->is_shared())
    return {transpose_local(exec, A, rows), A.halo->partition(), no_ghosts(A.partition)};
  const Matrix whole = with_rows_in_owned_columns(exec, A);
  return {transpose_local(exec, whole, rows), A.halo->partition(), whole.halo};
}

}  // namespace plinthos::PLINTHOS_BACKEND
