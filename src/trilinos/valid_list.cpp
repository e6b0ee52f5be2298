#include "trilinos/valid_list.hpp"

#include <Teuchos_ParameterList.hpp>
#include <Teuchos_StandardParameterEntryValidators.hpp>

#include "io/words.hpp"
#include "solver/method_list.hpp"
#include "solver/option_table.hpp"
#include "trilinos/parameters.hpp"

namespace plinthos {
namespace {

using Teuchos::ParameterEntry;
using Teuchos::ParameterList;

/// Takes what its row takes, in any type, and leaves a number in the type of the row's default.
/// Without a row it takes anything. Its base is one that Teuchos can write as XML.
class Validator : public Teuchos::AnyNumberParameterEntryValidator {
 public:
  explicit Validator(const OptionRow* row) : row_(row) {}

  void validate(const ParameterEntry& entry, const std::string& name,
                const std::string& sublist) const override {
    ParameterEntry copy = entry;
    validateAndModify(name, sublist, &copy);
  }

  void validateAndModify(const std::string& /*name*/, const std::string& /*sublist*/,
                         ParameterEntry* entry) const override {
    if (row_ == nullptr) return;
    const OptionValue given = value_of(*entry, row_->path);
    Settings settings;
    row_->set(settings, given);
    const bool is_integer = std::holds_alternative<int>(row_->default_value);
    const double number = is_automatic(given) ? automatic_number : as_number(given);
    entry->setAnyValue(is_integer ? Teuchos::any(static_cast<int>(number)) : Teuchos::any(number),
                       entry->isDefault());
  }

 private:
  const OptionRow* row_;
};

ParameterList& sublist_at(ParameterList& top, const std::vector<std::string>& names) {
  ParameterList* list = &top;
  for (const std::string& name : names) list = &list->sublist(name);
  return *list;
}

void add(ParameterList& top, const std::string& path, const OptionValue& value,
         const std::string& help, const Teuchos::RCP<const Validator>& validator = {}) {
  std::vector<std::string> names = io::split(path, '/');
  const std::string name = names.back();
  names.pop_back();
  const auto entry = [&](const auto& held) {
    return ParameterEntry(held, /*isDefault=*/true, /*isList=*/false, help, validator);
  };
  sublist_at(top, names).setEntry(name, std::visit(entry, value));
}

bool is_number(const OptionValue& value) {
  return std::holds_alternative<int>(value) || std::holds_alternative<double>(value);
}

}  // namespace

const ParameterList& valid_parameters() {
  static const ParameterList valid = [] {
    ParameterList top("Plinthos");
    for (const OptionRow& row : option_table()) {
      add(top, row.path, row.default_value, row.help + " Takes: " + row.range + '.',
          Teuchos::rcp(is_number(row.default_value) ? new Validator(&row) : nullptr));
    }
    const auto anything = Teuchos::rcp(new Validator(nullptr));
    add(top, "Output Stream", std::string(standard_output),
        "Where rank 0 prints. Takes: a Teuchos::RCP<std::ostream>.", anything);
    add(top, "Timer Label", std::string("Plinthos"), "What the names of the timers start with.");
    add(top, "User Status Tests Combo Type", std::string("SEQ"),
        "How User Status Tests join the test of the residual. Takes: SEQ, AND, OR.");
    for (const auto& [name, value] : ignored_keys())
      add(top, name, value, "A key of Belos's without effect here.", anything);
    for (const char* path :
         {status_tests, orthogonalization_list, method_path, "Preconditioner/user data"})
      sublist_at(top, io::split(path, '/')).disableRecursiveValidation();
    return top;
  }();
  return valid;
}

const ParameterList& valid_flat_parameters() {
  static const ParameterList valid = [] {
    ParameterList top = valid_parameters();
    const ParameterList& amg = valid_parameters().sublist("Preconditioner");
    for (auto item = amg.begin(); item != amg.end(); ++item)
      top.setEntry(amg.name(item), amg.entry(item));
    return top;
  }();
  return valid;
}

}  // namespace plinthos
