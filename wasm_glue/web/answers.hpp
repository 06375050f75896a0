// Turns what the imports answer into the core's types.
#pragma once

#include <string>

#include "wasm_glue/web/imports.hpp"

namespace clause::js {

inline Outcome outcome_of(Answer answer) { return std::int64_t(answer); }
inline HostError error_of(Answer answer) { return outcome_of(answer).error(); }

inline HostError append_offered(Offer offer, std::string &bytes) {
    if (offer < 0) return error_of(offer);
    const size_t start = bytes.size();
    bytes.resize_and_overwrite(start + size_t(offer), [start](char *data, size_t size) {
        take_bytes(data + start);
        return size;
    });
    return HostError::none;
}

/// For the imports that cannot fail.
inline std::string take_offered(Offer offer) {
    std::string bytes;
    append_offered(offer, bytes);
    return bytes;
}

}  // namespace clause::js
