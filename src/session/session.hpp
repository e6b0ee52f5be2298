// The one interface under all fronts: a caller's matrix on a back end, followed as it changes.
#pragma once

#include <functional>
#include <future>
#include <memory>
#include <optional>
#include <vector>

#include "session/caller_ids.hpp"
#include "session/fingerprint.hpp"
#include "solver/engine.hpp"

namespace plinthos {

/// Keeps alive the arrays that a session may borrow. If it is null, the caller sees to that.
using ArrayOwner = std::shared_ptr<const void>;

struct CallerMatrix {
  MatrixInput arrays;
  CallerIds ids = {};
  ArrayOwner pattern_owner = {};  ///< held until the next pattern
  ArrayOwner values_owner = {};   ///< held until the next values
};

enum class Change { none, values, pattern };

/// How a front shows a session the caller's matrix as it is now. Addresses are only compared.
struct MatrixSource {
  const void* object = nullptr;    ///< the caller's matrix
  std::vector<const void*> graph;  ///< whatever holds its pattern: others mean a new pattern
  const void* values = nullptr;    ///< the array of its values: another means new values
  /// Tell whether those hold what they did. `in_background` allows hashing on another thread.
  std::function<std::shared_future<Fingerprints>(bool in_background)> fingerprints;
  /// Collective, and called only after a change. The ids are needed only for a new pattern. The
  /// owners must keep all of the above alive, so that no other object can take their addresses.
  std::function<CallerMatrix(Change)> load;
};

/// Every call is collective unless it says otherwise, returns when its work is done, and throws the
/// same InputError or Error on every rank, with rows named by the caller's ids. Arrays may lie in
/// host, pinned, managed or device memory. A method without a comment is the Engine's of that name.
class Session {
 public:
  /// With MPI_COMM_NULL the session has one rank and never calls MPI.
  Session(MPI_Comm comm, Backend backend) : engine_(Engine::create(comm, backend)) {}

  Backend backend() const { return engine_->backend(); }
  const Communicator& communicator() const { return engine_->communicator(); }

  // A front that knows what has changed says so.

  void set_matrix(CallerMatrix matrix, const StorageOptions& storage);
  void set_values(const double* values, ArrayOwner owner = {});
  /// For solves with a SolveRequest::matrix, where there is no matrix to bring the ids.
  void set_ids(CallerIds ids) { ids_ = std::move(ids); }

  // One that does not know lets the session find out.

  /// Loads whatever has changed, and then calls `set_up`, if there is one. With `trusts_entries`,
  /// arrays that the session has seen are taken to hold what they did. Returns the seconds spent in
  /// finding out.
  double follow(const MatrixSource& source, const StorageOptions& storage, bool trusts_entries,
                const std::function<void()>& set_up = {});
  /// Whether the last `follow` succeeded, and for this object. Not collective.
  bool follows(const void* object) const { return seen_ && seen_->object == object; }
  /// Makes the next `follow` load everything anew. Not collective.
  void forget();

  void setup(const PreconditionerOptions& options, const NearNullspaceInput& near_nullspace,
             Role role, RowIds coordinate_ids = {});
  /// Whether a setup has succeeded since the matrix last changed.
  bool has_preconditioner() const { return has_preconditioner_; }
  const SetupReport& setup_report() const { return engine_->setup_report(); }

  /// A session for the transpose of the matrix as it is now, which lasts as long as this one. It
  /// serves for `setup` and what follows that, and loses its preconditioner when this one does.
  Session& transposed();

  void multiply(double alpha, const double* x, double beta, double* y, bool transposed) {
    engine_->multiply(alpha, x, beta, y, transposed);
  }
  void precondition(const double* r, double* z) { engine_->precondition(r, z); }
  void precondition_columns(const std::vector<const double*>& r, const std::vector<double*>& z) {
    engine_->precondition_columns(r, z);
  }
  SolveReport solve(const SolveRequest& request, const KrylovOptions& options) {
    return solve_columns(request, 1, 0, 0, options).front();
  }
  std::vector<SolveReport> solve_columns(const SolveRequest& request, int columns, Size b_stride,
                                         Size x_stride, const KrylovOptions& options);
  Norms measure(const double* x, Size size, const NormOptions& options) {
    return engine_->measure(x, size, options);
  }

  std::shared_ptr<void> allocate(Size bytes) { return engine_->allocate(bytes); }
  void copy(void* to, const void* from, Size bytes) { engine_->copy(to, from, bytes); }

  void set_profiling(bool on) { engine_->set_profiling(on); }
  std::vector<ProfileEntry> profile() const { return engine_->profile(); }

 private:
  explicit Session(Engine& borrowed) : engine_(std::shared_ptr<Engine>(), &borrowed) {}

  /// What `follow` knows of the matrix that the engine holds.
  struct Seen {
    const void* object;
    std::vector<const void*> graph;
    const void* values;
    Fingerprints fingerprints;
  };

  std::optional<Fingerprints> fingerprints_on_same_graph(const MatrixSource& source,
                                                         bool trusts_entries) const;
  Change change_in(const MatrixSource& source, const std::optional<Fingerprints>& now) const;
  void naming_rows(const std::function<void()>& call) const;

  CallerIds ids_;
  RowCounts counts_;
  std::optional<Seen> seen_;
  bool has_preconditioner_ = false;
  // The engine borrows from these two, so it comes after them and is destroyed first.
  ArrayOwner pattern_owner_;
  ArrayOwner values_owner_;
  std::shared_ptr<Engine> engine_;
  std::unique_ptr<Session> transposed_;
};

}  // namespace plinthos
