#pragma once

#include <gtest/gtest.h>

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <sstream>
#include <string>

#include "exec/error.hpp"

namespace plinthos::test {

inline std::string contents(const std::string& path) {
  std::ostringstream all;
  all << std::ifstream(path, std::ios::binary).rdbuf();
  return all.str();
}

/// A test with an empty folder of its own.
class WithScratchFolder : public testing::Test {
 protected:
  WithScratchFolder() {
    if (mkdtemp(folder_.data()) == nullptr) throw Error("cannot create " + folder_);
  }
  ~WithScratchFolder() override { std::filesystem::remove_all(folder_); }

  std::string path(const std::string& name) const { return folder_ + '/' + name; }
  /// Writes a file, and returns its path.
  std::string save(const std::string& name, const std::string& bytes) const {
    std::ofstream(path(name), std::ios::binary) << bytes;
    return path(name);
  }
  auto file_count() const {
    return std::distance(std::filesystem::directory_iterator(folder_), {});
  }

 private:
  std::string folder_ = testing::TempDir() + "plinthos-XXXXXX";
};

}  // namespace plinthos::test
