// The release of OTP whose runtime Clause stands in for.
#pragma once

#include <string_view>

namespace clause {

inline constexpr int kOtpRelease = 29;
inline constexpr std::string_view kErtsVersion = "17.0.1";

}  // namespace clause
