#pragma once

#include <iosfwd>
#include <string>
#include <vector>

namespace plinthos::benchmark {

/// A Markdown table whose rows are printed as soon as they are known.
class Table {
 public:
  /// The first column holds names of up to `name_width` characters.
  Table(std::ostream& out, const std::vector<std::string>& titles, std::size_t name_width);

  void add(const std::vector<std::string>& cells);

 private:
  std::ostream& out_;
  std::vector<int> widths_;
};

std::string fixed(double value, int decimals = 0);
std::string milliseconds(double seconds);

}  // namespace plinthos::benchmark
