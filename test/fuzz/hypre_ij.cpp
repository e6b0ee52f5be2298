// The input is up to four parts, with a | between them.
#include <filesystem>
#include <fstream>

#include "fuzz.hpp"
#include "io/words.hpp"

void plinthos::fuzz::take(std::string_view input) {
  static const std::string name = text("parts-", getpid());
  const std::vector<std::string> parts = io::split(input, '|');
  const std::size_t count = std::min<std::size_t>(parts.size(), 4);
  for (std::size_t k = 0; k < count; ++k) std::ofstream(text(name, ".0000", k)) << parts[k];
  check_reader(name, read_any);
  for (std::size_t k = 0; k < count; ++k) std::filesystem::remove(text(name, ".0000", k));
}
