#pragma once

#include <cmath>
#include <string>
#include <string_view>
#include <vector>

#include <tseg/io/json.hpp>
#include <tseg/scenario/policies.hpp>

// Checked access to a database file's values, and its features and distance to and from JSON.
namespace tseg::io::detail {

/// A JSON value that knows its path, for messages.
class Field {
 public:
  explicit Field(const Json& value, std::string path = {}) : value_(&value), path_(std::move(path)) {}

  Field operator[](const char* key) const {
    const std::string path = path_.empty() ? key : path_ + '.' + key;
    require(value_->contains(key), path, " is missing");
    return Field(value_->at(key), path);
  }

  std::vector<Field> items() const {
    expect(value_->is_array(), "an array");
    std::vector<Field> all;
    for (const Json& item : *value_) all.emplace_back(item, path_ + '[' + std::to_string(all.size()) + ']');
    return all;
  }

  bool is_null() const { return value_->is_null(); }

  bool flag() const {
    expect(value_->is_boolean(), "true or false");
    return value_->get<bool>();
  }

  std::string text() const {
    expect(value_->is_string(), "a string");
    return value_->get<std::string>();
  }

  double number(double least = -1e300, double most = 1e300) const {
    const double value = value_->is_number() ? value_->get<double>() : NAN;
    expect(value >= least && value <= most, "a number from ", least, " to ", most);
    return value;
  }

  double number_or_nan() const { return is_null() ? NAN : number(); }

  Index count(Index least, Index most = 1'000'000'000) const {
    expect(value_->is_number_integer(), "a whole number");
    return static_cast<Index>(number(static_cast<double>(least), static_cast<double>(most)));
  }

  std::vector<double> numbers() const {
    const Eigen::VectorXd values = vector_from(*value_, path_);
    expect(!values.hasNaN(), "without nulls");
    return {values.begin(), values.end()};
  }

  Eigen::VectorXd vector(Index size) const {
    Eigen::VectorXd values = vector_from(*value_, path_);
    expect(values.size() == size && !values.hasNaN(), size, " numbers");
    return values;
  }

  /// With NaN for `null`.
  Eigen::MatrixXd matrix() const { return matrix_from(*value_, path_); }

  template <class... Parts>
  void expect(bool holds, const Parts&... what) const {
    require(holds, path_, " must be ", what...);
  }

 private:
  const Json* value_;
  std::string path_;
};

inline Json policy_json(const SharedBorders& shared, const char* kind = "shared") {
  return {{"kind", kind},
          {"edges", shared.edges},
          {"roughness", shared.roughness},
          {"least_roughness", shared.least_roughness}};
}

inline Json policy_json(const FromOnset& onset) {
  Json json = policy_json(onset.shared, "onset");
  json.update({{"grid_begin", onset.grid.begin},
               {"grid_step", onset.grid.step},
               {"grid_size", onset.grid.size},
               {"earliest", onset.earliest},
               {"latest", onset.latest}});
  return json;
}

inline Json policy_json(const OwnVertices& own) {
  return {{"kind", "vertices"}, {"segments", own.segments}, {"onset", own.onset}};
}

inline Json policy_json(const SegmentParameters<Linear<>>& lines) {
  return {{"kind", "lines"}, {"segments", lines.segments}, {"step", lines.step}};
}

inline Json policy_json(const SegmentParameters<Arx<>>& arx) {
  return {{"kind", "arx"},
          {"segments", arx.segments},
          {"step", arx.step},
          {"na", arx.model.na},
          {"constant", arx.model.constant}};
}

/// A distance, or a user's own policy, is known by its name alone.
template <class Policy>
Json policy_json(const Policy& policy) {
  if constexpr (requires { policy.held; }) {
    return std::visit([](const auto& held) { return policy_json(held); }, policy.held);
  } else {
    return {{"kind", policy_name(policy)}};
  }
}

inline SharedBorders shared_borders_from(const Field& field) {
  SharedBorders shared{.roughness = field["roughness"].flag(),
                       .edges = field["edges"].numbers(),
                       .least_roughness = field["least_roughness"].number()};
  shared.segments = std::ssize(shared.edges) - 1;
  shared.check();
  return shared;
}

[[noreturn]] inline void refuse_kind(const Field& field) {
  fail("it uses ", in_quotes(field["kind"].text()),
       ", which is not built in; a program that has it must pass it to read_database");
}

inline AnyFeatures features_from(const Field& field) {
  const std::string kind = field["kind"].text();
  const auto segments = [&] { return field["segments"].count(1, 100); };
  if (kind == "shared") return shared_borders_from(field);
  if (kind == "vertices") return OwnVertices{segments(), field["onset"].flag()};
  if (kind == "lines") return SegmentParameters<Linear<>>{{}, segments(), field["step"].number(0)};
  if (kind == "arx") {
    return SegmentParameters<Arx<>>{{.na = field["na"].count(0, 200), .constant = field["constant"].flag()},
                                    segments(),
                                    field["step"].number(0)};
  }
  if (kind != "onset") refuse_kind(field);
  const double earliest = field["earliest"].number();
  return FromOnset{shared_borders_from(field),
                   {field["grid_begin"].number(), field["grid_step"].number(0, 1e200),
                    field["grid_size"].count(2, 100'000)},
                   earliest,
                   field["latest"].number(earliest)};
}

inline AnyClusterDistance distance_from(const Field& field) {
  for (const AnyClusterDistance known :
       {AnyClusterDistance(Bhattacharyya{}), {SymmetricKl{}}, {Mahalanobis{}}}) {
    if (known.name() == field["kind"].text()) return known;
  }
  refuse_kind(field);
}

}  // namespace tseg::io::detail
