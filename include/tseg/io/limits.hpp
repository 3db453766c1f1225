#pragma once

#include <tseg/core/index.hpp>

namespace tseg::io {

// Past one of these, a reader throws `TooLarge` at once.
inline constexpr Index max_columns = 100'000;
inline constexpr Index max_field_bytes = Index{1} << 20;
inline constexpr Index max_line_bytes = Index{16} << 20;
inline constexpr Index max_json_bytes = Index{256} << 20;
inline constexpr Index max_json_depth = 64;
inline constexpr Index max_json_keys = 10'000;

}  // namespace tseg::io
