#include "session/caller_ids.hpp"

#include "comm/partition.hpp"

namespace plinthos {
namespace {

Size row_count(ErrorObject object, const RowCounts& counts) {
  if (object == ErrorObject::coordinates) return counts.coordinates;
  return object == ErrorObject::matrix_graph ? counts.unknowns / counts.block_size
                                             : counts.unknowns;
}

/// Such as "global row 16 (component 1 of block row 8)".
std::string row_name(ErrorObject object, Size i, const CallerIds& ids, int block_size) {
  const char* row = ids.are_local ? "local row " : "global row ";
  if (object == ErrorObject::coordinates)
    return ids.coordinates ? text(row, ids.coordinates(i)) : "";
  if (object == ErrorObject::matrix_graph) return text(row, ids.block_rows(i));

  const bool is_unknown = object == ErrorObject::guess || object == ErrorObject::near_nullspace;
  const RowIds& scalars = is_unknown && ids.unknowns ? ids.unknowns : ids.equations;
  const GlobalIndex block_row = ids.block_rows(i / block_size);
  const Size component = i % block_size;
  std::string name = text(row, scalars ? scalars(i) : block_row * block_size + component);
  if (block_size == 1) return name;
  return text(name, " (component ", component, " of block row ", block_row, ')');
}

}  // namespace

ErrorData with_row_named(ErrorData error, const Communicator& comm, const CallerIds& ids,
                         const RowCounts& counts) {
  // A row that has a name already belongs to another solver, which ran inside this one.
  if (!error.place || !error.row_name.empty() || !ids.block_rows) return error;
  const auto [object, row] = *error.place;
  const Partition rows(comm, static_cast<Index>(row_count(object, counts)));
  std::string mine;
  if (rows.owns(row)) mine = row_name(object, row - rows.first(), ids, counts.block_size);
  const std::vector<char> owners = comm.all_gather(std::vector<char>(mine.begin(), mine.end()));
  error.row_name.assign(owners.begin(), owners.end());
  return error;
}

}  // namespace plinthos
