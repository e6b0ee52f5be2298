// One way to solve a system: a preconditioner, a Krylov method, and when to try and to leave them.
#pragma once

#include "krylov/options.hpp"
#include "method/method.hpp"

namespace plinthos {

/// When an attempt is worth making.
enum class Condition {
  always,
  constraints,  ///< the matrix is a saddle point
  no_constraints,
  narrow_failure,  ///< the last attempt failed in a precision that may have been the cause
  breakdown,       ///< an attempt of this solve has broken down
  affordable,      ///< out of turn, when its forecast beats the others: see outlook.hpp
};

struct Attempt {
  Method method;
  KrylovMethod krylov = KrylovMethod::gmres;
  int restart = 30;  ///< Belos's default for GMRES
  StagnationTest stagnation;
  Condition when = Condition::always;
  bool keeps_preconditioner = false;  ///< its method is that of the attempt before
};

}  // namespace plinthos
