// What lets a solve work in floats: accurate packing, coded columns, and folded levels.
#include "engine/dense_truth.hpp"
#include "multigrid/cycle.hpp"
#include "multigrid/dense_solver.hpp"
#include "multigrid/folding.hpp"
#include "policy/presets.hpp"
#include "sparse/vectors.hpp"

namespace plinthos::PLINTHOS_BACKEND {
namespace {

class Floats : public EngineTest {
 protected:
  Array<double> widened(const float* x, Size size) {
    const std::vector<float> entries = download(exec, x, size);
    return upload(exec, std::vector<double>(entries.begin(), entries.end()));
  }

  Array<double> accurate_product(const Matrix& A, Storage storage, const Array<float>& x) {
    Array<float> y(exec, x.size());
    apply_accurately(exec, pack_accurately(exec, A, storage, {}), x.data(), y.data());
    return widened(y.data(), y.size());
  }

  Array<float> random_floats(Size size) {
    std::mt19937 own(comm.rank());
    const std::vector<double> entries = test::random_vector(own, size);
    return upload(exec, std::vector<float>(entries.begin(), entries.end()));
  }
};

TEST_F(Floats, AnAccurateProductIsAsGoodAsAFloat) {
  for (const int size : {1, 3, 7, 9}) {
    const Matrix A = matrix_of(test::random_blocks(random, 600 / size, size, 5, false));
    const Array<float> x = random_floats(A.scalar_rows());
    const Dense truth = dense(A) * dense(widened(x.data(), x.size()), x.size());
    for (const Storage storage : {Storage::fp16, Storage::fp32})
      EXPECT_LT(difference(dense(accurate_product(A, storage, x), x.size()), truth), 6e-7) << size;
  }
}

TEST_F(Floats, RoundingOneValueManyTimesLeavesNoBias) {
  // The nearest float misses each by over 1e-8 of itself. The second is very near to a half.
  for (const double value : {1.0 / 12, 0.25 + 1.1e-6}) {
    test::Model model{40000, {}};
    for (GlobalIndex i = 0; i < model.size; ++i) model.add(i, i, value);
    const Matrix A = matrix_of(model);
    const Array<float> ones = upload(exec, std::vector<float>(A.rows, 1));
    for (const Storage storage : {Storage::fp16, Storage::fp32}) {
      const Dense y = dense(accurate_product(A, storage, ones), A.rows);
      const double mean = std::accumulate(y.values.begin(), y.values.end(), 0.0) / 40000;
      EXPECT_NEAR(mean / value, 1, 3e-9);
    }
  }
}

TEST_F(Floats, HalvesTakeColumnsInAnyNumberOfClusters) {
  constexpr Index rows = 140000;  // so many that a GPU gives each one lane
  constexpr Index length = 15;
  constexpr Index width = 1 << 20;
  std::vector<double> x(width);
  std::iota(x.begin(), x.end(), 0);
  for (const int clusters : {3, 4, 5}) {
    std::vector<Index> offsets{0};
    std::vector<Index> columns;
    std::vector<double> truth(rows);
    for (std::size_t i = 0; i < truth.size(); ++i) {
      for (Index k = 0; k < length; ++k) {
        const Index cluster = k * clusters / length;
        columns.push_back(static_cast<Index>(i % 1000) + k + 30000 * cluster * (cluster + 2));
        truth[i] += 2 * columns.back();
      }
      offsets.push_back(static_cast<Index>(columns.size()));
    }
    Csr local{rows,
              width,
              1,
              1,
              upload(exec, offsets),
              upload(exec, columns),
              upload(exec, std::vector<double>(columns.size(), 2))};
    const Partition partition(comm, rows);
    const SharedHalo halo = no_ghosts(Partition(comm, width));
    const Matrix A{std::move(local), partition, halo};
    Array<double> y(exec, rows);
    const PackedMatrix packed = pack(exec, A, Storage::fp16, {}, {StorageFormat::sliced_ell});
    apply(exec, packed, upload(exec, x).data(), y.data());
    EXPECT_TRUE(download(exec, y) == truth) << clusters;
    EXPECT_EQ(packed.parts.front().anchors.empty(), clusters > Anchors::most_jumps + 1);
  }
}

TEST_F(Floats, ShortRowsNeedNoFirstColumnUnlessOneStartsFarBack) {
  for (const bool has_outlier : {false, true}) {
    test::Model model = test::laplacian({300, 450 * test::ranks()});
    if (has_outlier) model.add(50000, 3, 2);
    std::vector<double> x(model.size);
    std::iota(x.begin(), x.end(), 0);
    const Matrix A = matrix_of(model);
    Array<double> y(exec, A.rows);
    const PackedMatrix packed = pack(exec, A, Storage::fp16, {}, {StorageFormat::sliced_ell});
    apply(exec, packed, upload(exec, x.data() + A.partition.first(), A.rows).data(), y.data());
    EXPECT_TRUE(dense(y, A.rows).values == model.times(x)) << has_outlier;
    const PackedPart& part = packed.parts.front();
    EXPECT_TRUE(comm.rank() > 0 || part.lanes > 1 || part.first_columns.empty() != has_outlier);
  }
}

TEST_F(Floats, FoldingLeavesTheCycleAsItIs) {
  if (comm.size() > 1) return;  // only one rank folds
  for (const char* spec : {"reservoir:14", "elasticity:9", "convection:36"}) {
    Problem problem = Problem::of(exec, matrix_of(test::from_gallery(spec)));
    problem.is_symmetric = spec[0] != 'c';
    Multigrid method = problem.is_symmetric ? definite_multigrid({}) : nonsymmetric_multigrid();
    method.coarse_size = 4;
    Coarseners coarseners;
    Hierarchy hierarchy = build_hierarchy(exec, method, problem, coarseners, Reuse::none);
    std::vector<LevelSummary> summaries;
    for (const SetupLevel& level : hierarchy.levels)
      summaries.push_back(summarize(level.problem->A));
    const SetupLevel& last = hierarchy.levels.back();
    auto coarsest = std::make_unique<DenseSolver>(exec, Direct{}, last.problem->A, last.scaling);
    CycleLevels levels =
        pack_levels({exec, nullptr}, method, hierarchy, Storage::fp16, std::move(coarsest));

    const Array<float> b = random_floats(problem.A.scalar_rows());
    const auto run = [&] {
      Cycle cycle(exec, levels, method, 1);
      copy_items(exec, cycle.input().as<float>(), b.data(), b.size());
      return dense(widened(cycle.run().as<float>(), b.size()), b.size());
    };
    const Dense unfolded = run();
    fold_small_levels(exec, method, summaries, levels);
    EXPECT_LT(levels.levels.size(), summaries.size()) << spec;
    EXPECT_LT(difference(run(), unfolded), 1e-4) << spec;
  }
}

}  // namespace
}  // namespace plinthos::PLINTHOS_BACKEND
