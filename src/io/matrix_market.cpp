#include "io/matrix_market.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <utility>

#include "io/number.hpp"
#include "io/words.hpp"
#include "solver/option_row.hpp"

namespace plinthos::io {
namespace {

// Doubles hold every count up to here exactly.
constexpr GlobalIndex largest_count = GlobalIndex{1} << 53;

bool by_place(const Entry& a, const Entry& b) {
  return std::pair(a.row, a.column) < std::pair(b.row, b.column);
}

}  // namespace

MatrixMarketReader::MatrixMarketReader(const std::string& path) : lines_(path) {
  read_banner();
  read_sizes();
  check_room();
}

void MatrixMarketReader::read_banner() {
  const std::optional<std::string_view> first = lines_.next();
  if (!first) lines_.refuse("the file is empty");
  const std::string banner = lower_case(std::string(*first));
  std::string_view rest = banner;
  rest.remove_prefix(std::min(rest.find_first_not_of('%'), rest.size()));
  if (take_word(rest) != "matrixmarket") {
    lines_.refuse("expected a banner such as '%%MatrixMarket matrix coordinate real general', ",
                  "found ", excerpt(*first), "; the file must be uncompressed ASCII or UTF-8");
  }
  if (rest.find('\r') < rest.find_last_not_of('\r')) {
    lines_.refuse("lines end in CR alone; save the file with LF or CRLF");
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
  if (mirror_ != 0 && rows_ != columns_) {
    lines_.refuse("symmetric storage needs a square matrix, not ", rows_, " x ", columns_);
  }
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

void MatrixMarketReader::check_room() const {
  const int indices = is_vector_ ? 1 : 2;
  const int words = (is_array_ ? 0 : indices) + (is_pattern_ ? 0 : 1);
  const std::optional<Size> bytes = lines_.bytes();
  if (bytes && stored_ > *bytes / (2 * words)) {
    lines_.refuse("the header promises ", stored_, " entries, more than a file of ", *bytes,
                  " bytes can hold; it may be cut off");
  }
}

std::optional<std::string_view> MatrixMarketReader::next_data_line() {
  std::optional<std::string_view> line = lines_.next();
  while (line && line->front() == '%') line = lines_.next();
  return line;
}

GlobalIndex MatrixMarketReader::parse_integer(std::string_view word, const char* what,
                                              GlobalIndex least, GlobalIndex most) const {
  std::optional<GlobalIndex> value = to_integer(word);
  if (!value) {  // MATLAB and NumPy print a table's indices as reals
    const double real = to_real(word).value_or(NAN);
    if (real != std::floor(real) || std::abs(real) > 0x1p62) {
      lines_.refuse("expected ", what, ", found ", excerpt(word));
    }
    value = static_cast<GlobalIndex>(real);
  }
  if (*value < least || *value > most) {
    lines_.refuse("expected ", what, " from ", least, " to ", most, ", found ", *value);
  }
  return *value;
}

void MatrixMarketReader::expect_end(std::string_view rest, const char* after) const {
  const std::string_view word = take_word(rest);
  if (!word.empty() && word[0] != '%') {
    lines_.refuse("expected the line to end after ", after, ", found ", excerpt(word));
  }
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
  const std::optional<double> value = to_real(word);
  if (!value) lines_.refuse("expected a real number, found ", excerpt(word));
  if (!std::isfinite(*value)) {
    lines_.refuse("the value ", excerpt(word), " in row ", entry.row + 1,
                  " is not a finite double");
  }
  expect_end(line, "one entry");
  if (mirror_ < 0 && entry.row == entry.column && *value != 0) {
    lines_.refuse("a skew-symmetric matrix has a zero diagonal, but this entry is ", excerpt(word));
  }
  entry.value = *value;
  return entry;
}

HostArray<Entry> MatrixMarketReader::read(const RowRange& wanted) {
  HostArray<Entry> entries;
  HostArray<Entry> images;
  if (lines_.bytes() && !is_array_ && wanted.size() == rows_)
    entries.reserve(stored_ * (mirror_ != 0 ? 2 : 1));
  std::array<Size, 2> first_line_of_triangle{};
  for (GlobalIndex k = 0; k < stored_; ++k) {
    const std::optional<std::string_view> line = next_data_line();
    if (!line) lines_.refuse("the file ends after ", k, " of ", stored_, " entries; it is cut off");
    const Entry entry = parse_entry(*line);
    if (is_array_ && entry.value == 0) continue;
    if (wanted.contains(entry.row)) entries.push_back(entry);
    if (mirror_ == 0 || entry.row == entry.column) continue;
    if (wanted.contains(entry.column)) {
      images.push_back({entry.column, entry.row, mirror_ * entry.value});
    }
    Size& first = first_line_of_triangle[entry.row < entry.column ? 1 : 0];
    if (first == 0) first = lines_.line();
  }
  if (extension_.block_size > 1) drop_listed_images(entries, images);
  const auto [lower, upper] = first_line_of_triangle;
  if (lower != 0 && upper != 0) refuse_mirrored_pairs(entries, images, std::max(lower, upper));
  entries.insert(entries.end(), images.begin(), images.end());
  read_appendix(wanted, entries);
  return entries;
}

void MatrixMarketReader::read_appendix(const RowRange& wanted, HostArray<Entry>& entries) {
  Appendix appendix(lines_);
  if (extension_.has_diagonal) {
    const GlobalIndex size = extension_.block_size;
    if (rows_ != columns_ || rows_ % size != 0)
      lines_.refuse("only a square of blocks has a diagonal");
    GlobalIndex k = wanted.begin * size;
    for (const double value :
         appendix.take_values(rows_ * size, {k, wanted.end * size}, "the diagonal")) {
      entries.push_back({k / size, k / size / size * size + k % size, value});
      ++k;
    }
  }
  if (extension_.has_rhs) rhs_ = appendix.take_vector(rows_, wanted, "the right-hand side");
  if (extension_.has_guess) guess_ = appendix.take_vector(rows_, wanted, "the solution");
  if (appendix.is_at_end()) return;
  if (extension_.has_diagonal || extension_.has_rhs || extension_.has_guess)
    lines_.refuse("there are more values than the header and its %%AMGX line announce");
  lines_.refuse("there are more entries than the header's ", stored_);
}

// AMGX's symmetric files list the whole of each diagonal block.
void MatrixMarketReader::drop_listed_images(const HostArray<Entry>& entries,
                                            HostArray<Entry>& images) const {
  if (images.empty()) return;
  HostArray<Entry> listed;
  std::copy_if(entries.begin(), entries.end(), std::back_inserter(listed), [&](const Entry& entry) {
    return entry.row / extension_.block_size == entry.column / extension_.block_size;
  });
  std::sort(listed.begin(), listed.end(), by_place);
  const auto is_listed = [&](const Entry& image) {
    return std::binary_search(listed.begin(), listed.end(), image, by_place);
  };
  images.erase(std::remove_if(images.begin(), images.end(), is_listed), images.end());
}

// A file that says "symmetric" and lists the whole matrix would have its couplings doubled.
void MatrixMarketReader::refuse_mirrored_pairs(const HostArray<Entry>& entries,
                                               HostArray<Entry> images, Size line) const {
  std::sort(images.begin(), images.end(), by_place);
  for (const Entry& entry : entries) {
    if (!std::binary_search(images.begin(), images.end(), entry, by_place)) continue;
    lines_.refuse_at(line, text("a second triangle starts here, and both (", entry.row + 1, ", ",
                                entry.column + 1, ") and its mirror image are listed; keep one ",
                                "triangle, or write 'general' in the banner"));
  }
}

std::string array_header(GlobalIndex rows) {
  return text("%%MatrixMarket matrix array real general\n", rows, " 1\n");
}

std::string array_lines(const double* values, Size count) {
  std::string lines;
  std::array<char, 32> digits{};
  for (Size i = 0; i < count; ++i) {
    char* end = std::to_chars(digits.data(), digits.data() + digits.size(), values[i]).ptr;
    lines.append(digits.data(), end).push_back('\n');
  }
  return lines;
}

}  // namespace plinthos::io
