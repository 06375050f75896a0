// The lines at the head of an HTTP/1 message, as the terms of erlang:decode_packet/3.
#pragma once

#include <string_view>

#include "core/builtin/result.hpp"

namespace clause {

class Heap;

enum class HttpStrings : std::uint8_t { lists, binaries };

/// http_request, http_response or http_error.
Result parse_http_start(Heap &heap, std::string_view packet, HttpStrings strings);

/// http_header, http_eoh or http_error.
Result parse_http_header(Heap &heap, std::string_view packet, HttpStrings strings);

}  // namespace clause
