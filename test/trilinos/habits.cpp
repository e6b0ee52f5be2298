// Timers, profiling regions, Trilinos::Details's factory, and data that stays on the GPU.
#include <Teuchos_StackedTimer.hpp>
#include <Teuchos_TimeMonitor.hpp>
#include <Trilinos_Details_LinearSolver.hpp>
#include <Trilinos_Details_LinearSolverFactory.hpp>

#include <set>

#include "models.hpp"

namespace plinthos::test {
namespace {

namespace tools = Kokkos::Tools::Experimental;

auto linear_solver(const std::string& name) {
  return Trilinos::Details::getLinearSolver<MultiVector, Operator, double>("Plinthos", name);
}

TEST(Timers, CountEachPhaseUnderTheLabelAndInTheStack) {
  const auto stack = rcp(new Teuchos::StackedTimer("test"));
  const auto outer_stack = Teuchos::TimeMonitor::getStackedTimer();
  Teuchos::TimeMonitor::setStackedTimer(stack);
  const auto A = crs_matrix(laplacian(25, 25));
  const auto labelled = rcp(new ParameterList(parameters()->set("Timer Label", "pressure")));
  Manager solver(problem_for(A), labelled);
  EXPECT_TRUE(solves(solver, *A));
  EXPECT_TRUE(solves(solver, *A));
  Plinthos::AmgPreconditioner<> M(A, *labelled);
  M.compute();
  M.apply(*wavy(A->getRangeMap()), *wavy(A->getDomainMap()));
  Teuchos::TimeMonitor::setStackedTimer(outer_stack);

  for (const auto& [what, calls] : {std::pair{"setup", 3}, {"solve", 2}, {"apply", 1}}) {
    const std::string name = text("pressure: ", what);
    EXPECT_EQ(Teuchos::TimeMonitor::getNewCounter(name)->numCalls(), calls) << name;
    EXPECT_EQ(stack->findTimer("test@" + name).count, calls) << name;
  }
}

TEST(Regions, NameTheEnginesPhasesAndAreClosed) {
  static std::set<std::string> names;
  static int depth = 0;
  tools::set_push_region_callback([](const char* name) {
    names.insert(name);
    ++depth;
  });
  tools::set_pop_region_callback([] { --depth; });
  const auto A = crs_matrix(laplacian(25, 25));
  EXPECT_TRUE(is_solved(A, *A));
  tools::set_push_region_callback(nullptr);
  tools::set_pop_region_callback(nullptr);
  for (const char* name : {"Plinthos/setup", "Plinthos/level 0", "Plinthos/solve"}) {
    EXPECT_EQ(names.count(name), 1) << name;
  }
  EXPECT_EQ(depth, 0);
}

TEST(LinearSolverFactory, SolvesOrThrows) {
  const auto A = crs_matrix(laplacian(25, 25));
  const auto problem = problem_for(A);
  const auto solver = linear_solver("plinthos gmres");
  solver->setParameters(parameters());
  solver->setMatrix(A);
  solver->symbolic();
  solver->numeric();
  solver->solve(*problem->getLHS(), *problem->getRHS());
  EXPECT_LT(residual(*problem, *A), 1e-8);

  problem->getLHS()->putScalar(0);
  solver->setParameters(rcp(new ParameterList(parameters()->set("Maximum Iterations", 1))));
  EXPECT_THROW(solver->solve(*problem->getLHS(), *problem->getRHS()), Error);
  EXPECT_TRUE(refuses([] { linear_solver("MINRES"); }, "Plinthos BiCGStab, Plinthos AMG"));
}

TEST(LinearSolverFactory, AmgIsOneCycle) {
  const auto A = crs_matrix(laplacian(25, 25));
  const auto b = wavy(A->getRangeMap());
  MultiVector x(A->getDomainMap(), 1);
  const auto solver = linear_solver("Plinthos AMG");
  solver->setParameters(parameters());
  solver->setMatrix(A);
  solver->numeric();
  solver->solve(x, *b);
  Plinthos::AmgPreconditioner<> M(A, *parameters());
  M.compute();
  MultiVector cycled(A->getDomainMap(), 1);
  M.apply(*b, cycled);
  EXPECT_EQ(distance(x, cycled), 0);
}

#ifdef KOKKOS_ENABLE_CUDA
// Tpetra marks the side that was written last, and every copy between the sides clears the mark.
TEST(CudaTpetra, DataStaysWhereTheEngineRuns) {
  const auto A = crs_matrix(laplacian(60, 60));
  const auto problem = problem_for(A);
  const auto b = Teuchos::rcp_const_cast<MultiVector>(problem->getRHS());
  Manager solver(problem, parameters());
  Plinthos::AmgPreconditioner<> M(A, *parameters());
  MultiVector z(A->getDomainMap(), 1);
  static std::uint64_t bytes_to_host = 0;
  for (int round = 1; round <= 2; ++round) {
    A->resumeFill();
    A->scale(2);  // a kernel of Kokkos's, as is the next
    A->fillComplete();
    b->scale(3);
    bytes_to_host = 0;
    tools::set_begin_deep_copy_callback([](Kokkos_Profiling_SpaceHandle to, const char*,
                                           const void*, Kokkos_Profiling_SpaceHandle from,
                                           const char*, const void*, std::uint64_t bytes) {
      if (std::string(to.name) == "Host" && std::string(from.name) != "Host")
        bytes_to_host += bytes;
    });
    EXPECT_EQ(solver.solve(), Belos::Converged);
    M.compute();
    M.apply(*b, z);
    tools::set_begin_deep_copy_callback(nullptr);
    const bool is_on_gpu = backend() == Backend::cuda;
    EXPECT_EQ(bytes_to_host < b->getLocalLength() * sizeof(double), is_on_gpu) << bytes_to_host;
    EXPECT_EQ(problem->getLHS()->need_sync_host(), is_on_gpu);
    EXPECT_EQ(z.need_sync_host(), is_on_gpu);
    EXPECT_EQ(solver.getNumSetups(), round);
    EXPECT_LT(residual(*problem, *A), 1e-8);
  }
}
#endif

}  // namespace
}  // namespace plinthos::test
