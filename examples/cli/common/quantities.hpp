#pragma once

#include <string>
#include <vector>

#include "command.hpp"

// Option values that are more than a plain number.
namespace tseg::cli {

/// The value of `--min-change`. One of the two is 0.
struct LeastChange {
  double size = 0, share = 0;
};

LeastChange read_least_change(const std::string& text);

/// One value of `--season`.
struct Period {
  double length;
  bool in_seconds;  ///< Otherwise in rows.
};

Period read_period(const std::string& text);

/// Throws for a period in seconds unless the times are dates.
void check_period(const Period& period, const std::string& text, bool dates);

/// The model with the values of `--orders`, if there are any.
auto with_orders(auto arx, const std::vector<Index>& orders) {
  if (orders.size() != 3 && orders.size() > 1) throw UsageError("--orders takes NA,NB,NK, or NA alone");
  if (!orders.empty()) arx.na = orders[0];
  if (orders.size() == 3) arx.nb = orders[1], arx.nk = orders[2];
  return arx;
}

/// Such as "1 day (144 rows)", or "23.7 rows" where the stamps are no dates.
std::string season_length(double period, double rows, bool dates);

}  // namespace tseg::cli
