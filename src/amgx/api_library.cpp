// The library's life, and what it tells of itself.
#include <mutex>

#include "amgx/device.hpp"
#include "amgx/resources.hpp"

using namespace plinthos;
using namespace plinthos::amgx;

namespace {

std::mutex library_mutex;
int initializations = 0;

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
