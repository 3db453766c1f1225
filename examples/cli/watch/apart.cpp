#include <tseg/model/linear.hpp>
#include <tseg/model/mean.hpp>
#include <tseg/model/poisson.hpp>

#include "any_model.hpp"

namespace tseg::cli {
namespace {

template <class M>
Watcher one_for_each(const M& model, const DetectorOptions& options, Index channels) {
  std::vector<Lookout<M, 1>> lookouts;
  for (Index channel = 0; channel < channels; ++channel) lookouts.emplace_back(model, options, channel);
  return [lookouts](double time, std::span<const double> values, std::vector<AnyAlarm>& alarms) mutable {
    // All are checked before any is taken.
    const View<double> row(values.data(), 1, std::ssize(values), 0, 1);
    detail::check_row(row, 0);
    if constexpr (std::same_as<M, Poisson>) detail::Bound<M, View<double>>::check(row, 0);
    bool is_watching = false;
    for (std::size_t channel = 0; channel < values.size(); ++channel)
      is_watching |= lookouts[channel](time, values.subspan(channel, 1), alarms);
    return is_watching;
  };
}

}  // namespace

Watcher watch_apart(const WatchJob& job, DetectorOptions options, Index channels) {
  options.run_length *= static_cast<double>(channels);
  if (job.model == "mean") return one_for_each(Mean{}, options, channels);
  if (job.model == "linear") return one_for_each(Linear{}, options, channels);
  if (job.model == "poisson") return one_for_each(Poisson{}, options, channels);
  return one_for_each(Mean<Likelihood>{}, options, channels);
}

}  // namespace tseg::cli
