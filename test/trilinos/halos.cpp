// Products across ranks, in each format of the ghost columns, on the back end under test.
#include "models.hpp"

namespace plinthos::test {
namespace {

TEST(BlockCrsOperator, MultipliesAcrossRanksInEachGhostFormat) {
  int size = 0;
  for (const char* ghost : {"CSR", "sliced ELL", "hybrid"}) {
    const BlockModel model = random_model(75, ++size, 1);
    const auto list = parameters();
    list->sublist("Storage").set("ghost format", ghost);
    const BlockOperator A(*block_matrix(model, Spread::cyclic), *list);
    EXPECT_TRUE(acts_as(A, *crs_matrix(model, Spread::cyclic))) << ghost;
  }
}

}  // namespace
}  // namespace plinthos::test
