#include <sys/resource.h>

#include <cmath>
#include <csignal>
#include <random>

#include "io/matrix_market.hpp"
#include "io/output_file.hpp"
#include "io/scratch.hpp"
#include "support/support.hpp"

namespace plinthos::test {
namespace {

using Writing = WithScratchFolder;

void write_whole(const std::string& path, const std::string& bytes) {
  io::OutputFile file(path);
  file.write(bytes);
  file.commit();
}

/// While this lives, no file can grow beyond a few bytes.
class FullDisk {
 public:
  FullDisk() : handler_(std::signal(SIGXFSZ, SIG_IGN)) {
    getrlimit(RLIMIT_FSIZE, &before_);
    const rlimit small{10, before_.rlim_max};
    setrlimit(RLIMIT_FSIZE, &small);
  }
  ~FullDisk() {
    setrlimit(RLIMIT_FSIZE, &before_);
    std::signal(SIGXFSZ, handler_);
  }

 private:
  void (*handler_)(int);
  rlimit before_{};
};

TEST_F(Writing, ValuesReadBackToTheSameBits) {
  std::mt19937 random(3);
  std::vector<double> values{5e-324, -1.7976931348623157e308, 0.1};
  for (int exponent = -1000; exponent < 1000; ++exponent) {
    values.push_back(std::ldexp(std::normal_distribution<>()(random), exponent));
  }
  const auto count = static_cast<Size>(values.size());
  write_whole(path("x"), io::array_header(count) + io::array_lines(values.data(), count));
  std::vector<double> read;
  for (const io::Entry& entry : io::MatrixMarketReader(path("x")).read({0, count})) {
    read.push_back(entry.value);
  }
  EXPECT_EQ(read, values);
}

TEST_F(Writing, NothingChangesWithoutACommit) {
  io::OutputFile(save("x", "old")).write("new");
  EXPECT_EQ(contents(path("x")), "old");
  EXPECT_EQ(file_count(), 1);
}

TEST_F(Writing, AFullDiskIsAnErrorThatKeepsTheOldFile) {
  save("x", "old");
  for (const int bytes : {100, 1000000}) {
    EXPECT_THROW((FullDisk(), write_whole(path("x"), std::string(bytes, 'n'))), Error);
    EXPECT_EQ(contents(path("x")), "old");
    EXPECT_EQ(file_count(), 1);
  }
}

TEST_F(Writing, ALinkStaysALink) {
  std::filesystem::create_symlink(save("x", "old"), path("link"));
  write_whole(path("link"), "new");
  EXPECT_EQ(contents(path("x")), "new");
}

TEST_F(Writing, AnImpossiblePathIsRefused) {
  EXPECT_TRUE(refuses([&] { write_whole(path("none/x"), ""); }, "none/x: No such file"));
  EXPECT_TRUE(refuses([&] { write_whole(path("."), ""); }, "Is a directory"));
}

}  // namespace
}  // namespace plinthos::test
