// Each byte beyond ASCII passes through the reader as letters: a mark, then one for each half.
#include "trilinos/utf8_yaml.hpp"

#include <Teuchos_YamlParameterListCoreHelpers.hpp>

namespace plinthos {
namespace {

const std::string mark = "Qz";

std::string disguised(const std::string& content) {
  std::string ascii;
  for (std::size_t k = 0; k < content.size(); ++k) {
    const auto byte = static_cast<unsigned char>(content[k]);
    if (byte < 128 && content.compare(k, mark.size(), mark) != 0) {
      ascii += content[k];
    } else {
      ascii += mark + static_cast<char>('a' + byte / 16) + static_cast<char>('a' + byte % 16);
    }
  }
  return ascii;
}

std::string restored(std::string words) {
  const std::size_t length = mark.size() + 2;
  for (auto k = words.find(mark); k != std::string::npos && k + length <= words.size();
       k = words.find(mark, k + 1)) {
    const int byte = 16 * (words[k + length - 2] - 'a') + words[k + length - 1] - 'a';
    words.replace(k, length, 1, static_cast<char>(byte));
  }
  return words;
}

void restore(const Teuchos::ParameterList& from, Teuchos::ParameterList& to) {
  for (auto item = from.begin(); item != from.end(); ++item) {
    const std::string& key = from.name(item);
    if (from.isSublist(key)) {
      restore(from.sublist(key), to.sublist(restored(key)));
    } else if (from.isType<std::string>(key)) {
      to.set(restored(key), restored(from.get<std::string>(key)));
    } else {
      to.setEntry(restored(key), from.entry(item));
    }
  }
}

}  // namespace

Teuchos::ParameterList read_utf8_yaml(const std::string& content) {
  // The reader needs the last line ended.
  const auto ascii = Teuchos::getParametersFromYamlString(disguised(content) + '\n');
  Teuchos::ParameterList list(restored(ascii->name()));
  restore(*ascii, list);
  return list;
}

}  // namespace plinthos
