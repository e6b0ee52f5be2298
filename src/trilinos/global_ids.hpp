// From the global ids of any one-to-one Tpetra map to the engine's numbering. All is collective.
#pragma once

#include <Tpetra_Details_extractMpiCommFromTeuchos.hpp>

#include <algorithm>
#include <vector>

#include "comm/partition.hpp"
#include "exec/error.hpp"
#include "trilinos/tpetra_types.hpp"

namespace plinthos {

/// The ranks that share the rows of `map`. Tpetra sums a replicated matrix over its ranks, where
/// its author may as well mean a whole copy on each, so that is refused.
template <class Map>
MPI_Comm ranks_of(const Map& map) {
  if (map.getComm()->getSize() == 1) return MPI_COMM_NULL;
  if (!map.isDistributed() && map.getGlobalNumElements() > 0) {
    throw InputError(
        "the matrix's map is locally replicated: distribute it, or make each rank's copy on a "
        "communicator of that rank alone");
  }
  return Tpetra::Details::extractMpiCommFromTeuchos(*map.getComm());
}

/// The engine's number for each of this rank's ids in `wanted`, or -1 where `owners` lacks it.
template <class Map>
std::vector<GlobalIndex> engine_numbers(const Communicator& comm, const Map& owners,
                                        const Map& wanted) {
  using LO = typename Map::local_ordinal_type;
  const Partition partition(comm, local_size(owners));
  std::vector<GlobalIndex> numbers(local_size(wanted), -1);
  Teuchos::Array<typename Map::global_ordinal_type> remote_ids;
  std::vector<Index> remote_places;
  for (Index i = 0; i < local_size(wanted); ++i) {
    const auto id = wanted.getGlobalElement(i);
    const LO local = owners.getLocalElement(id);
    if (local != Teuchos::OrdinalTraits<LO>::invalid()) {
      numbers[i] = partition.first() + local;
    } else {
      remote_ids.push_back(id);
      remote_places.push_back(i);
    }
  }
  if (comm.size() == 1) return numbers;
  Teuchos::Array<int> ranks(remote_ids.size());
  Teuchos::Array<LO> locals(remote_ids.size());
  owners.getRemoteIndexList(remote_ids(), ranks(), locals());
  for (std::size_t k = 0; k < remote_places.size(); ++k) {
    if (ranks[k] >= 0) numbers[remote_places[k]] = partition.start(ranks[k]) + locals[k];
  }
  return numbers;
}

/// Map::isSameAs can hang on a copied map that leaves a rank empty.
template <class Map>
bool are_same(const Communicator& comm, const Map& a, const Map& b) {
  return !comm.any(!a.locallySameAs(b));
}

template <class Map>
bool have_same_ids(const Communicator& comm, const Map& a, const Map& b) {
  if (a.getGlobalNumElements() != b.getGlobalNumElements()) return false;
  if (are_same(comm, a, b)) return true;
  if (a.isDistributed() != b.isDistributed()) return false;
  const std::vector<GlobalIndex> numbers = engine_numbers(comm, a, b);
  return !comm.any(std::find(numbers.begin(), numbers.end(), -1) != numbers.end());
}

/// The ids of the domain, laid out as the rows are: this says which entry of a row is its diagonal.
/// Columns are matched with rows by id, or failing that by position.
template <class Map>
RCP<const Map> diagonal_map(const Communicator& comm, const RCP<const Map>& rows,
                            const RCP<const Map>& domain) {
  if (have_same_ids(comm, *rows, *domain)) return rows;
  if (!comm.any(local_size(*rows) != local_size(*domain))) return domain;
  throw InputError(text("the matrix has ", rows->getGlobalNumElements(), " rows and ",
                        domain->getGlobalNumElements(),
                        " columns. It must be square, and its domain map must have the ids of its "
                        "row map, or as many ids on each rank"));
}

template <class Map>
void require_one_to_one(const Map& rows) {
  if (!rows.isDistributed() || rows.isOneToOne()) return;
  throw InputError(
      "the matrix's row map gives a row to several ranks: export the matrix to a one-to-one map");
}

/// MatrixInput::column_ids for a matrix with this column map.
template <class Map>
std::vector<GlobalIndex> column_numbers(const Communicator& comm, const Map& owners,
                                        const Map& columns) {
  std::vector<GlobalIndex> numbers = engine_numbers(comm, owners, columns);
  comm.collectively([&] {
    const auto missing = std::find(numbers.begin(), numbers.end(), -1);
    if (missing == numbers.end()) return;
    throw InputError(text("column ", columns.getGlobalElement(missing - numbers.begin()),
                          " of the matrix is not in its domain map: check the column ids, and the "
                          "maps given to fillComplete"));
  });
  return numbers;
}

}  // namespace plinthos
