#include "amgx/calls.hpp"

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <map>
#include <mutex>

namespace plinthos::amgx {
namespace {

using Objects = std::map<const void*, std::shared_ptr<Object>>;

struct Registry {
  std::mutex mutex;
  Objects objects;
  std::uintptr_t serial = 0;
};

/// It is never destroyed: at the program's exit, CUDA and MPI may already be gone.
Registry& registry() {
  static auto* const instance = new Registry;
  return *instance;
}

std::atomic<AMGX_print_callback> print_callback{nullptr};
/// Whether the running call has touched an object that wants errors to end the program.
thread_local bool exits_on_error = false;

AMGX_RC code_of(const std::exception& error, AMGX_RC bad_input) {
  if (const auto* refusal = dynamic_cast<const Refusal*>(&error)) return refusal->code;
  switch (data_of(error).code) {
    case ErrorCode::input:
      return bad_input;
    case ErrorCode::out_of_memory:
      return AMGX_RC_NO_MEMORY;
    case ErrorCode::cuda:
      return AMGX_RC_CUDA_FAILURE;
    default:
      return bad_input == AMGX_RC_IO_ERROR ? AMGX_RC_IO_ERROR : AMGX_RC_UNKNOWN;
  }
}

}  // namespace

AMGX_RC run_guarded(const char* function, const std::function<void()>& body,
                    AMGX_RC bad_input) noexcept {
  AMGX_RC code = AMGX_RC_UNKNOWN;
  exits_on_error = false;
  try {
    try {
      body();
      return AMGX_RC_OK;
    } catch (const std::exception& error) {
      code = code_of(error, bad_input);
      print(text(function, ": ", error.what(), '\n'), stderr);
    }
  } catch (...) {
    std::fprintf(stderr, "%s failed, and its cause could not be printed\n", function);
  }
  if (exits_on_error) AMGX_abort(nullptr, 1);
  return code;
}

void print(const std::string& lines, FILE* stream) {
  if (lines.empty()) return;
  if (const AMGX_print_callback callback = print_callback)
    return callback(lines.c_str(), static_cast<int>(lines.size()));
  std::fputs(lines.c_str(), stream);
  std::fflush(stream);
}

void set_print_callback(AMGX_print_callback callback) {
  print_callback = callback;
}

void* add_object(std::shared_ptr<Object> object) {
  const std::lock_guard lock(registry().mutex);
  auto* handle = reinterpret_cast<void*>(registry().serial += alignof(std::max_align_t));
  registry().objects[handle] = std::move(object);
  return handle;
}

std::shared_ptr<Object> find_object(const void* handle, std::type_index type, const char* kind) {
  const std::lock_guard lock(registry().mutex);
  const auto found = registry().objects.find(handle);
  const Object* object = found != registry().objects.end() ? found->second.get() : nullptr;
  if (object == nullptr || type != typeid(*object)) {
    throw Refusal(AMGX_RC_BAD_PARAMETERS,
                  text("the ", kind,
                       " handle is not valid: it was never created as one, or was "
                       "destroyed, or the library was finalised since"));
  }
  exits_on_error = exits_on_error || object->exits_on_error();
  return found->second;
}

void remove_object(const void* handle) {
  Objects::node_type removed;  // outlives the lock: a destructor may wait for other ranks
  const std::lock_guard lock(registry().mutex);
  removed = registry().objects.extract(handle);
}

void remove_all_objects() {
  Objects removed;
  const std::lock_guard lock(registry().mutex);
  removed.swap(registry().objects);
}

}  // namespace plinthos::amgx
