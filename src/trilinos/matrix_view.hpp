// This rank's arrays of a Tpetra matrix, on the side that is asked for and without a copy where it
// has such.
#pragma once

#include <any>
#include <array>
#include <future>
#include <optional>
#include <tuple>
#include <vector>

#include "Plinthos_BlockCrsOperator.hpp"
#include "trilinos/device_views.hpp"
#include "trilinos/fingerprint.hpp"
#include "trilinos/local_blocks.hpp"
#include "trilinos/numbering.hpp"

namespace plinthos {

struct Fingerprints {
  std::uint64_t pattern = 0;
  std::uint64_t values = 0;
};

inline std::shared_future<Fingerprints> known(const Fingerprints& fingerprints) {
  return std::async(std::launch::deferred, [=] { return fingerprints; });
}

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
  std::array<const void*, 2> addresses{};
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
            {device_fingerprint<Map>(offsets.data, input.rows, offsets.is_wide) +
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

  /// Whether the two have the very same maps and array of columns, whatever those hold.
  bool shares_graph_with(const MatrixView& other) const {
    const auto identity = [](const MatrixView& view) {
      return std::tuple(view.block_rows.get(), view.block_columns.get(), view.block_domain.get(),
                        view.block_range.get(), view.addresses[0], view.input.block_size);
    };
    return identity(*this) == identity(other);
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
                            int block_size, Side side) {
  MatrixView<Map> view = view_with_maps<Map>(graph);
  if (side == Side::device) view.device_blocks = static_cast<Size>(local.entries.extent(0));
  view.input.block_size = block_size;
  view.input.offsets = local.row_map.data();
  view.input.columns = local.entries.data();
  view.input.values = values.data();
  view.addresses = {local.entries.data(), values.data()};
  view.arrays = local.row_map;
  if constexpr (has_one_side<Map>) view.arrays = std::pair(local, values);
  return view;
}

template <class Map>
MatrixView<Map> view_scalars(const CrsMatrix<Map>& A, Side side) {
  const auto& graph = *A.getCrsGraph();
  if (side == Side::device) {
    return view_arrays<Map>(graph, graph.getLocalGraphDevice(), A.getLocalMatrixDevice().values, 1,
                            side);
  }
  return view_arrays<Map>(graph, graph.getLocalGraphHost(), A.getLocalMatrixHost().values, 1, side);
}

template <class Map>
MatrixView<Map> view_blocks(const BlockCrsMatrix<Map>& A, Side side) {
  require_row_major_blocks<Map>();
  const auto& graph = A.getCrsGraph();
  const int size = A.getBlockSize();
  if (side == Side::device) {
    return view_arrays<Map>(graph, graph.getLocalGraphDevice(), A.getValuesDevice(), size, side);
  }
  return view_arrays<Map>(graph, graph.getLocalGraphHost(), A.getValuesHost(), size, side);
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
  view.addresses = {view.input.columns.data, view.input.values};
  view.arrays = blocks;
  return view;
}

}  // namespace detail

/// Not collective: call it within Communicator::collectively. Only Tpetra's own matrices have
/// arrays on the device.
template <class Map>
MatrixView<Map> view_of(const RowMatrix<Map>& A, Side side = Side::host) {
  if (!A.isFillComplete()) throw InputError("the matrix is open for filling: call fillComplete");
  if (const auto* blocks = dynamic_cast<const BlockCrsMatrix<Map>*>(&A)) {
    return detail::view_blocks<Map>(*blocks, side);
  }
  MatrixView<Map> view;
  if (const auto* scalars = dynamic_cast<const CrsMatrix<Map>*>(&A)) {
    view = detail::view_scalars<Map>(*scalars, side);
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
