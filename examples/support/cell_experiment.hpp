#pragma once

// A SIMULATED dosing experiment on pigment cells that contract or spread. Its constants are invented to look
// plausible and are not fitted to any measurement.

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <numbers>
#include <random>
#include <string_view>

#include <Eigen/Core>

namespace simulated {

/// How a typical cell answers an agent. Times are in seconds.
struct Agent {
  std::string_view name;
  double effect = 0;  ///< relative change of area at a saturating dose
  double delay = 20;
  double time_constant = 60;
  double recovery = 0;  ///< share of the effect that wears off
  double hold = 240;    ///< time until it starts to
  double recovery_time = 150;
  double oscillation = 0;
};

inline constexpr std::array known_agents{
    Agent{.name = "control"},
    Agent{.name = "fast", .effect = -0.65, .delay = 15, .time_constant = 40},
    Agent{.name = "fast twin", .effect = -0.65, .delay = 25, .time_constant = 60},
    Agent{.name = "slow", .effect = -0.60, .delay = 90, .time_constant = 150},
    Agent{.name = "transient", .effect = -0.55, .time_constant = 45, .recovery = 0.7},
    Agent{.name = "disperser", .effect = 0.25, .delay = 40, .time_constant = 120}};

/// Agents to keep out of a calibration.
inline constexpr std::array unknown_agents{
    Agent{.name = "biphasic",
          .effect = 0.25,
          .time_constant = 45,
          .recovery = 3,
          .hold = 180,
          .recovery_time = 120},
    Agent{.name = "weak recovery", .effect = -0.60, .delay = 18, .time_constant = 42, .recovery = 0.3},
    Agent{.name = "oscillating", .effect = -0.65, .delay = 15, .time_constant = 40, .oscillation = 0.06}};

struct Protocol {
  Eigen::Index cells = 30;
  Eigen::Index samples = 180;
  double step = 5;                   ///< seconds between samples
  Eigen::Index exposure = 20;        ///< the sample at which the agent is added
  Eigen::Index max_onset_shift = 0;  ///< each run's exposure is late by 0 to this many samples, at random
};

/// One run. Samples are in rows and cells in columns.
struct CellRun {
  Eigen::VectorXd times;
  Eigen::MatrixXd areas;       ///< as measured: each cell has its own size
  Eigen::MatrixXd curves;      ///< `areas`, each divided by its mean before the planned exposure
  Eigen::MatrixXd noise_free;  ///< response and drift alone, on the scale of `curves`
  Eigen::Index exposure;       ///< the sample at which this run was really exposed
};

/// Draws runs. A seed gives the same runs with every standard library, up to rounding.
class CellExperiment {
 public:
  explicit CellExperiment(std::uint64_t seed, Protocol protocol = {}) : engine_(seed), protocol_(protocol) {}

  CellRun run(const Agent& agent) {
    const auto [cells, samples, step, exposure, max_shift] = protocol_;
    const Eigen::MatrixXd blank = Eigen::MatrixXd::Zero(samples, cells);
    const auto shift = static_cast<Eigen::Index>(uniform() * static_cast<double>(max_shift + 1));
    CellRun result{Eigen::VectorXd(samples), blank, blank, blank, exposure + shift};
    for (Eigen::Index i = 0; i < samples; ++i) result.times(i) = step * static_cast<double>(i);

    const Agent today = in_one_run(agent);
    const double run_drift = 0.01 * normal();
    for (Eigen::Index c = 0; c < cells; ++c) {
      const Agent cell = in_one_cell(today);
      const double period = 120 * factor(0.2);
      const double drift = run_drift + 0.015 * normal();
      for (Eigen::Index i = 0; i < samples; ++i) {
        const double elapsed = step * static_cast<double>(i - result.exposure);
        result.noise_free(i, c) =
            response(cell, period, elapsed) + drift * static_cast<double>(i) / static_cast<double>(samples);
      }
      result.areas.col(c) = measure(result.noise_free.col(c));
      result.curves.col(c) = result.areas.col(c) / result.areas.col(c).head(exposure).mean();
    }
    return result;
  }

 private:
  double uniform() { return static_cast<double>(engine_() >> 11) * 0x1p-53; }

  double normal() {
    const double radius = std::sqrt(-2 * std::log(1 - uniform()));
    return radius * std::cos(2 * std::numbers::pi * uniform());
  }

  /// A log-normal factor with median 1.
  double factor(double sigma) { return std::exp(sigma * normal()); }

  Agent in_one_run(Agent agent) {
    const double dose = 3 * factor(0.35);
    const double potency = std::pow(dose, 1.5);
    agent.effect *= potency / (1 + potency) * factor(0.10);
    agent.delay *= factor(0.15);
    agent.time_constant *= std::pow(dose / 3, -0.2) * factor(0.12);
    agent.hold *= factor(0.10);
    agent.recovery_time *= factor(0.10);
    return agent;
  }

  Agent in_one_cell(Agent agent) {
    agent.effect = std::max(-0.9, agent.effect * factor(0.20));
    if (uniform() < 0.1) agent.effect = agent.oscillation = 0;  // one cell in ten does not respond
    agent.delay *= factor(0.30);
    agent.time_constant *= factor(0.30);
    agent.hold *= factor(0.20);
    agent.recovery_time *= factor(0.30);
    return agent;
  }

  static double response(const Agent& cell, double period, double since_exposure) {
    const double s = std::max(0.0, since_exposure - cell.delay);
    const double onset =
        1 - (4 * std::exp(-s / cell.time_constant) - std::exp(-4 * s / cell.time_constant)) / 3;
    const double left =
        1 - cell.recovery * (1 - std::exp(-std::max(0.0, s - cell.hold) / cell.recovery_time));
    const double wave = cell.oscillation * std::sin(2 * std::numbers::pi * s / period);
    return std::max(0.05, 1 + onset * (cell.effect * left + wave));
  }

  /// Adds a slow wander, white noise and rare spikes, and scales by the cell's size.
  Eigen::VectorXd measure(Eigen::VectorXd curve) {
    constexpr double memory = 0.95, wander_size = 0.01;
    const double noise = 0.015 * factor(0.3);
    const double size = 400 * factor(0.4);
    double wander = wander_size * normal();
    for (double& value : curve) {
      value += wander + noise * normal();
      if (uniform() < 0.005) value += 0.1 * normal();
      value *= size;
      wander = memory * wander + wander_size * std::sqrt(1 - memory * memory) * normal();
    }
    return curve;
  }

  std::mt19937_64 engine_;
  Protocol protocol_;
};

}  // namespace simulated
