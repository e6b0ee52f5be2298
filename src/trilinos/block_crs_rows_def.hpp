// The members of Plinthos::BlockCrsOperator that show its maps, rows and blocks.
#pragma once

#include <cmath>
#include <numeric>

#include "trilinos/block_crs_state.hpp"

namespace Plinthos {

template <class S, class L, class G, class N>
L BlockCrsOperator<S, L, G, N>::getBlockDimension() const {
  return state_->blocks->block_size;
}

template <class S, class L, class G, class N>
auto BlockCrsOperator<S, L, G, N>::getBlockRowMap() const -> Teuchos::RCP<const map_type> {
  return state_->block_rows;
}

template <class S, class L, class G, class N>
auto BlockCrsOperator<S, L, G, N>::getBlockColMap() const -> Teuchos::RCP<const map_type> {
  return state_->block_columns;
}

template <class S, class L, class G, class N>
void BlockCrsOperator<S, L, G, N>::getLocalBlockRowView(L blockRow,
                                                        Teuchos::ArrayView<const L>& columns,
                                                        Teuchos::ArrayView<const S>& values) const {
  const plinthos::LocalBlocks& blocks = *state_->blocks;
  columns = Teuchos::null;
  values = Teuchos::null;
  if (blockRow < 0 || blockRow >= blocks.rows()) return;
  const plinthos::Size first = blocks.offsets[blockRow];
  const plinthos::Size count = blocks.offsets[blockRow + 1] - first;
  if (count == 0) return;
  columns = Teuchos::arrayView(&blocks.columns[first], count);
  values =
      Teuchos::arrayView(&blocks.values[first * blocks.block_area()], count * blocks.block_area());
}

template <class S, class L, class G, class N>
std::vector<S> BlockCrsOperator<S, L, G, N>::getLocalDiagBlocks() const {
  return state_->blocks->diagonal_blocks();
}

template <class S, class L, class G, class N>
std::shared_ptr<const plinthos::LocalBlocks> BlockCrsOperator<S, L, G, N>::getLocalBlocks() const {
  return state_->blocks;
}

template <class S, class L, class G, class N>
Teuchos::RCP<const Teuchos::Comm<int>> BlockCrsOperator<S, L, G, N>::getComm() const {
  return getRowMap()->getComm();
}

template <class S, class L, class G, class N>
auto BlockCrsOperator<S, L, G, N>::getDomainMap() const -> Teuchos::RCP<const map_type> {
  return state_->layout.domain.callers();
}

template <class S, class L, class G, class N>
auto BlockCrsOperator<S, L, G, N>::getRangeMap() const -> Teuchos::RCP<const map_type> {
  return state_->layout.range.callers();
}

template <class S, class L, class G, class N>
auto BlockCrsOperator<S, L, G, N>::getRowMap() const -> Teuchos::RCP<const map_type> {
  return state_->layout.rows();
}

template <class S, class L, class G, class N>
auto BlockCrsOperator<S, L, G, N>::getColMap() const -> Teuchos::RCP<const map_type> {
  return state_->columns;
}

template <class S, class L, class G, class N>
Teuchos::RCP<const Tpetra::RowGraph<L, G, N>> BlockCrsOperator<S, L, G, N>::getGraph() const {
  if (state_->graph.is_null()) state_->graph = toCrsMatrix()->getCrsGraph();
  return state_->graph;
}

template <class S, class L, class G, class N>
Tpetra::global_size_t BlockCrsOperator<S, L, G, N>::getGlobalNumEntries() const {
  return state_->global_entries;
}

template <class S, class L, class G, class N>
std::size_t BlockCrsOperator<S, L, G, N>::PLINTHOS_GET_LOCAL(NumEntries)() const {
  return state_->blocks->values.size();
}

template <class S, class L, class G, class N>
std::size_t BlockCrsOperator<S, L, G, N>::getGlobalMaxNumRowEntries() const {
  return state_->global_longest_row;
}

template <class S, class L, class G, class N>
std::size_t BlockCrsOperator<S, L, G, N>::PLINTHOS_GET_LOCAL(MaxNumRowEntries)() const {
  return state_->longest_row;
}

template <class S, class L, class G, class N>
std::size_t BlockCrsOperator<S, L, G, N>::getNumEntriesInLocalRow(L row) const {
  if (!state_->has_row(row)) return Teuchos::OrdinalTraits<std::size_t>::invalid();
  return state_->blocks->scalar_row_length(row);
}

template <class S, class L, class G, class N>
void BlockCrsOperator<S, L, G, N>::getLocalRowCopy(L row,
                                                   nonconst_local_inds_host_view_type& columns,
                                                   nonconst_values_host_view_type& values,
                                                   std::size_t& count) const {
  count = state_->copy_local_row(row, columns, values);
}

template <class S, class L, class G, class N>
void BlockCrsOperator<S, L, G, N>::getGlobalRowCopy(G row,
                                                    nonconst_global_inds_host_view_type& columns,
                                                    nonconst_values_host_view_type& values,
                                                    std::size_t& count) const {
  count = state_->copy_global_row(row, columns, values);
}

#ifdef PLINTHOS_HAS_ARRAY_VIEW_ROWS
template <class S, class L, class G, class N>
void BlockCrsOperator<S, L, G, N>::getLocalRowCopy(L row, const Teuchos::ArrayView<L>& columns,
                                                   const Teuchos::ArrayView<S>& values,
                                                   std::size_t& count) const {
  count = state_->copy_local_row(row, columns, values);
}

template <class S, class L, class G, class N>
void BlockCrsOperator<S, L, G, N>::getGlobalRowCopy(G row, const Teuchos::ArrayView<G>& columns,
                                                    const Teuchos::ArrayView<S>& values,
                                                    std::size_t& count) const {
  count = state_->copy_global_row(row, columns, values);
}
#endif

template <class S, class L, class G, class N>
void BlockCrsOperator<S, L, G, N>::refuseRowView() {
  throw plinthos::InputError(
      "BlockCrsOperator has no view of a scalar row: call getLocalRowCopy or getLocalBlockRowView");
}

template <class S, class L, class G, class N>
void BlockCrsOperator<S, L, G, N>::getLocalDiagCopy(vector_type& diagonal) const {
  const L rows = plinthos::local_size(*getRowMap());
  if (static_cast<L>(diagonal.getLocalLength()) != rows) {
    throw plinthos::InputError("getLocalDiagCopy needs a vector on the operator's row map");
  }
  const plinthos::Size size = getBlockDimension();
  const std::vector<S> blocks = getLocalDiagBlocks();
  const auto entries = diagonal.getDataNonConst();
  for (L row = 0; row < rows; ++row) entries[row] = blocks[row * size + row % size];
}

template <class S, class L, class G, class N>
S BlockCrsOperator<S, L, G, N>::getFrobeniusNorm() const {
  const std::vector<S>& values = state_->blocks->values;
  const S squares = std::inner_product(values.begin(), values.end(), values.begin(), 0.0);
  return std::sqrt(state_->comm().reduce(squares, plinthos::Reduction::sum));
}

template <class S, class L, class G, class N>
std::string BlockCrsOperator<S, L, G, N>::description() const {
  const bool is_cuda = state_->session->backend() == plinthos::Backend::cuda;
  return plinthos::text("\"Plinthos::BlockCrsOperator\": {Rows: ", getGlobalNumRows(),
                        ", Block size: ", getBlockDimension(), ", Entries: ", getGlobalNumEntries(),
                        ", Backend: ", is_cuda ? "cuda" : "host", '}');
}

}  // namespace Plinthos
