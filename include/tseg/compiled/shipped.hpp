#pragma once

// The models and series for which tseg::compiled holds the searches. Any other is compiled where it is used.

#include <tseg/core/time.hpp>
#include <tseg/search/detail/kernels.hpp>

namespace tseg {

// Only their names are needed here.
struct SquaredError;
struct Likelihood;
struct Median;
struct Q;
struct ArxFit;
struct PcaFit;
struct RegressionFit;
template <int>
struct MeanFit;
template <int>
struct MedianFit;
template <int>
struct PoissonFit;

namespace detail {

class ArxDesign;
class ReferencePca;
struct ColumnDesign;
struct PpcaDeviance;
template <class, class>
class LeastSquares;
template <int, int, class>
struct LevelDesign;
template <int, int>
struct LineDesign;
template <int, int>
struct Counts;
template <int>
struct FourierScatter;
template <class>
class LocalPca;
template <class>
struct SkipsFirstRows;

namespace shipped {

template <class M, class S, class F>
struct Entry {
  using Model = M;
  using Rows = S;
  using Fit = F;
};

inline constexpr int many = Eigen::Dynamic;
using Vector = View<double, 1>;
using Matrix = View<double>;
using Table = Timed<Matrix>;  ///< What a file or a stream gives.

template <class S, int Channels, class Cost = SquaredError, int Reported = static_channels<S>>
using Levels = Entry<LeastSquares<LevelDesign<Channels, Reported, Cost>, Cost>, S, MeanFit<Reported>>;
template <class S, int Channels, int Reported = static_channels<S>>
using Lines = Entry<LeastSquares<LineDesign<Channels, Reported>, SquaredError>, S, LineFit<Reported>>;
using Dynamics = LeastSquares<ArxDesign, SquaredError>;

}  // namespace shipped
}  // namespace detail
}  // namespace tseg

// clang-format off
#define TSEG_SHIPPED_LEVELS(X) \
  X(Levels<Vector, 1>) X(Levels<Table, 1>) X(Levels<Table, many>) \
  X(Levels<Table, 1, Likelihood>) X(Levels<Table, many, Likelihood>)
#define TSEG_SHIPPED_LINES(X) \
  X(Lines<Vector, 1>) X(Lines<Timed<Vector>, 1>) X(Lines<Table, 1>) X(Lines<Table, many>)
#define TSEG_SHIPPED_REGRESSIONS(X) \
  X(Entry<Dynamics, Table, ArxFit>) X(Entry<SkipsFirstRows<Dynamics>, Table, ArxFit>) \
  X(Entry<LeastSquares<ColumnDesign, SquaredError>, Table, RegressionFit>)
#define TSEG_SHIPPED_DISTRIBUTIONS(X) \
  X(Entry<Counts<1, many>, Table, PoissonFit<many>>) X(Entry<Counts<many, many>, Table, PoissonFit<many>>) \
  X(Entry<FourierScatter<many>, Table, MeanFit<many>>) X(Entry<RangeModel<Median, Table>, Table, MedianFit<many>>)
#define TSEG_SHIPPED_PCA(X) \
  X(Entry<LocalPca<PpcaDeviance>, Table, PcaFit>) X(Entry<LocalPca<Q>, Table, PcaFit>) X(Entry<ReferencePca, Table, PcaFit>)

// An explicit instantiation of each routine in kernels.hpp, for one entry. PREFIX is `extern` or nothing.
#define TSEG_KERNELS(PREFIX, NAME, ...) \
  namespace tseg::detail { \
  namespace shipped { using NAME = __VA_ARGS__; } \
  PREFIX template Problem<shipped::NAME::Model, shipped::NAME::Rows> make_problem( \
      shipped::NAME::Model, const shipped::NAME::Rows&, const UsableRows&, const Progress&); \
  PREFIX template Segmentation<shipped::NAME::Fit> segmentation_of( \
      const Problem<shipped::NAME::Model, shipped::NAME::Rows>&, const Cuts&, std::optional<double>); \
  PREFIX template Oracle oracle_of(const Problem<shipped::NAME::Model, shipped::NAME::Rows>&); \
  PREFIX template Cuts merge_cheapest( \
      const Problem<shipped::NAME::Model, shipped::NAME::Rows>&, const Limits&, const Cuts&, const Progress&); \
  PREFIX template ExactPlan exact_plan( \
      const Problem<shipped::NAME::Model, shipped::NAME::Rows>&, const Limits&, const Progress&, bool); \
  }
// clang-format on

#define TSEG_JOIN(first, second) first##second
#define TSEG_NUMBERED(name, number) TSEG_JOIN(name, number)
#define TSEG_DECLARE_KERNELS(...) TSEG_KERNELS(extern, TSEG_NUMBERED(Entry, __COUNTER__), __VA_ARGS__)
#define TSEG_DEFINE_KERNELS(...) TSEG_KERNELS(, TSEG_NUMBERED(Entry, __COUNTER__), __VA_ARGS__)

TSEG_SHIPPED_LEVELS(TSEG_DECLARE_KERNELS)
TSEG_SHIPPED_LINES(TSEG_DECLARE_KERNELS)
TSEG_SHIPPED_REGRESSIONS(TSEG_DECLARE_KERNELS)
TSEG_SHIPPED_DISTRIBUTIONS(TSEG_DECLARE_KERNELS)
TSEG_SHIPPED_PCA(TSEG_DECLARE_KERNELS)
