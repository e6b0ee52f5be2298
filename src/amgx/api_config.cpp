// Configurations, and the resources that are made from them.
#include <unistd.h>

#include "amgx/plan.hpp"
#include "amgx/resources.hpp"
#include "io/config_text.hpp"
#include "io/words.hpp"

using namespace plinthos;
using namespace plinthos::amgx;

namespace {

/// In AMGX the end of a line parts the pairs of a file, but not those of a string.
void check_separators(std::string content) {
  if (content.find_first_of("{#") != std::string::npos) return;
  std::replace(content.begin(), content.end(), ';', ',');
  for (const std::string& item : plinthos::io::split(content, ',')) {
    if (item.find('=', item.find('\n', item.find('='))) != std::string::npos)
      throw InputError("the configuration: in a string, put a comma between two key=value pairs");
  }
}

void add_text(Config& config, const char* content) {
  if (content == nullptr) throw InputError("the configuration's text is a null pointer");
  check_separators(content);
  config.add(content, "the configuration");
}

AMGX_RC create_config(const char* function, AMGX_config_handle* config,
                      std::optional<const char*> path, const char* content) {
  const auto body = [&] {
    *given(config, "the new handle") = nullptr;
    Configuration read;
    if (path) read.add(plinthos::io::read_config_file(given(*path, "the path")), *path);
    add_text(read, content);
    create<Configuration>(config, std::move(read));
  };
  const bool is_unreadable = path && *path != nullptr && access(*path, R_OK) != 0;
  return guard(function, body, is_unreadable ? AMGX_RC_IO_ERROR : AMGX_RC_BAD_CONFIGURATION);
}

}  // namespace

AMGX_RC AMGX_config_create(AMGX_config_handle* config, const char* text) {
  return create_config(__func__, config, std::nullopt, text);
}

AMGX_RC AMGX_config_create_from_file(AMGX_config_handle* config, const char* path) {
  return create_config(__func__, config, path, "");
}

AMGX_RC AMGX_config_create_from_file_and_string(AMGX_config_handle* config, const char* path,
                                                const char* text) {
  return create_config(__func__, config, path, text);
}

AMGX_RC AMGX_config_add_parameters(AMGX_config_handle* config, const char* text) {
  return guard(
      __func__, [&] { add_text(*find<Configuration>(*given(config, "config")), text); },
      AMGX_RC_BAD_CONFIGURATION);
}

AMGX_RC AMGX_config_get_default_number_of_rings(AMGX_config_handle config, int* rings) {
  return guard(__func__, [&] {
    *given(rings, "rings") = is_classical(*find<Configuration>(config)) ? 2 : 1;
  });
}

AMGX_RC AMGX_config_destroy(AMGX_config_handle config) {
  if (config == nullptr) return AMGX_RC_OK;  // what a refused text leaves, and wrappers destroy
  return destroy<Configuration>(__func__, config);
}

AMGX_RC AMGX_resources_create(AMGX_resources_handle* resources, AMGX_config_handle config,
                              void* comm, int device_count, const int* devices) {
  return guard(__func__, [&] {
    create<Resources>(
        resources, *find<Configuration>(config),
        comm != nullptr ? *static_cast<MPI_Comm*>(comm) : MPI_COMM_NULL,
        device_count > 0 && devices != nullptr ? std::optional(*devices) : std::nullopt);
  });
}

AMGX_RC AMGX_resources_create_simple(AMGX_resources_handle* resources, AMGX_config_handle config) {
  return guard(__func__, [&] {
    create<Resources>(resources, *find<Configuration>(config), MPI_COMM_NULL, std::nullopt);
  });
}

AMGX_RC AMGX_resources_destroy(AMGX_resources_handle resources) {
  return destroy<Resources>(__func__, resources);
}
