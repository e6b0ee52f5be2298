// Each way for GPU memory to cross between ranks. The host back end has one, whichever is named.
#include <cstdlib>

#include "comm/environment.hpp"
#include "support/coupled_models.hpp"
#include "support/elements.hpp"
#include "support/support.hpp"
#include "support/whitney.hpp"

namespace plinthos::test {
namespace {

/// Null if this build, or this MPI library, says that it cannot serve.
std::unique_ptr<Engine> engine_with(const std::string& transport) {
  setenv("PLINTHOS_TRANSPORT", transport.c_str(), 1);
  let_nccl_share_a_gpu();
  if (backend() == Backend::cuda && transport == "mpi" && mpi_reads_gpu_memory() != true)
    return nullptr;
  try {
    return make_engine();
  } catch (const InputError& error) {
    EXPECT_EQ(transport, "nccl") << error.what();
    return nullptr;
  }
}

std::vector<std::pair<const char*, System>> small_systems() {
  Assembly quadratic = diffusion({Element::p2, {4, 4, 4}});
  std::vector<double> load(quadratic.size, 1);
  impose(quadratic, load, quadratic.on_side(0), 0);
  Physics solid;
  solid.is_solid = true;
  solid.mobility = 1e-2;
  return {{"poisson", from_gallery("poisson7:12:cut=boxes")},
          {"elasticity", from_gallery("elasticity:6")},
          {"convection", from_gallery("convection:9")},
          {"quadratic elements", quadratic.share(load)},
          {"poroelasticity", taylor_hood(6, solid).with_hints()},
          {"two phases", two_phase(12).share()},
          {"edges", curl_curl(jittered_cube(4), {}).share()}};
}

// A sum of two terms has no order, so on two ranks even the bits agree.
TEST(Transports, GiveTheSameIterations) {
  Options options;
  options.krylov.tolerance = 1e-4;  // ranks that share a GPU take milliseconds for each message
  options.preconditioner.multigrid.coarse_size = 30;
  const auto systems = small_systems();
  std::vector<Outcome> staged;
  for (const std::string transport : {"staged", "mpi", "nccl"}) {
    const std::unique_ptr<Engine> engine = engine_with(transport);
    if (rank() == 0) std::cout << transport << (engine ? "\n" : " is not available\n");
    for (std::size_t k = 0; engine && k < systems.size(); ++k) {
      SCOPED_TRACE(text(systems[k].first, " by ", transport));
      const Outcome outcome = solve(*engine, systems[k].second, options);
      EXPECT_EQ(outcome.setup.transport, backend() == Backend::cuda ? transport : "mpi");
      EXPECT_TRUE(outcome.report.converged());
      EXPECT_LT(outcome.residual, 1.01e-4);
      if (transport == "staged") staged.push_back(outcome);
      EXPECT_EQ(outcome.report.iterations, staged[k].report.iterations);
      EXPECT_EQ(outcome.report.traffic.messages, staged[k].report.traffic.messages);
      EXPECT_TRUE(ranks() > 2 || outcome.x == staged[k].x);
    }
  }
}

TEST(Transports, AMistakeInTheirNameIsRefusedOnEveryRank) {
  setenv("PLINTHOS_TRANSPORT", rank() == 1 ? "nvlink" : "", 1);
  EXPECT_TRUE(refuses(make_engine, "must be auto, staged, mpi or nccl, not 'nvlink'"));
  setenv("PLINTHOS_TRANSPORT", rank() == 1 ? "Staged" : "nccl", 1);
  EXPECT_TRUE(refuses(make_engine, "is staged here, but nccl on another rank"));
}

TEST(Transports, OneRanksWordServesAll) {
  setenv("PLINTHOS_TRANSPORT", rank() == 0 ? "staged" : "", 1);
  EXPECT_EQ(make_engine()->setup_report().transport, backend() == Backend::cuda ? "staged" : "mpi");
}

}  // namespace
}  // namespace plinthos::test
