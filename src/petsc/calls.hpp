// Between PETSc's error codes and references, and C++'s exceptions and owners.
#pragma once

#include <petscksp.h>

#include <memory>
#include <type_traits>

#include "exec/error.hpp"

namespace plinthos::petsc {

/// PETSc has reported this error already.
struct PetscFailure : std::runtime_error {
  explicit PetscFailure(PetscErrorCode returned)
      : std::runtime_error("a call of PETSc failed"), code(returned) {}
  PetscErrorCode code;
};

inline void check(PetscErrorCode code) {
  if (code != PetscErrorCode{}) throw PetscFailure(code);
}

template <class Handle>
PetscObject object(Handle handle) {
  return reinterpret_cast<PetscObject>(handle);
}

/// Runs the body of a function that PETSc calls on `self`.
template <class Handle, class Work>
PetscErrorCode guard(Handle self, const Work& work) {
  try {
    work();
    return {};
  } catch (const PetscFailure& failure) {
    return failure.code;
  } catch (const std::exception& error) {
    const ErrorCode code = data_of(error).code;
    SETERRQ(PetscObjectComm(object(self)),
            code == ErrorCode::input           ? PETSC_ERR_ARG_WRONG
            : code == ErrorCode::out_of_memory ? PETSC_ERR_MEM
                                               : PETSC_ERR_LIB,
            "Plinthos: %s", error.what());
  }
}

/// A reference to a Mat, a Vec or an IS.
template <class Handle>
using Owned = std::shared_ptr<std::remove_pointer_t<Handle>>;

/// Takes over the caller's reference.
template <class Handle>
Owned<Handle> own(Handle handle) {
  return {handle, [](Handle held) { static_cast<void>(PetscObjectDereference(object(held))); }};
}

template <class Handle>
Owned<Handle> share(Handle handle) {
  check(PetscObjectReference(object(handle)));
  return own(handle);
}

/// What a function of PETSc gives in its last argument, as in get<PetscInt>(VecGetSize, v).
template <class Result, class Function, class... Arguments>
Result get(Function function, Arguments... arguments) {
  Result result{};
  check(function(arguments..., &result));
  return result;
}

/// Whether the object is of this type, or of one derived from it.
template <class Handle>
bool is_a(Handle handle, const char* type) {
  return get<PetscBool>(PetscObjectTypeCompare, object(handle), type) == PETSC_TRUE ||
         get<PetscBool>(PetscObjectBaseTypeCompare, object(handle), type) == PETSC_TRUE;
}

}  // namespace plinthos::petsc
