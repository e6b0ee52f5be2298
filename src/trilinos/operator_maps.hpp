// The Tpetra maps that a BlockCrsOperator makes for itself. All is collective.
#pragma once

#include <Teuchos_DefaultMpiComm.hpp>
#include <Teuchos_DefaultSerialComm.hpp>

#include <limits>
#include <vector>

#include "trilinos/array_input.hpp"
#include "trilinos/global_ids.hpp"
#include "trilinos/local_blocks.hpp"

namespace plinthos {

/// Tpetra's constructors take this for a global count that they are to find out.
constexpr Tpetra::global_size_t unknown_count = std::numeric_limits<Tpetra::global_size_t>::max();

template <class Map, class Id>
RCP<const Map> map_of_ids(const std::vector<Id>& ids, GlobalIndex base,
                          const RCP<const Teuchos::Comm<int>>& ranks) {
  const Teuchos::Array<typename Map::global_ordinal_type> converted(ids.begin(), ids.end());
  return Teuchos::rcp(new Map(unknown_count, converted(), base, ranks));
}

/// The block rows of an application's arrays, on a duplicate of its communicator.
template <class Map>
RCP<const Map> block_row_map(const ArrayMatrix& given, MPI_Comm callers) {
  const HostMatrix& matrix = given.matrix;
  constexpr GlobalIndex largest = std::numeric_limits<typename Map::global_ordinal_type>::max();
  if (given.index_base > largest - matrix.global_rows * matrix.block_size) {
    throw InputError(text("the unknowns' numbers exceed Tpetra's largest global id, ", largest));
  }
  RCP<const Teuchos::Comm<int>> ranks = Teuchos::rcp(new Teuchos::SerialComm<int>);
  if (callers != MPI_COMM_NULL) ranks = Teuchos::MpiComm<int>(callers).duplicate();
  if (given.row_ids) return map_of_ids<Map>(*given.row_ids, 0, ranks);
  return Teuchos::rcp(new Map(matrix.global_rows, matrix.rows(), given.index_base, ranks));
}

/// Consecutive ids for groups of `group` local rows.
template <class Map>
RCP<const Map> grouped_map(const Communicator& comm, const Map& rows, int group) {
  comm.collectively([&] {
    if (local_size(rows) % group == 0) return;
    throw InputError(text("a rank has ", local_size(rows), " rows, which do not make groups of ",
                          group,
                          ": check \"number of equations\", and keep each node on one rank"));
  });
  return Teuchos::rcp(new Map(rows.getGlobalNumElements() / group, local_size(rows) / group,
                              rows.getIndexBase(), rows.getComm()));
}

/// The ids of the columns of `blocks`. `diagonal` has `width` ids for each of its block rows.
template <class Map>
RCP<const Map> column_map(const Communicator& comm, const LocalBlocks& blocks, const Map& diagonal,
                          int width) {
  if (comm.size() == 1) return Teuchos::rcp(new Map(diagonal));
  std::vector<GlobalIndex> ids(local_size(diagonal));
  for (Index i = 0; i < local_size(diagonal); ++i) ids[i] = diagonal.getGlobalElement(i);
  return map_of_ids<Map>(blocks.ghost_plan.extend(comm, std::move(ids), width),
                         diagonal.getIndexBase(), diagonal.getComm());
}

}  // namespace plinthos
