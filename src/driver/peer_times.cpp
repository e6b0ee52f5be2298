#include "driver/peer_times.hpp"

#include <algorithm>
#include <cmath>

#include "io/line_reader.hpp"
#include "io/number.hpp"
#include "io/words.hpp"

namespace plinthos::driver {
namespace {

std::vector<std::string> fields(std::string_view line) {
  return io::split(line.substr(0, line.find('\r')), '\t');
}

}  // namespace

PeerTimes read_peer_times(const std::string& path) {
  io::LineReader lines(path);
  const std::vector<std::string> titles = fields(lines.next().value_or(""));
  const auto column = [&](const char* title) {
    const auto found = std::find(titles.begin(), titles.end(), title);
    if (found == titles.end()) lines.refuse("no tab-separated column is named '", title, "'");
    return static_cast<std::size_t>(found - titles.begin());
  };
  const std::size_t name = column("case");
  const std::size_t total = column("total ms");
  PeerTimes times;
  while (const auto line = lines.next()) {
    const std::vector<std::string> row = fields(*line);
    if (row.size() <= std::max(name, total)) lines.refuse("the line has too few columns");
    if (row[total] == "-") continue;
    const double ms = io::to_real(row[total]).value_or(0);
    if (!std::isfinite(ms) || ms <= 0) {
      lines.refuse("expected a time or '-', found ", io::excerpt(row[total]));
    }
    double& fastest = times.emplace(row[name], ms).first->second;
    fastest = std::min(fastest, ms);
  }
  return times;
}

}  // namespace plinthos::driver
