#include "posix/embedded_library.hpp"

#pragma clang diagnostic ignored "-Wc23-extensions"

namespace clause {

namespace {

const uint8_t kLibrary[] = {
#embed "library.pack"
};

}  // namespace

std::span<const uint8_t> embedded_library() { return kLibrary; }

}  // namespace clause
