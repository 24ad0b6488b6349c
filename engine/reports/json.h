#pragma once

#include <nlohmann/json.hpp>
#include <string>

namespace warplight {

using Json = nlohmann::ordered_json;

/// A file's name need not be UTF-8, and JSON must be.
inline std::string json_text(const Json& json) {
  return json.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

}  // namespace warplight
