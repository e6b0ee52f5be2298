// The host back end against Belos's CG with MueLu, at the fastest of several settings.
#include <MueLu_CreateTpetraPreconditioner.hpp>

#include <limits>

#include "tpetra_system.hpp"

namespace plinthos::benchmark {
namespace {

struct Setting {
  bool is_chebyshev = false;
  double drop_tolerance = 0;
};

struct Outcome {
  double setup = std::numeric_limits<double>::infinity();
  double solve = 0;
  int iterations = 0;

  double total() const { return setup + solve; }
};

/// The translations and rotations of a body in three dimensions.
RCP<Vectors> rigid_body_modes(const TpetraSystem& system) {
  RCP<Vectors> modes = system.blocks->createDomainVector(6);
  const auto mode = modes->getLocalViewHost(Tpetra::Access::ReadWrite);
  const auto position = system.coordinates->getLocalViewHost(Tpetra::Access::ReadOnly);
  for (std::size_t node = 0; node < position.extent(0); ++node) {
    for (int axis = 0; axis < 3; ++axis) {
      const int next = (axis + 1) % 3;
      mode(3 * node + axis, axis) = 1;
      mode(3 * node + axis, 3 + axis) = -position(node, next);
      mode(3 * node + next, 3 + axis) = position(node, axis);
    }
  }
  return modes;
}

Teuchos::ParameterList muelu_list(const TpetraSystem& system, const Setting& setting) {
  Teuchos::ParameterList list;
  list.set("verbosity", "none");
  list.set("number of equations", system.blocks->getBlockDimension());
  list.set("coarse: max size", 500);
  if (system.b->getMap()->getComm()->getSize() > 1) {
    // With Trilinos 13.2's KLU on a distributed coarsest level, CG does not converge.
    list.set("coarse: max size", 100).set("coarse: type", "RELAXATION");
    Teuchos::ParameterList& coarse = list.sublist("coarse: params");
    coarse.set("relaxation: type", "Symmetric Gauss-Seidel").set("relaxation: sweeps", 20);
  }
  list.set("aggregation: drop tol", setting.drop_tolerance);
  list.set("smoother: type", setting.is_chebyshev ? "CHEBYSHEV" : "RELAXATION");
  Teuchos::ParameterList& smoother = list.sublist("smoother: params");
  if (setting.is_chebyshev) {
    smoother.set("chebyshev: degree", 2).set("chebyshev: ratio eigenvalue", 7.0);
  } else {
    smoother.set("relaxation: type", "Symmetric Gauss-Seidel").set("relaxation: sweeps", 1);
  }
  if (!system.nullspace.is_null()) {
    list.sublist("user data").set("Nullspace", system.nullspace);
  } else if (!system.coordinates.is_null() && system.coordinates->getNumVectors() == 3 &&
             system.blocks->getBlockDimension() == 3) {
    list.sublist("user data").set("Nullspace", rigid_body_modes(system));
  }
  return list;
}

/// The time is infinite unless CG converges within `most_iterations`.
Outcome run_muelu(const Trial& trial, const TpetraSystem& system, const RCP<Operator>& A,
                  const Setting& setting, int most_iterations) try {
  const double tolerance = trial.options.krylov.tolerance;
  Teuchos::ParameterList amg = muelu_list(system, setting);
  Teuchos::ParameterList cg;
  cg.set("Convergence Tolerance", tolerance).set("Maximum Iterations", most_iterations);
  Outcome outcome;
  RCP<Operator> M;
  outcome.setup = trial.seconds([&] { M = MueLu::CreateTpetraPreconditioner(A, amg); });
  const RCP<BelosSolver> solver = system.solver("Pseudoblock CG", cg, A, M);
  system.x->putScalar(0);
  solver->reset(Belos::Problem);
  outcome.solve = trial.seconds([&] { solver->solve(); });
  outcome.iterations = solver->getNumIters();
  // Belos stops on the recurrence's residual, which may lie a little under the true one.
  return system.residual(*A) <= 2 * tolerance ? outcome : Outcome{};
} catch (const std::logic_error&) {
  return {};  // a drop tolerance can leave aggregates too small for the modes, and MueLu throws
}

Outcome run_plinthos(const Trial& trial) {
  Session& session = trial.session();
  HostArray<double> x;
  driver::Measurement run;
  const double total =
      trial.seconds([&] { run = driver::measure(session, trial.system, trial.options, 1, x); });
  const double setup = total * run.setup.seconds / run.seconds();
  return {setup, total - setup, solved(run.solve).iterations};
}

void compare(const Trial& trial) {
  const TpetraSystem system(trial);
  const RCP<Operator> A = system.blocks->toCrsMatrix();
  const auto keep_faster = [](Outcome& best, const Outcome& next) {
    const bool is_faster = next.total() < best.total();
    if (is_faster) best = next;
    return is_faster;
  };

  Outcome theirs;
  Setting best;
  int most_iterations = trial.options.krylov.max_iterations;
  for (const Setting setting : {Setting{false, 0.02}, {true, 0.02}, {false, 0}, {true, 0}}) {
    if (keep_faster(theirs, run_muelu(trial, system, A, setting, most_iterations))) {
      best = setting;
      most_iterations = 4 * theirs.iterations;  // no setting's iterations are that much cheaper
    }
  }
  if (theirs.iterations == 0) throw Error("MueLu converged with no setting");
  Outcome ours = run_plinthos(trial);
  for (int repeat = 1; repeat < trial.repeats; ++repeat) {
    keep_faster(theirs, run_muelu(trial, system, A, best, most_iterations));
    keep_faster(ours, run_plinthos(trial));
  }
  trial.table.add(
      {trial.name, milliseconds(ours.setup), milliseconds(ours.solve), text(ours.iterations),
       milliseconds(theirs.setup), milliseconds(theirs.solve), text(theirs.iterations),
       fixed(theirs.total() / ours.total(), 2),
       text(best.is_chebyshev ? "Chebyshev, " : "Gauss-Seidel, ", best.drop_tolerance)});
}

Study study() {
  return {"muelu",
          "Times the host back end and Belos's CG with MueLu on definite problems.",
          {"poisson7:48", "poisson27:40", "rotated:320", "reservoir:48", "tetrahedra:40",
           "elasticity:24", "coupled:24:block=4", "mesh_diffusion:2:file=sfepy_cube_cylinder.mesh",
           "mesh_elasticity:1:file=sfepy_cube_cylinder.mesh"},
          {"case", "setup ms", "solve ms", "iters", "MueLu setup ms", "solve ms", "iters", "ratio",
           "smoother, drop tol"},
          compare,
          2,
          Backend::host};
}

}  // namespace
}  // namespace plinthos::benchmark

int main(int argc, char** argv) {
  const Kokkos::ScopeGuard kokkos;  // Belos 16 frees its cache of vectors when Kokkos ends
  return plinthos::benchmark::run(plinthos::benchmark::study(), argc, argv);
}
