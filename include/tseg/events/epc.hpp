#pragma once

#include <cmath>
#include <concepts>
#include <vector>

#include <tseg/events/screens.hpp>
#include <tseg/events/slices.hpp>

namespace tseg {

/// The weight of position k, from 1, in an L-sequence of g coincidences.
template <class W>
concept PositionWeight = requires(const W& weight, Index k, Index g) {
  { weight(k, g) } -> std::convertible_to<double>;
};

/// Position k weighs k.
struct ByPosition {
  double operator()(Index k, Index /*g*/) const { return static_cast<double>(k); }
};

/// Position k weighs 2^k, scaled so that it cannot overflow. Only the last few coincidences count.
struct ByPowerOfTwo {
  double operator()(Index k, Index g) const { return std::ldexp(1.0, static_cast<int>(k - g)); }
};

/// The cosine distance between position codes (Mirbagheri and Hamilton, 2020). A label's code sums the
/// weights of its positions in the L-sequence; that formula is our reconstruction.
template <PositionWeight Weight>
class BasicEpc : public detail::CosineFeatures {
 public:
  BasicEpc() = default;
  explicit BasicEpc(Weight weight) : weight_(weight) {}

  Features embed(const CodedSequence& sequence) const {
    const detail::Slices slices(sequence);
    const Index g = std::ranges::count_if(slices.active, [](int count) { return count > 0; });
    std::vector<double> before = {0};  // the weight of all the slices before each cut
    Index k = 0;
    for (const int count : slices.active) before.push_back(before.back() + (count > 0 ? weight_(++k, g) : 0));

    Features codes;
    slices.for_each_run([&](std::uint64_t label, Span run) {
      if (codes.empty() || codes.back().key != label) codes.push_back({label, 0});
      codes.back().value += before[run.end] - before[run.begin];
    });
    return detail::direction(std::move(codes));
  }

 private:
  Weight weight_{};
};

using Epc = BasicEpc<ByPosition>;

}  // namespace tseg
