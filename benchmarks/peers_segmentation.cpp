// tseg's side of peers/jobs_segmentation.py, which has the same settings.

#include <cmath>

#include <tseg/model/arx.hpp>
#include <tseg/model/kernel.hpp>
#include <tseg/model/linear.hpp>
#include <tseg/model/mean.hpp>
#include <tseg/model/median.hpp>
#include <tseg/model/poisson.hpp>
#include <tseg/search/bottom_up.hpp>
#include <tseg/search/optimal.hpp>
#include <tseg/search/top_down.hpp>

#include "peer_job.hpp"

namespace {

using namespace tseg;
using bench::answer_of;
using bench::peer_job;
using Data = Eigen::MatrixXd;

Penalty log_rows(double times, const Data& x) { return {times * std::log(static_cast<double>(x.rows()))}; }
Count per_thousand(const Data& x) { return {x.rows() / 1000}; }
bench::Answer exact_mean(const Data& x) { return answer_of(optimal(x.col(0), Mean{}, log_rows(2, x))); }

constexpr Arx arx{.na = 3, .nb = 1, .nk = 1};

[[maybe_unused]] const bool jobs[] = {
    peer_job("Exact mean, 1e6 rows, 1000 segments", exact_mean),
    peer_job("Exact mean, 1e5 rows, 6 segments", exact_mean),
    peer_job("Top-down mean, 1e5 rows",
             [](const Data& x) { return answer_of(top_down(x.col(0), Mean{}, per_thousand(x))); }),
    peer_job("Bottom-up lines, 1e5 rows",
             [](const Data& x) { return answer_of(bottom_up(x.col(0), Linear{}, per_thousand(x))); }),
    peer_job("Exact lines, 1e4 rows",
             [](const Data& x) {
               return answer_of(optimal(x.col(0), Linear{}, all_of(log_rows(3, x), MinSize{5})));
             }),
    peer_job("Bottom-up ARX, 1e5 rows",
             [](const Data& x) { return answer_of(bottom_up(x, arx, per_thousand(x))); }),
    peer_job("Exact ARX, 1e4 rows", [](const Data& x) { return answer_of(optimal(x, arx, log_rows(6, x))); }),
    peer_job("Exact Poisson, 1e5 rows",
             [](const Data& x) {
               return answer_of(optimal(x.col(0), Poisson{}, all_of(log_rows(2, x), MinSize{2})));
             }),
    peer_job("Bottom-up median, 1e5 rows",
             [](const Data& x) { return answer_of(bottom_up(x.col(0), Median{}, per_thousand(x))); }),
    peer_job("Bottom-up kernel, 1e4 rows",
             [](const Data& x) { return answer_of(bottom_up(x.col(0), Kernel{}, per_thousand(x))); }),
};

}  // namespace
