#pragma once

#include "exec/primitives.hpp"
#include "sparse/matrix.hpp"

namespace plinthos::PLINTHOS_BACKEND {

/// A with only the listed entries, which are ascending.
Csr select_entries(const Exec& exec, const Csr& A, const Array<Index>& entries);

/// The row of each entry.
Array<Index> entry_rows(const Exec& exec, const Csr& A);

/// A with only the entries k, of rows i, for which keep(i, k).
template <class Keep>
Matrix filter(const Exec& exec, const Matrix& A, const Keep& keep) {
  const Array<Index> rows = entry_rows(exec, A);
  const Index* row = rows.data();
  const Array<Index> kept =
      select(exec, A.entries(), [=] PLINTHOS_DEVICE(Index k) { return keep(row[k], k); });
  return A.with(select_entries(exec, A, kept));
}

}  // namespace plinthos::PLINTHOS_BACKEND
