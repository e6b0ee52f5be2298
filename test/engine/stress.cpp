// Whole solves under an execution space that scrambles its loops, poisons memory, or runs out of
// it.
#include "comm/transport.hpp"
#include "engine/dense_truth.hpp"
#include "policy/plan.hpp"
#include "solver/solver.hpp"
#include "support/coupled_models.hpp"
#include "support/whitney.hpp"

namespace plinthos::PLINTHOS_BACKEND {
namespace {

struct Case {
  const char* spec;
  PreconditionerOptions options;
};

std::vector<Case> cases() {
  std::vector<Case> all{{"reservoir:10", {}},   {"elasticity:6", {}},
                        {"euler:6", {}},        {"shallow_water:14", {}},
                        {"convection:9", {}},   {"shallow_water:14:depth=1e-6", {}},
                        {"shallow_water:8", {}}};
  all[4].options.multigrid.smoother.type = SmootherType::dilu;
  all[4].options.multigrid.coarsening.aggregation = Aggregation::size_4;
  all[5].options.type = PreconditionerType::simple;
  all[6].options.type = PreconditionerType::schwarz;
  all.insert(all.end(), {{"edges", {}}, {"faces", {}}});
  all.insert(all.end(),
             {{"oseen", {}}, {"biot", {}}, {"darcy", {}}, {"contact", {}}, {"two phases", {}}});
  for (Case& each : all) each.options.multigrid.coarse_size = 30;
  return all;
}

System system_of(const std::string& spec) {
  test::Physics physics;
  physics.wind = spec == "oseen" ? 10 : 0;
  physics.is_solid = spec == "biot";
  physics.mobility = spec == "biot" ? 1e-2 : 0;
  if (spec == "oseen" || spec == "biot") return test::taylor_hood(6, physics).with_hints();
  if (spec == "darcy") return test::darcy(10).with_hints(true);
  if (spec == "contact") return test::contact(4, false).with_hints();
  if (spec == "two phases") return test::two_phase(12).share();
  if (spec == "faces") return test::grad_div(test::jittered_cube(4)).share();
  if (spec != "edges") return test::from_gallery(spec);
  const test::Medium half_conducts{[](const gallery::Vector& x) { return x[0] < 0.5 ? 1e4 : 1; }};
  return test::curl_curl(test::jittered_cube(4), half_conducts).share();
}

class Stressed : public EngineTest {
 protected:
  std::unique_ptr<Solver> set_up(const Matrix& A, const System& system,
                                 const PreconditionerOptions& options, Role role) {
    auto prepared =
        std::make_unique<PreparedSystem>(exec, A, options.block_size, system.near_nullspace());
    prepared->enquire(enquiry_for(prepared->facts(), options));
    return std::make_unique<Solver>(exec, std::move(prepared), options, StorageOptions{}, role);
  }

  std::vector<double> solve(const System& system, const PreconditionerOptions& options,
                            const KrylovOptions& krylov = {}) {
    std::vector<double> x;
    comm.collectively([&] {
      const Matrix A = import_matrix(exec, comm, system.matrix.input());
      const auto solver = set_up(A, system, options, Role::inside_solver);
      const Array<double> b = upload(exec, system.rhs.data(), A.scalar_rows());
      LinearSystem linear = solver->linear_system();
      linear.entries = &A;
      linear.preparation = solver->system().preparation();
      Refinement refinement(linear, b.data(), nullptr, krylov, {});
      SolveReport report;
      solver->solve(refinement, linear, krylov, report);
      x = download(exec, refinement.solution());
    });
    return x;
  }

  /// Only MPI makes the host wait for a GPU's messages.
  bool messages_need_waits() {
    return is_gpu && comm.size() > 1 && !transport_of(exec, comm).is_on_stream();
  }
};

TEST_F(Stressed, OrderAndOldMemoryChangeNoBit) {
  for (const auto& [spec, options] : cases()) {
    const System system = system_of(spec);
    exec.stress() = {};
    const std::vector<double> calm = solve(system, options);
    EXPECT_LT(test::relative_residual(system, calm), 1.01e-8) << spec;
    exec.stress() = {true, true, 0};
    EXPECT_EQ(solve(system, options), calm) << spec;
    EXPECT_EQ(exec.usage().bytes, 0);
  }
}

TEST_F(Stressed, TheCycleAllocatesNothingAndWaitsForNothingButMpi) {
  for (const auto& [spec, options] : cases()) {
    for (const Role role : {Role::inside_solver, Role::fixed_operator}) {
      const System system = system_of(spec);
      const Matrix A = matrix_of(system);
      const auto solver = set_up(A, system, options, role);
      const Array<double> r = upload(exec, system.rhs.data(), A.scalar_rows());
      Array<double> z(exec, r.size());
      const Usage before = exec.usage();
      for (int repeat = 0; repeat < 2; ++repeat) solver->preconditioner().solve(r.data(), z.data());
      EXPECT_EQ(exec.usage().allocations, before.allocations) << spec;
      EXPECT_TRUE(messages_need_waits() || exec.usage().waits == before.waits) << spec;
    }
  }
}

TEST_F(Stressed, TheHostWaitsOnceAnIterationExceptForMpi) {
  for (const char* spec : {"reservoir:10", "convection:9"}) {
    PreconditionerOptions options;
    options.multigrid.coarse_size = 30;
    const auto waits_for = [&](int iterations) {
      KrylovOptions krylov;
      krylov.max_iterations = iterations;
      krylov.keeps_last_iterate = true;
      const Size before = exec.usage().waits;
      solve(system_of(spec), options, krylov);
      return exec.usage().waits - before;
    };
    waits_for(1);  // the transport's buffers grow
    const Size more = waits_for(4) - waits_for(2);
    EXPECT_TRUE(messages_need_waits() ? more > 2 : more <= 2) << spec << " waits " << more;
  }
}

TEST_F(Stressed, AFixedOperatorIsLinear) {
  for (const auto& [spec, options] : cases()) {
    const System system = system_of(spec);
    const Matrix A = matrix_of(system);
    const auto solver = set_up(A, system, options, Role::fixed_operator);
    const Size rows = A.scalar_rows();
    const auto image = [&](const std::vector<double>& r) {
      Array<double> z(exec, rows);
      solver->preconditioner().solve(upload(exec, r).data(), z.data());
      return dense(z, rows);
    };
    std::vector<double> u = test::random_vector(random, rows);
    const std::vector<double> v = test::random_vector(random, rows);
    Dense sum = image(u);
    const Dense other = image(v);
    for (Size i = 0; i < sum.rows; ++i) sum(i, 0) += 3 * other(i, 0);
    for (Size i = 0; i < rows; ++i) u[i] += 3 * v[i];
    EXPECT_LT(difference(image(u), sum), 1e-10) << spec;
  }
}

TEST_F(Stressed, AnyAllocationMayFailOnOneRank) {
  const std::vector<Case> all = cases();
  for (std::size_t c = 0; c < all.size(); ++c) {
    const auto& [spec, options] = all[c];
    const System system = system_of(spec);
    const Size start = exec.usage().allocations;
    const std::vector<double> whole = solve(system, options);
    const Size allocations =
        comm.reduce(comm.rank() == 0 ? exec.usage().allocations - start : 0, Reduction::max);
    // Each one for the first case on one rank, and a sample where solves are slower.
    const Size step =
        c == 0 && comm.size() == 1 ? 1 : allocations / (comm.size() == 1 ? 60 : 12) + 1;
    for (Size k = allocations; k > 0; k -= step) {
      exec.stress().failing_allocation = comm.rank() == 0 ? exec.usage().allocations + k : 0;
      std::string message;
      try {
        solve(system, options);
      } catch (const Error& error) {
        message = error.what();
      }
      EXPECT_NE(message.find("more bytes were needed"), std::string::npos) << spec << ' ' << k;
      EXPECT_EQ(exec.usage().bytes, 0);
    }
    EXPECT_EQ(solve(system, options), whole);
  }
}

}  // namespace
}  // namespace plinthos::PLINTHOS_BACKEND
