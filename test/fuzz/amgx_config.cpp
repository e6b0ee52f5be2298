#include "amgx/config.hpp"
#include "fuzz.hpp"

void plinthos::fuzz::take(std::string_view input) {
  amgx::Config config;
  const auto taken = unless_refused("my.cfg", [&] {
    config.add(input, "my.cfg");
    return config.describe();
  });
  require(taken || config.describe() == amgx::Config().describe(), "a refusal changes nothing");
}
