#include <cmath>
#include <iomanip>
#include <map>
#include <random>

#include "io/number.hpp"
#include "io/scratch.hpp"
#include "io/system_files.hpp"
#include "support/support.hpp"

namespace plinthos::test {
namespace {

using Dense = std::vector<std::vector<double>>;
using Values = HostArray<double>;

io::SystemFiles only(const std::string& matrix) {
  return {matrix, "", "", ""};
}

/// The whole matrix, put together from what each rank reads.
Dense read_dense(const std::string& path, int ranks = 1, int node_size = 1) {
  Dense dense;
  for (int rank = 0; rank < ranks; ++rank) {
    const HostMatrix part = io::read_system(only(path), node_size, rank, ranks).matrix;
    EXPECT_EQ(part.first_row, static_cast<GlobalIndex>(dense.size()));
    EXPECT_EQ(part.rows() % node_size, 0);
    for (Index row = 0; row < part.rows(); ++row) {
      auto& sums = dense.emplace_back(part.global_rows);
      for (Index k = part.offsets[row]; k < part.offsets[row + 1]; ++k) {
        sums.at(part.columns[k]) += part.values[k];
      }
    }
  }
  return dense;
}

std::string file(const std::string& kind, const std::string& body) {
  return "%%MatrixMarket matrix " + kind + '\n' + body;
}

std::string general(const std::string& body) {
  return file("coordinate real general", body);
}

class Reading : public WithScratchFolder {
 protected:
  Dense read(const std::string& bytes) const { return read_dense(save("A.mtx", bytes)); }
  io::SystemFiles identity_of_four() const {
    return only(save("A.mtx", general("4 4 4\n1 1 1\n2 2 1\n3 3 1\n4 4 1\n")));
  }
};

TEST(Numbers, AreReadAsCAndFortranPrintThem) {
  const std::map<std::string, double> meanings{
      {"+.5", 0.5},          {"-2.", -2},   {"1.5D-3", 1.5e-3},  {"1d2", 100},
      {"0.25-102", 25e-104}, {"1e-400", 0}, {"1e400", INFINITY}, {"5e-324", 5e-324}};
  for (const auto& [word, value] : meanings) EXPECT_EQ(io::to_real(word), value) << word;
  for (const char* word : {"", "+", "+-1", "1,5", "1.5.2", "1e", "0x10", "1-2", "1.0-2.0", "1/2"}) {
    EXPECT_FALSE(io::to_real(word)) << word;
  }
}

TEST_F(Reading, TakesEveryWayToSaveOneMatrix) {
  for (const std::string& bytes : {
           general("2 2 4\n2 2 3\n1 1 2\n1 2 -1\n2 1 -1"),
           general("2 2 5\n1 1 1.5\n2 2 3\n1 2 -1\n2 1 -1\n1 1 .5\n"),
           general("% a\n\n 2\t2 4 % b\n1.0e0 1.0e0 2\n% c\n1 2 -1 % d\n2 1 -1\n2 2 0.3D+01\n\n"),
           file("coordinate real symmetric", "2 2 3\n1 1 2\n2 1 -1\n2 2 3\n"),
           file("coordinate integer hermitian", "2 2 3\n1 1 2\n1 2 -1\n2 2 +3\n"),
           file("array real", "2 2\n2\n-1\n-1\n3\n"),
           std::string("\xEF\xBB\xBF%%matrixmarket MATRIX Array REAL Symmetric\r\n"
                       "2 2\r\n2\r\n-1\r\n3\r\n\r\n"),
       }) {
    EXPECT_EQ(read(bytes), (Dense{{2, -1}, {-1, 3}})) << bytes;
  }
  EXPECT_EQ(read(file("coordinate pattern general", "2 2 1\n1 2\n")), (Dense{{0, 1}, {0, 0}}));
  EXPECT_EQ(read(file("array real general", "2 2\n1\n2\n3\n4\n")), (Dense{{1, 3}, {2, 4}}));
  EXPECT_EQ(read(general("0 0 0\n")), Dense{});
}

TEST_F(Reading, RefusesWithFileLineAndCause) {
  const std::vector<std::pair<std::string, std::string>> causes{
      {"", "line 1: the file is empty"},
      {"matrix\n", "line 1: expected a banner"},
      {std::string("\xFF\xFE%\0%\0M\0", 8), "line 1: it holds a zero byte"},
      {general("2 2 1\n1 1 \u22121\n"), "line 3: expected a real number, found '???1' (? is not"},
      {file("array real general\r1 1\r1\r", ""), "line 1: lines end in CR alone"},
      {file("coordinate complex general", "1 1 1\n1 1 1 0\n"), "line 1: the values are complex"},
      {file("coordinate real symetric", ""), "line 1: expected one of general, symmetric"},
      {file("array pattern general", "1 1\n"), "line 1: an array cannot"},
      {general("% no more\n"), "line 2: the file ends before the line of sizes"},
      {general("2 2\n"), "line 2: expected the number of entries, found the end of the line"},
      {general("-2 -2 0\n"), "line 2: expected the number of rows from 0"},
      {general("2 3 1\n1 1 1\n"), "line 2: the matrix is 2 x 3, but must be square"},
      {general("2 2 99999999999\n1 1 1\n"), "line 2: the header promises 99999999999 entries"},
      {general("2000000000 2000000000 1\n1 1 1\n"), "line 2: the header promises 2000000000 rows"},
      {file("array real general", "4000000000 4000000000\n"), "line 2: an array of"},
      {general("2 2 2\n1 1 1\n"), "line 3: the file ends after 1 of 2 entries"},
      {general("2 2 1\n1 1 1\n2 2 1\n"), "line 4: there are more entries"},
      {general("2 2 1\n0 1 1\n"), "line 3: expected a row from 1 to 2, found 0"},
      {general("2 2 1\n1 3 1\n"), "line 3: expected a column from 1 to 2, found 3"},
      {general("2 2 1\n1 1.5 1\n"), "line 3: expected a column, found '1.5'"},
      {general("2 2 1\n\n1 1 1,5\n"), "line 4: expected a real number, found '1,5'"},
      {general("2 2 1\n1 1 1 2\n"), "line 3: expected the line to end"},
      {general("2 2 1\n2 1 NaN\n"), "line 3: the value 'NaN' in row 2 is not a finite"},
      {general(std::string(2000000, '%')), "line 2: the line is longer than"},
      {file("coordinate real skew-symmetric", "2 2 1\n1 1 1\n"), "line 3: a skew-symmetric"},
      {file("coordinate real symmetric", "2 2 2\n2 1 5\n1 2 5\n"), "line 4: a second triangle"},
  };
  for (const auto& cause : causes) {
    EXPECT_TRUE(refuses([&] { read(cause.first); }, "A.mtx, " + cause.second)) << cause.second;
  }
  EXPECT_TRUE(refuses([&] { read_dense(path("none")); }, "none: No such file"));
  EXPECT_TRUE(refuses([&] { read_dense(path(".")); }, "Is a directory"));
  EXPECT_TRUE(refuses([&] { io::read_system(identity_of_four(), 3); }, "multiple of the block"));
}

TEST_F(Reading, RandomMatricesComeBackExactlyOnAnyRanks) {
  std::mt19937 random(1);
  const auto below = [&](int bound) { return static_cast<int>(random() % bound); };
  for (int trial = 0; trial < 200; ++trial) {
    const int node_size = 1 + below(3);
    const int n = node_size * (1 + below(5));
    const int mirror = below(3) - 1;
    Dense expected(n, std::vector<double>(n));
    std::string body;
    int count = 0;
    for (int place = 0; place < n * n; ++place) {
      int i = place / n;
      int j = place % n;
      if (below(2) == 0 || (mirror != 0 && i < j) || (mirror < 0 && i == j)) continue;
      const double value = std::ldexp(std::normal_distribution<>()(random), below(600) - 300);
      if (mirror != 0 && below(2) == 0) std::swap(i, j);
      if (mirror != 0) expected[j][i] = mirror * value;
      expected[i][j] = value;
      body += text(i + 1, ' ', j + 1, ' ', std::setprecision(17), value, '\n');
      ++count;
    }
    const char* storage = std::array{"skew-symmetric", "general", "symmetric"}[mirror + 1];
    save("A.mtx", file(text("coordinate real ", storage), text(n, ' ', n, ' ', count, '\n', body)));
    ASSERT_EQ(read_dense(path("A.mtx"), 1 + below(6), node_size), expected) << "trial " << trial;
  }
}

TEST_F(Reading, GarbledFilesGiveAMatrixOrAPlace) {
  const std::string letters = std::string("0123456789 \n\r-+.eD%\xFF") + '\0';
  std::mt19937 random(2);
  int refusals = 0;
  for (int trial = 0; trial < 1000; ++trial) {
    std::string bytes =
        file("coordinate real symmetric", "3 3 4\n1 1 2.5\n2 1 -1e0\n2 2 3\n3 3 1\n");
    for (int edit = 0; edit <= trial % 3; ++edit) {
      const std::size_t place = bytes.size() - 1 - random() % 45;
      bytes.replace(place, random() % 2, 1, letters[random() % letters.size()]);
    }
    try {
      const Dense a = read(bytes);
      for (std::size_t i = 0; i < a.size(); ++i) ASSERT_EQ(a[i][0], a[0][i]) << bytes;
    } catch (const InputError& error) {
      ASSERT_NE(std::string(error.what()).find("A.mtx, line "), std::string::npos) << bytes;
      ++refusals;
    }
  }
  EXPECT_GT(refusals, 0);
  EXPECT_LT(refusals, 1000);
}

TEST_F(Reading, RightHandSidesComeInAnyForm) {
  io::SystemFiles files = identity_of_four();
  EXPECT_EQ(io::read_system(files).rhs, (Values{1, 1, 1, 1}));
  for (const std::string& bytes : {
           file("array real general", "4 1\n1\n2\n0\n4\n"),
           file("array real general", "1 4\n1\n2\n0\n4\n"),
           general("4 1 4\n4 1 3\n1 1 1\n2 1 2\n4 1 1\n"),
           std::string("%%MatrixMarket vector array real general\n4\n1\n2\n0\n4\n"),
           std::string("%%MatrixMarket vector coordinate real general\n4 3\n1 1\n2 2\n4 4\n"),
       }) {
    files.rhs = save("b.mtx", bytes);
    EXPECT_EQ(io::read_system(files).rhs, (Values{1, 2, 0, 4})) << bytes;
    EXPECT_EQ(io::read_system(files, 2, 1, 3).rhs, (Values{0, 4})) << bytes;
  }
  save("b.mtx", file("array real general", "3 1\n1\n2\n3\n"));
  EXPECT_TRUE(refuses([&] { io::read_system(files); }, "the right-hand side must be 4 x 1"));
}

TEST_F(Reading, CoordinatesAreSplitByNodeAndModesByUnknown) {
  io::SystemFiles files = identity_of_four();
  files.coordinates = save("xy.mtx", file("array real general", "2 2\n1\n2\n10\n20\n"));
  files.nullspace = save("modes.mtx", file("array real general", "4 2\n1\n2\n3\n4\n5\n6\n7\n8\n"));
  const System second = io::read_system(files, 2, 1, 2);
  EXPECT_EQ(second.coordinates.values, (Values{2, 20}));
  EXPECT_EQ(second.nullspace.values, (Values{3, 4, 7, 8}));
  EXPECT_EQ(io::read_system(files, 2, 2, 3).nullspace.columns, 2) << "also on an empty rank";
  EXPECT_TRUE(refuses([&] { io::read_system(files, 1); }, "with a block size of 1"));
  const System counted = io::read_system(files, std::nullopt, 1, 2);
  EXPECT_EQ(counted.coordinates.values, second.coordinates.values) << "they tell the block size";
  EXPECT_EQ(io::read_system(files, std::nullopt, 0, 3).matrix.rows(), 2) << "no node is split";
}

// The expected figures are Σ i·√j·|aᵢⱼ + 1| over the nonzeros, from SciPy's reader.
TEST(FilesFromTheWild, AreReadAsTheirWritersMeant) {
  PLINTHOS_NEEDS_DATA();
  const auto wild = [](const std::string& name) {
    return read_dense(data_folder() + "/formats/" + name + ".mtx");
  };
  const std::map<std::string, double> checksums{
      {"amgx_matrix", 46498.17550007},
      {"cusp_coordinate_real_general", 3970.60017317},
      {"fmm_array_skew-symmetric", 572.9993110233},
      {"fmm_array_symmetric", 617.4899340586},
      {"fmm_coordinate_skew_symmetric_row", 203.5018423852},
      {"fmm_coordinate_symmetric_row_general_dup", 530.8594450158},
      {"fmm_matrix_coordinate_integer_general", 18.04915909491},
      {"fmm_nist_ex1_more_freeformat", 4160.81168088},
      {"fmm_permissive_banner_one_percent_eye3", 18.04915909491},
      {"fmm_permissive_lines_indented", 2},
      {"fmm_windows_lineendings_nist_ex1_more_freeformat", 4160.81168088},
      {"ginkgo_ani1", 18917.86555495},
      {"lagraph_karate", 23228.46226438},
      {"lagraph_west0067_jumbled", 79700.18871304},
      {"petsc_LFAT5", 976621280.0161},
      {"petsc_amesos2_test_mat0", 280.0925192177},
  };
  for (const auto& [name, expected] : checksums) {
    const Dense a = wild(name);
    double sum = 0;
    for (std::size_t i = 1; i <= a.size(); ++i) {
      for (std::size_t j = 1; j <= a.size(); ++j) {
        const double value = a[i - 1][j - 1];
        if (value != 0) sum += i * std::sqrt(j) * std::abs(value + 1);
      }
    }
    EXPECT_NEAR(sum, expected, 1e-11 * expected) << name;
  }
  const std::map<std::string, std::string> causes{
      {"fmm_2col_array", "must be square"},
      {"fmm_coordinate_hermitian_row", "values are complex"},
      {"fmm_matrix_array_complex_general", "values are complex"},
      {"fmm_vector_coordinate", "must be square"},
      {"lagraph_comments_west0067", "line 6: the value 'nan'"},
      {"lagraph_complex", "values are complex"},
      {"lagraph_lp_afiro", "must be square"},
      {"lagraph_skew_fp64", "line 4: the value 'inf'"}};
  for (const auto& cause : causes) {
    EXPECT_TRUE(refuses([&] { wild(cause.first); }, cause.second)) << cause.first;
  }
}

}  // namespace
}  // namespace plinthos::test
