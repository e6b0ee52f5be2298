// What stands between C and C++: handles, error codes and printing.
#pragma once

#include <functional>
#include <memory>
#include <string>
#include <typeindex>

#include "amgx_c.h"
#include "exec/error.hpp"

namespace plinthos::amgx {

/// An error with a code of its own.
class Refusal : public InputError {
 public:
  Refusal(AMGX_RC refusal_code, const std::string& cause) : InputError(cause), code(refusal_code) {}
  AMGX_RC code;
};

/// Runs the body of an API function. An exception is printed, and becomes a code: `bad_input` for
/// an InputError.
AMGX_RC run_guarded(const char* function, const std::function<void()>& body,
                    AMGX_RC bad_input) noexcept;

/// As that. A std::function of a reference allocates nothing, so nothing can throw on the way in.
template <class Body>
AMGX_RC guard(const char* function, const Body& body,
              AMGX_RC bad_input = AMGX_RC_BAD_PARAMETERS) noexcept {
  return run_guarded(function, std::cref(body), bad_input);
}

/// The caller's pointer, or an error if it is null.
template <class T>
T* given(T* pointer, const char* name) {
  if (pointer == nullptr) throw Refusal(AMGX_RC_BAD_PARAMETERS, text(name, " is a null pointer"));
  return pointer;
}

/// Prints through the application's callback, or else on `stream`.
void print(const std::string& lines, FILE* stream = stdout);
void set_print_callback(AMGX_print_callback callback);

/// What a handle stands for.
class Object {
 public:
  virtual ~Object() = default;
  /// Whether an error in a call on this object ends the program.
  virtual bool exits_on_error() const { return false; }
};

/// Handles are serial numbers, never addresses, so a stale one cannot come to mean a new object.
void* add_object(std::shared_ptr<Object> object);
std::shared_ptr<Object> find_object(const void* handle, std::type_index type, const char* kind);
void remove_object(const void* handle);
void remove_all_objects();

template <class T, class Handle, class... Arguments>
void create(Handle* handle, Arguments&&... arguments) {
  *given(handle, "the new handle") = nullptr;
  *handle =
      static_cast<Handle>(add_object(std::make_shared<T>(std::forward<Arguments>(arguments)...)));
}

template <class T>
std::shared_ptr<T> find(const void* handle) {
  return std::static_pointer_cast<T>(find_object(handle, typeid(T), T::kind));
}

/// Null for a null handle.
template <class T>
std::shared_ptr<T> find_optional(const void* handle) {
  return handle != nullptr ? find<T>(handle) : nullptr;
}

/// Objects that use this one keep it alive.
template <class T>
AMGX_RC destroy(const char* function, const void* handle) {
  return guard(function, [&] {
    find<T>(handle);
    remove_object(handle);
  });
}

}  // namespace plinthos::amgx
