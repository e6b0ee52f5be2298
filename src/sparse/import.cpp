#include "sparse/import.hpp"

#include "exec/primitives.hpp"
#include "sparse/input_checks.hpp"

namespace plinthos::PLINTHOS_BACKEND {
namespace {

/// The caller's integers of either width, where kernels can read them.
class Integers {
 public:
  struct View {
    const void* data;
    bool is_wide;

    constexpr GlobalIndex operator[](Size k) const {
      return is_wide ? static_cast<const GlobalIndex*>(data)[k]
                     : static_cast<const Index*>(data)[k];
    }
  };

  Integers(const Exec& exec, IntegerArray array, Size count) {
    if (array.is_wide) {
      wide = reach(exec, static_cast<const GlobalIndex*>(array.data), count);
    } else {
      narrow = reach(exec, static_cast<const Index*>(array.data), count);
    }
  }

  View view() const { return wide.empty() ? View{narrow.data(), false} : View{wide.data(), true}; }
  GlobalIndex at(const Exec& exec, Size k) const {
    return wide.empty() ? fetch(exec, narrow.data() + k) : fetch(exec, wide.data() + k);
  }

  Array<Index> narrow;
  Array<GlobalIndex> wide;
};

Array<Index> import_offsets(const Exec& exec, const MatrixInput& input, GlobalIndex first_row) {
  if (input.rows == 0) return zeros<Index>(exec, 1);
  if (input.offsets.data == nullptr)
    throw InputError("the matrix's row offsets are a null pointer");
  if (const GlobalIndex first = Integers(exec, input.offsets, 1).at(exec, 0); first != 0) {
    throw InputError(
        text("the matrix's row offsets must start at 0, not at ", first, width_hint(first, 0)));
  }
  Integers given(exec, input.offsets, Size{input.rows} + 1);
  const auto offset = given.view();
  const Size bad = find_first(exec, input.rows,
                              [=] PLINTHOS_DEVICE(Size i) { return offset[i + 1] < offset[i]; });
  if (bad >= 0) {
    throw InputError({ErrorObject::matrix_graph, first_row + bad},
                     text("the matrix's row offsets fall from ", given.at(exec, bad), " to ",
                          given.at(exec, bad + 1), " at {row}"));
  }
  if (given.at(exec, input.rows) >= largest_index) throw_too_many_blocks();
  if (!input.offsets.is_wide) return std::move(given.narrow);
  Array<Index> offsets(exec, Size{input.rows} + 1);
  for_each(exec, "narrow", offsets.size(), [=, to = offsets.data()] PLINTHOS_DEVICE(Size i) {
    to[i] = static_cast<Index>(offset[i]);
  });
  return offsets;
}

/// The first `count` columns, each checked to lie in [0, limit).
Integers checked_columns(const Exec& exec, const Matrix& A, IntegerArray columns, Size count,
                         GlobalIndex limit, const char* name) {
  Integers given(exec, columns, count);
  const Size bad = find_first(exec, count, [=, column = given.view()] PLINTHOS_DEVICE(Size k) {
    return column[k] < 0 || column[k] >= limit;
  });
  if (bad < 0) return given;
  const Size row = find_first(exec, A.rows, [=, offset = A.offsets.data()] PLINTHOS_DEVICE(Size i) {
    return bad < offset[i + 1];
  });
  const GlobalIndex column = given.at(exec, bad);
  throw InputError({ErrorObject::matrix_graph, A.partition.first() + row},
                   text("{row} of ", name, " has column ", column, ", out of the range 0 to ",
                        limit - 1, width_hint(column, limit)));
}

Localized import_columns(const Exec& exec, const Matrix& A, const MatrixInput& input,
                         const Partition& owners, const char* name) {
  const Index entries = fetch(exec, A.offsets.data() + A.rows);
  if (entries > 0 && input.columns.data == nullptr) {
    throw InputError("the matrix's columns are a null pointer");
  }
  const bool has_table = input.column_ids != nullptr;
  const GlobalIndex total = owners.total();
  const GlobalIndex limit = has_table ? input.column_id_count : total;
  // 32-bit columns given as 64-bit ones must be caught before reading past their end.
  if (input.columns.is_wide)
    checked_columns(exec, A, input.columns, smaller(entries / 2, 4096), limit, name);
  Integers given = checked_columns(exec, A, input.columns, entries, limit, name);
  if (!has_table && input.columns.is_wide) return localize(exec, owners, given.wide);
  if (!has_table && A.comm().size() == 1) return {std::move(given.narrow), no_ghosts(owners)};
  if (!has_table) return localize(exec, owners, given.narrow);

  const Array<GlobalIndex> table = reach(exec, input.column_ids, limit);
  Array<GlobalIndex> global(exec, entries);
  for_each(exec, "widen", entries,
           [column = given.view(), id = table.data(), to = global.data()] PLINTHOS_DEVICE(Index k) {
             to[k] = id[column[k]];
           });
  checked_columns(exec, A, global.data(), entries, total, name);
  return localize(exec, owners, global);
}

}  // namespace

Matrix import_matrix(const Exec& exec, const Communicator& comm, const MatrixInput& input,
                     std::optional<Index> owned_columns, const char* name) {
  if (input.rows < 0) throw InputError(text("the matrix has ", input.rows, " rows"));
  require_one_block_size(comm, input.block_size);
  require_countable(Size{input.rows} * input.block_size, "unknowns");
  Matrix A;
  A.partition = Partition(comm, input.rows);
  A.rows = input.rows;
  A.height = A.width = input.block_size;
  A.offsets = import_offsets(exec, input, A.partition.first());
  Localized columns = import_columns(
      exec, A, input, owned_columns ? Partition(comm, *owned_columns) : A.partition, name);
  A.columns = std::move(columns.indices);
  A.halo = std::move(columns.halo);
  A.column_count = A.halo->extended();
  A.values = import_values(exec, A, input.values);
  return A;
}

Array<double> import_values(const Exec& exec, const Csr& A, const double* values) {
  if (A.entries() > 0 && values == nullptr)
    throw InputError("the matrix's values are a null pointer");
  return reach(exec, values, Size{A.entries()} * A.area());
}

}  // namespace plinthos::PLINTHOS_BACKEND
