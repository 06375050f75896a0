// What a WASI runtime tells, without running, to whoever appends an image to it.
#pragma once

#include "core/compiler/runtime_layout.hpp"

namespace clause {

/// The runtime exports its address by this name.
inline constexpr std::string_view kDescriptionExport = "clause_description";

/// `Address` is a pointer in the runtime, and 32 bits for who reads it.
template <class Address>
struct RuntimeDescription {
    /// Raised when the image, the list of runtime functions or the conventions of compiled code change.
    static constexpr std::uint32_t kVersion = 1;

    std::uint32_t version = kVersion;
    RuntimeLayout layout{};
    Address machine;
    Address image;
    Address functions;  ///< kRuntimeFunctions.
};

}  // namespace clause
