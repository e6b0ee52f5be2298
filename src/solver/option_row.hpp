// One row of the option table, and the kinds of row.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <utility>
#include <variant>
#include <vector>

#include "policy/options.hpp"

namespace plinthos {

/// The engine's options, and those that a front acts on itself.
struct Settings : Options {
  std::optional<int> max_restarts;
  bool matrix_is_unchanged = false;
  int verbosity = 0;  ///< a sum of Belos::MsgType
  int output_frequency = -1;
  bool prints_hierarchy = false;
};

using OptionValue = std::variant<bool, int, double, std::string>;

/// The value as a user would write it.
std::string to_string(const OptionValue& value);
std::string lower_case(std::string word);
/// NaN for what is no number.
double as_number(const OptionValue& value);

/// What stands for "auto" where a list needs a number.
constexpr int automatic_number = -1;
bool is_automatic(const OptionValue& value);

struct OptionRow {
  std::string path;  ///< sublists and name, joined by '/'
  std::string help;
  std::string range;  ///< what it takes, in words
  OptionValue default_value;
  /// Stores a value, or throws an InputError if it is outside the range.
  std::function<void(Settings&, const OptionValue&)> set;
  /// The value that would store what is there, if the row has one.
  std::function<std::optional<OptionValue>(Settings)> get;
};

/// The member of Settings that a row sets. Its initial value is the row's default.
template <class T>
using Member = std::function<T&(Settings&)>;

/// A number from `low` to `high`. An optional member also takes -1 or "auto", which leaves it as it
/// is.
template <class Number>
OptionRow number_row(std::string path, Number low, Number high, std::string help,
                     Member<Number> member);
template <class Number>
OptionRow number_row(std::string path, Number low, Number high, std::string help,
                     Member<std::optional<Number>> member);

/// The number that `value` holds or spells. Throws an InputError unless it is from `low` to `high`.
template <class Number>
Number read_number(const std::string& path, const OptionValue& value, Number low, Number high);

OptionRow flag_row(std::string path, std::string help, Member<bool> member);

/// The position of the name that `value` spells, in any letter case.
std::size_t find_choice(const std::string& path, const std::vector<std::string>& names,
                        const OptionValue& value);
std::string joined(const std::vector<std::string>& names);

/// One of some named values. The name "auto" leaves the member as it is, so that several rows can
/// share one.
template <class T>
OptionRow choice_row(const std::string& path, const std::vector<std::pair<std::string, T>>& choices,
                     std::string help, Member<T> member) {
  Settings initial;
  std::vector<std::string> names;
  std::string default_name;
  for (const auto& [name, value] : choices) {
    names.push_back(name);
    if (default_name.empty() && value == member(initial)) default_name = name;
  }
  const auto set = [=](Settings& settings, const OptionValue& value) {
    const auto& choice = choices[find_choice(path, names, value)];
    if (choice.first != "auto") member(settings) = choice.second;
  };
  const auto get = [=](Settings settings) -> std::optional<OptionValue> {
    for (const auto& [name, value] : choices) {
      if (value == member(settings)) return name;
    }
    return {};
  };
  return {path, std::move(help), joined(names), default_name, set, get};
}

/// The candidate that the fewest edits turn into `word`, letter case aside. The first wins a tie.
std::size_t nearest(const std::string& word, const std::vector<std::string>& candidates);
/// Whether at most two edits turn `word` into `meant`, letter case aside.
bool is_slip_for(const std::string& word, const std::string& meant);

}  // namespace plinthos
