// The faults that need several ranks, through each front. The systems are tiny, since the ranks may
// have to take turns on one GPU.
#include <cmath>
#include <utility>

#include "fronts/front.hpp"

namespace plinthos::test {
namespace {

using Ranks = FrontTest;

INSTANTIATE_TEST_SUITE_P(Front, Ranks, testing::ValuesIn(front_kinds()),
                         testing::PrintToStringParamName());

/// Backwards, so that no row has the number that the engine gives it.
std::vector<int> cyclic(int nodes) {
  std::vector<int> owners(nodes);
  for (int node = 0; node < nodes; ++node) owners[node] = ranks() - 1 - node % ranks();
  return owners;
}

// The two groups make different numbers of calls, so any use of the world's communicator would
// hang.
TEST_P(Ranks, SubCommunicatorsWithEmptyRanksSolveAtOnce) {
  MPI_Comm group = MPI_COMM_NULL;
  MPI_Comm_split(MPI_COMM_WORLD, rank() == 0 ? 0 : 1, rank(), &group);
  const int size = rank() == 0 ? 1 : ranks() - 1;
  Model islands = laplacian({5});
  islands.append(laplacian({5}));
  std::vector<int> ends(10, size - 1);
  std::fill_n(ends.begin(), 5, 0);
  std::vector<std::pair<Model, std::vector<int>>> systems{
      {laplacian({10}), std::vector<int>(10, size / 2)}, {laplacian({10}), ends}, {islands, ends}};
  if (rank() == 0) systems = {{laplacian({7}), {}}};
  {
    Application application(GetParam());
    for (const auto& [model, owners] : systems) {
      application.set_matrix(model, group, owners);
      EXPECT_TRUE(application.solves());
    }
  }
  MPI_Comm_free(&group);
}

TEST_P(Ranks, ANanOnOneRankIsNamedOnAllByItsGlobalId) {
  Model model = laplacian({24});
  model.node_size = 2;
  const std::string row =
      text(row_name(15), " (component 1 of block row ", GetParam().first_id + 7);
  Application application(GetParam());
  application.set_matrix(model, MPI_COMM_WORLD, cyclic(12));
  Numbers b(24, 1);
  Numbers x(24, 7);
  const auto run = [&] { application.solve(b, x); };
  x[15] = INFINITY;
  EXPECT_TRUE(refuses(run, "guess has a NaN or an infinity in " + row_name(15)));
  b[15] = std::exchange(x[15], 7);
  EXPECT_TRUE(refuses(run, "side has a NaN or an infinity in " + row_name(15)));
  b[15] = 1;
  model.add(15, 15, NAN);
  application.set_values(model);
  EXPECT_TRUE(refuses(run, "matrix has a NaN or an infinity in " + row));
  EXPECT_EQ(x, Numbers(24, 7));
  model.entries.pop_back();
  application.set_values(model);
  EXPECT_TRUE(application.solves());
}

TEST_P(Ranks, ASolverFollowsOneRanksChangeAndOutlivesMpiAndKokkos) {
  Model model = laplacian({20});
  auto application = std::make_unique<Application>(GetParam());
  application->set_matrix(model, MPI_COMM_WORLD, cyclic(20));
  EXPECT_TRUE(application->solves());
  model.entries.back().value = 40;
  application->set_values(model);
  EXPECT_TRUE(application->solves());
  static std::vector<std::unique_ptr<Application>> destroyed_after_main;
  destroyed_after_main.push_back(std::move(application));
}

}  // namespace
}  // namespace plinthos::test
