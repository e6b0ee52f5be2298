// What shows only at full size. It needs a GPU of 80 GB to itself, and so CTest does not run it.
#include <cuda_runtime.h>
#include <malloc.h>

#include "support/models.hpp"
#include "support/support.hpp"

namespace plinthos::test {
namespace {

std::size_t free_gpu_bytes() {
  std::size_t free = 0;
  std::size_t total = 0;
  EXPECT_EQ(cudaMemGetInfo(&free, &total), cudaSuccess);
  return free;
}

TEST(FullSize, AThousandSolversLeaveMemoryFlat) {
  const System systems[] = {from_gallery("poisson7:48"), from_gallery("elasticity:16"),
                            from_gallery("convection:32"), from_gallery("shallow_water:40")};
  const auto kept = make_engine();
  std::size_t gpu = 0;
  std::size_t heap = 0;
  for (int k = 0; k < 1040; ++k) {
    if (k == 40) {
      gpu = free_gpu_bytes();
      heap = mallinfo2().uordblks;
    }
    const System& system = systems[k / 2 % 4];
    ASSERT_TRUE(is_solved(k % 2 == 0 ? solve(system) : solve(*kept, system)));
  }
  EXPECT_GE(free_gpu_bytes(), gpu);
  EXPECT_LE(mallinfo2().uordblks, heap + (1 << 18));  // the driver keeps tables of its own
}

TEST(FullSize, TheLastSolverReturnsItsGpuMemory) {
  ASSERT_TRUE(is_solved(solve(from_gallery("poisson7:20"))));
  const std::size_t before = free_gpu_bytes();
  ASSERT_TRUE(is_solved(solve(from_gallery("poisson7:160"))));
  EXPECT_GE(free_gpu_bytes() + (1 << 24), before);  // the driver has loaded more kernels
}

TEST(FullSize, TwentyRunsGiveTheSameBits) {
  const System system = from_gallery("reservoir:200");
  const Outcome first = solve(system);
  EXPECT_TRUE(is_solved(first));
  for (int run = 1; run < 20; ++run) EXPECT_TRUE(solve(system).x == first.x) << run;
}

TEST(FullSize, ASystemTooLargeSaysWhatItNeeded) {
  const System system = from_gallery("poisson7:256");
  const auto engine = make_engine();
  void* ballast = nullptr;
  ASSERT_EQ(cudaMalloc(&ballast, free_gpu_bytes() - (std::size_t{1} << 28)), cudaSuccess);
  std::string message;
  try {
    solve(*engine, system);
  } catch (const Error& error) {
    message = error.what();
  }
  EXPECT_NE(message.find("out of GPU memory"), std::string::npos) << message;
  EXPECT_NE(message.find("more bytes were needed"), std::string::npos) << message;
  ASSERT_EQ(cudaFree(ballast), cudaSuccess);
  EXPECT_TRUE(is_solved(solve(*engine, system)));
}

TEST(FullSize, AFallbackThatDoesNotFitLeavesTheBestXAndTheReport) {
  Model model = laplacian({700, 700});
  for (int i = 0; i < model.size; ++i) model.add(i, i, -0.39);  // beyond every iteration
  const System system = model.share();
  Options options;
  options.preconditioner.direct_seconds = 0;
  const auto engine = make_engine();
  engine->set_matrix(system.matrix.input(), {});
  engine->setup(options.preconditioner, {}, Role::inside_solver);
  void* ballast = nullptr;
  ASSERT_EQ(cudaMalloc(&ballast, free_gpu_bytes() - (std::size_t{1} << 27)), cudaSuccess);
  const std::shared_ptr<void> frees_ballast(ballast, cudaFree);
  const Outcome outcome = solve_again(*engine, system);
  EXPECT_FALSE(outcome.report.converged());
  EXPECT_LE(outcome.residual, 1);
  EXPECT_NEAR(outcome.report.residual, outcome.residual, 1e-10);
  EXPECT_NE(text(outcome.report).find("out of GPU memory"), std::string::npos) << outcome.report;
}

TEST(FullSize, ValuesMayOutnumberAnIndex) {
  const System system = from_gallery("euler:232");
  ASSERT_GT(system.matrix.values.size(), std::size_t{1} << 31);
  EXPECT_TRUE(is_solved(solve(system), 40));
}

TEST(FullSize, AProductsTermsMayOutnumberAnIndex) {
  // Most rows of the prolongator have four entries, so A·P has about 3·10⁹ terms.
  EXPECT_TRUE(is_solved(solve(from_gallery("poisson27:320")), 14));
}

}  // namespace
}  // namespace plinthos::test
