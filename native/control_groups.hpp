// The memory limits of Linux's control groups, as containers and systemd set them.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace clause {

/// The lowest limit of the groups in `membership`, which is the text of /proc/self/cgroup, and of those above
/// them. The hierarchies are mounted below `root`. UINT64_MAX if there is none.
std::uint64_t control_group_memory(std::string_view membership, const std::string &root);

}  // namespace clause
