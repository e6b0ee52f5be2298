// The caller's arrays may be in any kind of memory, and may still be being written.
#include <cuda_runtime.h>

#include <cstring>

#include "support/models.hpp"
#include "support/support.hpp"

namespace plinthos::test {
namespace {

enum Kind { pageable, pinned, managed, device, kinds };

template <class Vector, class T = typename Vector::value_type>
std::shared_ptr<T> place(const Vector& items, int kind) {
  const std::size_t bytes = items.size() * sizeof(T);
  T* data = nullptr;
  std::shared_ptr<T> owner;
  if (kind == pageable) owner.reset(static_cast<T*>(std::malloc(bytes)), std::free);
  if (kind == pinned && cudaMallocHost(&data, bytes) == cudaSuccess)
    owner.reset(data, cudaFreeHost);
  if (kind == managed && cudaMallocManaged(&data, bytes) == cudaSuccess)
    owner.reset(data, cudaFree);
  if (kind == device && cudaMalloc(&data, bytes) == cudaSuccess) owner.reset(data, cudaFree);
  EXPECT_EQ(cudaMemcpy(owner.get(), items.data(), bytes, cudaMemcpyDefault), cudaSuccess);
  return owner;
}

__global__ void copy_late(double* to, const double* from, Size size) {
  for (const long long start = clock64(); clock64() - start < 100'000'000;) {
  }
  for (Size k = threadIdx.x; k < size; k += blockDim.x) to[k] = from[k];
}

std::vector<double> solve_into(Engine& engine, const double* b, double* x, Size size) {
  EXPECT_TRUE(engine.solve({size, b, x, false, {}, {}, {}}, {}).converged());
  std::vector<double> result(size);
  EXPECT_EQ(cudaMemcpy(result.data(), x, size * sizeof(double), cudaMemcpyDefault), cudaSuccess);
  return result;
}

TEST(PointerKinds, EachArrayInEachKindGivesTheSameBits) {
  const System system = from_gallery("elasticity:7");
  const HostMatrix& A = system.matrix;
  const std::vector<double> truth = solve(system).x;
  for (int first = 0; first < kinds; ++first) {
    for (const int step : {0, 1}) {
      const auto kind = [&](int array) { return (first + step * array) % kinds; };
      const auto offsets = place(A.offsets, kind(0));
      const auto columns = place(std::vector<Index>(A.columns.begin(), A.columns.end()), kind(1));
      const auto values = place(A.values, kind(2));
      const auto points = place(system.coordinates.values, kind(3));
      const auto b = place(system.rhs, kind(4));
      const auto x = place(std::vector<double>(truth.size()), kind(5));
      const auto engine = make_engine();
      engine->set_matrix({A.rows(), 3, offsets.get(), columns.get(), values.get(), nullptr, 0}, {});
      engine->setup({}, {{}, {points.get(), A.rows(), 3, A.rows()}}, Role::inside_solver);
      EXPECT_EQ(solve_into(*engine, b.get(), x.get(), A.unknowns()), truth);
    }
  }
}

TEST(PointerKinds, TheRightHandSideMayStillBeBeingWritten) {
  const System system = from_gallery("poisson7:12");
  const auto engine = make_engine();
  const std::vector<double> truth = solve(*engine, system).x;
  const auto source = place(system.rhs, device);
  for (const int kind : {pinned, managed, device}) {
    const auto b = place(std::vector<double>(truth.size()), kind);
    const auto x = place(std::vector<double>(truth.size()), device);
    cudaStream_t stream = nullptr;
    ASSERT_EQ(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking), cudaSuccess);
    copy_late<<<1, 128, 0, stream>>>(b.get(), source.get(), system.matrix.unknowns());
    EXPECT_EQ(solve_into(*engine, b.get(), x.get(), system.matrix.unknowns()), truth);
    cudaStreamDestroy(stream);
  }
}

TEST(PointerKinds, TheApplicationMayResetTheGpuBetweenSolvers) {
  const System system = from_gallery("poisson7:40");  // large enough for staged copies
  const std::vector<double> truth = solve(system).x;
  ASSERT_EQ(cudaDeviceReset(), cudaSuccess);
  EXPECT_EQ(solve(system).x, truth);
}

}  // namespace
}  // namespace plinthos::test
