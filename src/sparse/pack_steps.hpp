// Packing fp16 scalars as SteppedEntries, which hold the steps between their columns.
#pragma once

#include "sparse/pack_source.hpp"

namespace plinthos::PLINTHOS_BACKEND {

/// Fills a part in slices that has been laid out for so many entries. Returns false, and leaves the
/// part without values, if some step fits no code.
bool fill_stepped(const Exec& exec, const Source& source, Selection selection, Index entries,
                  PackedPart& part);

}  // namespace plinthos::PLINTHOS_BACKEND
