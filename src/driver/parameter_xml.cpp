#include "driver/parameter_xml.hpp"

#include <algorithm>
#include <array>

#include "exec/error.hpp"
#include "io/number.hpp"
#include "io/words.hpp"
#include "solver/option_table.hpp"

namespace plinthos::driver {
namespace {

/// Names and values come from the option table, so none needs escaping.
std::string parameter(const std::string& name, const OptionValue& value) {
  constexpr std::array<const char*, 4> types = {"bool", "int", "double", "string"};
  const auto* real = std::get_if<double>(&value);
  const std::string word = real != nullptr ? io::to_word(*real) : to_string(value);
  return text("<Parameter name=\"", name, "\" type=\"", types[value.index()], "\" value=\"", word,
              "\"/>");
}

std::string omissions(const KrylovOptions& options) {
  std::string lines;
  const auto omit = [&](bool applies, const char* what) {
    if (applies) lines += text("  <!-- No parameter sets ", what, ". -->\n");
  };
  omit(options.method == KrylovMethod::stationary, "an iteration without a Krylov method");
  omit(!options.norm.is_euclidean(), "a norm other than the Euclidean one of the whole residual");
  omit(options.scale == ResidualScale::largest_residual, "scaling by the largest residual so far");
  omit(options.absolute_tolerance > 0, "an absolute tolerance beside the relative one");
  omit(!options.detects_stalls, "a solve that goes on when it stalls");
  return lines;
}

/// The paths and values that lead from the defaults to `wanted`, with each sublist's together.
std::vector<std::pair<std::vector<std::string>, OptionValue>> changes(const Settings& wanted) {
  std::vector<std::pair<std::vector<std::string>, OptionValue>> list;
  Settings reached;
  for (const OptionRow& row : option_table()) {
    const std::optional<OptionValue> value = row.get(wanted);
    if (!value || value == row.get(reached)) continue;
    row.set(reached, *value);
    list.emplace_back(io::split(row.path, '/'), *value);
  }
  std::stable_sort(list.begin(), list.end(), [](const auto& a, const auto& b) {
    return std::lexicographical_compare(a.first.begin(), a.first.end() - 1, b.first.begin(),
                                        b.first.end() - 1);
  });
  return list;
}

}  // namespace

std::string parameter_xml(const Options& options) {
  Settings wanted;
  static_cast<Options&>(wanted) = options;
  if (options.krylov.scale == ResidualScale::largest_residual)
    wanted.krylov.scale = ResidualScale::initial_residual;
  std::string xml = "<ParameterList name=\"Plinthos\">\n" + omissions(options.krylov);
  std::vector<std::string> open;
  const auto line = [&](const std::string& tag) {
    xml += std::string(2 * open.size() + 2, ' ') + tag + '\n';
  };
  const auto move_to = [&](const std::vector<std::string>& path) {
    while (std::mismatch(open.begin(), open.end(), path.begin(), path.end()).first != open.end()) {
      open.pop_back();
      line("</ParameterList>");
    }
    for (; open.size() < path.size(); open.push_back(path[open.size()]))
      line(text("<ParameterList name=\"", path[open.size()], "\">"));
  };
  for (const auto& [path, value] : changes(wanted)) {
    move_to({path.begin(), path.end() - 1});
    line(parameter(path.back(), value));
  }
  move_to({});
  return xml + "</ParameterList>\n";
}

}  // namespace plinthos::driver
