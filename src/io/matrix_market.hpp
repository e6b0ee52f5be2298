// Reading the Matrix Market format, for real matrices and vectors.
#pragma once

#include "io/amgx_extension.hpp"
#include "io/text_matrix.hpp"

namespace plinthos::io {

class MatrixMarketReader final : public TextMatrix {
 public:
  explicit MatrixMarketReader(LineReader lines);

  GlobalIndex most_entries() const override {
    return (mirror_ != 0 ? 2 * stored_ : stored_) + (extension_.has_diagonal ? rows_ : 0);
  }
  int block_size() const override { return extension_.block_size; }
  /// The zeros of an array are left out.
  Entries read(const RowRange& wanted) override;

 private:
  void read_banner();
  void read_sizes();
  // These two run for each entry.
  inline Entry parse_entry(std::string_view line);
  inline std::optional<std::string_view> next_data_line();
  void read_appendix(Entries& entries);
  void find_mirrored_pairs(Entries& entries, Size second_triangle_line) const;

  bool is_vector_ = false;
  bool is_array_ = false;
  bool is_pattern_ = false;
  int mirror_ = 0;  ///< a stored entry times this is its mirror image; 0 for general storage
  GlobalIndex stored_ = 0;
  Entry next_in_array_{};
  AmgxExtension extension_;
};

}  // namespace plinthos::io
