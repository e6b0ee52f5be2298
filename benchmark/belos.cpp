// A solve through Belos from Tpetra's data, against the engine's time plus the bytes at 20 GB/s.
#include <optional>

#include "tpetra_system.hpp"

namespace plinthos::benchmark {
namespace {

constexpr double bus_rate = 20e9;

/// Of A as Tpetra stores it in blocks of that size, b, x and the near-nullspace.
double bytes_of(const System& system, int block_size) {
  const auto values = static_cast<double>(system.matrix.values.size());
  const auto rows = static_cast<double>(system.rhs.size());
  const auto modes = system.coordinates.values.size() + system.nullspace.values.size();
  return 8 * values + 4 * values / (block_size * block_size) + 8 * rows / block_size +
         2 * 8 * rows + 8 * static_cast<double>(modes);
}

Teuchos::ParameterList list_for(const Trial& trial, const TpetraSystem& system) {
  Teuchos::ParameterList list;
  if (trial.arguments.has("backend")) list.set("Backend", trial.arguments.value("backend"));
  Teuchos::ParameterList& amg = list.sublist("Preconditioner");
  amg.set("number of equations", system.blocks->getBlockDimension());
  Teuchos::ParameterList& data = amg.sublist("user data");
  if (!system.coordinates.is_null()) data.set("Coordinates", system.coordinates);
  if (!system.nullspace.is_null()) data.set("Nullspace", system.nullspace);
  return list;
}

class Comparison {
 public:
  explicit Comparison(const Trial& trial)
      : trial_(trial), system_(trial), list_(list_for(trial, system_)) {}

  void run() {
    if (trial_.system.matrix.block_size > 1) {
      add("BlockCrs", system_.blocks->toBlockCrsMatrix(), trial_.system.matrix.block_size);
    }
    add("Crs", system_.blocks->toCrsMatrix(), 1);
  }

 private:
  void add(const char* kind, const RCP<const Operator>& A, int block_size) {
    static bool is_fresh = true;
    std::optional<double> fresh;
    std::string cold = "-";
    if (std::exchange(is_fresh, false)) {
      fresh = solve(A, true);
      cold = milliseconds(trial_.fastest([&] { return solve(A, true); }));
    }
    // From here on, the engine of the study keeps the GPU's memory pool warm.
    if (!engine_) engine_ = trial_.measure();
    const double first = trial_.fastest([&] { return solve(A, true); });
    const double repeated = trial_.fastest([&] { return solve(A, false); });
    if (system_.residual(*A) > 1.01 * trial_.options.krylov.tolerance) {
      throw Error("Tpetra's residual misses the tolerance");
    }
    const double bus = bytes_of(trial_.system, block_size) / bus_rate;
    trial_.table.add({trial_.name, kind, milliseconds(first),
                      milliseconds(engine_->seconds() + bus), milliseconds(repeated),
                      milliseconds(engine_->solve.seconds + bus), cold,
                      fresh ? milliseconds(*fresh - first) : "-"});
  }

  /// From x = 0. The making of a new solver counts.
  double solve(const RCP<const Operator>& A, bool is_new) {
    if (is_new) solver_ = Teuchos::null;
    system_.x->putScalar(0);
    return trial_.seconds([&] {
      if (is_new) solver_ = system_.solver("Plinthos", list_, A);
      if (solver_->solve() != Belos::Converged) throw Error("the solve did not converge");
    });
  }

  const Trial& trial_;
  TpetraSystem system_;
  Teuchos::ParameterList list_;
  RCP<BelosSolver> solver_;
  std::optional<driver::Measurement> engine_;
};

Study study() {
  return {"belos",
          "Times a new Belos solver and its next solve. Each budget is the engine's time for that\n"
          "work, plus the bytes of the matrix and the vectors at 20 GB/s.",
          {"tetrahedra:128", "poisson7:64", "reservoir:160", "elasticity:64"},
          {"case", "matrix  ", "first ms", "budget", "repeated ms", "budget", "first, cold pool",
           "fresh process adds ms"},
          [](const Trial& trial) { Comparison(trial).run(); },
          3};
}

}  // namespace
}  // namespace plinthos::benchmark

int main(int argc, char** argv) {
  const Kokkos::ScopeGuard kokkos;
  return plinthos::benchmark::run(plinthos::benchmark::study(), argc, argv);
}
