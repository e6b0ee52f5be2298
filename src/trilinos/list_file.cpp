#include "trilinos/list_file.hpp"

#include <Teuchos_StringInputSource.hpp>
#include <Teuchos_XMLParameterListReader.hpp>

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <iomanip>

#include "exec/error.hpp"
#include "io/config_text.hpp"
#include "io/number.hpp"
#include "io/words.hpp"
#include "solver/option_row.hpp"
#include "trilinos/utf8_yaml.hpp"

namespace plinthos {
namespace {

/// Teuchos recurses without a limit. Each level takes one of these marks, so their count bounds it.
void check_nesting(const std::string& content, char mark, const char* marks) {
  constexpr int most_marks = 1000;
  if (std::count(content.begin(), content.end(), mark) > most_marks)
    throw InputError(text("it has more than the limit of ", most_marks, ' ', marks));
}

/// Teuchos reads as much of a number as it can: 1,5e-6 as 1, and the int 2e3 as 2.
void respell_numbers(Teuchos::XMLObject element) {
  for (int k = 0; k < element.numChildren(); ++k) respell_numbers(element.getChild(k));
  const auto attribute = [&](const char* name) {
    return element.hasAttribute(name) ? io::trimmed(element.getAttribute(name)) : "";
  };
  const std::string type = io::split(attribute("type"), ' ').back();
  const bool is_whole = type == "int" || type == "short" || type == "long";
  if (element.getTag() != "Parameter" || (!is_whole && type != "double" && type != "float")) return;
  const std::string word = attribute("value");
  const double number = io::to_real(word).value_or(NAN);
  if (!std::isfinite(number) || (is_whole && number != std::floor(number))) {
    throw InputError(text("parameter ", io::excerpt(attribute("name")), " must be a ",
                          is_whole ? "whole number" : "number such as 1.5e-6", ", not ",
                          word.empty() ? "empty" : io::excerpt(word)));
  }
  element.addAttribute(
      "value", is_whole ? text(std::fixed, std::setprecision(0), number) : io::to_word(number));
}

Teuchos::ParameterList from_xml(const std::string& content) {
  check_nesting(content, '<', "tags");
  const Teuchos::XMLObject top = Teuchos::StringInputSource(content).getObject();
  respell_numbers(top);
  Teuchos::XMLParameterListReader reader;
  reader.setAllowsDuplicateSublists(false);
  return reader.toParameterList(top);
}

Teuchos::ParameterList from_yaml(const std::string& content) {
  check_nesting(content, ':', "colons");
  check_nesting(content, '[', "brackets");
  return read_utf8_yaml(content);
}

/// Teuchos's message on one line, without the place in its own source.
std::string cause_of(const std::exception& error) {
  std::string said = error.what();
  const std::size_t preamble = said.find("\n\n", said.find("Throw test that evaluated to true"));
  if (preamble != std::string::npos) said.erase(0, preamble);
  std::replace(said.begin(), said.end(), '\n', ' ');
  return io::printable(io::trimmed(said).substr(0, 300));
}

}  // namespace

Teuchos::ParameterList read_list_file(const std::string& path) {
  const std::string bytes = io::read_config_file(path);
  const std::string ending = lower_case(std::filesystem::path(path).extension().string());
  const bool is_yaml = ending == ".yaml" || ending == ".yml";
  try {
    const std::string content(io::checked_config_text(bytes));
    return is_yaml ? from_yaml(content) : from_xml(content);
  } catch (const InputError& error) {
    throw InputError(text(path, ": ", error.what()));
  } catch (const std::exception& error) {
    throw InputError(text(path, ": not a Teuchos ", is_yaml ? "YAML" : "XML",
                          " parameter list: ", cause_of(error)));
  }
}

}  // namespace plinthos
