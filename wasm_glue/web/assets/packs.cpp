#include "wasm_glue/web/assets/packs.hpp"

#include <zlib.h>

#include <algorithm>
#include <deque>

#include "builtins/io/file.hpp"
#include "core/code/beam_file.hpp"
#include "core/code/compact_reader.hpp"
#include "core/host/host.hpp"
#include "core/interpreter/stack_trace.hpp"
#include "core/process/names.hpp"
#include "core/support/heap_sort.hpp"
#include "wasm_glue/web/assets/beam_columns.hpp"
#include "wasm_glue/web/assets/gate.hpp"
#include "wasm_glue/web/assets/outlines.hpp"

namespace clause {
namespace {

using Buffer = std::vector<std::uint8_t>;

/// No file or block comes near it, so more is damage and must not be allocated.
constexpr std::uint32_t kSizeLimit = 1 << 26;

std::size_t next_size(CompactReader &reader) { return reader.next_below(Tag::u, kSizeLimit); }
std::string_view next_text(CompactReader &reader) { return as_text(reader.bytes(next_size(reader))); }

struct Block {
    std::size_t packed_size;
    std::size_t columns_size;
    std::size_t files_size = 0;
    /// Until it is unpacked.
    Buffer packed = {};
    std::optional<Buffer> files = {};

    void unpack() {
        if (const std::optional<Buffer> columns = inflate_exactly(std::exchange(packed, {}), columns_size)) {
            files = join_columns(*columns, files_size);
        }
    }
};

class Pack final : public Asset {
  public:
    Pack(std::string_view name, std::uint32_t checksum) : Asset(std::string(name)), checksum_(checksum) {}

    std::deque<Block> blocks;

  private:
    /// The checksum also tells a pack of another version, or a server's page for unknown paths.
    bool accept(std::string_view bytes) override {
        if (crc32(0, as_bytes(bytes).data(), bytes.size()) != checksum_) return false;
        CompactReader reader(as_bytes(bytes));
        for (Block &block : blocks) {
            const std::span packed = reader.bytes(block.packed_size);
            block.packed.assign(packed.begin(), packed.end());
        }
        return !reader.failed();
    }

    std::uint32_t checksum_;
};

struct PackedFile {
    std::string_view path;
    Pack *pack;
    Block *block;
    std::size_t offset;
    std::size_t size;
    std::size_t lacking;

    std::optional<std::span<const std::uint8_t>> contents() const {
        if (!block->packed.empty()) block->unpack();
        if (!block->files) return std::nullopt;
        return std::span(*block->files).subspan(offset, size);
    }
    /// Of an outline.
    const PackedFile &filling() const { return this[1]; }
};

struct Library {
    /// The paths lie in it.
    Buffer directory;
    std::deque<Pack> packs;
    /// Sorted by their paths.
    std::vector<PackedFile> files;

    bool read_directory() {
        CompactReader reader(directory);
        while (!reader.at_end()) {
            const std::string_view name = next_text(reader);
            Pack &pack = packs.emplace_back(name, reader.next().value);
            for (std::size_t left = next_size(reader); left > 0 && !reader.failed(); --left)
                read_block(reader, pack);
        }
        heap_sort(files, {}, &PackedFile::path);
        return !reader.failed() && !packs.empty() && !files.empty() && files.back().lacking == 0;
    }

    void read_block(CompactReader &reader, Pack &pack) {
        Block &block = pack.blocks.emplace_back(Block{next_size(reader), next_size(reader)});
        for (std::size_t left = next_size(reader); left > 0 && !reader.failed(); --left) {
            files.push_back(
                {next_text(reader), &pack, &block, block.files_size, next_size(reader), next_size(reader)});
            block.files_size += files.back().size;
        }
    }

    const PackedFile *find(std::string_view path) const {
        const auto found = std::ranges::lower_bound(files, path, {}, &PackedFile::path);
        return found != files.end() && found->path == path ? &*found : nullptr;
    }
};

Library *library = nullptr;

/// Whether the running process reads a file only to load it on first use.
bool is_loading() {
    constexpr unsigned kDepth = 8;
    Heap arena;
    for (Term frames = current_stack_trace(arena, *machine.context, kDepth); frames.is_cons();
         frames = frames.tail()) {
        const Tuple frame(frames.head());
        if (frame[0] == "code"_atom && frame[1] == "ensure_prepare_loading"_atom) return true;
    }
    return false;
}

/// Programs must not see an outline. None runs before kernel has started its last supervisor.
bool will_do(const PackedFile &file) {
    return file.lacking == 0 || whereis("kernel_safe_sup"_atom).is_none() || is_loading();
}

std::optional<Buffer> read_filled(const PackedFile &outline) {
    const auto kept = outline.contents();
    const auto filling = outline.filling().contents();
    return kept && filling ? fill_outline(*kept, *filling) : std::nullopt;
}

std::optional<Buffer> read_file(std::string_view path) {
    const PackedFile &file = *library->find(path);
    if (!will_do(file)) return read_filled(file);
    return file.contents().transform([](auto bytes) { return Buffer(bytes.begin(), bytes.end()); });
}

const PackedFile *outline_of(Atom module) {
    const std::string ending = "/" + std::string(module.text()) + ".beam";
    for (const PackedFile &file : library->files) {
        if (file.lacking != 0 && file.path.ends_with(ending)) return &file;
    }
    return nullptr;
}

Asset *pack_with(Heap &heap, Term native_name) {
    const std::optional<Bytes> name = bytes_of(heap, native_name);
    if (!name) return nullptr;
    const Location location = locate(name_in(*name));
    const PackedFile *file = location.files == &host() ? nullptr : library->find(location.path);
    if (file == nullptr) return nullptr;
    return will_do(*file) ? file->pack : file->filling().pack;
}

}  // namespace

std::optional<Archive> open_packs(std::string_view boot_pack) {
    CompactReader reader(as_bytes(boot_pack));
    const auto checksum = std::uint32_t(reader.next().value);
    const std::size_t size = next_size(reader);
    std::optional<Buffer> directory = inflate_exactly(reader.bytes(next_size(reader)), size);
    if (!directory || crc32(0, directory->data(), directory->size()) != checksum) return std::nullopt;
    library = new Library{std::move(*directory), {}, {}};
    if (!library->read_directory() || !library->packs[0].receive(boot_pack.substr(reader.offset()))) {
        return std::nullopt;
    }

    Gate<pack_with, "eio", 2>::put_before("prim_file"_atom, "open_nif"_atom);
    Gate<pack_with, "eio", 1>::put_before("prim_file"_atom, "read_file_nif"_atom);
    std::vector<Archive::File> files;
    files.reserve(library->files.size());
    for (const PackedFile &file : library->files) {
        if (!file.path.ends_with('+')) files.push_back({file.path, {}, file.size + file.lacking});
    }
    expect_outlines();
    return Archive(std::move(files), read_file);
}

Asset *pack_with_filling(Atom module) {
    const PackedFile *outline = outline_of(module);
    return outline == nullptr ? nullptr : outline->filling().pack;
}

std::optional<Buffer> read_outlined_module(Atom module) {
    const PackedFile *outline = outline_of(module);
    return outline == nullptr ? std::nullopt : read_filled(*outline);
}

}  // namespace clause
