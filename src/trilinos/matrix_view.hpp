// This rank's arrays of a Tpetra matrix, on the host or the device, and without a copy where it
// can.
#pragma once

#include <any>
#include <future>
#include <optional>
#include <tuple>
#include <vector>

#include "Plinthos_BlockCrsOperator.hpp"
#include "session/fingerprint.hpp"
#include "trilinos/device_views.hpp"
#include "trilinos/global_ids.hpp"
#include "trilinos/local_blocks.hpp"

namespace plinthos {

template <class Map>
struct MatrixView {
  /// Its columns are positions in `block_columns`. `number_columns` adds their table.
  MatrixInput input;
  std::optional<Size> device_blocks;  ///< how many there are, if the arrays are on the device
  bool is_numbered = false;           ///< it has that table from the start
  RCP<const Map> block_rows;
  RCP<const Map> block_columns;
  RCP<const Map> block_domain;
  RCP<const Map> block_range;
  /// The map of the scalar rows. Null for a BlockCrsMatrix, which does not keep one.
  RCP<const Map> point_rows;
  /// Where the matrix keeps its columns and values; null where these are our copies.
  const void* column_address = nullptr;
  const void* value_address = nullptr;
  /// Keep the arrays alive, and so their addresses unique, whatever becomes of the matrix.
  /// Where Tpetra has two sides, only the offsets: the others last while the matrix keeps them.
  std::any arrays;
  std::shared_ptr<const std::vector<GlobalIndex>> column_table;

  /// Collective.
  RCP<const Map> scalar_rows() const {
    return point_rows.is_null() ? point_map(*block_rows, input.block_size) : point_rows;
  }

  /// Collective.
  void number_columns(const Communicator& comm) {
    require_one_to_one(*block_rows);
    if (!is_numbered) number_columns(comm, *diagonal_map(comm, block_rows, block_domain));
  }

  /// Collective. `owners` lays out the columns' ids as the engine does.
  void number_columns(const Communicator& comm, const Map& owners) {
    if (comm.size() == 1 && owners.locallySameAs(*block_columns)) return;
    auto table = column_numbers(comm, owners, *block_columns);
    GlobalIndex position = 0;
    const auto is_in_place = [&](GlobalIndex number) { return number == position++; };
    if (std::all_of(table.begin(), table.end(), is_in_place)) return;
    column_table = std::make_shared<const std::vector<GlobalIndex>>(std::move(table));
    input.column_ids = column_table->data();
    input.column_id_count = static_cast<Size>(column_table->size());
  }

  /// Arrays on the host must outlive the result. Large ones may be hashed on another thread.
  std::shared_future<Fingerprints> fingerprints(bool in_background) const {
    if constexpr (is_cuda_space<typename Map::execution_space>) {
      if (device_blocks) {
        const auto& [offsets, columns] = std::tie(input.offsets, input.columns);
        const Size values = *device_blocks * input.block_size * input.block_size;
        return known(
            {input.block_size + device_fingerprint<Map>(offsets.data, input.rows, offsets.is_wide) +
                 3 * device_fingerprint<Map>(columns.data, *device_blocks, columns.is_wide),
             device_fingerprint<Map>(input.values, values, true)});
      }
    }
    const bool is_large = block_count(input) * input.block_size * input.block_size > Size{1} << 18;
    const auto policy = in_background && is_large ? std::launch::async : std::launch::deferred;
    return std::async(policy, [host = input] {
      return Fingerprints{pattern_fingerprint(host), value_fingerprint(host)};
    });
  }

  /// The maps and the array of columns, for MatrixSource::graph.
  std::vector<const void*> graph() const {
    return {block_rows.get(), block_columns.get(), block_domain.get(), block_range.get(),
            column_address};
  }
};

namespace detail {

/// `source` is a matrix of scalars, or the graph of a block matrix.
template <class Map, class Source>
MatrixView<Map> view_with_maps(const Source& source) {
  MatrixView<Map> view;
  view.block_rows = source.getRowMap();
  view.block_columns = source.getColMap();
  view.block_domain = source.getDomainMap();
  view.block_range = source.getRangeMap();
  view.input.rows = local_size(*view.block_rows);
  return view;
}

template <class Map, class Graph, class LocalGraph, class Values>
MatrixView<Map> view_arrays(const Graph& graph, const LocalGraph& local, const Values& values,
                            int block_size, Location location) {
  MatrixView<Map> view = view_with_maps<Map>(graph);
  if (location == Location::device) view.device_blocks = static_cast<Size>(local.entries.extent(0));
  view.input.block_size = block_size;
  view.input.offsets = local.row_map.data();
  view.input.columns = local.entries.data();
  view.input.values = values.data();
  view.column_address = local.entries.data();
  view.value_address = values.data();
  view.arrays = local.row_map;
  if constexpr (has_one_copy<Map>) view.arrays = std::pair(local, values);
  return view;
}

template <class Map>
MatrixView<Map> view_scalars(const CrsMatrix<Map>& A, Location location) {
  const auto& graph = *A.getCrsGraph();
  if (location == Location::device) {
    return view_arrays<Map>(graph, graph.getLocalGraphDevice(), A.getLocalMatrixDevice().values, 1,
                            location);
  }
  return view_arrays<Map>(graph, graph.getLocalGraphHost(), A.getLocalMatrixHost().values, 1,
                          location);
}

template <class Map>
MatrixView<Map> view_blocks(const BlockCrsMatrix<Map>& A, Location location) {
  require_row_major_blocks<Map>();
  const auto& graph = A.getCrsGraph();
  const int size = A.getBlockSize();
  if (location == Location::device) {
    return view_arrays<Map>(graph, graph.getLocalGraphDevice(), A.getValuesDevice(), size,
                            location);
  }
  return view_arrays<Map>(graph, graph.getLocalGraphHost(), A.getValuesHost(), size, location);
}

template <class Map>
MatrixView<Map> copy_rows(const RowMatrix<Map>& A) {
  MatrixView<Map> view = view_with_maps<Map>(A);
  const std::size_t longest = A.PLINTHOS_GET_LOCAL(MaxNumRowEntries)();
  typename RowMatrix<Map>::nonconst_local_inds_host_view_type columns("columns", longest);
  typename RowMatrix<Map>::nonconst_values_host_view_type values("values", longest);
  const auto copy = std::make_shared<HostMatrix>();
  for (Index row = 0; row < view.input.rows; ++row) {
    std::size_t count = 0;
    A.getLocalRowCopy(row, columns, values, count);
    copy->columns.insert(copy->columns.end(), columns.data(), columns.data() + count);
    copy->values.insert(copy->values.end(), values.data(), values.data() + count);
    copy->offsets.push_back(static_cast<Index>(copy->columns.size()));
  }
  view.input = copy->input();
  view.arrays = copy;
  return view;
}

template <class Map, class BlockOperator>
MatrixView<Map> view_operator(const BlockOperator& A) {
  MatrixView<Map> view;
  const std::shared_ptr<const LocalBlocks> blocks = A.getLocalBlocks();
  view.input = blocks->input();
  view.is_numbered = true;
  view.block_rows = view.block_domain = view.block_range = A.getBlockRowMap();
  view.block_columns = A.getBlockColMap();
  view.column_address = view.input.columns.data;
  view.value_address = view.input.values;
  view.arrays = blocks;
  return view;
}

}  // namespace detail

/// Not collective: call it within Communicator::collectively. Only Tpetra's own matrices have
/// arrays on the device.
template <class Map>
MatrixView<Map> view_of(const RowMatrix<Map>& A, Location location = Location::host) {
  if (!A.isFillComplete()) throw InputError("the matrix is open for filling: call fillComplete");
  if (const auto* blocks = dynamic_cast<const BlockCrsMatrix<Map>*>(&A)) {
    return detail::view_blocks<Map>(*blocks, location);
  }
  MatrixView<Map> view;
  if (const auto* scalars = dynamic_cast<const CrsMatrix<Map>*>(&A)) {
    view = detail::view_scalars<Map>(*scalars, location);
  } else if (const auto* own =
                 dynamic_cast<const TpetraClass<Plinthos::BlockCrsOperator, Map>*>(&A)) {
    view = detail::view_operator<Map>(*own);
  } else {
    view = detail::copy_rows<Map>(A);
  }
  view.point_rows = A.getRowMap();
  return view;
}

}  // namespace plinthos
