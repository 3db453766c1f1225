// The workflow of the PPCA-TSS authors' MATLAB program on a simulated demo series, with a plot of each step.

#include <iostream>

#include <tseg/fuzzy/ppca_tss.hpp>
#include <tseg/io/plot_pca.hpp>
#include <tseg/model/pca.hpp>
#include <tseg/search/bottom_up.hpp>

#include "process_series.hpp"

using namespace tseg;

static void print(const char* method, const std::vector<Index>& borders) {
  std::cout << method << ':';
  for (const Index border : borders) std::cout << ' ' << border;
  std::cout << '\n';
}

int main() {
  const Eigen::MatrixXd x = simulated::demo_series(1);
  const auto titled = [](const char* title) {
    return io::SegmentPlot{.title = title, .names = {"x1", "x2", "x3", "x4", "x5", "x6"}};
  };
  io::plot_segments(x, {}, Eigen::MatrixXd(), titled("Six simulated sensors")).save("pca-variables.svg");

  const Scree spectra = scree(x);
  const Index q = spectra.components(0.95);
  io::plot_scree(spectra).save("pca-scree.svg");

  const auto drifts = bottom_up(x, Pca<T2>{.components = q}, Count{7});
  const auto turns = bottom_up(x, Pca<Q>{.components = q}, Count{2});
  const Eigen::MatrixXd alike = similarities(x, drifts.borders(), {.components = q});
  print("T2", drifts.borders());
  print("Q", turns.borders());
  std::cout << "Similarity of the first and last T2 segment: " << alike(0, 6) << '\n';
  io::plot_segments(x, drifts, titled("Bottom-up by T²")).save("pca-t2.svg");
  io::plot_segments(x, turns, titled("Bottom-up by Q")).save("pca-q.svg");

  const PcaFit normal = fit_pca(x.topRows(400), {.components = q});
  const PcaMonitor charts = monitor(x, normal, 0.99);
  std::cout << "Rows above the limit of Q: " << charts.q.alarms().size() << '\n';
  io::plot_monitor(x, charts, titled("Against a model of the first 400 rows")).save("pca-monitor.svg");

  const auto fuzzy = ppca_tss(x, {.clusters = 10, .components = q});
  const auto published = ppca_tss(x, {.components = q, .start = drifts.borders()}, Compatibility{0.75});
  print("PPCA-TSS", fuzzy.borders());
  print("PPCA-TSS from the T2 result, by compatibility", published.borders());
  io::plot_fuzzy(x, published, {.title = "PPCA-TSS on simulated sensors", .names = {"x1"}, .max_panels = 1})
      .save("fuzzy.svg");
}
