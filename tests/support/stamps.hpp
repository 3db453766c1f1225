#pragma once

#include <cstdint>
#include <ctime>
#include <string>

namespace tseg::testing {

/// Seconds since 1970 as `strftime` writes them in UTC.
inline std::string stamp(std::int64_t seconds, const char* format = "%Y-%m-%d %H:%M:%S") {
  const std::time_t time = seconds;
  char text[64];
  return {text, std::strftime(text, sizeof text, format, std::gmtime(&time))};
}

inline constexpr std::int64_t minute = 60, hour = 3600, day = 86'400;
inline constexpr std::int64_t start_of_2026 = 1'767'225'600;

/// The header, and `row(i)` for each i, as lines.
std::string table_of(const std::string& header, int rows, const auto& row) {
  std::string text = header.empty() ? "" : header + '\n';
  for (int i = 0; i < rows; ++i) text += row(i) + '\n';
  return text;
}

/// Noise between 0 and 1 with six decimals, which depends only on i.
inline double scatter(std::uint64_t i) {
  for (int round = 0; round < 2; ++round) i = ((i + 1) ^ (i >> 29)) * 0xBF58'476D'1CE4'E5B9;
  return static_cast<double>((i >> 32) % 1'000'000) / 1e6;
}

}  // namespace tseg::testing
