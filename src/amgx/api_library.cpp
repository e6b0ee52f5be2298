// The library's life, and what it tells of itself.
#include <map>
#include <mutex>

#include "amgx/device.hpp"
#include "amgx/resources.hpp"

using namespace plinthos;
using namespace plinthos::amgx;

namespace {

std::mutex library_mutex;
int initializations = 0;

/// In AMGX's words, which its wrappers compare with.
const char* meaning(AMGX_RC code) {
  static const std::map<AMGX_RC, const char*> meanings{
      {AMGX_RC_OK, "No error."},
      {AMGX_RC_BAD_PARAMETERS, "Incorrect parameters for amgx call."},
      {AMGX_RC_NOT_SUPPORTED_TARGET, "Unsupported device/host algorithm."},
      {AMGX_RC_NOT_SUPPORTED_BLOCKSIZE, "Unsupported block size for the algorithm."},
      {AMGX_RC_CUDA_FAILURE, "CUDA kernel launch error."},
      {AMGX_RC_THRUST_FAILURE, "Thrust failure."},
      {AMGX_RC_NO_MEMORY, "Insufficient memory."},
      {AMGX_RC_IO_ERROR, "I/O error."},
      {AMGX_RC_BAD_MODE, "Incorrect C API mode."},
      {AMGX_RC_CORE, "Error initializing amgx core."},
      {AMGX_RC_PLUGIN, "Error initializing plugins."},
      {AMGX_RC_BAD_CONFIGURATION, "Incorrect amgx configuration provided."},
      {AMGX_RC_NOT_IMPLEMENTED, "Configuration feature is not implemented."},
      {AMGX_RC_LICENSE_NOT_FOUND, "Valid license is not found."},
      {AMGX_RC_INTERNAL, "Internal error."}};
  const auto found = meanings.find(code);
  return found != meanings.end() ? found->second : "Unknown error.";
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

AMGX_RC AMGX_pin_memory(void* memory, unsigned int bytes) {
  return guard(__func__, [&] { pin_memory(memory, bytes); });
}

AMGX_RC AMGX_unpin_memory(void* memory) {
  return guard(__func__, [&] { unpin_memory(memory); });
}
