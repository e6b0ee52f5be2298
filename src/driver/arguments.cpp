#include "driver/arguments.hpp"

#include <algorithm>
#include <iomanip>

#include "exec/error.hpp"
#include "io/number.hpp"

namespace plinthos::driver {
namespace {

std::string spelling(const Flag& flag) {
  return "--" + flag.name + (flag.value.empty() ? "" : "=" + flag.value);
}

}  // namespace

Flag backend_flag() {
  return {"backend", "auto|cuda|host", "where to solve (default: the GPU, if one is visible)"};
}

std::string describe(const std::vector<Flag>& flags) {
  std::string lines;
  for (const Flag& flag : flags) {
    lines += text("  ", std::left, std::setw(26), spelling(flag), flag.help, '\n');
  }
  return lines;
}

Arguments::Arguments(const std::vector<std::string>& words, const std::vector<Flag>& flags) {
  const auto is_flag = [](const std::string& word) { return word.rfind('-', 0) == 0; };
  for (auto word = words.begin(); word != words.end(); ++word) {
    if (!is_flag(*word)) {
      operands_.push_back(*word);
      continue;
    }
    const std::size_t equals = word->find('=');
    const std::string name = word->substr(0, equals);
    const auto flag = std::find_if(flags.begin(), flags.end(),
                                   [&](const Flag& known) { return "--" + known.name == name; });
    if (flag == flags.end()) throw InputError(text("unknown option '", name, "'; see --help"));
    if (has(flag->name) && !flag->repeats) throw InputError(text(name, " is given twice"));
    std::string value;
    if (equals != std::string::npos) {
      if (flag->value.empty()) throw InputError(text(name, " takes no value"));
      value = word->substr(equals + 1);
    } else if (!flag->value.empty() && word + 1 != words.end() && !is_flag(word[1])) {
      value = *++word;
    }
    if (value.empty() && !flag->value.empty()) {
      throw InputError(text(name, " needs a value: ", spelling(*flag)));
    }
    values_[flag->name].push_back(value);
  }
}

std::string Arguments::value(const std::string& name) const {
  return has(name) ? values_.at(name).front() : "";
}

std::vector<std::string> Arguments::values(const std::string& name) const {
  return has(name) ? values_.at(name) : std::vector<std::string>{};
}

std::optional<int> Arguments::count(const std::string& name, int most) const {
  if (!has(name)) return std::nullopt;
  const std::int64_t number = io::to_integer(value(name)).value_or(0);
  if (1 <= number && number <= most) return static_cast<int>(number);
  throw InputError(
      text("--", name, " must be a whole number from 1 to ", most, ", not '", value(name), "'"));
}

std::optional<Backend> Arguments::backend() const {
  const std::string name = value("backend");
  if (name.empty()) return std::nullopt;
  if (name == "auto") return Backend::automatic;
  if (name == "cuda") return Backend::cuda;
  if (name == "host") return Backend::host;
  throw InputError(text("--backend must be auto, cuda or host, not '", name, "'"));
}

}  // namespace plinthos::driver
