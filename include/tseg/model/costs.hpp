#pragma once

namespace tseg {

/// A cost: the sum of squared residuals over all channels. It sees changes of the model's coefficients, and
/// takes the noise as the same everywhere.
struct SquaredError {};

/// A cost: -2 log-likelihood under Gaussian noise whose covariance is each segment's own, up to a constant.
/// It also sees changes of variance and correlation, and does not depend on the channels' units.
struct Likelihood {};

}  // namespace tseg
