// The Engine of one back end: it moves the caller's data in and out, keeps the clocks, and makes
// every call fail on all ranks alike.
#include <algorithm>
#include <optional>

#include "comm/environment.hpp"
#include "comm/transport.hpp"
#include "exec/error.hpp"
#include "exec/stopwatch.hpp"
#include "method/properties.hpp"
#include "policy/plan.hpp"
#include "policy/tuning.hpp"
#include "preparation/curl_curl_probe.hpp"
#include "solver/backends.hpp"
#include "solver/batch_solve.hpp"
#include "solver/solve_call.hpp"
#include "solver/system_matrix.hpp"

namespace plinthos::PLINTHOS_BACKEND {
namespace {

const char* to_string(Reuse reuse) {
  if (reuse == Reuse::full) return "full";
  if (reuse == Reuse::transfers) return "RP";
  return reuse == Reuse::aggregates ? "tP" : "none";
}

/// What the caller could add to its input. One who names the method is not told.
std::vector<std::string> missing_input(const Exec& exec, const PreparedSystem& system,
                                       const PreconditionerOptions& options) {
  const bool is_named = options.method || options.type != PreconditionerType::automatic;
  const MatrixFacts& facts = system.facts().matrix;
  const bool has_one_sign = facts.zero_diagonals == 0 &&
                            std::min(facts.positive_diagonals, facts.negative_diagonals) == 0;
  if (is_named || system.facts().has_gradient || !has_one_sign) return {};
  if (!looks_like_curl_curl(exec, system.problem())) return {};
  return {
      "The matrix looks like curl-curl or grad-div, and will converge slowly without the discrete "
      "gradient and the vertices' coordinates, and for faces the curl. Give D0, Coordinates and D1 "
      "in the user data, or --gradient, --coordinates and --curl."};
}

class BackendEngine : public Engine {
 public:
  /// Without an `exec` to share, it starts the back end.
  BackendEngine(std::shared_ptr<Communicator> comm, std::shared_ptr<Exec> exec)
      : comm_owner_(std::move(comm)), exec_(std::move(exec)) {
    if (!exec_) comm_.collectively([&] { exec_ = std::make_shared<Exec>(rank_in_node()); });
    report_.transport = "none";
    if (comm_.size() > 1) call([&] { report_.transport = transport_of(*exec_, comm_).name(); });
    report_.backend = is_gpu ? "cuda" : "host";
  }

  Backend backend() const override { return is_gpu ? Backend::cuda : Backend::host; }
  const Communicator& communicator() const override { return comm_; }
  const SetupReport& setup_report() const override { return report_; }
  void set_profiling(bool on) override { exec_->set_profiling(on); }
  std::vector<ProfileEntry> profile() const override { return exec_->profile(); }

  void fail_allocation(Size number) override {
    exec_->stress().failing_allocation = exec_->usage().allocations + number;
  }

  Norms measure(const double* x, Size size, const NormOptions& options) override {
    Norms norms;
    call([&] {
      const Array<double> reached = reach(*exec_, x, size);
      ResidualNorm norm_of(*exec_, comm_, size, options);
      comm_.checkpoint();
      norms = norm_of(reached.data());
    });
    return norms;
  }

  std::shared_ptr<void> allocate(Size bytes) override {
    const auto entered = exec_->enter();
    const auto array = std::make_shared<Array<char>>(zeros<char>(*exec_, bytes));
    exec_->wait();
    return {array, array->data()};
  }

  void copy(void* to, const void* from, Size bytes) override {
    const auto entered = exec_->enter();
    exec_->copy(to, from, bytes);
  }

  void set_matrix(const MatrixInput& matrix, const StorageOptions& storage) override {
    forget_matrix();
    if (transposed_) transposed_->forget_matrix();
    replace_matrix([&] { A_.emplace(*exec_, comm_, matrix, storage); });
  }

  void set_values(const double* values) override {
    is_transposed_current_ = false;
    replace_values([&] { matrix().set_values(values); });
  }

  Engine& transposed() override {
    const SystemMatrix& A = matrix();
    if (!transposed_) transposed_ = std::make_unique<BackendEngine>(comm_owner_, exec_);
    std::optional<SystemMatrix>& At = transposed_->A_;
    if (!At) {
      transposed_->replace_matrix([&] { At.emplace(*exec_, A.transpose(), A.formats()); });
    } else if (!is_transposed_current_) {
      transposed_->replace_values([&] { At->set_values(A.transpose().values); });
    }
    is_transposed_current_ = true;
    return *transposed_;
  }

  void multiply(double alpha, const double* x, double beta, double* y, bool transposed) override {
    call([&] {
      const PackedMatrix& A = transposed ? matrix().packed_transpose() : matrix().packed();
      through(x, y, beta != 0, [&](const double* in, double* out) {
        apply(*exec_, A, in, out, {alpha, beta, beta != 0 ? out : nullptr});
      });
    });
  }

  void setup(const PreconditionerOptions& asked, const NearNullspaceInput& near_nullspace,
             Role role) override {
    PreconditionerOptions options = asked;
    const Traffic before = comm_.traffic();
    std::unique_ptr<Solver> old = std::move(outdated_solver_);
    forget_setup();
    try {
      report_.seconds = call([&] {
        const Phase phase(*exec_, "setup");
        if (options.reuse == Reuse::none) old.reset();
        exec_->reset_peak();
        auto system = std::make_unique<PreparedSystem>(*exec_, matrix().as_given(),
                                                       options.block_size, near_nullspace);
        unapplied_ = remove_unsuited_tuning(options, system->facts());
        system->enquire(enquiry_for(system->facts(), options), old ? &old->system() : nullptr);
        if (old && old->can_update(*system, options, role)) {
          old->update(std::move(system), options.reuse);
          solver_ = std::move(old);
        } else {
          old.reset();
          missing_input_ = missing_input(*exec_, *system, options);
          solver_ = std::make_unique<Solver>(*exec_, std::move(system), options, matrix().formats(),
                                             role);
        }
        if (role == Role::inside_solver) solver_->linear_system();  // packs the matrix
        describe();
      });
    } catch (...) {
      forget_setup();
      throw;
    }
    report_.traffic = comm_.traffic() - before;
  }

  void precondition_columns(const std::vector<const double*>& r,
                            const std::vector<double*>& z) override {
    call([&] {
      solver().preconditioner();
      const auto one = [&](const double* in, double* out) { solver_->precondition(in, out); };
      for (std::size_t c = precondition_together(*exec_, *solver_, r, z); c < r.size(); ++c)
        through(r[c], z[c], false, one);
    });
  }

  std::vector<SolveReport> solve_columns(const SolveRequest& request, int columns, Size b_stride,
                                         Size x_stride, const KrylovOptions& options) override {
    std::vector<SolveReport> reports;
    call([&] {
      const Phase phase(*exec_, "solve");
      check_request(request);
      const SolveCall solve{*exec_,
                            comm_,
                            request,
                            options,
                            request.matrix ? nullptr : &matrix(),
                            request.matrix ? nullptr : &prepared(),
                            request.preconditioner ? nullptr : &solver()};
      reports = solve.run(columns, b_stride, x_stride);
      if (!request.preconditioner) describe();
    });
    return reports;
  }

 private:
  /// Returns the seconds that the work took.
  double call(const std::function<void()>& work) {
    const Range range("engine");
    double seconds = 0;
    comm_.collectively([&] {
      const auto entered = exec_->enter();
      const Stopwatch clock{};
      work();
      exec_->wait();
      seconds = clock.seconds();
    });
    return seconds;
  }

  void forget_setup() {
    prepared_.reset();
    solver_.reset();
    outdated_solver_.reset();
  }

  void forget_matrix() {
    forget_setup();
    A_.reset();
  }

  void replace_matrix(const std::function<void()>& work) {
    const Range range("load");
    try {
      report_.transfer_seconds = call(work);
    } catch (...) {
      forget_matrix();
      throw;
    }
  }

  void replace_values(const std::function<void()>& work) {
    prepared_.reset();
    if (solver_) outdated_solver_ = std::move(solver_);
    replace_matrix(work);
  }

  SystemMatrix& matrix() {
    if (!A_) throw InputError("no matrix has been set");
    return *A_;
  }

  Solver& solver() {
    if (!solver_) throw InputError("the preconditioner has not been set up for this matrix");
    return *solver_;
  }

  /// Under the caller's own preconditioner too, a solve must know the fixed rows.
  const PreparedSystem& prepared() {
    if (solver_) return solver_->system();
    const Matrix& A = matrix().as_given();
    if (!prepared_) {
      auto made = std::make_unique<PreparedSystem>(*exec_, A, A.height, NearNullspaceInput{});
      comm_.checkpoint();  // so that all ranks have it, or none
      prepared_ = std::move(made);
    }
    return *prepared_;
  }

  /// Runs work(in, out) on distinct vectors in the back end's memory, for the caller's x and y.
  void through(const double* x, double* y, bool reads_y, const LinearMap& work) {
    const Exec& exec = *exec_;
    const Size size = matrix().as_given().scalar_rows();
    const Array<double> in = x == y ? upload(exec, x, size) : reach(exec, x, size);
    const bool is_direct = exec.holds(y);
    Array<double> out(exec, is_direct ? 0 : size);
    if (reads_y) exec.copy(out.data(), y, out.bytes());
    comm_.checkpoint();
    work(in.data(), is_direct ? y : out.data());
    exec.copy(y, out.data(), out.bytes());
  }

  void check_request(const SolveRequest& request) {
    if (request.size > 0 && (request.b == nullptr || request.x == nullptr)) {
      throw InputError("the right-hand side or the solution is a null pointer");
    }
    if (!(request.matrix && request.preconditioner) &&
        request.size != matrix().as_given().scalar_rows()) {
      throw InputError(text("the vectors have ", request.size, " rows, but the matrix has ",
                            matrix().as_given().scalar_rows()));
    }
  }

  void describe() {
    const Traits& traits = solver().traits();
    report_.method = traits.name;
    report_.tree = solver_->method();
    report_.precision = PLINTHOS_BACKEND::to_string(traits.storage);
    report_.reuse = to_string(solver_->reused());
    report_.levels = traits.levels;
    report_.notes.clear();
    if (solver_->role() == Role::fixed_operator)
      report_.notes = solver_->system().unused_input(solver_->method(), traits);
    report_.notes.insert(report_.notes.end(), missing_input_.begin(), missing_input_.end());
    report_.notes.insert(report_.notes.end(), unapplied_.begin(), unapplied_.end());
    if (const auto* multigrid = std::get_if<Multigrid>(&solver_->method().kind);
        multigrid != nullptr &&
        is_cut_short(*multigrid, report_.levels.size(), report_.levels.back().unknowns)) {
      report_.notes.emplace_back(
          "\"max levels\" leaves a last level that is too large to invert, so its solver is a "
          "multigrid cycle of its own.");
    }
    double values = 0;
    for (const LevelSummary& level : report_.levels)
      values += static_cast<double>(level.stored_values);
    const auto finest = static_cast<double>(report_.levels.front().stored_values);
    report_.operator_complexity = finest > 0 ? values / finest : 1;
  }

  std::shared_ptr<Communicator> comm_owner_;  ///< these two are shared with the transposed engine
  std::shared_ptr<Exec> exec_;
  Communicator& comm_ = *comm_owner_;
  std::optional<SystemMatrix> A_;
  std::unique_ptr<PreparedSystem> prepared_;  ///< without a solver
  std::unique_ptr<Solver> solver_;
  std::unique_ptr<Solver> outdated_solver_;  ///< for the values before set_values
  std::vector<std::string> missing_input_;   ///< as the last setup from nothing found it
  std::vector<std::string> unapplied_;       ///< a note on options that do not suit the matrix
  SetupReport report_;
  std::unique_ptr<BackendEngine> transposed_;
  bool is_transposed_current_ = false;  ///< whether it has the values of the last set_values
};

}  // namespace

std::unique_ptr<Engine> make_engine(Communicator comm) {
  return std::make_unique<BackendEngine>(std::make_shared<Communicator>(std::move(comm)), nullptr);
}

}  // namespace plinthos::PLINTHOS_BACKEND
