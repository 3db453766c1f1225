// A cost and a merge key of one's own; both are in retained_variance.hpp.

#include "retained_variance.hpp"

#include <iostream>

#include "process_series.hpp"

int main() {
  for (const auto border : classic_t2(simulated::demo_series(1), 2, 7)) std::cout << border << '\n';
}
