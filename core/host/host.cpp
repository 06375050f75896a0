#include "core/host/host.hpp"

namespace clause {

const char *name_of(HostError error) {
#define CLAUSE_NAME(name, posix_name) #name,
    static constexpr const char *kNames[] = {"ok", CLAUSE_HOST_ERRORS(CLAUSE_NAME)};
#undef CLAUSE_NAME
    return std::size_t(error) < std::size(kNames) ? kNames[std::size_t(error)] : "unknown";
}

const SystemDescription &system_description() {
    static const SystemDescription description = host().describe_system();
    return description;
}

HostError Host::print(Descriptor stream, std::string_view text) {
    return write_all(stream, {reinterpret_cast<const std::uint8_t *>(text.data()), text.size()}, kAtPosition);
}

HostError FileSystem::write_all(Descriptor file, std::span<const std::uint8_t> bytes, std::int64_t offset) {
    while (!bytes.empty()) {
        const Outcome written = write(file, bytes, offset);
        if (written.failed()) return written.error();
        bytes = bytes.subspan(written.value());
        if (offset != kAtPosition) offset += written.value();
    }
    return HostError::none;
}

}  // namespace clause
