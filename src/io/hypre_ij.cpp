// A matrix's part starts with its first and last row and the first and last column that it owns.
// Each further line has a row, a column and a value. A vector's part has the same without columns.
// Indices are global, and are counted from the first part's first.
#include "io/hypre_ij.hpp"

#include <filesystem>
#include <iomanip>
#include <regex>

namespace plinthos::io {
namespace {

bool is_file(const std::string& path) {
  std::error_code error;
  return std::filesystem::exists(path, error);
}

class HypreReader : public TextMatrix {
 public:
  explicit HypreReader(const std::vector<std::string>& parts)
      : TextMatrix(LineReader(parts.front())), parts_(parts) {
    for (const std::string& part : parts_) {
      const Header header = open(part);
      if (&part == &parts_.front()) {
        all_ = header;
      } else if (header.is_vector != all_.is_vector) {
        lines_.refuse("a matrix's parts and a vector's are mixed");
      } else {
        extend(all_.rows, header.rows, "row");
        extend(all_.columns, header.columns, "column");
      }
      most_entries_ += lines_.most_bytes().value_or(0) / 4;
    }
    rows_ = all_.rows.size();
    if (!all_.is_vector) columns_ = all_.columns.size();
  }

  GlobalIndex most_entries() const override { return most_entries_; }

  Entries read(const RowRange& wanted) override {
    Entries entries{wanted, 0, {}, {}, {}};
    for (const std::string& part : parts_) {
      const RowRange own = open(part).rows;
      Size count = 0;
      for (; const std::optional<std::string_view> line = lines_.next(); ++count) {
        const Entry entry = parse_entry(*line);
        if (entries.wants(entry)) entries.listed.push_back(entry);
      }
      if (all_.is_vector && count < own.size())
        lines_.refuse("the file ends after ", count, " of ", own.size(), " values; it is cut off");
    }
    return entries;
  }

 private:
  struct Header {
    RowRange rows;
    RowRange columns;
    bool is_vector = false;
  };

  Header open(const std::string& part) {
    lines_ = LineReader(part);
    std::string_view line = lines_.next().value_or("");
    const auto range = [&](const char* first, const char* last) {
      const GlobalIndex begin = parse_integer(take_word(line), first, 0, largest_count);
      return RowRange{begin, parse_integer(take_word(line), last, begin - 1, largest_count) + 1};
    };
    Header header;
    header.rows = range("the first row of hypre's IJ part", "the last row");
    skip_blanks(line);
    header.is_vector = line.empty();
    if (!header.is_vector) header.columns = range("the first column", "the last column");
    expect_end(line, "the part's rows and columns");
    return header;
  }

  void extend(RowRange& all, const RowRange& part, const char* what) const {
    if (part.size() == 0) return;
    if (all.size() == 0) all = {part.begin, part.begin};
    if (part.begin != all.end) {
      lines_.refuse("this part starts at ", what, ' ', part.begin, ", but those before it end at ",
                    all.end - 1, "; it may be left from another run");
    }
    all.end = part.end;
  }

  Entry parse_entry(std::string_view line) const {
    const auto index = [&](const char* what, const RowRange& range) {
      return parse_integer(take_word(line), what, range.begin, range.end - 1) - range.begin;
    };
    Entry entry{index("a row of the parts that were found,", all_.rows), 0, 0};
    if (!all_.is_vector)
      entry.column = index("a column of the parts that were found,", all_.columns);
    entry.value = parse_value(take_word(line), entry.row + all_.rows.begin);
    expect_end(line, "one entry");
    return entry;
  }

  std::vector<std::string> parts_;
  Header all_;
  GlobalIndex most_entries_ = 0;
};

}  // namespace

std::vector<std::string> hypre_parts(const std::string& path) {
  std::string name = path;
  if (is_file(path)) {
    static const std::regex numbered(R"(\.\d{5}(\.gz)?$)");
    std::smatch ending;
    if (!std::regex_search(path, ending, numbered)) return {};
    // Files of other formats are numbered too, by their time step.
    const LineReader lines(path);
    const std::string_view head = lines.head();
    std::string_view first_line = without_byte_order_mark(head.substr(0, head.find('\n')));
    if (!to_integer(take_word(first_line))) return {};
    name = ending.prefix();
  }
  std::vector<std::string> parts;
  for (int number = 0;; ++number) {
    const std::string part = text(name, '.', std::setfill('0'), std::setw(5), number);
    if (!is_file(part) && !is_file(part + ".gz")) return parts;
    parts.push_back(is_file(part) ? part : part + ".gz");
  }
}

std::unique_ptr<TextMatrix> open_hypre_ij(const std::vector<std::string>& parts) {
  return std::make_unique<HypreReader>(parts);
}

}  // namespace plinthos::io
