// The sparse primitives against dense arithmetic.
#include "engine/dense_truth.hpp"
#include "exec/primitives.hpp"
#include "preparation/block_size.hpp"
#include "sparse/examine.hpp"
#include "sparse/packed.hpp"
#include "sparse/product.hpp"
#include "sparse/residual.hpp"
#include "sparse/transpose.hpp"

namespace plinthos::PLINTHOS_BACKEND {
namespace {

class Sparse : public EngineTest {
 protected:
  /// With one row and one column that reach every node.
  test::Model skewed(int nodes, int size) {
    test::Model model = test::random_blocks(random, nodes, size, 3, false);
    for (GlobalIndex k = 0; k < model.size; ++k) {
      model.add(size * 5, k, std::sin(k));
      model.add(k, size * 9, std::cos(k));
    }
    return model;
  }
};

TEST_F(Sparse, RegroupingSumsRepeatsAndUngroupingUndoesIt) {
  for (const int size : {1, 2, 5, 9}) {
    test::Model model = test::random_blocks(random, 40, size, 4, false);
    std::shuffle(model.entries.begin(), model.entries.end(), random);
    Dense truth{model.size, model.size};
    for (const auto& entry : model.entries) truth(entry.row, entry.column) += entry.value;
    const Matrix A = matrix_of(model);
    EXPECT_LT(difference(dense(A), truth), 1e-15);
    EXPECT_LT(difference(dense(ungroup(exec, A, true)), truth), 1e-15);
    EXPECT_EQ(find_block_sizes(exec, ungroup(exec, A), {}).node, size == 9 ? 3 : size);
  }
}

TEST_F(Sparse, ProductsAndTransposesMatchDenseOnes) {
  for (const int size : {1, 2, 3, 6, 7}) {
    const Matrix A = matrix_of(skewed(size == 1 ? 1300 : 300 / size, size));
    const Matrix B = transpose(exec, A);
    EXPECT_EQ(difference(dense(B), dense(A).transposed()), 0) << size;
    EXPECT_LT(difference(dense(multiply(exec, A, A)), dense(A) * dense(A)), 1e-14) << size;
  }
}

TEST_F(Sparse, PackedProductsMatchInEveryFormatAndStorage) {
  for (const int size : {1, 3, 4, 7}) {
    const Matrix A = matrix_of(skewed(600 / size, size));
    const Size rows = A.scalar_rows();
    std::mt19937 own(comm.rank());
    const Array<double> x = upload(exec, test::random_vector(own, rows));
    Dense truth = dense(A) * dense(x, rows);
    const Dense whole_x = dense(x, rows);
    for (Size i = 0; i < truth.rows; ++i) truth(i, 0) = 2 * truth(i, 0) - 3 * whole_x(i, 0);
    for (const StorageFormat format : {StorageFormat::automatic, StorageFormat::csr,
                                       StorageFormat::sliced_ell, StorageFormat::hybrid}) {
      for (const auto& [storage, error] :
           {std::pair{Storage::fp16, 2e-3}, {Storage::fp32, 3e-7}, {Storage::fp64, 1e-14}}) {
        Array<double> y(exec, rows);
        apply(exec, pack(exec, A, storage, {}, {format, format}), x.data(), y.data(),
              {2, -3, x.data()});
        EXPECT_LT(difference(dense(y, rows), truth), error)
            << size << ' ' << static_cast<int>(format);
      }
    }
  }
}

TEST_F(Sparse, HalvesTakeAnyDistanceBetweenColumns) {
  for (const GlobalIndex distance : {32768, 65535, 65536, 69000}) {
    const GlobalIndex size = 70000 * test::ranks();
    test::Model model{size, {}};
    for (GlobalIndex i = 0; i < size; ++i) model.add(i, i, 1);
    for (GlobalIndex i = 0; i < 900; i += distance % 2 == 0 ? 1 : 900)
      model.add(i, i + distance, 2);
    std::vector<double> x(size);
    std::iota(x.begin(), x.end(), 0);
    const Matrix A = matrix_of(model);
    Array<double> y(exec, A.rows);
    const PackedMatrix packed = pack(exec, A, Storage::fp16, {}, {StorageFormat::sliced_ell});
    apply(exec, packed, upload(exec, x.data() + A.partition.first(), A.rows).data(), y.data());
    EXPECT_EQ(dense(y, A.rows).values, model.times(x)) << distance;
  }
}

TEST_F(Sparse, AResidualKeepsWhatDoublesWouldRoundAway) {
  for (const int size : {1, 3, 9}) {
    // With x = 1 + ε, each row's 1 + ε and −1 leave ε + ε², and b takes the ε away.
    constexpr double epsilon = 0x1p-30;
    test::Model model{GlobalIndex{size} * 40, {}, size};
    for (GlobalIndex i = 0; i < model.size; ++i) {
      model.add(i, i, 1 + epsilon);
      model.add(i, (i + 17) % model.size, -1);
    }
    const Matrix A = matrix_of(model);
    const auto filled = [&](double value) { return std::vector<double>(A.scalar_rows(), value); };
    Array<double> r(exec, A.scalar_rows());
    A.halo->reserve(exec, size * Size{sizeof(double)});
    residual(exec, A, upload(exec, filled(1 + epsilon)).data(),
             upload(exec, filled(epsilon)).data(), r.data());
    EXPECT_EQ(download(exec, r), filled(-epsilon * epsilon)) << size;
  }
}

TEST_F(Sparse, AResultOfTooManyBlocksIsRefused) {
  Array<Index> lengths = upload(exec, std::vector<Index>(3001, 1 << 20));
  EXPECT_TRUE(test::refuses([&] { counts_to_offsets(exec, lengths); }, "use more ranks"));
}

TEST_F(Sparse, OneAsymmetricEntryIsSeen) {
  for (const int size : {1, 3, 8}) {
    test::Model model = test::random_blocks(random, 200, size, 3, true);
    const MatrixFacts facts = examine(exec, matrix_of(model)).facts;
    EXPECT_TRUE(facts.is_symmetric);
    EXPECT_EQ(facts.positive_diagonals, model.size);
    model.add(17, 150, 1e-6);
    EXPECT_FALSE(examine(exec, matrix_of(model)).facts.is_symmetric);
  }
}

}  // namespace
}  // namespace plinthos::PLINTHOS_BACKEND
