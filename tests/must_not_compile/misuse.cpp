// Each case must stop the compiler with the message that tests/CMakeLists.txt expects. With none chosen, it
// compiles.

#include <vector>

#include <tseg/core/weights.hpp>
#include <tseg/model/mean.hpp>
#include <tseg/model/median.hpp>
#include <tseg/model/pattern.hpp>
#include <tseg/search/optimal.hpp>
#include <tseg/search/swab.hpp>

struct WithoutCost {
  using Summary = double;
  double summarize(const tseg::Series auto& series, tseg::Index row) const { return series(row, 0); }
};

struct MutableBind {
  tseg::Mean<> bind(const tseg::Series auto&) { return {}; }
};

void misuse([[maybe_unused]] const std::vector<double>& y) {
#if defined(DANGLING_VIEW)
  tseg::timed(y, std::vector<double>(y));
#elif defined(MODEL_WITHOUT_COST)
  tseg::optimal(y, WithoutCost{}, tseg::Count{2});
#elif defined(NOT_A_RULE)
  tseg::optimal(y, tseg::Mean{}, 2);
#elif defined(WRONG_COST)
  tseg::optimal(y, tseg::Mean<int>{}, tseg::Count{2});
#elif defined(MUTABLE_BIND)
  tseg::optimal(y, MutableBind{}, tseg::Count{2});
#elif defined(IGNORED_WEIGHTS)
  tseg::optimal(tseg::weighted(y, y), tseg::Median{}, tseg::Count{2});
#elif defined(STREAM_OF_PATTERNS)
  tseg::swab(y, tseg::Pattern{});
#endif
}
