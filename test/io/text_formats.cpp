// Harwell–Boeing, Rutherford–Boeing, hypre's parts, gzip, and the formats that are only named.
#include <array>
#include <cmath>
#include <iomanip>
#include <random>

#include "io/gzip.hpp"
#include "io/scratch.hpp"
#include "io/system_files.hpp"
#include "support/support.hpp"

namespace plinthos::test {
namespace {

using Values = std::vector<double>;

/// A, b and the guess as tables, row after row, from what each of three ranks reads.
struct Tables {
  Values A;
  Values b;
  Values guess;
};

Tables tables(const std::string& matrix, const std::string& rhs = "") {
  Tables all;
  for (int rank = 0; rank < 3; ++rank) {
    const io::StoredSystem part = io::read_system({matrix, rhs, "", ""}, 1, rank, 3);
    const HostMatrix& A = part.matrix;
    all.A.resize(A.global_rows * A.global_rows);
    for (Index row = 0; row < A.rows(); ++row) {
      for (Index k = A.offsets[row]; k < A.offsets[row + 1]; ++k)
        all.A.at((A.first_row + row) * A.global_rows + A.columns[k]) += A.values[k];
      for (int c = 0; c < part.rhs_columns; ++c) {
        all.b.push_back(part.rhs.at(c * A.rows() + row));
        if (!part.guess.empty()) all.guess.push_back(part.guess.at(c * A.rows() + row));
      }
    }
  }
  return all;
}

std::string replaced(std::string all, const std::string& part, const std::string& by) {
  return all.replace(all.find(part), part.size(), by);
}

const Values three_by_three{4, -1, 0, -2, 5, 0, 0, -3, 6};
const std::string touching =
    "\n  9 1 1 2 3\nRUA   3 3 6 0\n(4I1)  (6I1)  (1P,4D8.1)  (3F4.1)\nFGX   2\n1367\n121233\n"
    " 4.0D+00-2.0D+00-1.0D 00 5.0D+00 CARD7\n-3.0D+00 6.0D+00\n"
    " 1.0 2.0 3.0\n-4.0-5.0-6.0\n 0.5 0.0 0.0\n 0.0 0.0-0.5\n 9.0 9.0 9.0\n 9.0 9.0 9.0\n";
const std::string spaced =
    "A title|key\r\n4 1 1 2\r\nrua 3 3 6 0\r\n(26I3) (40I2) (3E25.16)\r\n1 3 6 7\r\n1 2 1\r\n"
    "2 3 3\r\n4 -2 -1e0 5\r\n-3 6";

using TextFormats = WithScratchFolder;

TEST_F(TextFormats, HarwellBoeingIsReadByItsFormatsOrByItsBlanks) {
  const Tables read = tables(save("A", touching));
  EXPECT_EQ(read.A, three_by_three);
  EXPECT_EQ(read.b, (Values{1, -4, 2, -5, 3, -6}));
  EXPECT_EQ(read.guess, (Values{0.5, 0, 0, 0, 0, -0.5}));
  EXPECT_EQ(tables(save("A", spaced)).A, three_by_three);
  EXPECT_EQ(tables(save("A", replaced(spaced, "1 3 6 7", "F 1\n1 3 6 7"))).A, three_by_three);

  const std::string lower =
      "T\n3 1 1 1 1\nRSA 2 2 2\n(3I2)(2I2)(2E9.2)(2E9.2)\nM 1 1\n 1 3 3\n"
      " 1 2\n 0 7\n 1 2\n 2\n 8\n";
  EXPECT_EQ(tables(save("A", lower)).A, (Values{0, 7, 7, 0}));
  EXPECT_EQ(tables(save("A", lower)).b, (Values{0, 8}));
  EXPECT_EQ(tables(save("A", replaced(lower, "RSA", "RZA"))).A, (Values{0, -7, 7, 0}));
  EXPECT_EQ(tables(save("A", "T\n2 1 1 0\npsa 2 2 2\n(3I2)(2I2)\n1 3 3\n1 2\n")).A,
            (Values{1, 1, 1, 0}));
}

TEST_F(TextFormats, RandomHarwellBoeingFilesComeBackInAnyWidth) {
  std::mt19937 random(5);
  for (int trial = 0; trial < 50; ++trial) {
    const int n = 1 + static_cast<int>(random() % 25);
    Values A(static_cast<std::size_t>(n) * n);
    std::vector<int> starts{1};
    std::vector<int> rows;
    std::vector<int> values;
    for (int column = 0; column < n; ++column) {
      for (int row = 0; row < n; ++row) {
        if (random() % 3 != 0) continue;
        rows.push_back(row + 1);
        A[row * n + column] = values.emplace_back(static_cast<int>(random() % 199) - 99);
      }
      starts.push_back(static_cast<int>(rows.size()) + 1);
    }
    std::string formats;
    std::string body;
    for (const auto* numbers : {&starts, &rows, &values}) {
      const std::size_t count = 1 + random() % 12;
      const int width = 3 + static_cast<int>(random() % 2);
      formats += text('(', count, 'I', width, ')');
      for (std::size_t k = 0; k < numbers->size(); ++k)
        body += text(k % count == 0 ? "\n" : "", std::setw(width), (*numbers)[k]);
    }
    const std::string file =
        text("T\n0 0 0 0\nIUA ", n, ' ', n, ' ', rows.size(), '\n', formats, body);
    ASSERT_EQ(tables(save("A", file)).A, A) << file;
  }
}

TEST_F(TextFormats, HarwellBoeingIsRefusedWithLineAndCause) {
  const std::vector<std::pair<std::string, std::string>> causes{
      {replaced(spaced, "rua", "cua"), "line 3: the values are complex"},
      {replaced(spaced, "rua", "rue"), "line 3: it holds elements"},
      {replaced(spaced, "rua", "rsa"), "line 7: the type is symmetric, but both triangles"},
      {replaced(spaced, "3 3 6", "3 3 6000000000"), "line 3: the header promises"},
      {replaced(spaced, "(3E25", "(1P3F25"), "line 7: the format '(1p3f25.16)' scales"},
      {replaced(spaced, "1 3 6 7", "1 6 3 7"), "line 5: expected a column's start from 6 to 7"},
      {replaced(spaced, "2 3 3", "2 3 4"), "line 7: expected a row from 1 to 3, found 4"},
      {replaced(spaced, "-3 6", "-3"), "line 9: the file lacks 1 of the values; it is cut off"},
      {replaced(spaced, "-3 6", "-3 6 7"), "line 9: this line has more of the values"}};
  for (const auto& cause : causes)
    EXPECT_TRUE(refuses([&] { tables(save("A", cause.first)); }, "A, " + cause.second));
}

TEST_F(TextFormats, HypresPartsMakeOneSystem) {
  save("A.IJ.00000", "1 2 1 2\n1 1 4\n1 2 -1\n2 2 5\n2 1 -2\n");
  save("A.IJ.00001", "3 2 3 2\n");
  save("A.IJ.00002.gz", gzipped("3 3 3 3\n3 3 6\n3 2 -3\n"));
  save("b.00000", "1 3\n1 7\n2 8\n3 9\n");
  for (const char* name : {"A.IJ", "A.IJ.00001"}) {
    EXPECT_EQ(tables(path(name)).A, three_by_three);
    EXPECT_EQ(tables(path(name), path("b")).b, (Values{7, 8, 9}));
  }
  EXPECT_EQ(tables(save("step.00007", spaced)).A, three_by_three) << "numbered, but not hypre's";
  save("b.00000", "1 3\n1 7\n2 8\n");
  EXPECT_TRUE(refuses([&] { tables(path("A.IJ"), path("b")); }, "after 2 of 3 values"));
  save("A.IJ.00003", "3 3 3 3\n3 3 1\n");
  EXPECT_TRUE(refuses([&] { tables(path("A.IJ")); }, "00003, line 1: this part starts at row 3"));
  save("B.00000", "0 0 0 0\n0 0 1\n0 1 1\n");
  EXPECT_TRUE(refuses([&] { tables(path("B")); }, "a column of the parts that were found"));
}

TEST_F(TextFormats, GzipChangesNothingUnlessItIsDamaged) {
  std::string long_file = "%%MatrixMarket matrix coordinate real general\n1 1 100000\n";
  for (int k = 0; k < 100000; ++k) long_file += "1 1 0.5\n";
  EXPECT_EQ(tables(save("A", gzipped(long_file))).A, Values{50000});
  const std::string packed = gzipped(spaced.substr(0, 30)) + gzipped(spaced.substr(30));
  EXPECT_EQ(tables(save("A", packed)).A, three_by_three);
  std::string wrong_checksum = packed;
  wrong_checksum[packed.size() - 6] ^= 1;
  for (const std::string& bytes : {packed.substr(0, packed.size() - 2), wrong_checksum})
    EXPECT_TRUE(refuses([&] { tables(save("A", bytes)); }, "the gzip file is damaged or cut off"));
}

TEST_F(TextFormats, OthersAreNamedWithTheirRemedy) {
  const std::vector<std::array<std::string, 3>> cases{
      {"MATLAB 5.0 MAT-file", "a MATLAB file", "io.loadmat"},
      {"PK\3\4", ".npz", "sp.load_npz"},
      {"# from Octave\n1 1 2.5\n", "triplets with no banner", "coo_matrix"},
      {"1.5\n2.5\n", "a table of numbers", "np.loadtxt"},
      {gzipped(std::string(257, 'a') + "ustar"), "a tar archive", "tar -xf"},
      {"BZh9", "bzip2", "bunzip2 -k '" + path("it'\\''s $(mine)'")}};
  for (const auto& [bytes, name, remedy] : cases) {
    const std::string file = save("it's $(mine)", bytes);
    for (const std::string& words : {name, remedy})
      EXPECT_TRUE(refuses([&] { tables(file); }, words)) << words;
  }
}

TEST_F(TextFormats, TheHardSystemsAreReadAsTheyAreStored) {
  PLINTHOS_NEEDS_DATA();
  const std::string folder = data_folder() + "/hard-systems/lns_131/";
  const io::StoredSystem system =
      io::read_system({folder + "A.mtx.gz", folder + "b.mtx.gz", "", ""});
  Values x(131);
  for (std::size_t i = 0; i < x.size(); ++i) x[i] = std::sin(static_cast<double>(i + 1));
  const HostArray<double> product = multiply(system.matrix, x.data());
  for (std::size_t i = 0; i < x.size(); ++i)
    EXPECT_NEAR(product.at(i), system.rhs.at(i), 1e-9 * (1 + std::abs(product[i])));
}

}  // namespace
}  // namespace plinthos::test
