// Moving parts of a matrix between ranks. Only entries at the ranks' borders pass the host.
#pragma once

#include <vector>

#include "sparse/matrix.hpp"

namespace plinthos::PLINTHOS_BACKEND {

/// Blocks on the host, at global places.
struct Entries {
  struct Place {
    GlobalIndex row;
    GlobalIndex column;
  };
  int area = 1;
  std::vector<Place> places;
  std::vector<double> values;

  /// Appends entry k of others.
  void add(const Entries& others, Size k);
};

/// The entries of the listed local rows, in that order.
Entries download_rows(const Exec& exec, const Matrix& A, const Array<Index>& rows);

/// Collective: sends outgoing[r] to rank r. Returns what came here, in rank order.
Entries deliver(const Communicator& comm, std::vector<Entries> outgoing);

/// A's rows, with their columns renumbered for `columns`, followed by one for each ghost of `rows`,
/// which the entries fill; they come in ascending order of rows.
Csr append_rows(const Exec& exec, const Matrix& A, const Entries& entries, const Halo& rows,
                const Halo& columns);

/// Collective: A's rows followed by those of the halo's ghosts. One rank borrows A.
Matrix with_ghost_rows(const Exec& exec, const Matrix& A, const Halo& halo);

}  // namespace plinthos::PLINTHOS_BACKEND
