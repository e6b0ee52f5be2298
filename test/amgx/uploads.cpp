// Every way to give a matrix, on any number of ranks, checked by a product computed here.
#include <array>
#include <numeric>

#include "amgx/program.hpp"
#include "comm/communicator.hpp"

namespace plinthos::test {
namespace {

/// One rank's arrays, as a program holds them.
struct Arrays {
  std::vector<int> offsets{0};
  std::vector<GlobalIndex> columns;
  Values values;
  Values diagonal;

  int rows() const { return static_cast<int>(offsets.size()) - 1; }
  const double* diagonal_or_null() const { return diagonal.empty() ? nullptr : diagonal.data(); }
};

class Uploads : public Program {
 protected:
  static constexpr int size = 5;

  /// Rows go to ranks at random, or in runs. With the seed 0, one rank has them all.
  void deal(unsigned seed, bool in_runs) {
    std::mt19937 random(seed);
    for (int& owner : owners) owner = seed == 0 ? ranks / 2 : static_cast<int>(random() % ranks);
    if (in_runs) std::sort(owners.begin(), owners.end());
  }

  Arrays own_rows(bool diagonal_is_apart = false, bool is_column_major = false) const {
    const HostMatrix& matrix = whole.matrix;
    Arrays own;
    for (int row = 0; row < total; ++row) {
      if (owners[row] != rank) continue;
      for (int entry = matrix.offsets[row]; entry < matrix.offsets[row + 1]; ++entry) {
        const bool is_apart = diagonal_is_apart && matrix.columns[entry] == row;
        if (!is_apart) own.columns.push_back(matrix.columns[entry]);
        for (int k = 0; k < size * size; ++k) {
          const int place = is_column_major ? k % size * size + k / size : k;
          (is_apart ? own.diagonal : own.values)
              .push_back(matrix.values[entry * size * size + place]);
        }
      }
      own.offsets.push_back(static_cast<int>(own.columns.size()));
    }
    return own;
  }

  Values own_part(const Values& vector) const {
    Values part;
    for (int k = 0; k < total * size; ++k) {
      if (owners[k / size] == rank) part.push_back(vector[k]);
    }
    return part;
  }

  AMGX_RC upload_by_owners(const Arrays& own) {
    return AMGX_matrix_upload_all_global(
        A, total, own.rows(), static_cast<int>(own.columns.size()), size, size, own.offsets.data(),
        own.columns.data(), own.values.data(), own.diagonal_or_null(), 1, 1, owners.data());
  }

  /// A multiplies as `whole` does, and a solve undoes that.
  void expect_whole_matrix() {
    const Values u = random_values(Size{total} * size, 9);
    const Values mine = own_part(u);
    const Values expected = own_part(multiply(whole.matrix, u.data()));
    EXPECT_OK(AMGX_vector_upload(x, static_cast<int>(mine.size()) / size, size, mine.data()));
    EXPECT_OK(AMGX_matrix_vector_multiply(A, x, b));
    const Values product = download(b);
    EXPECT_OK(AMGX_solver_setup(solver, A));
    const Values solution = solve_from_zero();
    ASSERT_EQ(product.size(), expected.size());
    for (std::size_t k = 0; k < mine.size(); ++k) {
      ASSERT_NEAR(product[k], expected[k], 1e-12);
      ASSERT_NEAR(solution[k], mine[k], 1e-6);
    }
  }

  /// Rank 0's scratch file, on every rank.
  std::string common_path(const std::string& name) const {
    const std::string mine = path(name);
    return {world.all_gather(std::vector<char>(mine.begin(), mine.end())).data(), mine.size()};
  }

  const Communicator world{MPI_COMM_WORLD};
  const int rank = world.rank();
  const int ranks = world.size();
  System whole = gallery::create("euler:4");
  const int total = whole.matrix.rows();
  std::vector<int> owners = std::vector<int>(total);
  const std::string settings =
      krylov("FGMRES", "s:norm=LMAX, s:use_scalar_norm=0, s:tolerance=1e-10,");
};

TEST_F(Uploads, AreSolvedToTheTolerancesAsTheConfigurationNowHasThem) {
  deal(1, true);
  for (const auto& [rule, key] :
       {std::pair("RELATIVE_INI", "tolerance"), {"COMBINED_REL_INI_ABS", "alt_rel_tolerance"}}) {
    start(krylov("FGMRES", text("s:tolerance=1e-30, s:convergence=", rule, ", s:", key, "=1e-2")));
    EXPECT_OK(upload_by_owners(own_rows()));
    const Values mine = own_part(whole.rhs);
    EXPECT_OK(AMGX_vector_upload(b, static_cast<int>(mine.size()) / size, size, mine.data()));
    EXPECT_OK(AMGX_solver_setup(solver, A));
    for (const double tolerance : {1e-9, 1e-3, 1e-6}) {
      // Like AMGX, a solver that exists takes no notice of the other keys.
      const std::string more = text("config_version=2, s:max_iters=1, s:", key, '=', tolerance);
      EXPECT_OK(AMGX_config_add_parameters(&config, more.c_str()));
      const Values part = solve_from_zero();
      const std::vector<double> all = world.all_gather(std::vector(part.begin(), part.end()));
      EXPECT_EQ(status(), AMGX_SOLVE_SUCCESS);
      EXPECT_LE(relative_residual(whole, {all.begin(), all.end()}), tolerance) << key;
      EXPECT_GT(history(iterations() - 1) / history(0), tolerance) << key;
    }
  }
}

TEST_F(Uploads, ByOwnersInEveryLayout) {
  for (unsigned seed = 0; seed < 8; ++seed) {
    SCOPED_TRACE(seed);
    const bool is_apart = seed % 2 == 0;
    const bool is_column_major = seed / 2 % 2 == 1;
    deal(seed, seed >= 6);
    start(settings + (is_column_major ? "block_format=COL_MAJOR" : ""));
    EXPECT_OK(upload_by_owners(own_rows(is_apart, is_column_major)));
    expect_whole_matrix();
    for (double& value : whole.matrix.values) value *= 1.25;
    const Arrays own = own_rows(is_apart, is_column_major);
    EXPECT_OK(AMGX_matrix_replace_coefficients(A, own.rows(), own.offsets.back(), own.values.data(),
                                               nullptr));
    EXPECT_OK(AMGX_matrix_replace_coefficients(A, own.rows(), own.offsets.back(), nullptr,
                                               own.diagonal_or_null()));
    expect_whole_matrix();
  }
}

TEST_F(Uploads, ByOffsetsWith32BitColumns) {
  deal(1, true);
  start(settings);
  const Arrays own = own_rows();
  const std::vector<int> columns(own.columns.begin(), own.columns.end());
  std::vector<int> firsts(ranks + 1);
  for (const int owner : owners) ++firsts[owner + 1];
  std::partial_sum(firsts.begin(), firsts.end(), firsts.begin());
  AMGX_distribution_handle distribution = nullptr;
  EXPECT_OK(AMGX_distribution_create(&distribution, nullptr));
  EXPECT_OK(AMGX_distribution_set_32bit_colindices(distribution, 1));
  EXPECT_OK(AMGX_distribution_set_partition_data(distribution, AMGX_DIST_PARTITION_OFFSETS,
                                                 firsts.data()));
  const auto upload_by_offsets = [&] {
    return AMGX_matrix_upload_distributed(A, total, own.rows(), own.offsets.back(), size, size,
                                          own.offsets.data(), columns.data(), own.values.data(),
                                          nullptr, distribution);
  };
  EXPECT_OK(upload_by_offsets());
  expect_whole_matrix();
  EXPECT_OK(AMGX_matrix_upload_all_global_32(A, total, own.rows(), own.offsets.back(), size, size,
                                             own.offsets.data(), columns.data(), own.values.data(),
                                             nullptr, 1, 1, nullptr));
  expect_whole_matrix();
  expect_error(AMGX_matrix_upload_all_global(A, total, own.rows(), own.offsets.back(), size, size,
                                             own.offsets.data(), columns.data(), own.values.data(),
                                             nullptr, 1, 1, nullptr),
               AMGX_RC_BAD_PARAMETERS, "32-bit integers given as 64-bit ones");
  if (rank == ranks - 1) ++firsts[1];
  expect_error(upload_by_offsets(), AMGX_RC_BAD_PARAMETERS, "partition offset 1 is");
}

TEST_F(Uploads, OneRanksMistakeIsEveryRanksError) {
  deal(2, false);
  start(settings);
  const auto expect_refused = [&](const std::string& cause, const auto& spoil) {
    Arrays own = own_rows();
    if (rank == ranks - 1) spoil(own);
    expect_error(upload_by_owners(own), AMGX_RC_BAD_PARAMETERS, cause);
  };
  const auto last_row = owners.rend() - std::find(owners.rbegin(), owners.rend(), ranks - 1) - 1;
  const std::string end = ranks == 1 ? "\n" : " (on rank";  // no hint at the columns' width
  expect_refused(
      text("global row ", last_row, " of the matrix has column 64, out of the range 0 to 63", end),
      [&](Arrays& own) { own.columns.back() = total; });
  EXPECT_OK(upload_by_owners(own_rows()));
  EXPECT_OK(AMGX_vector_set_zero(b, own_rows().rows(), size));
  AMGX_vector_handle missing = rank == ranks - 1 ? nullptr : b;
  std::array<double, size> norms{};
  expect_error(AMGX_matrix_vector_multiply(A, missing, x), AMGX_RC_BAD_PARAMETERS, "vector handle");
  expect_error(AMGX_solver_calculate_residual_norm(solver, A, b, missing, norms.data()),
               AMGX_RC_BAD_PARAMETERS, "vector handle");
  expect_refused("row offsets end at", [](Arrays& own) { ++own.offsets.back(); });
  expect_refused("row offsets fall", [](Arrays& own) { own.offsets[2] = 0; });
  expect_refused("said to have 64 rows", [](Arrays& own) { own.offsets.pop_back(); });
  expect_refused("gives row 3 to rank -1", [&](Arrays&) { owners[3] = -1; });
}

TEST_F(Uploads, FromAFileByEachReader) {
  deal(3, true);
  start(settings);
  const std::string file = common_path("A.mtx");
  EXPECT_OK(upload_by_owners(own_rows(true)));
  EXPECT_OK(AMGX_vector_upload(b, own_rows().rows(), size, own_part(whole.rhs).data()));
  EXPECT_OK(AMGX_write_system(A, b, nullptr, file.c_str()));
  deal(4, false);
  EXPECT_OK(
      AMGX_read_system_distributed(A, b, x, file.c_str(), 1, ranks, nullptr, total, owners.data()));
  EXPECT_EQ(download(b), own_part(whole.rhs));
  expect_whole_matrix();

  int rows = 0, entries = 0, height = 0, width = 0, count = 0;
  int *offsets = nullptr, *columns = nullptr, *neighbours = nullptr, *send_sizes = nullptr,
      *receive_sizes = nullptr;
  int **sends = nullptr, **receives = nullptr;
  void *global = nullptr, *values = nullptr, *diagonal = nullptr, *rhs = nullptr, *guess = nullptr;
  EXPECT_OK(AMGX_read_system_global(&rows, &entries, &height, &width, &offsets, &global, &values,
                                    &diagonal, &rhs, &guess, resources, mode, file.c_str(), 1,
                                    ranks, nullptr, total, owners.data()));
  EXPECT_OK(AMGX_matrix_upload_all_global(A, total, rows, entries, height, width, offsets, global,
                                          values, diagonal, 1, 1, owners.data()));
  for (void* array : {static_cast<void*>(offsets), global, values, rhs, guess}) std::free(array);
  expect_whole_matrix();

  EXPECT_OK(AMGX_read_system_maps_one_ring(
      &rows, &entries, &height, &width, &offsets, &columns, &values, &diagonal, &rhs, &guess,
      &count, &neighbours, &send_sizes, &sends, &receive_sizes, &receives, resources, mode,
      file.c_str(), 1, ranks, nullptr, total, owners.data()));
  EXPECT_OK(AMGX_matrix_comm_from_maps_one_ring(A, 1, count, neighbours, send_sizes,
                                                const_cast<const int**>(sends), receive_sizes,
                                                const_cast<const int**>(receives)));
  EXPECT_OK(
      AMGX_matrix_upload_all(A, rows, entries, height, width, offsets, columns, values, diagonal));
  EXPECT_OK(AMGX_free_system_maps_one_ring(offsets, columns, values, diagonal, rhs, guess, count,
                                           neighbours, send_sizes, sends, receive_sizes, receives));
  expect_whole_matrix();
  Values spoilt = download(b);
  if (rank == ranks - 1) spoilt[size + 2] = NAN;
  EXPECT_OK(AMGX_vector_upload(b, rows, size, spoilt.data()));
  expect_error(AMGX_solver_solve(solver, b, x), AMGX_RC_BAD_PARAMETERS,
               "in local row 7 (component 2 of block row 1)");
}

TEST_F(Uploads, TheGeneratedLaplacianHasItsEigenvector) {
  const std::array<int, 3> points{3, 4, 5};
  for (int split = 0; split < 3; ++split) {
    std::array<int, 3> boxes{1, 1, 1};
    boxes[split] = ranks;
    start(settings);
    EXPECT_OK(AMGX_generate_distributed_poisson_7pt(A, b, x, 1, 1, 3, 4, 5, boxes[0], boxes[1],
                                                    boxes[2]));
    Values mode_shape = download(b);
    double eigenvalue = 6;
    for (int axis = 0, stride = 1; axis < 3; stride *= points[axis++]) {
      const double angle = M_PI / (points[axis] * boxes[axis] + 1);
      eigenvalue -= 2 * std::cos(angle);
      for (int k = 0; k < 60; ++k)
        mode_shape[k] *=
            std::sin(angle * (1 + k / stride % points[axis] + rank % boxes[axis] * points[axis]));
    }
    EXPECT_OK(AMGX_vector_upload(x, 60, 1, mode_shape.data()));
    EXPECT_OK(AMGX_matrix_vector_multiply(A, x, b));
    const Values product = download(b);
    for (int k = 0; k < 60; ++k) EXPECT_NEAR(product[k], eigenvalue * mode_shape[k], 1e-13);
  }
}

TEST_F(Uploads, AnswersQuestionsAboutTheMatrix) {
  const auto answers = [&] {
    std::array<int, 3> flags{-1, -1, -1};
    EXPECT_OK(AMGX_matrix_check_symmetry(A, &flags[0], &flags[1]));
    EXPECT_OK(AMGX_matrix_check_diag_dominant(A, &flags[2]));
    return text(flags[0], flags[1], flags[2]);
  };
  start(settings);
  EXPECT_OK(AMGX_generate_distributed_poisson_7pt(A, b, x, 1, 1, 3, 3, 3, ranks, 1, 1));
  EXPECT_EQ(answers(), "111");
  deal(5, false);
  EXPECT_OK(upload_by_owners(own_rows()));
  EXPECT_EQ(answers(), "100");
  whole.matrix.columns[1] = total - 1;
  EXPECT_OK(upload_by_owners(own_rows()));
  EXPECT_EQ(answers(), "000");
  upload(gallery::create("elasticity:3"));
  EXPECT_EQ(answers(), "110");
}

}  // namespace
}  // namespace plinthos::test
