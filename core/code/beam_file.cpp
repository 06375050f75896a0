#include "core/code/beam_file.hpp"

#include <md5.h>
#include <zlib.h>

#include <algorithm>

#include "core/code/compact_reader.hpp"

namespace clause {
namespace {

constexpr std::size_t kNameBytes = 4;

struct NamedChunk {
    std::string_view name;
    BeamFile::Chunk contents;
};

NamedChunk read_chunk(CompactReader &reader) {
    const std::string_view name = as_text(reader.bytes(kNameBytes));
    const BeamFile::Chunk contents = reader.bytes(reader.u32());
    reader.bytes(std::min(-contents.size() % 4, reader.remaining()));
    return {name, contents};
}

void add_lambdas(MD5_CTX &state, BeamFile::Chunk table) {
    constexpr std::uint8_t kBlank[4] = {};
    CompactReader reader(table);
    const auto add = [&](std::size_t count) {
        const std::span<const std::uint8_t> bytes = reader.bytes(std::min(count, reader.remaining()));
        MD5Update(&state, bytes.data(), bytes.size());
    };
    add(sizeof(std::uint32_t));
    while (reader.remaining() >= BeamFile::kLambdaBytes) {
        add(BeamFile::kLambdaBytes - sizeof kBlank);
        reader.bytes(sizeof kBlank);
        MD5Update(&state, kBlank, sizeof kBlank);
    }
    add(reader.remaining());
}

/// The digits, least significant first, of a first attribute {vsn, [N]} whose N is about as long as an MD5.
BeamFile::Chunk generated_version(BeamFile::Chunk attributes) {
    using namespace std::literals;
    constexpr std::string_view kBefore = "vsnl\0\0\0\1n"sv;
    constexpr std::size_t kLatestStart = 11;  // Which depends on how atoms are encoded.
    const std::size_t start = as_text(attributes).find(kBefore);
    if (start > kLatestStart) return {};
    CompactReader reader(attributes.subspan(start + kBefore.size()));
    const std::size_t size = reader.byte();
    reader.byte();  // The sign.
    return size == MD5_DIGEST_LENGTH || size == MD5_DIGEST_LENGTH - 1 ? reader.bytes(size)
                                                                      : BeamFile::Chunk();
}

}  // namespace

std::optional<BeamFile> BeamFile::open(std::span<const std::uint8_t> bytes) {
    CompactReader file(bytes);
    const NamedChunk form = read_chunk(file);
    if (form.name != "FOR1" || !as_text(form.contents).starts_with("BEAM")) return std::nullopt;
    const std::span<const std::uint8_t> chunks = form.contents.subspan(kNameBytes);
    CompactReader reader(chunks);
    while (!reader.at_end()) read_chunk(reader);
    if (reader.failed()) return std::nullopt;
    BeamFile beam(chunks);
    beam.check_seal();
    return beam;
}

void BeamFile::check_seal() {
    constexpr std::size_t kChunkHeaderBytes = 8;
    const std::optional<Chunk> seal = chunk("Seal");
    if (!seal || std::to_address(seal->end()) != std::to_address(chunks_.end())) return;
    CompactReader reader(*seal);
    const Chunk md5 = reader.bytes(MD5_DIGEST_LENGTH);
    const std::size_t covered = chunks_.size() - seal->size() - kChunkHeaderBytes;
    if (reader.u32() == crc32_z(0, chunks_.data(), covered) && !reader.failed()) sealed_md5_ = md5;
}

std::optional<BeamFile::Chunk> BeamFile::chunk(std::string_view name) const {
    for (CompactReader reader(chunks_); !reader.at_end();) {
        const NamedChunk found = read_chunk(reader);
        if (found.name == name) return found.contents;
    }
    return std::nullopt;
}

std::array<std::uint8_t, 16> BeamFile::md5() const {
    std::array<std::uint8_t, 16> digest{};
    std::ranges::copy(sealed_md5_, digest.begin());
    if (is_sealed()) return digest;
    MD5_CTX state;
    MD5Init(&state);
    for (const std::string_view name :
         {"Atom", "AtU8", "Code", "StrT", "ImpT", "ExpT", "FunT", "LitT", "Meta", "Recs", "DbgB"}) {
        const std::optional<Chunk> contents = chunk(name);
        if (!contents) continue;
        if (name == "FunT") {
            add_lambdas(state, *contents);
        } else {
            MD5Update(&state, contents->data(), contents->size());
        }
    }
    MD5Final(digest.data(), &state);
    return digest;
}

bool BeamFile::belies(const std::array<std::uint8_t, 16> &md5) const {
    constexpr unsigned kBitsNotInFuns = 32 - 27;
    // OTP 28 leaves this chunk out of the MD5, and OTP 29 does not.
    if (chunk("DbgB")) return false;
    const Chunk version = generated_version(chunk("Attr").value_or(Chunk()));
    if (!version.empty() && std::equal(version.begin(), version.end(), md5.rbegin())) return false;
    CompactReader lambdas(chunk("FunT").value_or(Chunk()));
    lambdas.bytes(kLambdaBytes);  // The count, and all of the first but its end.
    const std::uint32_t mark = lambdas.u32();
    return lambdas.failed() ? !version.empty() : mark != CompactReader(md5).u32() >> kBitsNotInFuns;
}

}  // namespace clause
