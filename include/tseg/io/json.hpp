#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include <Eigen/Core>
#include <nlohmann/json.hpp>

#include <tseg/io/input.hpp>
#include <tseg/io/limits.hpp>
#include <tseg/io/output.hpp>

namespace tseg::io {

/// Keeps its keys in the order in which they were added. NaN and infinity are written as `null`.
using Json = nlohmann::ordered_json;

namespace detail {

/// Copying a value recurses through its depth, and adding a key searches its object. The parser's own
/// callback could check the first, but takes quadratic time on an array of objects.
inline void check_json_limits(std::string_view text, const std::string& file) {
  std::vector<Index> keys{0};  // of each open array or object
  bool in_string = false;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const char c = text[i];
    if (c == '\\') ++i;
    if (c == '"') in_string = !in_string;
    if (in_string) continue;
    if (c == '[' || c == '{') keys.push_back(0);
    if ((c == ']' || c == '}') && keys.size() > 1) keys.pop_back();
    if (std::ssize(keys) > max_json_depth + 1 || (c == ':' && ++keys.back() > max_json_keys)) {
      fail<TooLarge>(file, ": JSON may be nested ", max_json_depth, " deep, with ", max_json_keys,
                     " keys in an object, at most; check that this is the right file");
    }
  }
}

}  // namespace detail

/// Reads one JSON value. Throws `InvalidInput` with the line and column of a fault, or `TooLarge`.
inline Json read_json(Input input) {
  std::string text, chunk(1 << 16, '\0');
  while (const std::size_t count = input.read(chunk.data(), chunk.size())) {
    text.append(chunk, 0, count);
    if (std::ssize(text) > max_json_bytes) {
      detail::fail<TooLarge>(input.name(), ": JSON is limited to ", max_json_bytes >> 20,
                             " MB; check that this is the right file");
    }
  }
  detail::require(!text.empty(), input.name(), ": the file is empty");
  detail::check_json_limits(text, input.name());
  try {
    return Json::parse(text);
  } catch (const Json::exception& error) {
    std::string_view cause = error.what();
    cause.remove_prefix(cause.find(' ') + 1);  // the library's own error code
    detail::fail(input.name(), ": not valid JSON: ", printable(cause.substr(0, cause.find("; last read"))));
  }
}

/// The value as text that ends with a line break; on one line if `indent` is negative.
inline std::string json_text(const Json& value, int indent = -1) {
  return value.dump(indent, ' ', false, Json::error_handler_t::replace) + '\n';
}

/// Writes the file whole or not at all.
inline void write_json(const std::filesystem::path& path, const Json& value, int indent = -1) {
  write_file(path, json_text(value, indent));
}

inline Json json_of(double value) { return value; }

/// A vector type as an array; a matrix type as an array of rows.
template <class Derived>
Json json_of(const Eigen::DenseBase<Derived>& numbers) {
  const auto& values = numbers.eval();
  Json result = Json::array();
  for (Index row = 0; row < values.rows(); ++row) {
    Json& into = Derived::IsVectorAtCompileTime ? result : result.emplace_back(Json::array());
    for (Index col = 0; col < values.cols(); ++col) into.push_back(values(row, col));
  }
  return result;
}

/// The inverse of `json_of` for a vector, with NaN for `null`. A message calls the value `name`.
inline Eigen::VectorXd vector_from(const Json& array, std::string_view name) {
  detail::require(array.is_array(), name, " must be an array of numbers; got ", array.type_name());
  Eigen::VectorXd result(std::ssize(array));
  Index i = 0;
  for (const Json& item : array) {
    detail::require(item.is_number() || item.is_null(), name, " must hold numbers; got ", item.type_name());
    result[i++] = item.is_null() ? NAN : item.get<double>();
  }
  return result;
}

/// The inverse of `json_of` for a matrix.
inline Eigen::MatrixXd matrix_from(const Json& rows, std::string_view name) {
  detail::require(rows.is_array(), name, " must be an array of rows; got ", rows.type_name());
  for (const Json& row : rows) {
    detail::require(row.size() == rows[0].size(), "the rows of ", name, " must be equally long");
  }
  Eigen::MatrixXd result(std::ssize(rows), rows.empty() ? 0 : std::ssize(rows[0]));
  Index i = 0;
  for (const Json& row : rows) {
    const Eigen::VectorXd values = vector_from(row, name);
    for (Index col = 0; col < values.size(); ++col) result(i, col) = values[col];
    ++i;
  }
  return result;
}

}  // namespace tseg::io
