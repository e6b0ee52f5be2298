// A matrix, or some vectors, in any of the text formats.
#pragma once

#include <cmath>
#include <string>

#include "io/entries.hpp"
#include "io/line_reader.hpp"
#include "io/number.hpp"
#include "io/words.hpp"

namespace plinthos::io {

/// A file whose header has been read and found plausible.
class TextMatrix {
 public:
  virtual ~TextMatrix() = default;

  GlobalIndex rows() const { return rows_; }
  GlobalIndex columns() const { return columns_; }
  /// An upper bound on the entries of the whole matrix, with symmetric storage expanded.
  virtual GlobalIndex most_entries() const = 0;
  virtual int block_size() const { return 1; }
  /// For refusals, which name the file and the line.
  const LineReader& lines() const { return lines_; }

  /// Checks the rest of the file, and returns the entries of `wanted` rows. Duplicates stay apart.
  virtual Entries read(const RowRange& wanted) = 0;
  /// After `read`: a system that has the wanted rows of the file's b and guess, and no matrix yet.
  StoredSystem take_vectors() { return std::move(vectors_); }

 protected:
  /// Doubles hold every count up to here exactly.
  static constexpr GlobalIndex largest_count = GlobalIndex{1} << 53;

  explicit TextMatrix(LineReader lines) : lines_(std::move(lines)) {}

  GlobalIndex parse_integer(std::string_view word, const char* what, GlobalIndex least,
                            GlobalIndex most) const {
    const std::optional<GlobalIndex> value = to_integer(word);
    if (value && least <= *value && *value <= most) return *value;
    return parse_unusual_integer(word, what, least, most);
  }
  /// A finite value. The row is as the user counts it.
  double parse_value(std::string_view word, GlobalIndex row) const {
    const std::optional<double> value = to_real(word);
    if (!value) lines_.refuse("expected a real number, found ", excerpt(word));
    if (!std::isfinite(*value))
      lines_.refuse("the value ", excerpt(word), " in row ", row, " is not a finite double");
    return *value;
  }
  /// Only a comment may follow.
  void expect_end(std::string_view rest, const char* after) const {
    const std::string_view word = take_word(rest);
    if (!word.empty() && word[0] != '%')
      lines_.refuse("expected the line to end after ", after, ", found ", excerpt(word));
  }
  /// Refuses a header that promises more entries, of so many bytes at least, than the file holds.
  void check_room(GlobalIndex entries, Size entry_bytes) const;
  void check_mirrored_shape(int mirror) const;

  LineReader lines_;
  GlobalIndex rows_ = 0;
  GlobalIndex columns_ = 1;
  StoredSystem vectors_;

 private:
  GlobalIndex parse_unusual_integer(std::string_view word, const char* what, GlobalIndex least,
                                    GlobalIndex most) const;
};

}  // namespace plinthos::io
