// Each cost meets each model and each adaptor, and each model each adaptor; two files share the work.

#include "support/composition.hpp"

using namespace tseg;
using namespace tseg::testing;

TEST_CASE("Costs, adaptors, rules and searches compose: regression") {
  check_composition<Deviation, Family::regression, Wrapping::none>();
  check_composition<SquaredError, Family::regression, Wrapping::spliced>();
  check_composition<Likelihood, Family::regression, Wrapping::swapped_columns>();
  check_composition<Deviation, Family::regression, Wrapping::sum>();
}

TEST_CASE("Costs, adaptors, rules and searches compose: arx") {
  check_composition<SquaredError, Family::arx, Wrapping::none>();
  check_composition<Likelihood, Family::arx, Wrapping::spliced>();
  check_composition<Deviation, Family::arx, Wrapping::swapped_columns>();
  check_composition<SquaredError, Family::arx, Wrapping::sum>();
}
