#include "table.hpp"

#include <algorithm>
#include <iomanip>
#include <ostream>

#include "exec/error.hpp"

namespace plinthos::benchmark {

Table::Table(std::ostream& out, const std::vector<std::string>& titles, std::size_t name_width)
    : out_(out) {
  std::vector<std::string> rules;
  for (const std::string& title : titles) {
    const std::size_t width = std::max({title.size(), rules.empty() ? name_width : 0, 4UL});
    widths_.push_back(static_cast<int>(width));
    rules.push_back(std::string(width - 1, '-') + (rules.empty() ? '-' : ':'));
  }
  add(titles);
  add(rules);
}

void Table::add(const std::vector<std::string>& cells) {
  for (std::size_t k = 0; k < cells.size(); ++k) {
    out_ << text("| ", k == 0 ? std::left : std::right, std::setw(widths_.at(k)), cells[k], ' ');
  }
  out_ << "|\n" << std::flush;
}

std::string fixed(double value, int decimals) {
  return text(std::fixed, std::setprecision(decimals), value);
}

std::string milliseconds(double seconds) {
  return fixed(1e3 * seconds, seconds < 0.01 ? 2 : 1);
}

}  // namespace plinthos::benchmark
