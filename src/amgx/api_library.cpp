// The library's life, its configurations and its resources.
#include <execinfo.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <mutex>

#include "amgx/device.hpp"
#include "amgx/plan.hpp"
#include "amgx/resources.hpp"

using namespace plinthos;
using namespace plinthos::amgx;

namespace {

std::mutex library_mutex;
int initializations = 0;

constexpr std::array<int, 5> crashes = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT};
std::array<struct sigaction, crashes.size()> earlier_actions;
bool handles_crashes = false;

void restore_actions() {
  for (std::size_t k = 0; k < crashes.size(); ++k)
    sigaction(crashes[k], &earlier_actions[k], nullptr);
}

void print_stack(int signal) {
  std::array<void*, 64> frames{};
  restore_actions();
  backtrace_symbols_fd(frames.data(), backtrace(frames.data(), frames.size()), STDERR_FILENO);
  std::raise(signal);
}

const char* meaning(AMGX_RC code) {
  switch (code) {
    case AMGX_RC_OK:
      return "Success.";
    case AMGX_RC_BAD_PARAMETERS:
      return "An argument or a handle is not valid.";
    case AMGX_RC_NOT_SUPPORTED_BLOCKSIZE:
      return "The block size is not supported.";
    case AMGX_RC_CUDA_FAILURE:
      return "A CUDA call failed.";
    case AMGX_RC_NO_MEMORY:
      return "Out of memory.";
    case AMGX_RC_IO_ERROR:
      return "A file could not be read or written.";
    case AMGX_RC_BAD_MODE:
      return "The mode is not supported.";
    case AMGX_RC_BAD_CONFIGURATION:
      return "The configuration is not valid.";
    case AMGX_RC_NOT_IMPLEMENTED:
      return "The function is not implemented.";
    default:
      return "An error of another kind; see the printed message.";
  }
}

void add_text(Config& config, const char* content) {
  if (content == nullptr) throw InputError("the configuration's text is a null pointer");
  config.add(content, "the configuration");
}

AMGX_RC create_config(const char* function, AMGX_config_handle* config,
                      std::optional<const char*> path, const char* content) {
  const auto body = [&] {
    *given(config, "the new handle") = nullptr;
    Configuration read;
    if (path) read.add(read_config_file(given(*path, "the path")), *path);
    add_text(read, content);
    create<Configuration>(config, std::move(read));
  };
  const bool is_unreadable = path && *path != nullptr && access(*path, R_OK) != 0;
  return guard(function, body, is_unreadable ? AMGX_RC_IO_ERROR : AMGX_RC_BAD_CONFIGURATION);
}

}  // namespace

AMGX_RC AMGX_initialize() {
  const std::lock_guard lock(library_mutex);
  ++initializations;
  return AMGX_RC_OK;
}

AMGX_RC AMGX_finalize() {
  return guard(__func__, [] {
    const std::lock_guard lock(library_mutex);
    if (initializations > 0) --initializations;
    if (initializations == 0) remove_all_objects();
  });
}

AMGX_RC AMGX_initialize_plugins() {
  return AMGX_RC_OK;
}

AMGX_RC AMGX_finalize_plugins() {
  return AMGX_RC_OK;
}

void AMGX_abort(AMGX_resources_handle resources, int exit_code) {
  std::fflush(nullptr);
  try {
    const auto found = find_optional<Resources>(resources);
    if (found && found->mpi() != MPI_COMM_NULL) MPI_Abort(found->mpi(), exit_code);
  } catch (const std::exception& error) {
    std::fprintf(stderr, "AMGX_abort: %s\n", error.what());
  }
  std::exit(exit_code);
}

AMGX_RC AMGX_get_api_version(int* major, int* minor) {
  return guard(__func__, [&] {
    *given(major, "major") = 1;
    *given(minor, "minor") = 0;
  });
}

AMGX_RC AMGX_get_build_info_strings(char** version, char** date, char** time) {
  return guard(__func__, [&] {
    *given(version, "version") = const_cast<char*>("2.5.0 (Plinthos " PLINTHOS_VERSION ")");
    *given(date, "date") = const_cast<char*>(__DATE__);
    *given(time, "time") = const_cast<char*>(__TIME__);
  });
}

AMGX_RC AMGX_get_error_string(AMGX_RC code, char* text, int capacity) {
  if (text == nullptr || capacity < 1) return AMGX_RC_BAD_PARAMETERS;
  std::snprintf(text, capacity, "%s", meaning(code));
  return AMGX_RC_OK;
}

AMGX_RC AMGX_register_print_callback(AMGX_print_callback callback) {
  set_print_callback(callback);
  return AMGX_RC_OK;
}

AMGX_RC AMGX_solver_register_print_callback(AMGX_print_callback callback) {
  return AMGX_register_print_callback(callback);
}

AMGX_RC AMGX_install_signal_handler() {
  const std::lock_guard lock(library_mutex);
  if (std::exchange(handles_crashes, true)) return AMGX_RC_OK;
  void* frame = nullptr;
  backtrace(&frame, 1);  // its first call allocates, which a handler must not
  struct sigaction action {};
  action.sa_handler = print_stack;
  for (std::size_t k = 0; k < crashes.size(); ++k)
    sigaction(crashes[k], &action, &earlier_actions[k]);
  return AMGX_RC_OK;
}

AMGX_RC AMGX_reset_signal_handler() {
  const std::lock_guard lock(library_mutex);
  if (std::exchange(handles_crashes, false)) restore_actions();
  return AMGX_RC_OK;
}

AMGX_RC AMGX_pin_memory(void* memory, unsigned int bytes) {
  return guard(__func__, [&] { pin_memory(memory, bytes); });
}

AMGX_RC AMGX_unpin_memory(void* memory) {
  return guard(__func__, [&] { unpin_memory(memory); });
}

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
