#pragma once

#include <string>
#include <vector>

namespace plinthos::io {

/// The parts between separators: one more than there are separators.
inline std::vector<std::string> split(const std::string& line, char separator) {
  std::vector<std::string> parts(1);
  for (const char c : line) {
    if (c == separator) {
      parts.emplace_back();
    } else {
      parts.back() += c;
    }
  }
  return parts;
}

}  // namespace plinthos::io
