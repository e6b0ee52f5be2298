#include "exec/free_memory.hpp"

#include <sys/resource.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <limits>
#include <optional>
#include <string>

namespace plinthos {
namespace {

constexpr Size unlimited = std::numeric_limits<Size>::max();
constexpr Size kilobyte = 1024;

/// The number after the word `key` in one of the kernel's files, or its first without a key.
std::optional<Size> read_number(const std::filesystem::path& file, const std::string& key = {}) {
  std::ifstream in(file);
  std::string word;
  while (word != key && in >> word) continue;
  Size number = 0;
  return in >> number ? std::optional(number) : std::nullopt;
}

Size left_under_limit(decltype(RLIMIT_AS) resource, const char* key_of_use) {
  rlimit limit{};
  if (getrlimit(resource, &limit) != 0 || limit.rlim_cur == RLIM_INFINITY) return unlimited;
  return static_cast<Size>(limit.rlim_cur) -
         kilobyte * read_number("/proc/self/status", key_of_use).value_or(0);
}

/// Containers and batch systems set their limit on the process's group, or on one around it.
Size left_in_control_group() {
  std::ifstream groups("/proc/self/cgroup");
  Size least = unlimited;
  for (std::string line; std::getline(groups, line);) {
    if (line.rfind("0::/", 0) != 0) continue;
    for (std::filesystem::path group = line.substr(4);; group = group.parent_path()) {
      const std::filesystem::path folder = "/sys/fs/cgroup" / group;
      if (const std::optional<Size> most = read_number(folder / "memory.max"))
        least = std::min(least, *most - read_number(folder / "memory.stat", "anon").value_or(0));
      if (!group.has_relative_path()) break;
    }
  }
  return least;
}

}  // namespace

Size free_host_bytes() {
  const std::optional<Size> available = read_number("/proc/meminfo", "MemAvailable:");
  const Size least =
      std::min({available ? kilobyte * *available : unlimited, left_in_control_group(),
                left_under_limit(RLIMIT_AS, "VmSize:"), left_under_limit(RLIMIT_DATA, "VmData:")});
  return std::max<Size>(least, 0);
}

}  // namespace plinthos
