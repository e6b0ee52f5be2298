// Command lines, checked against a table of flags.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "exec/types.hpp"

namespace plinthos::driver {

struct Flag {
  std::string name;   ///< without its dashes
  std::string value;  ///< a placeholder, such as "FILE"; empty for a switch
  std::string help;
  bool repeats = false;
};

/// The flag that Arguments::backend reads.
Flag backend_flag();

/// A line of help for each flag.
std::string describe(const std::vector<Flag>& flags);

/// Takes --name=value and --name value. Any other word that starts with a dash is refused.
class Arguments {
 public:
  Arguments(const std::vector<std::string>& words, const std::vector<Flag>& flags);

  bool has(const std::string& name) const { return values_.count(name) != 0; }
  /// Empty if the flag was not given.
  std::string value(const std::string& name) const;
  std::vector<std::string> values(const std::string& name) const;
  /// A whole number from 1 to `most`.
  std::optional<int> count(const std::string& name, int most) const;
  /// The value of --backend.
  std::optional<Backend> backend() const;
  /// The words that belong to no flag.
  const std::vector<std::string>& operands() const { return operands_; }

 private:
  std::map<std::string, std::vector<std::string>> values_;
  std::vector<std::string> operands_;
};

}  // namespace plinthos::driver
