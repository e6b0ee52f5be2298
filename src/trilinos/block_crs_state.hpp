// What a Plinthos::BlockCrsOperator holds, and how it comes by it.
#pragma once

#include <memory>

#include "Plinthos_BlockCrsOperator.hpp"
#include "session/fingerprint.hpp"
#include "trilinos/matrix_view.hpp"
#include "trilinos/operator_maps.hpp"
#include "trilinos/vector_layout.hpp"

namespace Plinthos {

template <class S, class L, class G, class N>
struct BlockCrsOperator<S, L, G, N>::State {
  using MapPointer = Teuchos::RCP<const map_type>;

  std::shared_ptr<plinthos::LocalBlocks> blocks;
  std::unique_ptr<plinthos::Session> session;  ///< borrows from `blocks`
  plinthos::VectorLayout<map_type> layout;
  MapPointer columns;
  MapPointer block_rows;
  MapPointer block_columns;
  MapPointer block_domain;
  MapPointer block_range;
  Teuchos::RCP<const Tpetra::RowGraph<L, G, N>> graph;  ///< null until it is asked for
  std::size_t longest_row = 0;
  std::size_t global_longest_row = 0;
  Tpetra::global_size_t global_entries = 0;
  /// These tell whether a matrix has the pattern that was copied. Arrays have no column map.
  std::uint64_t given_pattern = 0;
  MapPointer given_rows;
  MapPointer given_columns;

  const plinthos::Communicator& comm() const { return session->communicator(); }
  plinthos::Location location() const { return plinthos::location_for<map_type>(*session); }

  /// Copies a view whose columns are numbered, once the engine and the layout are there.
  void load(const plinthos::MatrixView<map_type>& view, const plinthos::Options& options) {
    const plinthos::MatrixInput& given = view.input;
    const int size = options.preconditioner.block_size.value_or(given.block_size);
    if (size % given.block_size != 0) {
      throw plinthos::InputError(plinthos::text("\"number of equations\" is ", size,
                                                ", but the matrix has blocks of size ",
                                                given.block_size, ": remove the parameter"));
    }
    block_rows = view.block_rows;
    block_domain = view.block_domain;
    block_range = view.block_range;
    if (size != given.block_size) {
      block_rows = plinthos::grouped_map(comm(), *block_rows, size / given.block_size);
      block_domain = block_range = block_rows;
    }
    comm().collectively([&] {
      blocks = std::make_shared<plinthos::LocalBlocks>(comm(), given, size);
      blocks->assign(given.values);
    });
    given_pattern = plinthos::pattern_fingerprint(given);
    given_rows = view.block_rows;
    given_columns = view.block_columns;
    make_column_maps();
    count_entries();
    session->set_matrix({blocks->input()}, options.storage);
  }

  bool was_loaded_from_pattern_of(const plinthos::MatrixView<map_type>& view) const {
    return !given_columns.is_null() && given_columns->locallySameAs(*view.block_columns) &&
           given_rows->locallySameAs(*view.block_rows) &&
           given_pattern == plinthos::pattern_fingerprint(view.input);
  }

  static std::size_t rows_to_copy(const multivector_type& X, const S* values) {
    if (values != nullptr || X.getLocalLength() == 0) return X.getLocalLength();
    throw plinthos::InputError(
        plinthos::text("values is null, but the vector has ", X.getLocalLength(), " rows here"));
  }

  /// Tells the engine that `blocks` has new values.
  void publish_values() const { session->set_values(blocks->values.data()); }

  /// Multiplies each value by factor(row, column).
  template <class Factor>
  void scale(const Factor& factor) const {
    for (L row = 0; row < plinthos::local_size(*layout.rows()); ++row) {
      blocks->for_each_in_scalar_row(
          row, [&](L column, plinthos::Size k) { blocks->values[k] *= factor(row, column); });
    }
    publish_values();
  }

  /// The entries of `x` in the order of the engine's rows. Its map is either end of the route.
  std::vector<S> entries(const vector_type& x, const plinthos::Route<map_type>& route) const {
    const bool is_in_order = plinthos::are_same(comm(), *x.getMap(), *route.engines());
    if (!is_in_order) comm().collectively([&] { route.require_fit(x, "the scaling vector"); });
    const multivector_type moved = is_in_order ? multivector_type(x) : route.inward(x);
    const auto data = moved.getData(0);
    return {data.get(), data.get() + data.size()};
  }

  bool has_row(L row) const { return layout.rows()->isNodeLocalElement(row); }

  /// Copies a scalar row, each column as name(local column), and returns its length. As in Tpetra,
  /// another rank's row is empty.
  template <class Columns, class Values, class Name>
  std::size_t copy_row(L row, const Columns& row_columns, const Values& row_values,
                       const Name& name) const {
    if (!has_row(row)) return 0;
    const plinthos::Size length = blocks->scalar_row_length(row);
    if (std::min<plinthos::Size>(row_columns.size(), row_values.size()) < length) {
      throw plinthos::InputError(plinthos::text("row ", layout.rows()->getGlobalElement(row),
                                                " has ", length,
                                                " entries: give arrays of that length"));
    }
    std::size_t count = 0;
    blocks->for_each_in_scalar_row(row, [&](L column, plinthos::Size k) {
      row_columns[count] = name(column);
      row_values[count++] = blocks->values[k];
    });
    return count;
  }

  template <class Columns, class Values>
  std::size_t copy_local_row(L row, const Columns& row_columns, const Values& row_values) const {
    return copy_row(row, row_columns, row_values, [](L column) { return column; });
  }

  template <class Columns, class Values>
  std::size_t copy_global_row(G row, const Columns& row_columns, const Values& row_values) const {
    return copy_row(layout.rows()->getLocalElement(row), row_columns, row_values,
                    [&](L column) { return columns->getGlobalElement(column); });
  }

 private:
  void make_column_maps() {
    const MapPointer block_diagonal = plinthos::diagonal_map(comm(), block_rows, block_domain);
    block_columns = plinthos::column_map(comm(), *blocks, *block_diagonal, 1);
    columns = plinthos::column_map(comm(), *blocks, *layout.domain.engines(), blocks->block_size);
  }

  void count_entries() {
    const plinthos::Size longest = blocks->longest_scalar_row();
    longest_row = longest;
    global_longest_row = comm().reduce(longest, plinthos::Reduction::max);
    global_entries =
        comm().reduce(static_cast<plinthos::Size>(blocks->values.size()), plinthos::Reduction::sum);
  }
};

}  // namespace Plinthos
