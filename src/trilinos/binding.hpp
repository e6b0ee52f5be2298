// An engine that follows an application's Tpetra operator as it changes.
#pragma once

#include <memory>
#include <optional>
#include <string>

#include "exec/stopwatch.hpp"
#include "solver/engine.hpp"
#include "trilinos/matrix_view.hpp"
#include "trilinos/transfer_views.hpp"
#include "trilinos/vector_layout.hpp"

namespace plinthos {

/// Every call is collective.
template <class Map>
class Binding {
 public:
  /// Makes an engine for A's ranks, unless the one in use fits.
  void start(const Operator<Map>& A, Backend backend) {
    const RCP<const Map> map = A.getRangeMap();
    if (map.is_null()) throw InputError("the matrix has no range map yet: call fillComplete");
    const Purpose purpose(map->getComm().get(), backend,
                          dynamic_cast<const RowMatrix<Map>*>(&A) != nullptr);
    const MPI_Comm ranks = ranks_of(*map);
    if (engine_ && purpose == purpose_) return;
    engine_ = Engine::create(ranks, backend);
    purpose_ = purpose;
    ranks_ = map->getComm();
    forget();
  }

  /// Makes the next `follow` load everything anew.
  void forget() {
    fingerprints_.reset();
    has_preconditioner_ = false;
  }

  /// Gives the engine whatever has changed in A, and returns the seconds spent in finding out.
  /// If `trusts_entries`, arrays that the engine has seen are taken to hold what they did.
  double follow(const RCP<const RowMatrix<Map>>& A, const StorageOptions& storage,
                bool trusts_entries) {
    const Stopwatch watch;
    MatrixView<Map> view;
    comm().collectively([&] { view = view_of<Map>(*A, side()); });
    const bool same_graph = fingerprints_ && view.shares_graph_with(pattern_);
    const bool same_arrays = same_graph && view.addresses == values_.addresses;
    // A new graph is loaded whatever it holds, so its hashing can overlap its transfer.
    const auto now =
        same_arrays && trusts_entries ? known(*fingerprints_) : view.fingerprints(!same_graph);
    const bool new_pattern = comm().any(!same_graph || now.get().pattern != fingerprints_->pattern);
    const bool new_values =
        new_pattern || comm().any(!same_arrays || now.get().values != fingerprints_->values);
    const double seconds = watch.seconds();
    if (!new_values) return seconds;

    forget();  // in case what follows throws
    if (new_pattern) {
      view.number_columns(comm());
      layout_ = {comm(), view.scalar_rows(), A->getDomainMap(), A->getRangeMap()};
      const MatrixView<Map> borrowed_until_replaced = std::exchange(pattern_, view);
      explaining_rows([&] { engine_->set_matrix(view.input, storage); });
    } else {
      explaining_rows([&] { engine_->set_values(view.input.values); });
    }
    values_ = view;
    matrix_ = A;
    fingerprints_ = now.get();
    return seconds;
  }

  void follow_matrix_free(const Operator<Map>& A) {
    layout_ = {comm(), A.getRangeMap(), A.getDomainMap(), A.getRangeMap()};
  }

  void build_preconditioner(const PreconditionerOptions& options, UserData<Map> data, Role role) {
    has_preconditioner_ = false;
    if (!comm().any(data.nullspace.is_null()) &&
        are_same(comm(), *data.nullspace->getMap(), *layout_.domain.callers())) {
      data.nullspace = Teuchos::rcp(new MultiVector<Map>(layout_.domain.inward(*data.nullspace)));
    }
    const TransferViews<Map> transfers(comm(), layout_.rows(), data, side());
    const NearNullspaceInput input{columns_input(data.nullspace, side()),
                                   columns_input(data.coordinates, side()), transfers.inputs()};
    explaining_rows([&] { engine_->setup(options, input, role); });
    has_preconditioner_ = true;
  }

  std::vector<SolveReport> solve(const SolveRequest& request, int columns, Size b_stride,
                                 Size x_stride, const KrylovOptions& options) {
    std::vector<SolveReport> reports;
    explaining_rows(
        [&] { reports = engine_->solve_columns(request, columns, b_stride, x_stride, options); });
    return reports;
  }

  bool holds_matrix() const { return fingerprints_.has_value(); }
  bool has_preconditioner() const { return has_preconditioner_; }
  Engine& engine() const { return *engine_; }
  const Communicator& comm() const { return engine_->communicator(); }
  Side side() const { return side_for<Map>(*engine_); }
  const VectorLayout<Map>& layout() const { return layout_; }
  /// Whether this is the rank that prints.
  bool is_root() const { return ranks_.is_null() || ranks_->getRank() == 0; }

 private:
  /// The ranks, the back end, and whether there is a matrix.
  using Purpose = std::tuple<const void*, Backend, bool>;

  /// The engine's errors name rows by its own numbers. Where those are not the map's, say so.
  template <class Work>
  void explaining_rows(const Work& work) const {
    try {
      work();
    } catch (const InputError& error) {
      const Map& rows = *layout_.rows();
      const bool same_numbers = rows.isContiguous() && rows.getMinAllGlobalIndex() == 0;
      if (same_numbers || std::string(error.what()).find("row ") == std::string::npos) throw;
      throw InputError(text(error.what(),
                            ". Rows are counted from 0 through the row map, rank "
                            "after rank, not by its global ids"));
    }
  }

  // The engine borrows from the matrix and its views, so they are declared first and die last.
  RCP<const RowMatrix<Map>> matrix_;
  MatrixView<Map> pattern_;
  MatrixView<Map> values_;
  std::optional<Fingerprints> fingerprints_;  ///< empty until the engine holds a matrix
  VectorLayout<Map> layout_;
  RCP<const Teuchos::Comm<int>> ranks_;
  Purpose purpose_;
  std::unique_ptr<Engine> engine_;
  bool has_preconditioner_ = false;
};

}  // namespace plinthos
