// The program's environment variables: a copy of the host's, which changes do not reach.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace clause {

struct EnvironmentVariable {
    std::string name;
    std::string value;
};

std::optional<std::string> get_environment(std::string_view name);
void set_environment(std::string_view name, std::string_view value);
void unset_environment(std::string_view name);
std::vector<EnvironmentVariable> whole_environment();

}  // namespace clause
