// Each cost meets each model and each adaptor, and each model each adaptor; two files share the work.

#include "support/composition.hpp"

using namespace tseg;
using namespace tseg::testing;

TEST_CASE("Costs, adaptors, rules and searches compose: mean") {
  check_composition<SquaredError, Family::mean, Wrapping::none>();
  check_composition<Likelihood, Family::mean, Wrapping::spliced>();
  check_composition<Deviation, Family::mean, Wrapping::swapped_columns>();
  check_composition<SquaredError, Family::mean, Wrapping::sum>();
}

TEST_CASE("Costs, adaptors, rules and searches compose: linear") {
  check_composition<Likelihood, Family::linear, Wrapping::none>();
  check_composition<Deviation, Family::linear, Wrapping::spliced>();
  check_composition<SquaredError, Family::linear, Wrapping::swapped_columns>();
  check_composition<Likelihood, Family::linear, Wrapping::sum>();
}
