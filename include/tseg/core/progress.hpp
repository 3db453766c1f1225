#pragma once

#include <functional>

#include <tseg/core/error.hpp>

namespace tseg {

/// Receives the finished share of a long call, from 0 to 1, on the calling thread. Returning false makes
/// the call throw `Cancelled`.
using Progress = std::function<bool(double done)>;

namespace detail {

inline void report(const Progress& progress, double done) {
  if (progress && !progress(done)) throw Cancelled();
}

/// The progress of a step that takes the whole call from `from` to `to`. It refers to `whole`.
inline Progress stage(const Progress& whole, double from, double to) {
  if (!whole) return {};
  return [&whole, from, to](double done) { return whole(from + done * (to - from)); };
}

}  // namespace detail
}  // namespace tseg
