// A session follows its caller's matrix, and speaks of rows as its caller does.
#include "session/session.hpp"

#include <cmath>

#include "gallery/gallery.hpp"
#include "support/support.hpp"

namespace plinthos::test {
namespace {

class Sessions : public testing::Test {
 protected:
  /// What the session found to have changed.
  Change follow(bool trusts_entries = false) {
    Change found = Change::none;
    const auto hash = [&](bool /*in_background*/) {
      return known({pattern_fingerprint(A.input()), value_fingerprint(A.input())});
    };
    const auto load = [&](Change change) {
      found = change;
      return CallerMatrix{A.input()};
    };
    session.follow({&A, {A.columns.data()}, A.values.data(), hash, load}, {}, trusts_entries);
    return found;
  }

  void expect_product_of_the_callers_matrix() {
    const HostArray<double> ones(A.global_rows * A.block_size, 1.0);
    const HostArray<double> expected = multiply(A, ones.data());
    HostArray<double> y(A.unknowns());
    session.multiply(1, ones.data(), 0, y.data(), false);
    for (Size k = 0; k < A.unknowns(); ++k) EXPECT_NEAR(y[k], expected[k], 1e-12);
  }

  const Communicator world{MPI_COMM_WORLD};
  const bool is_last = world.rank() == world.size() - 1;
  System system = gallery::create("coupled:6:block=2", world.rank(), world.size());
  HostMatrix& A = system.matrix;
  Session session{MPI_COMM_WORLD, backend()};
};

TEST_F(Sessions, LoadOnEveryRankWhatHasChangedOnOne) {
  EXPECT_EQ(follow(), Change::pattern);
  session.setup({}, {}, Role::inside_solver);
  EXPECT_EQ(follow(), Change::none);
  EXPECT_TRUE(session.has_preconditioner());

  if (is_last) A.values.back() *= 2;
  EXPECT_EQ(follow(true), Change::none) << "the entries were trusted";
  EXPECT_EQ(follow(), Change::values);
  EXPECT_FALSE(session.has_preconditioner());
  expect_product_of_the_callers_matrix();

  if (is_last) std::swap(A.columns[0], A.columns[1]);
  EXPECT_EQ(follow(), Change::pattern);
  expect_product_of_the_callers_matrix();
}

TEST_F(Sessions, LoadEverythingAfterAFailure) {
  follow();
  const GlobalIndex column = A.columns[0];
  if (is_last) A.columns[0] = -1;
  EXPECT_TRUE(refuses([&] { follow(); }, "has column -1"));
  A.columns[0] = column;
  EXPECT_EQ(follow(true), Change::pattern);
  expect_product_of_the_callers_matrix();
}

TEST_F(Sessions, HoldTheCallersArraysUntilTheyAreReplaced) {
  const auto pattern = std::make_shared<int>();
  const auto values = std::make_shared<int>();
  session.set_matrix({A.input(), {}, pattern, values}, {});
  EXPECT_EQ(values.use_count(), 2);
  session.set_values(A.values.data());
  EXPECT_EQ(values.use_count(), 1);
  EXPECT_EQ(pattern.use_count(), 2);
  session.set_matrix({A.input()}, {});
  EXPECT_EQ(pattern.use_count(), 1);
}

TEST_F(Sessions, GiveABadRowAsANumberAndByTheCallersName) {
  session.set_matrix({A.input(), {[&](Size row) { return 1000 - (A.first_row + row); }}}, {});
  session.setup({}, {}, Role::inside_solver);
  if (is_last) system.rhs.back() = NAN;
  HostArray<double> x(A.unknowns(), 0.0);
  SolveRequest request;
  request.size = A.unknowns();
  request.b = system.rhs.data();
  request.x = x.data();
  try {
    session.solve(request, {});
    ADD_FAILURE() << "not refused";
  } catch (const InputError& error) {
    const ErrorPlace place = error.data().place.value_or(ErrorPlace{});
    EXPECT_EQ(place.object, ErrorObject::right_hand_side);
    EXPECT_EQ(place.row, 431);
    EXPECT_EQ(error.data().row_name, "global row 1571 (component 1 of block row 785)");
  }
}

}  // namespace
}  // namespace plinthos::test
