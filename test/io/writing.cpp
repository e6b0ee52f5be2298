#include <sys/resource.h>

#include <cmath>
#include <csignal>
#include <random>

#include "gallery/gallery.hpp"
#include "io/matrix_market_writer.hpp"
#include "io/scratch.hpp"
#include "io/text_formats.hpp"
#include "io/write_system.hpp"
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
  HostArray<double> values{5e-324, -1.7976931348623157e308, 0.1};
  for (int exponent = -1000; exponent < 1000; ++exponent) {
    values.push_back(std::ldexp(std::normal_distribution<>()(random), exponent));
  }
  const auto count = static_cast<Size>(values.size());
  io::OutputFile file(path("x"));
  io::write_array_header(file, count);
  io::write_values(file, values);
  file.commit();
  HostArray<double> read;
  io::open_text_matrix(path("x"))->read({0, count}).for_each([&](const io::Entry& entry) {
    read.push_back(entry.value);
  });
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

TEST_F(Writing, ASystemThatDoesNotFitLeavesNoFile) {
  const io::StoredSystem system{gallery::create("poisson7:3"), {}, true};
  const Communicator alone(MPI_COMM_NULL);
  for (const io::Format format : {io::Format::matrix_market, io::Format::amgx_binary}) {
    EXPECT_THROW((FullDisk(), io::write_system(path("A"), format, system, alone)), Error);
    EXPECT_EQ(file_count(), 0);
  }
}

TEST_F(Writing, APrivateFileStaysPrivate) {
  namespace fs = std::filesystem;
  const std::string name = save(std::string(255, 'x'), "old");  // as long as a name can be
  constexpr fs::perms mine = fs::perms::owner_read | fs::perms::owner_write;
  fs::permissions(name, mine);
  write_whole(name, "new");
  EXPECT_EQ(contents(name), "new");
  EXPECT_EQ(fs::status(name).permissions(), mine);
}

TEST_F(Writing, ALinkStaysALink) {
  std::filesystem::create_symlink(save("x", "old"), path("link"));
  write_whole(path("link"), "new");
  EXPECT_EQ(contents(path("x")), "new");
}

TEST_F(Writing, AnImpossiblePathIsRefused) {
  EXPECT_TRUE(refuses([&] { write_whole(path("none/x"), ""); }, "none/x: No such file"));
  EXPECT_TRUE(refuses([&] { write_whole(path("."), ""); }, "Is a directory"));
  EXPECT_TRUE(
      refuses([&] { io::OutputFile::check_writable(save("x", "") + "/y"); }, "Not a directory"));
}

}  // namespace
}  // namespace plinthos::test
