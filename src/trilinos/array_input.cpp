#include "trilinos/array_input.hpp"

#include <algorithm>

#include "comm/partition.hpp"
#include "exec/error.hpp"
#include "session/fingerprint.hpp"

namespace plinthos {
namespace {

using Plinthos::BlockCrsArrays;
using Integers = HostArray<GlobalIndex>;

template <class T>
HostArray<T> fetch(Session& session, const void* data, Size count, const char* name) {
  HostArray<T> copy(count);
  if (count == 0) return copy;
  if (data == nullptr) throw InputError(text(name, " is null, but must hold ", count, " items"));
  session.copy(copy.data(), data, count * Size{sizeof(T)});
  return copy;
}

Integers fetch(Session& session, const Plinthos::IndexArray& array, Size count, const char* name) {
  if (array.width() == 8) return fetch<GlobalIndex>(session, array.data(), count, name);
  const auto narrow = fetch<std::int32_t>(session, array.data(), count, name);
  return {narrow.begin(), narrow.end()};
}

void require_same(const Communicator& comm, std::int64_t value, const char* what) {
  if (comm.reduce(value, Reduction::min) == comm.reduce(value, Reduction::max)) return;
  throw InputError(text("the ranks disagree on ", what, ": give each the same"));
}

void check_counts(const BlockCrsArrays& arrays) {
  if (arrays.numRows < 0 || arrays.numBlocks < 0 || arrays.numGlobalRows < 0) {
    throw InputError("numRows, numBlocks and numGlobalRows must not be negative");
  }
  require_countable(arrays.numBlocks, "blocks");
  require_countable(Size{arrays.numRows} * arrays.blockSize, "unknowns");
  if (arrays.rankOffsets.data() != nullptr && arrays.owners.data() != nullptr) {
    throw InputError("both rankOffsets and owners are given: give one");
  }
}

/// The application's number for the first row of all.
GlobalIndex read_rank_offsets(Session& session, const BlockCrsArrays& arrays,
                              const Partition& rows) {
  const int ranks = session.communicator().size();
  const Integers offsets = fetch(session, arrays.rankOffsets, ranks + 1, "rankOffsets");
  for (int r = 0; r < ranks; ++r) {
    const GlobalIndex count = rows.start(r + 1) - rows.start(r);
    if (offsets[r] >= 0 && offsets[r + 1] >= 0 && offsets[r + 1] - offsets[r] == count) continue;
    throw InputError(text("rankOffsets gives rank ", r, " the rows from ", offsets[r], " up to ",
                          offsets[r + 1], ", but its numRows is ", count));
  }
  return offsets[0];
}

GlobalIndex row_name(const ArrayMatrix& result, Index row) {
  return result.row_ids ? (*result.row_ids)[row]
                        : result.index_base + result.matrix.first_row + row;
}

void read_row_offsets(Session& session, const BlockCrsArrays& arrays, ArrayMatrix& result) {
  const Integers offsets =
      arrays.numRows == 0 ? Integers{0}
                          : fetch(session, arrays.rowOffsets, arrays.numRows + 1, "rowOffsets");
  if (offsets.front() != 0 || offsets.back() != arrays.numBlocks) {
    throw InputError(text("rowOffsets runs from ", offsets.front(), " to ", offsets.back(),
                          ", but must run from 0 to numBlocks, ", arrays.numBlocks));
  }
  for (Index row = 0; row < arrays.numRows; ++row) {
    if (offsets[row] <= offsets[row + 1]) continue;
    throw InputError(text("rowOffsets falls from ", offsets[row], " to ", offsets[row + 1],
                          " at row ", row_name(result, row), ": it must not decrease"));
  }
  result.matrix.offsets.assign(offsets.begin(), offsets.end());
}

void renumber_columns(const std::vector<GlobalIndex>& numbers, ArrayMatrix& result) {
  HostMatrix& matrix = result.matrix;
  const RowRange valid{result.index_base, result.index_base + matrix.global_rows};
  for (Index row = 0; row < matrix.rows(); ++row) {
    for (Index k = matrix.offsets[row]; k < matrix.offsets[row + 1]; ++k) {
      GlobalIndex& column = matrix.columns[k];
      if (!valid.contains(column)) {
        const std::string hint = width_hint(column, valid.end);
        throw InputError(text("row ", row_name(result, row), " has column ", column,
                              ", but the columns are ", valid.begin, " to ", valid.end - 1,
                              hint.empty() ? ": check their first number" : hint));
      }
      column = result.row_ids ? numbers[column] : column - valid.begin;
    }
  }
}

}  // namespace

ArrayMatrix read_arrays(Session& session, const BlockCrsArrays& arrays) {
  const Communicator& comm = session.communicator();
  require_one_block_size(comm, arrays.blockSize);
  comm.collectively([&] { check_counts(arrays); });
  const Partition rows(comm, arrays.numRows);
  const bool has_owners = comm.any(arrays.owners.data() != nullptr);

  ArrayMatrix result;
  HostMatrix& matrix = result.matrix;
  matrix.block_size = arrays.blockSize;
  matrix.first_row = rows.first();
  matrix.global_rows = rows.total();
  std::vector<GlobalIndex> numbers;
  comm.collectively([&] {
    if (has_owners) {
      const Integers owners = fetch(session, arrays.owners, arrays.numGlobalRows, "owners");
      numbers = numbers_by_owner(rows, {owners.begin(), owners.end()}, "owners");
      const RowRange mine{matrix.first_row, matrix.first_row + arrays.numRows};
      std::vector<GlobalIndex>& ids = result.row_ids.emplace();
      for (GlobalIndex row = 0; row < rows.total(); ++row) {
        if (mine.contains(numbers[row])) ids.push_back(row);
      }
    } else if (arrays.rankOffsets.data() != nullptr) {
      result.index_base = read_rank_offsets(session, arrays, rows);
    }
  });
  require_same(comm, result.index_base, "rankOffsets");
  const Size table_bytes = static_cast<Size>(numbers.size() * sizeof(GlobalIndex));
  require_same(comm, static_cast<std::int64_t>(fingerprint(numbers.data(), table_bytes)), "owners");

  comm.collectively([&] {
    read_row_offsets(session, arrays, result);
    matrix.columns = fetch(session, arrays.columns, arrays.numBlocks, "columns");
    renumber_columns(numbers, result);
    const Size count = arrays.numBlocks * arrays.blockSize * arrays.blockSize;
    matrix.values = fetch_values(session, arrays.values, count);
  });
  return result;
}

HostArray<double> fetch_values(Session& session, const double* values, Size count) {
  return fetch<double>(session, values, count, "values");
}

BlockCrsArrays as_arrays(const HostMatrix& matrix, MPI_Comm comm) {
  BlockCrsArrays arrays;
  arrays.comm = comm;
  arrays.blockSize = matrix.block_size;
  arrays.numRows = matrix.rows();
  arrays.numBlocks = matrix.offsets.back();
  arrays.rowOffsets = matrix.offsets.data();
  arrays.columns = matrix.columns.data();
  arrays.values = matrix.values.data();
  return arrays;
}

}  // namespace plinthos
