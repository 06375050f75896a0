#include "core/host/environment.hpp"

#include "core/host/host.hpp"
#include "core/support/target.hpp"
#include "core/support/text.hpp"

namespace clause {
namespace {

Mutex environment_mutex;

std::vector<EnvironmentVariable> read_host_environment() {
    std::vector<EnvironmentVariable> found;
    const std::string block = host().environment();
    for (std::string_view entry : split(block, '\0')) {
        const std::size_t equals = entry.find('=');
        if (equals == std::string_view::npos) continue;
        found.push_back({std::string(entry.substr(0, equals)), std::string(entry.substr(equals + 1))});
    }
    return found;
}

std::vector<EnvironmentVariable> &variables() {
    static std::vector<EnvironmentVariable> all = read_host_environment();
    return all;
}

EnvironmentVariable *find_variable(std::string_view name) {
    for (EnvironmentVariable &variable : variables()) {
        if (variable.name == name) return &variable;
    }
    return nullptr;
}

}  // namespace

std::optional<std::string> get_environment(std::string_view name) {
    const Lock lock(environment_mutex);
    const EnvironmentVariable *variable = find_variable(name);
    if (variable == nullptr) return std::nullopt;
    return variable->value;
}

void set_environment(std::string_view name, std::string_view value) {
    const Lock lock(environment_mutex);
    if (EnvironmentVariable *variable = find_variable(name)) {
        variable->value = value;
    } else {
        variables().push_back({std::string(name), std::string(value)});
    }
}

void unset_environment(std::string_view name) {
    const Lock lock(environment_mutex);
    std::erase_if(variables(), [&](const EnvironmentVariable &variable) { return variable.name == name; });
}

std::vector<EnvironmentVariable> whole_environment() {
    const Lock lock(environment_mutex);
    return variables();
}

}  // namespace clause
