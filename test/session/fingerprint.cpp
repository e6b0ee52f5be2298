#include "session/fingerprint.hpp"

#include <random>
#include <set>
#include <vector>

#include "support/support.hpp"

namespace plinthos {
namespace {

TEST(Fingerprint, SeesEachBitAndNothingBeyondTheEnd) {
  for (Size length = 0; length < 70; ++length) {
    std::vector<unsigned char> bytes(length + 1);
    const auto original = fingerprint(bytes.data(), length);
    for (Size bit = 0; bit < 8 * (length + 1); ++bit) {
      bytes[bit / 8] = 1U << bit % 8;
      EXPECT_EQ(fingerprint(bytes.data(), length) != original, bit < 8 * length);
      bytes[bit / 8] = 0;
    }
  }
}

TEST(Fingerprint, SeesPairsOfSignsAndMovedValuesAcrossChunks) {
  std::vector<double> values(600'000, -1.0);
  std::mt19937 random(1);
  std::set<std::uint64_t> seen;
  for (int trial = 0; trial < 100; ++trial) {
    const std::size_t first = random() % 300'000;
    const std::size_t second = first + (std::size_t{1} << trial % 19);
    values[first] = values[second] = 1;
    EXPECT_TRUE(seen.insert(fingerprint(values.data(), 8 * 600'000)).second);
    values[first] = values[second] = -1;
  }
}

}  // namespace
}  // namespace plinthos
