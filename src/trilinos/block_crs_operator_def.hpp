// The members of Plinthos::BlockCrsOperator that build, apply, change and convert it.
#pragma once

#include "trilinos/block_crs_state.hpp"
#include "trilinos/configuration.hpp"
#include "trilinos/kokkos_lifetime.hpp"

namespace Plinthos {

template <class S, class L, class G, class N>
BlockCrsOperator<S, L, G, N>::BlockCrsOperator(const row_matrix_type& A,
                                               const Teuchos::ParameterList& params)
    : state_(plinthos::make_state<State>()) {
  const plinthos::Settings settings = plinthos::Configuration().with(params).settings;
  state_->session =
      std::make_unique<plinthos::Session>(plinthos::ranks_of(*A.getRowMap()), settings.backend);
  const plinthos::Communicator& comm = state_->comm();
  plinthos::MatrixView<map_type> view;
  comm.collectively([&] { view = plinthos::view_of<map_type>(A); });
  view.number_columns(comm);
  state_->layout = {comm, view.scalar_rows(), A.getDomainMap(), A.getRangeMap()};
  state_->load(view, settings);
}

template <class S, class L, class G, class N>
BlockCrsOperator<S, L, G, N>::BlockCrsOperator(const BlockCrsArrays& arrays,
                                               const Teuchos::ParameterList& params)
    : state_(plinthos::make_state<State>()) {
  const plinthos::Settings settings = plinthos::Configuration().with(params).settings;
  state_->session = std::make_unique<plinthos::Session>(arrays.comm, settings.backend);
  const plinthos::ArrayMatrix given = plinthos::read_arrays(*state_->session, arrays);
  plinthos::MatrixView<map_type> view;
  view.input = given.matrix.input();
  view.block_rows = plinthos::block_row_map<map_type>(given, arrays.comm);
  view.block_domain = view.block_range = view.block_rows;
  const Teuchos::RCP<const map_type> rows = view.scalar_rows();
  state_->layout = {state_->comm(), rows, rows, rows};
  state_->load(view, settings);
}

template <class S, class L, class G, class N>
BlockCrsOperator<S, L, G, N>::~BlockCrsOperator() {
  plinthos::destroy_state(std::move(state_));
}

template <class S, class L, class G, class N>
void BlockCrsOperator<S, L, G, N>::apply(const multivector_type& X, multivector_type& Y,
                                         Teuchos::ETransp mode, S alpha, S beta) const {
  const bool transposed = mode != Teuchos::NO_TRANS;
  const auto& [domain, range] = state_->layout;
  plinthos::for_each_column(
      *state_->session, X, transposed ? range : domain, Y, transposed ? domain : range,
      [&](const S* x, S* y) { state_->session->multiply(alpha, x, beta, y, transposed); });
}

template <class S, class L, class G, class N>
void BlockCrsOperator<S, L, G, N>::replaceValues(const S* values) {
  plinthos::LocalBlocks& blocks = *state_->blocks;
  plinthos::HostArray<S> copy;
  state_->comm().collectively(
      [&] { copy = plinthos::fetch_values(*state_->session, values, blocks.given_value_count()); });
  blocks.assign(copy.data());
  state_->publish_values();
}

template <class S, class L, class G, class N>
void BlockCrsOperator<S, L, G, N>::replaceValues(const row_matrix_type& A) {
  if (&A == this) return;
  plinthos::MatrixView<map_type> view;
  state_->comm().collectively([&] {
    view = plinthos::view_of<map_type>(A);
    if (state_->was_loaded_from_pattern_of(view)) return;
    throw plinthos::InputError(
        "replaceValues needs the pattern and maps of the matrix that the operator was made from: "
        "make a new BlockCrsOperator");
  });
  state_->blocks->assign(view.input.values);
  state_->publish_values();
}

template <class S, class L, class G, class N>
void BlockCrsOperator<S, L, G, N>::leftScale(const vector_type& x) {
  const std::vector<S> factors = state_->entries(x, state_->layout.range);
  state_->scale([&](L row, L /*column*/) { return factors[row]; });
}

template <class S, class L, class G, class N>
void BlockCrsOperator<S, L, G, N>::rightScale(const vector_type& x) {
  const std::vector<S> factors = state_->blocks->ghost_plan.extend(
      state_->comm(), state_->entries(x, state_->layout.domain), getBlockDimension());
  state_->scale([&](L /*row*/, L column) { return factors[column]; });
}

template <class S, class L, class G, class N>
auto BlockCrsOperator<S, L, G, N>::createDomainVector(std::size_t numVectors) const
    -> Teuchos::RCP<multivector_type> {
  return Teuchos::rcp(new multivector_type(getDomainMap(), numVectors));
}

template <class S, class L, class G, class N>
auto BlockCrsOperator<S, L, G, N>::createRangeVector(std::size_t numVectors) const
    -> Teuchos::RCP<multivector_type> {
  return Teuchos::rcp(new multivector_type(getRangeMap(), numVectors));
}

template <class S, class L, class G, class N>
void BlockCrsOperator<S, L, G, N>::copyToVector(const S* values, multivector_type& X) const {
  const std::size_t rows = State::rows_to_copy(X, values);
  for (std::size_t j = 0; rows > 0 && j < X.getNumVectors(); ++j) {
    state_->session->copy(plinthos::write_column(X, j, state_->location()), values + j * rows,
                          rows * sizeof(S));
  }
}

template <class S, class L, class G, class N>
void BlockCrsOperator<S, L, G, N>::copyFromVector(const multivector_type& X, S* values) const {
  const std::size_t rows = State::rows_to_copy(X, values);
  for (std::size_t j = 0; rows > 0 && j < X.getNumVectors(); ++j) {
    state_->session->copy(values + j * rows, plinthos::read_column(X, j, state_->location()),
                          rows * sizeof(S));
  }
}

template <class S, class L, class G, class N>
auto BlockCrsOperator<S, L, G, N>::toCrsMatrix() const -> Teuchos::RCP<crs_matrix_type> {
  const L rows = plinthos::local_size(*getRowMap());
  Teuchos::Array<std::size_t> lengths(rows);
  for (L row = 0; row < rows; ++row) lengths[row] = getNumEntriesInLocalRow(row);
  const auto A = Teuchos::rcp(new crs_matrix_type(getRowMap(), getColMap(), lengths().getConst()));
  Teuchos::Array<L> columns(state_->longest_row);
  Teuchos::Array<S> values(state_->longest_row);
  for (L row = 0; row < rows; ++row) {
    const L count = state_->copy_local_row(row, columns(), values());
    A->insertLocalValues(row, count, values.data(), columns.data());
  }
  A->fillComplete(getDomainMap(), getRangeMap());
  return A;
}

template <class S, class L, class G, class N>
auto BlockCrsOperator<S, L, G, N>::toBlockCrsMatrix() const -> Teuchos::RCP<block_crs_matrix_type> {
  plinthos::require_row_major_blocks<map_type>();
  const plinthos::LocalBlocks& blocks = *state_->blocks;
  Teuchos::Array<std::size_t> lengths(blocks.rows());
  for (L row = 0; row < blocks.rows(); ++row) {
    lengths[row] = blocks.offsets[row + 1] - blocks.offsets[row];
  }
  Tpetra::CrsGraph<L, G, N> graph(getBlockRowMap(), getBlockColMap(), lengths().getConst());
  for (L row = 0; row < blocks.rows(); ++row) {
    graph.insertLocalIndices(row, lengths[row], blocks.columns.data() + blocks.offsets[row]);
  }
  graph.fillComplete(state_->block_domain, state_->block_range);
  const auto A = Teuchos::rcp(new block_crs_matrix_type(graph, blocks.block_size));
  for (L row = 0; row < blocks.rows(); ++row) {
    const plinthos::Size first = blocks.offsets[row];
    A->replaceLocalValues(row, blocks.columns.data() + first,
                          blocks.values.data() + first * blocks.block_area(), lengths[row]);
  }
  return A;
}

}  // namespace Plinthos
