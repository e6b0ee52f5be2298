#pragma once

#include "io/line_reader.hpp"
#include "io/words.hpp"

namespace plinthos::io {

/// The rest of a file word by word, whatever its lines. A word is valid until the next call.
class WordReader {
 public:
  /// A word that starts with `comment` is skipped, with the rest of its line.
  WordReader(LineReader& lines, char comment) : lines_(lines), comment_(comment) {}

  /// Empty at the end of the file.
  std::string_view peek() {
    std::string_view copy = rest();
    return take_word(copy);
  }
  std::string_view next() { return take_word(rest()); }
  const LineReader& lines() const { return lines_; }

 private:
  std::string_view& rest() {
    for (skip_blanks(rest_); rest_.empty() || rest_.front() == comment_;) {
      rest_ = lines_.next().value_or("");
      if (rest_.empty()) break;
    }
    return rest_;
  }

  LineReader& lines_;
  char comment_;
  std::string_view rest_;  ///< of the current line
};

}  // namespace plinthos::io
