// The Engine of one back end: it moves the caller's data in and out, keeps the clocks, and makes
// every call fail on all ranks alike.
#include <optional>

#include "exec/error.hpp"
#include "exec/stopwatch.hpp"
#include "solver/backends.hpp"
#include "solver/solver.hpp"
#include "sparse/import.hpp"
#include "sparse/regroup.hpp"
#include "sparse/transpose.hpp"

namespace plinthos::PLINTHOS_BACKEND {
namespace {

Traffic operator-(const Traffic& after, const Traffic& before) {
  return {after.messages - before.messages, after.bytes - before.bytes,
          after.reductions - before.reductions};
}

const char* to_string(Reuse reuse) {
  if (reuse == Reuse::full) return "full";
  if (reuse == Reuse::transfers) return "RP";
  return reuse == Reuse::aggregates ? "tP" : "none";
}

std::string advice(const SolveReport& report, const Refinement& refinement,
                   const KrylovOptions& options) {
  if (refinement.is_at_rounding_level()) {
    return "Rounding errors in b - Ax are as large as the residual: try a larger Convergence "
           "Tolerance.";
  }
  if (report.status == Status::iteration_limit)
    return "Try a larger Maximum Iterations, or give the block size and the near-nullspace.";
  if (options.method != KrylovMethod::automatic)
    return "Try the solver \"Plinthos\", which chooses the Krylov method, and leave the "
           "Preconditioner's methods at auto.";
  return "The system may have no solution. Otherwise, leave the Preconditioner's methods at auto, "
         "and give the block size and the near-nullspace.";
}

class BackendEngine : public Engine {
 public:
  explicit BackendEngine(MPI_Comm comm) : comm_(comm) {
    comm_.collectively([&] { exec_ = std::make_unique<Exec>(comm_.rank_in_node()); });
    report_.backend = is_gpu ? "cuda" : "host";
  }

  Backend backend() const override { return is_gpu ? Backend::cuda : Backend::host; }
  const Communicator& communicator() const override { return comm_; }
  const SetupReport& setup_report() const override { return report_; }
  void set_profiling(bool on) override { exec_->set_profiling(on); }
  std::vector<ProfileEntry> profile() const override { return exec_->profile(); }

  Norms measure(const double* x, Size size, const NormOptions& options) override {
    Norms norms;
    call([&] {
      const Array<double> reached = reach(*exec_, x, size);
      Gauge gauge(*exec_, comm_, size, options);
      comm_.checkpoint();
      norms = gauge(reached.data());
    });
    return norms;
  }

  std::shared_ptr<void> allocate(Size bytes) override {
    exec_->enter();
    const auto array = std::make_shared<Array<char>>(zeros<char>(*exec_, bytes));
    exec_->wait();
    return {array, array->data()};
  }

  void copy(void* to, const void* from, Size bytes) override {
    exec_->enter();
    exec_->copy(to, from, bytes);
  }

  void set_matrix(const MatrixInput& matrix, const StorageOptions& storage) override {
    forget_setup();
    replace_matrix([&] {
      A_.reset();
      storage_ = storage;
      A_ = import_matrix(*exec_, comm_, matrix);
    });
  }

  void set_values(const double* values) override {
    forget_products();
    if (solver_) outdated_solver_ = std::move(solver_);
    replace_matrix([&] {
      matrix().values = {};
      A_->values = import_values(*exec_, *A_, values);
    });
  }

  void multiply(double alpha, const double* x, double beta, double* y, bool transposed) override {
    call([&] {
      const PackedMatrix& A = packed(transposed);
      through(x, y, beta != 0, [&](const double* in, double* out) {
        apply<double>(*exec_, A, in, out, {alpha, beta, beta != 0 ? out : nullptr});
      });
    });
  }

  void setup(const PreconditionerOptions& options, const NearNullspaceInput& near_nullspace,
             Role role) override {
    const Traffic before = comm_.traffic();
    std::unique_ptr<Solver> old = std::move(outdated_solver_);
    forget_setup();
    try {
      report_.seconds = call([&] {
        const Phase phase(*exec_, "setup");
        if (options.reuse == Reuse::none) old.reset();
        exec_->reset_peak();
        auto problem =
            std::make_unique<Problem>(*exec_, matrix(), options.block_size, near_nullspace);
        if (old && old->can_update(*problem, options, role)) {
          old->update(std::move(problem), options.reuse);
          solver_ = std::move(old);
        } else {
          old.reset();
          solver_ = std::make_unique<Solver>(*exec_, std::move(problem), options, role);
        }
        if (role == Role::inside_solver) packed(false);
        describe();
      });
    } catch (...) {
      forget_setup();
      throw;
    }
    report_.traffic = comm_.traffic() - before;
  }

  void precondition(const double* r, double* z) override {
    call([&] {
      Preconditioner& M = solver().preconditioner();
      through(r, z, false, [&](const double* in, double* out) { M.apply(in, out); });
    });
  }

  SolveReport solve(const SolveRequest& request, const KrylovOptions& options) override {
    const Exec& exec = *exec_;
    const Traffic before = comm_.traffic();
    SolveReport report;
    const double seconds = call([&] {
      const Phase phase(exec, "solve");
      check_request(request);
      const Array<double> b = reach(exec, request.b, request.size);
      const Array<double> guess = reach(exec, request.x, request.guess_is_zero ? 0 : request.size);
      const Stopwatch clock;
      const LinearSystem system = make_system(request);
      const double unused = 0;  // every rank must know that there is a guess, also an empty one
      Refinement refinement(system, b.data(),
                            request.guess_is_zero ? nullptr
                            : guess.empty()       ? &unused
                                                  : guess.data(),
                            options, request.progress);
      if (request.preconditioner) {
        run_rung(refinement, system, adapt({}, options, true), report);
      } else {
        solver().solve(refinement, system, options, report);
        describe();
      }
      report.iterations = refinement.monitor().iterations();
      report.history = refinement.monitor().history();
      report.norms = refinement.monitor().norms();
      report.residual = refinement.residual();
      if (!report.converged()) report.notes.push_back(advice(report, refinement, options));
      exec.wait();
      comm_.checkpoint();
      report.seconds = clock.seconds();
      exec.copy(request.x, refinement.solution().data(), refinement.solution().bytes());
    });
    report.transfer_seconds = seconds - report.seconds;
    report.peak_bytes = exec.usage().peak_bytes;
    report.traffic = comm_.traffic() - before;
    return report;
  }

 private:
  /// Returns the seconds that the work took.
  double call(const std::function<void()>& work) {
    double seconds = 0;
    comm_.collectively([&] {
      exec_->enter();
      const Stopwatch clock;
      work();
      exec_->wait();
      seconds = clock.seconds();
    });
    return seconds;
  }

  void forget_products() {
    packed_[0].reset();
    packed_[1].reset();
    tidy_.reset();
    transposed_.reset();
  }

  void forget_setup() {
    forget_products();
    solver_.reset();
    outdated_solver_.reset();
  }

  void replace_matrix(const std::function<void()>& work) {
    try {
      report_.transfer_seconds = call(work);
    } catch (...) {
      forget_setup();
      A_.reset();
      throw;
    }
  }

  Matrix& matrix() {
    if (!A_) throw InputError("no matrix has been set");
    return *A_;
  }

  Solver& solver() {
    if (!solver_) throw InputError("the preconditioner has not been set up for this matrix");
    return *solver_;
  }

  /// Packing splits rows at their first ghost, so with ghosts they must be tidy.
  const PackedMatrix& packed(bool transposed) {
    std::optional<PackedMatrix>& slot = packed_[transposed ? 1 : 0];
    if (!comm_.any(!slot)) return *slot;
    const Exec& exec = *exec_;
    const Phase phase(exec, "packing");
    std::optional<Matrix> made;
    if (transposed) {
      made = transpose(exec, matrix());
    } else if (!solver_ && comm_.size() > 1) {
      made = regroup(exec, matrix(), 1);
    }
    const Matrix& source = made ? *made : solver_ ? solver_->matrix() : matrix();
    slot = pack(exec, source, Storage::fp64, {}, storage_);
    if (made) (transposed ? transposed_ : tidy_) = std::move(made);
    return *slot;
  }

  /// Runs work(in, out) on distinct vectors in the back end's memory, for the caller's x and y.
  void through(const double* x, double* y, bool reads_y, const Operator& work) {
    const Exec& exec = *exec_;
    const Size size = matrix().scalar_rows();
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
    if (!(request.matrix && request.preconditioner) && request.size != matrix().scalar_rows()) {
      throw InputError(text("the vectors have ", request.size, " rows, but the matrix has ",
                            matrix().scalar_rows()));
    }
  }

  /// The caller's function, on vectors in the back end's memory.
  Operator on_host_vectors(const HostOperator& function, Size size) {
    const auto buffer = std::make_shared<std::vector<double>>(is_gpu ? 2 * size : 0);
    return [this, &function, buffer, size](const double* x, double* y) {
      const Size bytes = is_gpu ? size * Size{sizeof(double)} : 0;
      double* host_y = is_gpu ? buffer->data() + size : y;
      exec_->copy(buffer->data(), x, bytes);
      function(is_gpu ? buffer->data() : x, host_y);
      exec_->copy(y, host_y, bytes);
      comm_.checkpoint();  // the function may have thrown on another rank
    };
  }

  LinearSystem make_system(const SolveRequest& request) {
    LinearSystem system{*exec_, comm_, request.size, {}, {}};
    if (request.matrix) {
      system.matrix = on_host_vectors(request.matrix, request.size);
    } else {
      system.matrix = [this, &A = packed(false)](const double* x, double* y) {
        apply(*exec_, A, x, y);
      };
    }
    if (request.preconditioner)
      system.preconditioner = on_host_vectors(request.preconditioner, request.size);
    return system;
  }

  void describe() {
    const Description& description = solver().preconditioner().description();
    report_.method = description.method;
    report_.precision = PLINTHOS_BACKEND::to_string(description.storage);
    report_.reuse = to_string(solver_->reused());
    report_.levels = description.levels;
    double values = 0;
    for (const LevelSummary& level : report_.levels)
      values += static_cast<double>(level.stored_values);
    const auto finest = static_cast<double>(report_.levels.front().stored_values);
    report_.operator_complexity = finest > 0 ? values / finest : 1;
  }

  Communicator comm_;
  std::unique_ptr<Exec> exec_;
  StorageOptions storage_;
  std::optional<Matrix> A_;
  std::optional<Matrix> tidy_;
  std::optional<Matrix> transposed_;
  std::unique_ptr<Solver> solver_;
  std::unique_ptr<Solver> outdated_solver_;  ///< for the values before set_values

  std::optional<PackedMatrix> packed_[2];
  SetupReport report_;
};

}  // namespace

bool is_available() {
  return Exec::is_available();
}

std::unique_ptr<Engine> make_engine(MPI_Comm comm) {
  return std::make_unique<BackendEngine>(comm);
}

}  // namespace plinthos::PLINTHOS_BACKEND
