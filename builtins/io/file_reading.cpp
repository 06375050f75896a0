// prim_file's reading. A read goes on until it has all that was asked for or the file ends, in portions,
// and parks while a stream has nothing.
#include <algorithm>
#include <cstring>

#include "builtins/io/blocking.hpp"
#include "builtins/io/tables.hpp"
#include "core/memory/budget.hpp"
#include "core/port/io_vector.hpp"

namespace clause {
namespace {

constexpr std::int64_t kPortionBytes = 1 << 20;
constexpr std::int64_t kStreamBytes = 1 << 14;
constexpr std::int64_t kMostBytes = Bitstring::kMaxBits / 8;

/// A read under way. Its buffer is a binary that only the reader knows of, and that grows as it fills.
struct Reading final : TrapState {
    enum class Purpose : std::uint8_t { part, whole_file, indirect };

    Reading(Purpose purpose, std::int64_t offset, std::int64_t wanted)
        : purpose(purpose), offset(offset), wanted(wanted) {}

    Purpose purpose;
    std::int64_t offset;  ///< Of the start, or FileSystem::kAtPosition.
    std::int64_t wanted;
    std::int64_t filled = 0;
};

std::uint8_t *data_of(Bitstring buffer) { return const_cast<std::uint8_t *>(buffer.bits().data); }
std::int64_t capacity_of(Bitstring buffer) { return std::int64_t(buffer.bit_size() / 8); }

/// None if it would bring about a shortage. The reader may be the file server, which the system cannot lose.
Term allocate_buffer(Heap &heap, std::int64_t bytes) {
    const bool has_room = budget::is_modest(bytes) || bytes + budget::margin() <= budget::available();
    return has_room ? try_allocate_bitstring(heap, bytes * 8).term : Term::none();
}

/// The filled part, which keeps the buffer alive only if it is most of it.
Term contents_of(Heap &heap, Bitstring buffer, std::int64_t filled) {
    if (filled == capacity_of(buffer)) return buffer;
    if (filled > capacity_of(buffer) / 2) return make_sub_bitstring(heap, buffer, 0, filled * 8);
    return make_binary(heap, {data_of(buffer), std::size_t(filled)});
}

Result finish(Heap &heap, const Reading &reading, File &file, Term buffer, HostError error) {
    if (reading.purpose == Reading::Purpose::whole_file) file.close();
    if (error != HostError::none) return make_reply(heap, error);
    const bool is_end = reading.filled == 0 && reading.purpose != Reading::Purpose::whole_file;
    const Term data = is_end ? "eof"_atom : TRY(contents_of(heap, Bitstring(buffer), reading.filled));
    if (reading.purpose == Reading::Purpose::whole_file) {
        if (Blob *blob = blob_of(Bitstring(data))) blob->set_holds_file();
    } else if (reading.purpose == Reading::Purpose::indirect) {
        return make_ok(heap, heap.tuple(Term::small(reading.wanted), Term::small(reading.offset), data));
    }
    return is_end ? data : make_ok(heap, data);
}

Result fill(Context &context, Term handle, Bitstring buffer) {
    auto &reading = context.trap_state<Reading>();
    File &file = *File::from(handle);
    const std::int64_t portion_end = reading.filled + kPortionBytes;
    HostError error = file.is_open() ? HostError::none : HostError::einval;
    while (reading.filled < reading.wanted && error == HostError::none) {
        if (reading.filled >= portion_end && !is_in_pool()) return trap<fill>(context, handle, buffer);
        if (reading.filled == capacity_of(buffer)) {
            const std::int64_t capacity = std::min(reading.wanted, 2 * reading.filled);
            const Term larger = allocate_buffer(context.heap, capacity);
            if (larger.is_none()) return finish(context.heap, reading, file, buffer, HostError::enomem);
            std::memcpy(data_of(Bitstring(larger)), data_of(buffer), reading.filled);
            buffer = Bitstring(larger);
        }
        const std::size_t room = std::min(capacity_of(buffer) - reading.filled, kPortionBytes);
        const bool is_sequential = reading.offset == FileSystem::kAtPosition;
        const Outcome count = file.files().read(file.descriptor(), {data_of(buffer) + reading.filled, room},
                                                reading.offset + (is_sequential ? 0 : reading.filled));
        if (count.error() == HostError::eagain && !is_in_pool()) {
            file.await_input();
            return park<fill>(context, handle, buffer);
        }
        error = count.error();
        if (count.value() <= 0) break;
        reading.filled += count.value();
        charge_for_io(count.value());
    }
    return finish(context.heap, reading, file, buffer, error);
}

Result begin(Context &context, Term handle, Reading *reading, std::int64_t first_capacity) {
    context.set_trap_state(reading);
    const Term buffer = allocate_buffer(context.heap, std::min(reading->wanted, first_capacity));
    const Result result = buffer.is_none()
                              ? finish(context.heap, *reading, *File::from(handle), buffer, HostError::enomem)
                              : fill(context, handle, Bitstring(buffer));
    // Only a builtin that traps or fails has its state dropped for it, and a comparison would take this for
    // its own.
    if (!result.failed()) context.set_trap_state(nullptr);
    return result;
}

Result read_part(Context &context, Term handle, std::int64_t offset, Integer size) {
    if (File::from(handle) == nullptr) return badarg();
    const std::int64_t wanted = to_int64(size).value_or(-1);
    if (wanted < 0) return make_reply(context.heap, HostError::einval);
    if (wanted > kMostBytes) return make_reply(context.heap, HostError::enomem);
    return begin(context, handle, new Reading(Reading::Purpose::part, offset, wanted), kPortionBytes);
}

Result read_next(Context &context, Term handle, Integer size) {
    return read_part(context, handle, FileSystem::kAtPosition, size);
}

bool is_offset(std::int64_t offset) { return offset >= 0 && offset <= INT64_MAX - kMostBytes; }

Result read_at(Context &context, Term handle, Integer offset, Integer size) {
    const std::int64_t start = to_int64(offset).value_or(-1);
    if (!is_offset(start)) return make_reply(context.heap, HostError::einval);
    return read_part(context, handle, start, size);
}

/// Reads <<Size:32, Pointer:32>> at `offset`, and then what that points to.
Result read_indirect(Context &context, Term handle, Int64 offset, Int64 most) {
    const File *file = File::from(handle);
    if (file == nullptr) return badarg();
    if (!file->is_open() || offset.value < 0) return make_reply(context.heap, HostError::einval);
    std::uint32_t header[2];
    const Outcome count = file->files().read(
        file->descriptor(), {reinterpret_cast<std::uint8_t *>(header), sizeof header}, offset.value);
    if (count.failed()) return make_reply(context.heap, count.error());
    if (count.value() != sizeof header) return "eof"_atom;
    const std::int64_t size = std::byteswap(header[0]);
    if (size > most.value) return "eof"_atom;
    return begin(context, handle, new Reading(Reading::Purpose::indirect, std::byteswap(header[1]), size),
                 kPortionBytes);
}

Result read_to_end(Context &context, Term handle) {
    File &file = *File::from(handle);
    const std::int64_t size = file.size_at_opening();
    if (file.type() == FileType::directory || size >= kMostBytes) {
        file.close();
        return make_reply(context.heap, size >= kMostBytes ? HostError::enomem : HostError::eisdir);
    }
    // The size is only a hint: streams and the files of /proc have none. One byte more shows the end.
    return begin(context, handle,
                 new Reading(Reading::Purpose::whole_file, FileSystem::kAtPosition, kMostBytes),
                 size > 0 ? size + 1 : kStreamBytes);
}

/// In the pool it only opens a stream, and gives that.
Result read_whole_file(Context &context, const Path &path) {
    const Outcome opened = path.files->open(path.name(), open_flags::kRead);
    if (opened.failed()) return make_reply(context.heap, opened.error());
    const Term handle =
        File::adopt(context.heap, *path.files, Descriptor(opened.value()), caller_of(context));
    if (!is_in_pool()) return read_to_end(context, handle);
    File &file = *File::from(handle);
    const Lock lock(file.in_use);
    return file.is_regular() ? read_to_end(context, handle) : handle;
}

Result read_if_stream(Context &context, const Term *result) {
    return File::from(*result) != nullptr ? read_to_end(context, *result) : *result;
}

}  // namespace

BuiltinTable file_read_builtins() {
    static constexpr BuiltinEntry kTable[] = {
        blocking_nif<read_next, Streams::park>("read_nif"),
        blocking_nif<read_at, Streams::park>("pread_nif"),
        blocking_nif<read_indirect, Streams::park>("ipread_s32bu_p32bu_nif"),
        blocking_nif<read_whole_file, Streams::may_block, read_if_stream>("read_file_nif"),
    };
    return kTable;
}

}  // namespace clause
