#include "driver/parameter_file.hpp"

#include <Teuchos_GlobalMPISession.hpp>

#include <iostream>

#include "exec/error.hpp"
#include "trilinos/configuration.hpp"
#include "trilinos/list_file.hpp"

namespace plinthos::driver {

Options read_parameter_file(const std::string& path) {
  const Teuchos::ParameterList list = read_list_file(path);
  try {
    Configuration configuration = Configuration().with(list);
    if (configuration.has_status_tests())
      throw InputError("\"User Status Tests\" must be empty: only a Belos solver runs them");
    configuration.output = Teuchos::rcpFromRef(std::cerr);
    configuration.warn(Teuchos::GlobalMPISession::getRank() == 0);
    return static_cast<const Options&>(configuration.settings);
  } catch (const InputError& error) {
    throw InputError(text(path, ": ", error.what()));
  }
}

}  // namespace plinthos::driver
