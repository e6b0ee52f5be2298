#include "driver/parameter_xml.hpp"

#include <Teuchos_XMLObject.hpp>

#include <array>
#include <numeric>

#include "exec/error.hpp"
#include "io/number.hpp"
#include "io/words.hpp"
#include "solver/method_list.hpp"
#include "solver/option_table.hpp"

namespace plinthos::driver {
namespace {

Teuchos::XMLObject element(const std::string& tag, const std::string& name) {
  Teuchos::XMLObject made(tag);
  made.addAttribute("name", name);
  return made;
}

/// Teuchos's own converter would add bookkeeping attributes, and print 1e-8 with 18 digits.
Teuchos::XMLObject parameter(const std::string& name, const OptionValue& value) {
  constexpr std::array<const char*, 4> types = {"bool", "int", "double", "string"};
  const auto* real = std::get_if<double>(&value);
  Teuchos::XMLObject made = element("Parameter", name);
  made.addAttribute<std::string>("type", types[value.index()]);
  made.addAttribute("value", real != nullptr ? io::to_word(*real) : to_string(value));
  return made;
}

/// Makes the sublist if `list` lacks it. An XMLObject is a handle, so the result is part of `list`.
Teuchos::XMLObject sublist(Teuchos::XMLObject list, const std::string& name) {
  for (int k = 0; k < list.numChildren(); ++k) {
    if (list.getChild(k).getAttribute("name") == name) return list.getChild(k);
  }
  Teuchos::XMLObject made = element("ParameterList", name);
  list.addChild(made);
  return made;
}

std::string omissions(const KrylovOptions& options) {
  std::string lines;
  const auto omit = [&](bool applies, const char* what) {
    if (applies) lines += text("<!-- No parameter sets ", what, ". -->\n");
  };
  omit(options.method == KrylovMethod::stationary, "an iteration without a Krylov method");
  omit(options.norm.components > 1, "a norm for each component");
  omit(options.norm.type == NormType::scaled_l1, "OpenFOAM's scaling of the L1 norm");
  omit(options.scale == ResidualScale::largest_residual, "scaling by the largest residual so far");
  omit(options.absolute_tolerance > 0, "an absolute tolerance beside the relative one");
  omit(!options.detects_stalls, "a solve that goes on when it stalls");
  return lines;
}

}  // namespace

std::string parameter_xml(const Options& options) {
  Settings wanted;
  static_cast<Options&>(wanted) = options;
  if (options.krylov.scale == ResidualScale::largest_residual)
    wanted.krylov.scale = ResidualScale::initial_residual;
  const Teuchos::XMLObject top = element("ParameterList", "Plinthos");
  const auto write = [&](const std::string& joined_path, const OptionValue& value) {
    const std::vector<std::string> path = io::split(joined_path, '/');
    std::accumulate(path.begin(), path.end() - 1, top, sublist)
        .addChild(parameter(path.back(), value));
  };
  Settings reached;  // by the parameters written so far
  for (const OptionRow& row : option_table()) {
    const std::optional<OptionValue> value = row.get(wanted);
    if (!value || value == row.get(reached)) continue;
    row.set(reached, *value);
    write(row.path, *value);
  }
  if (options.preconditioner.method) {
    for (const auto& [path, value] : to_list(*options.preconditioner.method)) write(path, value);
  }
  return text(omissions(options.krylov), top);
}

}  // namespace plinthos::driver
