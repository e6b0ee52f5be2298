#include "io/text_formats.hpp"

#include "io/foreign_formats.hpp"
#include "io/harwell_boeing.hpp"
#include "io/hypre_ij.hpp"
#include "io/matrix_market.hpp"

namespace plinthos::io {

std::unique_ptr<TextMatrix> open_text_matrix(const std::string& path) {
  const std::vector<std::string> parts = hypre_parts(path);
  if (!parts.empty()) return open_hypre_ij(parts);
  LineReader lines(path);
  if (is_harwell_boeing(lines.head())) return open_harwell_boeing(std::move(lines));
  refuse_foreign_format(path, lines.head());
  return std::make_unique<MatrixMarketReader>(std::move(lines));
}

}  // namespace plinthos::io
