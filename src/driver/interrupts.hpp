#pragma once

#include <string>
#include <vector>

namespace plinthos::driver {

/// From now on, a signal that ends the process first removes what has been written of these outputs
/// under another name. A signal that is ignored, as under nohup, stays so. Call it once.
void remove_drafts_on_interrupt(const std::vector<std::string>& outputs);

}  // namespace plinthos::driver
