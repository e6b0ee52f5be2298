#pragma once

#include "exec/types.hpp"

namespace plinthos {

/// What this rank has sent so far.
struct Traffic {
  Size messages = 0;
  Size bytes = 0;
  Size reductions = 0;  ///< collective calls of any kind
  Size exchanges = 0;   ///< steps in which it sent to its neighbours, or received from them

  Traffic operator-(const Traffic& before) const {
    return {messages - before.messages, bytes - before.bytes, reductions - before.reductions,
            exchanges - before.exchanges};
  }
  Traffic& operator+=(const Traffic& more) { return *this = *this - (Traffic{} - more); }
};

}  // namespace plinthos
