// Reading the Matrix Market format, for real matrices and vectors.
#pragma once

#include <string>

#include "io/amgx_extension.hpp"
#include "io/entries.hpp"

namespace plinthos::io {

/// A Matrix Market file whose header has been read and found plausible.
class MatrixMarketReader {
 public:
  explicit MatrixMarketReader(const std::string& path);

  GlobalIndex rows() const { return rows_; }
  GlobalIndex columns() const { return columns_; }
  /// An upper bound on the entries of the whole matrix, with symmetric storage expanded.
  GlobalIndex most_entries() const {
    return (mirror_ != 0 ? 2 * stored_ : stored_) + (extension_.has_diagonal ? rows_ : 0);
  }
  const AmgxExtension& extension() const { return extension_; }
  /// After `read`: the wanted rows of the vectors that the extension announces.
  HostArray<double>& rhs() { return rhs_; }
  HostArray<double>& guess() { return guess_; }
  const LineReader& lines() const { return lines_; }

  /// Checks the rest of the file, and returns the entries of `wanted` rows. Duplicates stay apart,
  /// and the zeros of an array are left out.
  Entries read(const RowRange& wanted);

 private:
  void read_banner();
  void read_sizes();
  void check_room() const;
  // These four run for each entry.
  inline Entry parse_entry(std::string_view line);
  inline GlobalIndex parse_integer(std::string_view word, const char* what, GlobalIndex least,
                                   GlobalIndex most) const;
  inline void expect_end(std::string_view rest, const char* after) const;
  inline std::optional<std::string_view> next_data_line();
  void read_appendix(Entries& entries);
  void find_mirrored_pairs(Entries& entries, Size second_triangle_line) const;

  LineReader lines_;
  bool is_vector_ = false;
  bool is_array_ = false;
  bool is_pattern_ = false;
  int mirror_ = 0;  ///< a stored entry times this is its mirror image; 0 for general storage
  GlobalIndex rows_ = 0;
  GlobalIndex columns_ = 1;
  GlobalIndex stored_ = 0;
  Entry next_in_array_{};
  AmgxExtension extension_;
  HostArray<double> rhs_;
  HostArray<double> guess_;
};

}  // namespace plinthos::io
