#include "solver/option_row.hpp"

#include <algorithm>
#include <cctype>
#include <cmath>
#include <limits>
#include <numeric>
#include <sstream>

#include "exec/error.hpp"

namespace plinthos {
namespace {

std::size_t edit_distance(const std::string& a, const std::string& b) {
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : a) {
    std::size_t diagonal = row[0]++;
    for (std::size_t j = 1; j < row.size(); ++j) {
      const std::size_t replace = diagonal + (letter == b[j - 1] ? 0 : 1);
      diagonal = std::exchange(row[j], std::min({replace, row[j] + 1, row[j - 1] + 1}));
    }
  }
  return row.back();
}

std::string refusal(const std::string& path, const OptionValue& value, const std::string& range) {
  return text("parameter \"", path, "\" is \"", to_string(value), "\", but it takes ", range);
}

template <class Number>
std::string range_in_words(Number low, Number high) {
  const char* kind = std::is_integral_v<Number> ? "an integer" : "a number";
  if (high == std::numeric_limits<Number>::max()) return text(kind, " from ", low, " up");
  return text(kind, " from ", low, " to ", high);
}

template <class T>
auto member_value(const Member<T>& member) {
  return [=](Settings settings) { return std::optional<OptionValue>(member(settings)); };
}

}  // namespace

std::string to_string(const OptionValue& value) {
  return std::visit([](const auto& held) { return text(std::boolalpha, held); }, value);
}

std::string lower_case(std::string word) {
  for (char& c : word) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
  return word;
}

double as_number(const OptionValue& value) {
  if (const auto* integer = std::get_if<int>(&value)) return *integer;
  if (const auto* real = std::get_if<double>(&value)) return *real;
  std::istringstream in(to_string(value));
  double number = 0;
  return in >> number && (in >> std::ws).eof() ? number : std::nan("");
}

bool is_automatic(const OptionValue& value) {
  return lower_case(to_string(value)) == "auto" || as_number(value) == automatic_number;
}

template <class Number>
Number read_number(const std::string& path, const OptionValue& value, Number low, Number high) {
  const double number = as_number(value);
  const bool fits_type = !std::is_integral_v<Number> || number == std::floor(number);
  if (number >= low && number <= high && fits_type) return static_cast<Number>(number);
  throw InputError(refusal(path, value, range_in_words(low, high)));
}

template int read_number(const std::string&, const OptionValue&, int, int);
template double read_number(const std::string&, const OptionValue&, double, double);

template <class Number>
OptionRow number_row(std::string path, Number low, Number high, std::string help,
                     Member<Number> member) {
  const std::string range = range_in_words(low, high);
  auto set = [=](Settings& settings, const OptionValue& value) {
    member(settings) = read_number(path, value, low, high);
  };
  Settings initial;
  return {std::move(path), std::move(help), range,
          member(initial), std::move(set),  member_value(member)};
}

template <class Number>
OptionRow number_row(std::string path, Number low, Number high, std::string help,
                     Member<std::optional<Number>> member) {
  const Member<Number> filled = [=](Settings& s) -> Number& { return member(s).emplace(); };
  OptionRow row = number_row(std::move(path), low, high, std::move(help), filled);
  row.range += ", or -1 for auto";
  row.get = member_value(member);
  row.default_value = Number{automatic_number};
  row.set = [set = row.set](Settings& settings, const OptionValue& value) {
    if (!is_automatic(value)) set(settings, value);
  };
  return row;
}

template OptionRow number_row(std::string, int, int, std::string, Member<int>);
template OptionRow number_row(std::string, double, double, std::string, Member<double>);
template OptionRow number_row(std::string, int, int, std::string, Member<std::optional<int>>);
template OptionRow number_row(std::string, double, double, std::string,
                              Member<std::optional<double>>);

OptionRow flag_row(std::string path, std::string help, Member<bool> member) {
  auto set = [=](Settings& settings, const OptionValue& value) {
    member(settings) = find_choice(path, {"false", "true"}, value) == 1;
  };
  Settings initial;
  return {std::move(path), std::move(help), "false, true",
          member(initial), std::move(set),  member_value(member)};
}

std::size_t find_choice(const std::string& path, const std::vector<std::string>& names,
                        const OptionValue& value) {
  const std::size_t best = nearest(to_string(value), names);
  if (lower_case(names[best]) == lower_case(to_string(value))) return best;
  throw InputError(text(refusal(path, value, "one of: " + joined(names)), ". The nearest is \"",
                        names[best], '"'));
}

std::string joined(const std::vector<std::string>& names) {
  std::string all;
  for (const std::string& name : names) all += (all.empty() ? "" : ", ") + name;
  return all;
}

std::size_t nearest(const std::string& word, const std::vector<std::string>& candidates) {
  std::vector<std::size_t> distances(candidates.size());
  std::transform(candidates.begin(), candidates.end(), distances.begin(), [&](const auto& other) {
    return edit_distance(lower_case(word), lower_case(other));
  });
  return std::min_element(distances.begin(), distances.end()) - distances.begin();
}

bool is_slip_for(const std::string& word, const std::string& meant) {
  return edit_distance(lower_case(word), lower_case(meant)) <= 2;
}

}  // namespace plinthos
