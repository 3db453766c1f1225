#pragma once

#include <optional>
#include <vector>

#include <tseg/core/index.hpp>

namespace tseg {

/// A spike or a brief departure: the rows `[begin, end)`, which were set aside as no lasting change.
struct Excursion {
  Index begin, end;
  std::vector<Index> channels;  ///< Those that departed, ascending.
  double size;                  ///< How far the first of them went, with its sign.
};

/// The strongest border that was not kept.
struct RunnerUp {
  Index border;
  double gain;      ///< The cost that it would save.
  double strength;  ///< Its evidence over what it needed.
};

/// What an automatic choice saw and did not make a border.
struct NearMisses {
  std::vector<Excursion> excursions;
  std::optional<RunnerUp> runner_up;
};

}  // namespace tseg
