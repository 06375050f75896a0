#include "core/code/prepared_ahead.hpp"

#include <algorithm>

#include "core/boot/emulator_flags.hpp"
#include "core/code/compact_reader.hpp"
#include "core/interpreter/compiled_entry.hpp"

namespace clause {
namespace {

struct Prepared {
    /// It tells an outline from its module.
    std::uint32_t checksum;
    std::unique_ptr<Module> module;
};

[[clang::no_destroy]] constinit std::vector<Prepared> kept;

std::uint32_t checksum_of(const BeamFile &file) {
    CompactReader seal(file.chunk("Seal").value_or(BeamFile::Chunk()));
    seal.bytes(sizeof(Module::md5));
    return seal.u32();
}

}  // namespace

void keep_prepared(const BeamFile &file, std::unique_ptr<Module> module) {
    kept.push_back({checksum_of(file), std::move(module)});
}

std::unique_ptr<Module> take_prepared(const BeamFile &file) {
    if (kept.empty() || !file.is_sealed() || !has_compiler() || !emulator_flags.uses_accelerators)
        return nullptr;
    const std::uint32_t checksum = checksum_of(file);
    for (Prepared &each : kept) {
        if (each.checksum == checksum && each.module != nullptr && each.module->md5 == file.md5())
            return std::move(each.module);
    }
    return nullptr;
}

}  // namespace clause
