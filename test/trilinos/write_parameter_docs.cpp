// Prints docs/parameters.md.
#include <iostream>

#include "solver/option_table.hpp"

int main() {
  std::cout << plinthos::parameter_reference();
}
