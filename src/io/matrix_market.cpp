#include "io/matrix_market.hpp"

#include <algorithm>
#include <array>

#include "solver/option_row.hpp"

namespace plinthos::io {

MatrixMarketReader::MatrixMarketReader(LineReader lines) : TextMatrix(std::move(lines)) {
  read_banner();
  read_sizes();
  const int indices = is_vector_ ? 1 : 2;
  const Size words = (is_array_ ? 0 : indices) + (is_pattern_ ? 0 : 1);
  check_room(stored_, 2 * words);
}

void MatrixMarketReader::read_banner() {
  const std::optional<std::string_view> first = lines_.next();
  if (!first) lines_.refuse("the file is empty");
  const std::string banner = lower_case(std::string(*first));
  std::string_view rest = banner;
  rest.remove_prefix(std::min(rest.find_first_not_of('%'), rest.size()));
  if (take_word(rest) != "matrixmarket") {
    lines_.refuse("expected a banner such as '%%MatrixMarket matrix coordinate real general', ",
                  "found ", excerpt(*first),
                  "; nor is the file in the form of Harwell-Boeing, AMGX or PETSc");
  }
  const auto choose = [&](std::initializer_list<std::string_view> choices) {
    const std::string_view word = take_word(rest);
    if (word == "complex")
      lines_.refuse("the values are complex, and Plinthos solves real systems");
    if (std::find(choices.begin(), choices.end(), word) != choices.end()) return word;
    std::string listed;
    for (const std::string_view choice : choices) listed += text(choice, ", ");
    lines_.refuse("expected one of ", listed, "found ", excerpt(word));
  };
  is_vector_ = choose({"matrix", "vector"}) == "vector";
  is_array_ = choose({"coordinate", "array"}) == "array";
  is_pattern_ = choose({"real", "double", "integer", "unsigned-integer", "pattern"}) == "pattern";
  skip_blanks(rest);
  if (!rest.empty()) {
    const auto storage = choose({"general", "symmetric", "skew-symmetric", "hermitian"});
    if (storage != "general") mirror_ = storage == "skew-symmetric" ? -1 : 1;
  }
  expect_end(rest, "the banner");
  if (is_array_ && is_pattern_) lines_.refuse("an array cannot have the field 'pattern'");
}

void MatrixMarketReader::read_sizes() {
  std::optional<std::string_view> line = lines_.next();
  for (; line && line->front() == '%'; line = lines_.next()) extension_.read_comment(*line, lines_);
  if (!line) lines_.refuse("the file ends before the line of sizes");
  std::string_view rest = *line;
  const auto count = [&](const char* what) {
    return parse_integer(take_word(rest), what, 0, largest_count);
  };
  rows_ = count("the number of rows");
  if (!is_vector_) columns_ = count("the number of columns");
  check_mirrored_shape(mirror_);
  if (!is_array_) {
    stored_ = count("the number of entries");
  } else if (columns_ > 0 && rows_ > largest_count / columns_) {
    lines_.refuse("an array of ", rows_, " x ", columns_, " is more than any file can hold");
  } else {
    stored_ = mirror_ == 0 ? rows_ * columns_ : rows_ * (rows_ + mirror_) / 2;
    next_in_array_.row = mirror_ < 0 ? 1 : 0;
  }
  expect_end(rest, "the sizes");
}

std::optional<std::string_view> MatrixMarketReader::next_data_line() {
  std::optional<std::string_view> line = lines_.next();
  while (line && line->front() == '%') line = lines_.next();
  return line;
}

Entry MatrixMarketReader::parse_entry(std::string_view line) {
  Entry entry = next_in_array_;
  if (!is_array_) {
    const auto index = [&, first = extension_.first_index](const char* what, GlobalIndex count) {
      return parse_integer(take_word(line), what, first, count - 1 + first) - first;
    };
    entry.row = index("a row", rows_);
    if (!is_vector_) entry.column = index("a column", columns_);
  } else if (++next_in_array_.row == rows_) {
    const GlobalIndex column = ++next_in_array_.column;
    next_in_array_.row = mirror_ == 0 ? 0 : column + (mirror_ < 0 ? 1 : 0);
  }
  const std::string_view word = is_pattern_ ? "1" : take_word(line);
  entry.value = parse_value(word, entry.row + 1);
  expect_end(line, "one entry");
  if (mirror_ < 0 && entry.row == entry.column && entry.value != 0) {
    lines_.refuse("a skew-symmetric matrix has a zero diagonal, but this entry is ", excerpt(word));
  }
  return entry;
}

Entries MatrixMarketReader::read(const RowRange& wanted) {
  Entries entries{wanted, mirror_, {}, {}, {}};
  if (lines_.most_bytes() && !is_array_ && wanted.size() == rows_) entries.listed.reserve(stored_);
  std::array<Size, 2> first_line_of_triangle{};
  for (GlobalIndex k = 0; k < stored_; ++k) {
    const std::optional<std::string_view> line = next_data_line();
    if (!line) lines_.refuse("the file ends after ", k, " of ", stored_, " entries; it is cut off");
    const Entry entry = parse_entry(*line);
    if (is_array_ && entry.value == 0) continue;
    const bool has_image = mirror_ != 0 && entry.row != entry.column;
    if (entries.wants(entry)) entries.listed.push_back(entry);
    Size& first = first_line_of_triangle[entry.row < entry.column ? 1 : 0];
    if (has_image && first == 0) first = lines_.line();
  }
  const auto [lower, upper] = first_line_of_triangle;
  if (lower != 0 && upper != 0) find_mirrored_pairs(entries, std::max(lower, upper));
  read_appendix(entries);
  return entries;
}

// A file that says "symmetric" and lists the whole matrix would have its couplings doubled. Only
// the diagonal blocks of AMGX's files are meant to be whole.
void MatrixMarketReader::find_mirrored_pairs(Entries& entries, Size second_triangle_line) const {
  HostArray<Entry> sorted = entries.listed;
  std::sort(sorted.begin(), sorted.end(), by_place);
  for (const Entry& entry : sorted) {
    const Entry image{entry.column, entry.row, 0};
    if (!std::binary_search(sorted.begin(), sorted.end(), image, by_place)) continue;
    if (entry.row / extension_.block_size != entry.column / extension_.block_size) {
      lines_.refuse_at(second_triangle_line,
                       text("a second triangle starts here, and both (", entry.row + 1, ", ",
                            entry.column + 1, ") and its mirror image are listed; keep one ",
                            "triangle, or write 'general' in the banner"));
    }
    entries.unmirrored.push_back(entry);
  }
}

void MatrixMarketReader::read_appendix(Entries& entries) {
  const RowRange& wanted = entries.rows;
  WordReader words(lines_, '%');
  if (extension_.has_diagonal) {
    const GlobalIndex size = extension_.block_size;
    if (rows_ != columns_ || rows_ % size != 0)
      lines_.refuse("only a square of blocks has a diagonal");
    GlobalIndex k = wanted.begin * size;
    for (const double value :
         take_values(words, rows_ * size, {k, wanted.end * size}, "the diagonal")) {
      entries.appended.push_back({k / size, k / size / size * size + k % size, value});
      ++k;
    }
  }
  vectors_.has_rhs = extension_.has_rhs;
  if (extension_.has_rhs) vectors_.rhs = take_vector(words, rows_, wanted, "the right-hand side");
  if (extension_.has_guess) vectors_.guess = take_vector(words, rows_, wanted, "the solution");
  if (words.peek().empty()) return;
  if (extension_.has_diagonal || extension_.has_rhs || extension_.has_guess)
    lines_.refuse("there are more values than the header and its %%AMGX line announce");
  lines_.refuse("there are more entries than the header's ", stored_);
}

}  // namespace plinthos::io
