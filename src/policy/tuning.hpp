// Options that tune multigrid in MueLu's words, and where the automatic choice does better without
// them.
#pragma once

#include <string>
#include <vector>

#include "policy/options.hpp"
#include "policy/system_facts.hpp"

namespace plinthos {

enum class Tuning { smoother, sides, cycle, prolongator, prolongator_damping };

/// Whether all of them must be applied: under a `type`, on a single level, or without the fallback.
bool insists(const PreconditionerOptions& options);

/// Its key in a parameter list.
const char* key_of(Tuning tuning);

/// What takes longer than the automatic choice on the usual matrices, whatever it gains in MueLu.
std::vector<Tuning> costly_tuning(const PreconditionerOptions& options);

/// Takes out of `options` what presumes a definite matrix, if this one is not. Returns a note that
/// names it, or none.
std::vector<std::string> remove_unsuited_tuning(PreconditionerOptions& options,
                                                const SystemFacts& facts);

}  // namespace plinthos
