// Any bytes must mean the same after gzip, and damage to the compressed file must not change them.
#include "../io/gzip.hpp"

#include "fuzz.hpp"

void plinthos::fuzz::take(std::string_view input) {
  const auto values_in = [](std::string_view bytes) {
    const std::string& path = as_file(bytes);
    return unless_refused(path, [&] {
      const HostArray<double> values = read_any(path, {}).matrix.values;
      return std::string(reinterpret_cast<const char*>(values.data()), 8 * values.size());
    });
  };
  const auto plain = values_in(input);
  if (input.substr(0, 2) == "\x1F\x8B") return;
  std::string packed = test::gzipped(input);
  require(values_in(packed) == plain, "gzip changes nothing");
  packed[std::hash<std::string_view>()(input) % packed.size()] ^= 4;
  const auto damaged = values_in(packed);
  require(!damaged || damaged == plain, "damage is noticed");
}
