// An engine that follows an application's Tpetra operator as it changes.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "exec/stopwatch.hpp"
#include "session/row_names.hpp"
#include "solver/engine.hpp"
#include "trilinos/configuration.hpp"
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

  /// Replaces `current`, unless the user data of `next` is refused. Not collective.
  void configure(Configuration& current, const Configuration& next) {
    const UserData<Map> checked(*next.list);
    if (holds_matrix() && !next.builds_same_as(current)) forget();
    current = next;
  }

  /// Gives the engine whatever has changed in A, and then calls `set_up`. Returns the seconds spent
  /// in finding out. If `trusts_entries`, arrays that the engine has seen are taken to hold what
  /// they did.
  double follow(const RCP<const RowMatrix<Map>>& A, const StorageOptions& storage,
                bool trusts_entries, const std::function<void()>& set_up) {
    const Stopwatch watch;
    MatrixView<Map> view;
    comm().collectively([&] { view = view_of<Map>(*A, side()); });
    const bool same_graph = fingerprints_ && view.shares_graph_with(pattern_);
    const bool same_arrays = same_graph && view.addresses == values_.addresses;
    // Copied rows have no addresses, so only the object tells two such matrices apart.
    const bool is_trusted = trusts_entries && same_arrays && A.get() == matrix_.get();
    std::optional<Fingerprints> now;
    if (same_graph) now = is_trusted ? *fingerprints_ : view.fingerprints(false).get();
    const bool new_pattern = comm().any(!now || now->pattern != fingerprints_->pattern);
    const bool new_values =
        new_pattern || comm().any(!same_arrays || now->values != fingerprints_->values);
    const double seconds = watch.seconds();
    if (new_values) load(A, view, storage, new_pattern);
    // A new graph is loaded whatever it holds. Hashing would slow its transfer, but not the setup.
    const auto hashing = now ? known(*now) : view.fingerprints(true);
    set_up();
    fingerprints_ = hashing.get();
    return seconds;
  }

  void follow_matrix_free(const Operator<Map>& A) {
    layout_ = {comm(), A.getRangeMap(), A.getDomainMap(), A.getRangeMap()};
  }

  void build_preconditioner(const Configuration& configuration, Role role) {
    has_preconditioner_ = false;
    UserData<Map> data(*configuration.list);
    if (!comm().any(data.nullspace.is_null()) &&
        are_same(comm(), *data.nullspace->getMap(), *layout_.domain.callers())) {
      data.nullspace = Teuchos::rcp(new MultiVector<Map>(layout_.domain.inward(*data.nullspace)));
    }
    const TransferViews<Map> transfers(comm(), layout_.rows(), data, side());
    const NearNullspaceInput input{columns_input(data.nullspace, side()),
                                   columns_input(data.coordinates, side()), transfers.inputs()};
    run([&] { engine_->setup(configuration.settings.preconditioner, input, role); },
        data.coordinates);
    has_preconditioner_ = true;
  }

  std::vector<SolveReport> solve(const SolveRequest& request, int columns, Size b_stride,
                                 Size x_stride, const KrylovOptions& options) {
    std::vector<SolveReport> reports;
    run([&] { reports = engine_->solve_columns(request, columns, b_stride, x_stride, options); });
    return reports;
  }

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

  bool holds_matrix() const { return fingerprints_.has_value(); }

  /// Makes the next `follow` load everything anew.
  void forget() {
    fingerprints_.reset();
    has_preconditioner_ = false;
  }

  void load(const RCP<const RowMatrix<Map>>& A, MatrixView<Map>& view,
            const StorageOptions& storage, bool new_pattern) {
    forget();  // in case this or the setup throws
    if (new_pattern) {
      view.number_columns(comm());
      layout_ = {comm(), view.scalar_rows(), A->getDomainMap(), A->getRangeMap()};
      const MatrixView<Map> borrowed_until_replaced = std::exchange(pattern_, view);
      run([&] { engine_->set_matrix(view.input, storage); });
    } else {
      engine_->set_values(view.input.values);
    }
    values_ = view;
    matrix_ = A;
  }

  /// Runs a call of the engine, whose InputError then names its row by global id.
  void run(const std::function<void()>& call,
           const RCP<const MultiVector<Map>>& coordinates = {}) const {
    const auto names_of = [&](ErrorObject object) {
      RCP<const Map> map = layout_.rows();
      int block_size = pattern_.block_rows.is_null() ? 1 : pattern_.input.block_size;
      if (object == ErrorObject::guess || object == ErrorObject::near_nullspace)
        map = layout_.domain.engines();
      if (object == ErrorObject::coordinates) {
        map = coordinates.is_null() ? Teuchos::null : coordinates->getMap();
        block_size = 1;
      }
      const auto name = [this, map, block_size](Size i) {
        const auto block_row =
            block_size > 1 ? pattern_.block_rows->getGlobalElement(i / block_size) : 0;
        return text("global row ", map->getGlobalElement(i),
                    place_in_block(i, block_size, block_row));
      };
      return RowNames{map.is_null() ? 0 : local_size(*map), name};
    };
    naming_rows(comm(), names_of, call);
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
