// The header's lines hold: a title; the number of lines in each part; the type and the sizes; the
// Fortran formats; and, if there are right-hand sides, their type and number. Then comes the
// matrix, column by column and counted from 1: where each column starts, the rows, and the values.
#include "io/harwell_boeing.hpp"

#include <algorithm>
#include <array>

#include "io/fortran_fields.hpp"
#include "solver/option_row.hpp"

namespace plinthos::io {
namespace {

class HarwellBoeingReader : public TextMatrix {
 public:
  explicit HarwellBoeingReader(LineReader lines) : TextMatrix(std::move(lines)) {
    std::string counts = next_header_line();
    if (lines_.line() == 1) counts = next_header_line();  // unless the title is blank
    std::string_view rest = counts;
    for (int skipped = 0; skipped < 4; ++skipped) take_word(rest);
    const bool has_rhs = to_integer(take_word(rest)).value_or(0) > 0;
    read_type_and_sizes(next_header_line());
    read_formats(next_header_line());
    if (has_rhs) {
      read_rhs_type(next_header_line());
    } else if (lines_.head().find_first_of("FM") == 0) {
      next_header_line();  // some files keep the line of right-hand sides that they have lost
    }
  }

  GlobalIndex most_entries() const override { return mirror_ != 0 ? 2 * stored_ : stored_; }

  Entries read(const RowRange& wanted) override {
    Entries entries{wanted, mirror_, {}, {}, {}};
    read_sparse(entries, columns_, stored_, is_pattern_ ? nullptr : &formats_[values]);
    if (!rhs_type_.empty()) read_vectors(wanted);
    while (lines_.next()) continue;  // gzip's checksum is at the end
    return entries;
  }

 private:
  enum Part { starts, indices, values, vectors };

  std::string next_header_line() {
    const std::optional<std::string_view> line = lines_.next();
    if (!line) lines_.refuse("the file ends inside its Harwell-Boeing header");
    return lower_case(std::string(*line));
  }

  void read_type_and_sizes(std::string_view line) {
    const std::string_view type = take_word(line);
    if (type.size() != 3) lines_.refuse("expected a type such as RUA, found ", excerpt(type));
    if (type[0] == 'c') lines_.refuse("the values are complex, and Plinthos solves real systems");
    if (type[0] == 'q') lines_.refuse("the type says that the values are in another file");
    if (type[2] == 'e') lines_.refuse("it holds elements; save the assembled matrix");
    is_pattern_ = type[0] == 'p';
    if (type[1] != 'u' && type[1] != 'r') mirror_ = type[1] == 'z' ? -1 : 1;
    rows_ = parse_integer(take_word(line), "the number of rows", 0, largest_count);
    columns_ = parse_integer(take_word(line), "the number of columns", 0, largest_count);
    stored_ = parse_integer(take_word(line), "the number of entries", 0, largest_count);
    check_mirrored_shape(mirror_);
    check_room(stored_, is_pattern_ ? 1 : 2);
  }

  /// Each is in parentheses, which may nest. They are kept without their blanks.
  void read_formats(std::string_view line) {
    constexpr std::size_t longest = 40;
    std::size_t count = 0;
    int depth = 0;
    for (const char c : line) {
      if (c == '(') ++depth;
      if (depth == 0 || c == ' ' || count == formats_.size()) continue;
      formats_[count] += c;
      if (formats_[count].size() > longest)
        lines_.refuse("a format is longer than the limit of ", longest, " characters");
      if (c == ')' && --depth == 0) ++count;
    }
    if (count < 2) lines_.refuse("expected formats such as (10I8), found ", excerpt(line));
    if (is_pattern_ && count == 3) formats_[vectors] = formats_[values];
  }

  void read_rhs_type(std::string_view line) {
    rhs_type_ = line.substr(0, line.find_first_of("0123456789"));
    line.remove_prefix(rhs_type_.size());
    if (rhs_type_[0] != 'f' && rhs_type_[0] != 'm')
      lines_.refuse("expected F or M for the right-hand sides' type, found ", excerpt(rhs_type_));
    vectors_.rhs_columns = static_cast<int>(
        parse_integer(take_word(line), "a number of right-hand sides", 1, most_rhs_columns));
    if (rhs_type_[0] == 'm')
      rhs_stored_ = parse_integer(take_word(line), "the number of entries", 0, largest_count);
  }

  HostArray<GlobalIndex> read_starts(GlobalIndex columns, GlobalIndex count) {
    FortranFields fields(lines_, formats_[starts], columns + 1, "the columns' starts");
    HostArray<GlobalIndex> offsets;
    for (GlobalIndex column = 0; column <= columns; ++column) {
      const GlobalIndex least = column == columns ? count : column == 0 ? 0 : offsets.back();
      const GlobalIndex most = column == 0 ? 0 : count;
      offsets.push_back(parse_integer(fields.next(), "a column's start", least + 1, most + 1) - 1);
    }
    return offsets;
  }

  /// Lists what `entries` wants of a sparse matrix. Without a format for them, its values are 1.
  void read_sparse(Entries& entries, GlobalIndex columns, GlobalIndex count,
                   const std::string* value_format) {
    const HostArray<GlobalIndex> offsets = read_starts(columns, count);
    FortranFields rows(lines_, formats_[indices], count, "the row indices");
    std::vector<bool> is_listed;
    std::array<bool, 2> has_triangle{};
    for (GlobalIndex column = 0; column < columns; ++column) {
      for (GlobalIndex k = offsets[column]; k < offsets[column + 1]; ++k) {
        const Entry entry{parse_integer(rows.next(), "a row", 1, rows_) - 1, column, 1};
        is_listed.push_back(entries.wants(entry));
        if (is_listed.back()) entries.listed.push_back(entry);
        if (entry.row != column) has_triangle[entry.row < column ? 1 : 0] = true;
      }
    }
    if (entries.mirror != 0 && has_triangle[0] && has_triangle[1])
      lines_.refuse("the type is symmetric, but both triangles are stored; keep one, or write RUA");
    if (value_format == nullptr) return;
    FortranFields fields(lines_, *value_format, count, "the values");
    auto entry = entries.listed.begin();
    for (const bool is_kept : is_listed) {
      const std::string_view word = fields.next();
      if (!is_kept) continue;
      entry->value = parse_value(word, entry->row + 1);
      ++entry;
    }
  }

  HostArray<double> read_dense(const RowRange& wanted, const char* what) {
    FortranFields fields(lines_, formats_[vectors], rows_ * vectors_.rhs_columns, what);
    HostArray<double> kept;
    for (GlobalIndex k = 0; k < rows_ * vectors_.rhs_columns; ++k) {
      const double value = parse_value(fields.next(), k % rows_ + 1);
      if (wanted.contains(k % rows_)) kept.push_back(value);
    }
    return kept;
  }

  void read_vectors(const RowRange& wanted) {
    vectors_.has_rhs = true;
    if (rhs_type_[0] == 'f') {
      vectors_.rhs = read_dense(wanted, "the right-hand sides' values");
    } else {
      Entries entries{wanted, 0, {}, {}, {}};
      read_sparse(entries, vectors_.rhs_columns, rhs_stored_, &formats_[vectors]);
      vectors_.rhs = to_columns(entries, vectors_.rhs_columns).values;
    }
    if (rhs_type_.find('g') != std::string::npos)
      vectors_.guess = read_dense(wanted, "the guesses' values");
    if (rhs_type_.find('x') != std::string::npos)
      vectors_.notes.push_back(lines_.path() + " also holds what was not read: exact solutions");
  }

  bool is_pattern_ = false;
  int mirror_ = 0;  ///< as in Entries
  GlobalIndex stored_ = 0;
  std::array<std::string, 4> formats_;  ///< for each Part
  std::string rhs_type_;  ///< f for full or m for sparse; g if guesses follow, x if solutions do
  GlobalIndex rhs_stored_ = 0;
};

}  // namespace

bool is_harwell_boeing(std::string_view head) {
  const std::vector<std::string> lines = split(head, '\n');
  if (lines.size() < 3) return false;
  std::string_view counts = lines[1];
  std::string_view sizes = lines[2];
  const std::string type = lower_case(std::string(take_word(sizes)));
  return to_integer(take_word(counts)) && type.size() == 3 && type.find_first_of("rcipq") == 0 &&
         type.find_first_of("usrhz", 1) == 1 && type.find_first_of("ae", 2) == 2;
}

std::unique_ptr<TextMatrix> open_harwell_boeing(LineReader lines) {
  return std::make_unique<HarwellBoeingReader>(std::move(lines));
}

}  // namespace plinthos::io
