// A Session for an application's Tpetra operator: it turns maps into ids and layouts, and user data
// into arrays.
#pragma once

#include <functional>
#include <memory>
#include <ostream>
#include <tuple>
#include <utility>

#include "Plinthos_BlockedMatrix.hpp"
#include "exec/stopwatch.hpp"
#include "session/session.hpp"
#include "trilinos/configuration.hpp"
#include "trilinos/derivative_views.hpp"
#include "trilinos/matrix_view.hpp"
#include "trilinos/transfer_views.hpp"
#include "trilinos/vector_layout.hpp"

namespace plinthos {

/// Every call is collective.
template <class Map>
class TpetraSession {
 public:
  /// Makes a session for A's ranks, unless the one in use fits.
  void start(const TpetraOperator<Map>& A, Backend backend) {
    const RCP<const Map> map = A.getRangeMap();
    if (map.is_null()) throw InputError("the matrix has no range map yet: call fillComplete");
    const Purpose purpose(map->getComm().get(), backend,
                          dynamic_cast<const RowMatrix<Map>*>(&A) != nullptr);
    const MPI_Comm ranks = ranks_of(*map);
    if (session_ && purpose == purpose_) return;
    session_ = std::make_unique<Session>(ranks, backend);
    purpose_ = purpose;
    ranks_ = map->getComm();
  }

  /// Replaces `current`, unless the user data of `next` is refused. Not collective.
  void configure(Configuration& current, const Configuration& next) {
    const UserData<Map> checked(*next.list);
    if (session_ && !next.builds_same_as(current)) session_->forget();
    current = next;
  }

  /// As Session::follow.
  double follow(const RCP<const RowMatrix<Map>>& A, const StorageOptions& storage,
                bool trusts_entries, const std::function<void()>& set_up) {
    const Stopwatch watch;
    MatrixView<Map> view;
    comm().collectively([&] { view = view_of<Map>(*A, location()); });
    const double seconds = watch.seconds();
    blocked_ = dynamic_cast<const Blocked*>(A.get());
    const MatrixSource source{A.get(), view.graph(), view.value_address,
                              [&](bool in_background) { return view.fingerprints(in_background); },
                              [&](Change change) { return load(A, view, change); }};
    return seconds + session_->follow(source, storage, trusts_entries, set_up);
  }

  void follow_matrix_free(const TpetraOperator<Map>& A) {
    layout_ = {comm(), A.getRangeMap(), A.getDomainMap(), A.getRangeMap()};
    session_->set_ids(caller_ids(layout_.rows()));
  }

  void build_preconditioner(const Configuration& configuration, Role role, bool transposed) {
    UserData<Map> data(*configuration.list);
    if (blocked_ != nullptr) add_blocks(*blocked_, data);
    for (RCP<const MultiVector<Map>>* vectors : {&data.nullspace, &data.fields}) {
      if (!comm().any(vectors->is_null()) &&
          are_same(comm(), *(*vectors)->getMap(), *layout_.domain.callers())) {
        *vectors = Teuchos::rcp(new MultiVector<Map>(layout_.domain.inward(**vectors)));
      }
    }
    const TransferViews<Map> transfers(comm(), layout_.rows(), data, location());
    const DerivativeViews<Map> derivatives(comm(), *layout_.rows(), data, location());
    NearNullspaceInput input{columns_input(data.nullspace, location()),
                             columns_input(data.coordinates, location()), transfers.inputs()};
    input.gradient = derivatives.gradient.input();
    input.curl = derivatives.curl.input();
    input.fields = columns_input(data.fields, location());
    const RectangleView<Map> schur(
        comm(), data.schur, "Schur Approximation",
        data.schur.is_null() ? *layout_.rows() : *data.schur->getDomainMap(), "its domain map",
        location());
    if (schur.input()) input.schur = schur.input()->matrix;
    session(transposed)
        .setup(configuration.settings.preconditioner, input, role,
               data.coordinates.is_null() ? RowIds() : ids_of(data.coordinates->getMap()));
    print_new_notes(configuration, session(transposed).setup_report().notes);
  }

  /// Y = M·X, after a preconditioner has been built as a fixed operator.
  void precondition(const MultiVector<Map>& X, MultiVector<Map>& Y, bool transposed) const {
    const auto work = [&](const MultiVector<Map>& inputs, MultiVector<Map>& results) {
      std::vector<const double*> r;
      std::vector<double*> z;
      for (std::size_t j = 0; j < X.getNumVectors(); ++j) {
        r.push_back(read_column(inputs, j, location()));
        z.push_back(write_column(results, j, location()));
      }
      session(transposed).precondition_columns(r, z);
    };
    in_engine_layout(*session_, X, layout_.rhs(transposed), Y, layout_.solution(transposed), work);
  }

  Session& session() const { return *session_; }
  Session& session(bool transposed) const {
    return transposed ? session_->transposed() : *session_;
  }
  const Communicator& comm() const { return session_->communicator(); }
  Location location() const { return location_for<Map>(*session_); }
  const VectorLayout<Map>& layout() const { return layout_; }
  /// Whether this is the rank that prints.
  bool is_root() const { return ranks_.is_null() || ranks_->getRank() == 0; }

 private:
  /// The ranks, the back end, and whether there is a matrix.
  using Purpose = std::tuple<const void*, Backend, bool>;

  using Blocked = TpetraClass<Plinthos::BlockedMatrix, Map>;

  /// The blocks give the fields, and a near-nullspace may be that of the first block alone.
  void add_blocks(const Blocked& A, UserData<Map>& data) const {
    if (comm().any(data.fields.is_null())) data.fields = A.getFields();
    if (comm().any(data.nullspace.is_null()) ||
        !are_same(comm(), *data.nullspace->getMap(), *A.getFieldMaps().front())) {
      return;
    }
    const auto whole =
        Teuchos::rcp(new MultiVector<Map>(A.getRowMap(), data.nullspace->getNumVectors()));
    Tpetra::deep_copy(*A.viewField(*whole, 0), *data.nullspace);
    data.nullspace = whole;
  }

  static RowIds ids_of(const RCP<const Map>& map) {
    return [map](Size i) { return map->getGlobalElement(i); };
  }

  /// Whatever the verbosity, since a slow solve is about to follow.
  void print_new_notes(const Configuration& configuration, const std::vector<std::string>& notes) {
    if (std::exchange(notes_, notes) == notes || !is_root() || configuration.output.is_null())
      return;
    for (const std::string& note : notes)
      *configuration.output << "Plinthos: " << note << std::endl;
  }

  CallerIds caller_ids(const RCP<const Map>& block_rows) const {
    return {ids_of(block_rows), ids_of(layout_.rows()), ids_of(layout_.domain.engines())};
  }

  CallerMatrix load(const RCP<const RowMatrix<Map>>& A, MatrixView<Map>& view, Change change) {
    if (change == Change::pattern) {
      view.number_columns(comm());
      layout_ = {comm(), view.scalar_rows(), A->getDomainMap(), A->getRangeMap()};
    }
    using Both = std::pair<RCP<const RowMatrix<Map>>, MatrixView<Map>>;
    return {view.input, caller_ids(view.block_rows), std::make_shared<MatrixView<Map>>(view),
            std::make_shared<Both>(A, view)};
  }

  VectorLayout<Map> layout_;
  RCP<const Teuchos::Comm<int>> ranks_;
  Purpose purpose_;
  std::vector<std::string> notes_;    ///< of the last setup
  const Blocked* blocked_ = nullptr;  ///< the matrix of the last `follow`, if it is one
  std::unique_ptr<Session> session_;
};

}  // namespace plinthos
