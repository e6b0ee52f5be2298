// What each way into Plinthos adds to the engine's own time.
//
//   entry_point_times SPEC...    gallery problems of scalars, on one rank
#include <BelosSolverFactory.hpp>
#include <BelosSolverFactory_Tpetra.hpp>
#include <Plinthos_AmgPreconditioner.hpp>
#include <Tpetra_Core.hpp>
#include <Trilinos_Details_LinearSolver.hpp>
#include <Trilinos_Details_LinearSolverFactory.hpp>
#ifdef PLINTHOS_WITH_MUELU
#include <MueLu_CreateTpetraPreconditioner.hpp>
#include <Plinthos_MueLu.hpp>
#endif
#ifdef PLINTHOS_WITH_STRATIMIKOS
#include <Plinthos_Stratimikos.hpp>
#include <Thyra_LinearOpWithSolveFactoryHelpers.hpp>
#include <Thyra_PreconditionerFactoryHelpers.hpp>
#endif

#include <any>
#include <cstdio>

#include "../../example/common.hpp"
#include "exec/error.hpp"
#include "exec/stopwatch.hpp"
#include "gallery/gallery.hpp"

namespace {

using Matrix = Tpetra::CrsMatrix<double>;
using plinthos::Stopwatch;
using Teuchos::ParameterList;

/// The seconds in each profiling region, and those that are open.
std::map<std::string, double> seconds_in;
std::vector<std::pair<std::string, Stopwatch>> open_regions;

RCP<Matrix> gallery_matrix(const std::string& spec) {
  const plinthos::HostMatrix given = plinthos::gallery::create(spec).matrix;
  if (given.block_size != 1) throw plinthos::InputError(spec + " has blocks: take one of scalars");
  const auto map = rcp(new Map(given.rows(), 0, Tpetra::getDefaultComm()));
  const auto copy = [](auto item, const auto& from) {
    const auto to = Teuchos::arcp<decltype(item)>(from.size());
    std::copy(from.begin(), from.end(), to.begin());
    return to;
  };
  const auto A = rcp(new Matrix(map, map, copy(std::size_t{}, given.offsets),
                                copy(int{}, given.columns), copy(0.0, given.values)));
  A->expertStaticFillComplete(map, map);
  return A;
}

/// Prints the fastest of some runs, each from nothing. `run` returns what it built, to be freed off
/// the clock. Where another package's work is mixed in, only the time in Plinthos's timers counts.
void report(const char* name, Problem& problem, const std::function<std::any()>& run,
            bool is_mixed = false) {
  std::array<double, 4> best{HUGE_VAL};
  for (int repeat = 0; repeat < 4; ++repeat) {
    problem.getLHS()->putScalar(0);
    problem.setProblem();
    seconds_in.clear();
    Teuchos::TimeMonitor::zeroOutTimers();
    const Stopwatch watch;
    const std::any built = run();
    const double all = watch.seconds();
    double ours = is_mixed ? 0 : all;
    for (const char* timer : {"Plinthos: setup", "Plinthos: solve", "Plinthos: apply"}) {
      if (is_mixed) ours += Teuchos::TimeMonitor::getNewCounter(timer)->totalElapsedTime();
    }
    const double engine = seconds_in["Plinthos/engine"];
    const double load = seconds_in["Plinthos/load"];
    best = std::min(best, {all, load, engine - load, ours - engine});
  }
  std::printf("| %s | %.2f | %.2f | %.2f | %.2f | %.1f%% |\n", name, 1e3 * best[0], 1e3 * best[1],
              1e3 * best[2], 1e3 * best[3], 100 * best[3] / best[2]);
}

std::any solve(const char* name, const RCP<Problem>& problem, const ParameterList& list = {}) {
  auto solver = Factory().create(name, Teuchos::parameterList(list));
  solver->setProblem(problem);
  if (solver->solve() != Belos::Converged) throw plinthos::Error("a solve did not converge");
  return solver;
}

RCP<Problem> preconditioned(const Problem& problem, const RCP<Operator>& M) {
  const auto with = rcp(new Problem(problem.getOperator(), problem.getLHS(), problem.getRHS()));
  with->setRightPrec(M);
  with->setProblem();
  return with;
}

void time_belos(const RCP<Matrix>& A, const RCP<Problem>& problem) {
  report("Belos's factory", *problem, [&] { return solve("Plinthos", problem); });
  report("`getLinearSolver`", *problem, [&] {
    const auto solver =
        Trilinos::Details::getLinearSolver<MultiVector, Operator, double>("Plinthos", "Plinthos");
    solver->setMatrix(A);
    solver->solve(*problem->getLHS(), *problem->getRHS());
    return solver;
  });
  ParameterList muelu_xml;
  muelu_xml.set<RCP<std::ostream>>("Output Stream", rcp(new std::ostringstream));
  muelu_xml.sublist("Preconditioner").set("coarse: type", "KLU2").set("max levels", 10);
  report("MueLu's XML", *problem, [&] { return solve("Plinthos", problem, muelu_xml); });
  const auto stock_cg = [&] {
    const auto M = rcp(new Plinthos::AmgPreconditioner<>(A));
    M->compute();
    return solve("CG", preconditioned(*problem, M));
  };
  report("Stock CG with `AmgPreconditioner`", *problem, stock_cg, true);
}

#ifdef PLINTHOS_WITH_STRATIMIKOS
void time_stratimikos(const RCP<Problem>& problem) {
  const auto A = Thyra::createConstLinearOp(problem->getOperator());
  const auto b = Thyra::createConstMultiVector(problem->getRHS(), A->range());
  const auto x = Thyra::createMultiVector(problem->getLHS(), A->domain());
  Stratimikos::DefaultLinearSolverBuilder builder;
  Stratimikos::enablePlinthos(builder);
  builder.setParameterList(Teuchos::parameterList());
  const auto solvers = builder.createLinearSolveStrategy("Plinthos");
  report("Stratimikos's solver", *problem, [&] {
    const auto solver = Thyra::linearOpWithSolve(*solvers, A);
    solver->solve(Thyra::NOTRANS, *b, x.ptr());
    return solver;
  });
  const auto preconditioners = builder.createPreconditioningStrategy("Plinthos");
  report("Stratimikos's preconditioner, 15 cycles", *problem, [&] {
    const auto M = Thyra::prec(*preconditioners, A);
    for (int k = 0; k < 15; ++k)
      M->getUnspecifiedPrecOp()->apply(Thyra::NOTRANS, *b, x.ptr(), 1, 0);
    return M;
  });
}
#endif

#ifdef PLINTHOS_WITH_MUELU
void time_muelu(const RCP<Operator>& A, const RCP<Problem>& problem) {
  ParameterList options;
  options.set("verbosity", "none").set("coarse: max size", 200);
  const auto hierarchy = MueLu::CreateTpetraPreconditioner(A, options)->GetHierarchy();
  report("Imported hierarchy", *problem, [&] {
    ParameterList list;
    Plinthos::importHierarchy(*hierarchy, list.sublist("Preconditioner"));
    return solve("Plinthos", problem, list);
  });
  options.set("max levels", 2).set("coarse: type", "Plinthos");
  options.sublist("coarse: params").set("Assume Unchanged Matrix", true);
  const auto as_coarse_solver = [&] {
    const auto M = MueLu::CreateTpetraPreconditioner(A, options);
    for (int k = 0; k < 3; ++k) M->apply(*problem->getRHS(), *problem->getLHS());
    return M;
  };
  report("MueLu's coarse solver, 3 cycles", *problem, as_coarse_solver, true);
}
#endif

}  // namespace

int main(int argc, char** argv) {
  const Tpetra::ScopeGuard tpetra(&argc, &argv);
  Kokkos::Tools::Experimental::set_push_region_callback(
      [](const char* name) { open_regions.emplace_back(name, Stopwatch()); });
  Kokkos::Tools::Experimental::set_pop_region_callback([] {
    seconds_in[open_regions.back().first] += open_regions.back().second.seconds();
    open_regions.pop_back();
  });
  for (const std::string& spec : std::vector<std::string>(argv + 1, argv + argc)) {
    std::printf("\n| %s, in ms | All | Loading | Engine | Added | Added / engine |\n",
                spec.c_str());
    const RCP<Matrix> A = gallery_matrix(spec);
    const auto problem = unit_load_problem(A);
    time_belos(A, problem);
#ifdef PLINTHOS_WITH_STRATIMIKOS
    time_stratimikos(problem);
#endif
#ifdef PLINTHOS_WITH_MUELU
    time_muelu(A, problem);
#endif
  }
}
