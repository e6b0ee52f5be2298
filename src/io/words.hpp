// Taking a line of text apart.
#pragma once

#include <algorithm>
#include <string>
#include <string_view>
#include <vector>

namespace plinthos::io {

/// The parts between separators: one more than there are separators.
inline std::vector<std::string> split(std::string_view line, char separator) {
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

inline void skip_blanks(std::string_view& line) {
  while (!line.empty() && (line[0] == ' ' || line[0] == '\t' || line[0] == '\r')) {
    line.remove_prefix(1);
  }
}

inline std::string trimmed(std::string_view words) {
  skip_blanks(words);
  return std::string(words.substr(0, words.find_last_not_of(" \t\r") + 1));
}

inline std::string_view without_byte_order_mark(std::string_view content) {
  constexpr std::string_view mark = "\xEF\xBB\xBF";
  return content.substr(content.substr(0, mark.size()) == mark ? mark.size() : 0);
}

/// Removes the first word from `line` and returns it. It is empty at the end of the line.
inline std::string_view take_word(std::string_view& line) {
  skip_blanks(line);
  std::size_t length = 0;
  for (; length < line.size(); ++length) {
    const char c = line[length];
    if (c <= ' ' && (c == ' ' || c == '\t' || c == '\r')) break;  // most fail the first test
  }
  const std::string_view word = line.substr(0, length);
  line.remove_prefix(length);
  return word;
}

/// Words from a file, made harmless for a message.
inline std::string printable(std::string_view words) {
  std::string shown(words);
  std::replace_if(
      shown.begin(), shown.end(), [](unsigned char c) { return (c < ' ' && c != '\t') || c > '~'; },
      '?');
  return shown == words ? shown : shown + " (? is not printable ASCII)";
}

/// A word from a file, made short and harmless enough for a message.
inline std::string excerpt(std::string_view word) {
  constexpr std::size_t longest = 40;
  if (word.empty()) return "the end of the line";
  return printable("'" + std::string(word.substr(0, longest)) +
                   (word.size() > longest ? "...'" : "'"));
}

}  // namespace plinthos::io
