#pragma once

#include <cmath>
#include <iomanip>
#include <locale>
#include <sstream>
#include <string>

#include <tseg/analysis/kinds.hpp>

namespace tseg::io {

/// Such as "deviation 1.02 to 2.1", or "period none to 12". It has three digits, or as many as the two differ
/// in.
inline std::string change_text(const WhatChanged& what) {
  constexpr int fewest_digits = 3, most_digits = 15;
  if (what.measure == Measure::shape) return name_of(what.measure);
  const double size = std::fmax(std::abs(what.before), std::abs(what.after));
  const double alike = std::log10(size / std::abs(what.after - what.before));  // leading digits
  const double whole = size < 1e7 ? std::log10(size) + 1 : 0;                  // which need no exponent
  const double digits = std::fmax(std::fmax(std::isfinite(alike) ? alike + 2 : 0, whole), fewest_digits);
  std::ostringstream text;
  text.imbue(std::locale::classic());
  text << std::setprecision(static_cast<int>(std::fmin(digits, most_digits))) << what.measure;
  const auto add = [&](const char* lead, double value) {
    text << lead;
    std::isnan(value) ? text << "none" : text << value;
  };
  add(" ", what.before);
  add(" to ", what.after);
  return text.str();
}

}  // namespace tseg::io
