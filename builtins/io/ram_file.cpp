// Files in memory. OTP's ram_file talks to a port driver through three private functions, which are
// replaced here; the file is a resource, and the commands are the driver's.
#include <algorithm>
#include <cstring>

#include "builtins/io/file.hpp"
#include "builtins/io/tables.hpp"
#include "core/bits/iodata.hpp"

namespace clause {
namespace {

using ByteSpan = std::span<const std::uint8_t>;

/// A command is one of these bytes, then big-endian numbers of 32 bits, then any data.
enum class Command : std::uint8_t {
    read = 2,
    seek = 3,
    write = 4,
    sync = 9,
    truncate = 14,
    read_at = 17,
    write_at = 18,
    sync_data = 19,
    get = 30,
    size = 37,
    advise = 38,
    allocate = 39,
};

/// Removes a number from the front of `arguments`.
std::int64_t take_number(ByteSpan &arguments) {
    const std::size_t length = std::min<std::size_t>(arguments.size(), 4);
    std::uint32_t number = 0;
    for (const std::uint8_t byte : arguments.first(length)) number = number << 8 | byte;
    arguments = arguments.subspan(length);
    return std::int32_t(number);
}

Term make_error(Heap &heap, Atom reason) { return heap.tuple("error"_atom, reason); }

Term make_count(Heap &heap, std::int64_t count) { return make_ok(heap, Term::small(count)); }

class RamFile final : public ResourceOf<RamFile> {
  public:
    static constexpr std::int64_t kReadable = 1;
    static constexpr std::int64_t kWritable = 2;

    RamFile(std::size_t expected_size, std::int64_t mode, bool gives_binaries)
        : ResourceOf(expected_size), mode_(mode), gives_binaries_(gives_binaries) {}

    /// Writes whatever the mode, and fills any gap with zeros. False if there is no room.
    bool store(std::int64_t offset, ByteSpan bytes) {
        const std::int64_t end = offset + std::ssize(bytes);
        if (!reserve(end)) return false;
        if (offset > size_) std::memset(storage_->data() + size_, 0, offset - size_);
        std::ranges::copy(bytes, storage_->data() + offset);
        size_ = std::max(size_, end);
        charge_for_io(bytes.size());
        return true;
    }

    Term perform(Heap &heap, Command command, ByteSpan arguments);

    void close() {
        const Lock lock(mutex_);
        if (storage_ != nullptr) std::exchange(storage_, nullptr)->release();
    }

  private:
    /// Offsets travel as signed numbers of 32 bits.
    static constexpr std::int64_t kMaxSize = INT32_MAX;

    ~RamFile() override { close(); }

    bool reserve(std::int64_t needed) {
        if (needed > kMaxSize) return false;
        if (storage_ != nullptr && std::cmp_less_equal(needed, storage_->capacity())) return true;
        Blob *larger = Blob::create(std::clamp(2 * size_, needed, kMaxSize));
        if (larger == nullptr) return false;
        if (storage_ != nullptr) {
            std::memcpy(larger->data(), storage_->data(), size_);
            storage_->release();
        }
        storage_ = larger;
        return true;
    }

    Term contents(Heap &heap, std::int64_t &offset, std::int64_t wanted) const {
        if (offset < 0 || wanted < 0) return make_error(heap, "einval"_atom);
        const std::int64_t start = std::min(offset, size_);
        const std::int64_t count = std::min(wanted, size_ - start);
        const std::string_view text(reinterpret_cast<const char *>(storage_->data() + start), count);
        const Term data = gives_binaries_ ? make_binary(heap, text) : heap.make_string(text);
        if (data.is_none()) return make_error(heap, "enomem"_atom);
        offset += count;
        charge_for_io(count);
        return make_ok(heap, heap.tuple(Term::small(count), data));
    }

    Term read(Heap &heap, std::int64_t &offset, std::int64_t wanted) const {
        return (mode_ & kReadable) != 0 ? contents(heap, offset, wanted) : make_error(heap, "ebadf"_atom);
    }

    Term write(Heap &heap, std::int64_t &offset, ByteSpan bytes) {
        if ((mode_ & kWritable) == 0) return make_error(heap, "ebadf"_atom);
        if (offset < 0) return make_error(heap, "einval"_atom);
        if (!store(offset, bytes)) return make_error(heap, "enomem"_atom);
        offset += std::ssize(bytes);
        return make_count(heap, std::ssize(bytes));
    }

    Term seek(Heap &heap, ByteSpan arguments) {
        std::int64_t target = take_number(arguments);
        const std::int64_t origin = take_number(arguments);
        if (origin != 0) target += origin == 1 ? position_ : size_;
        if (target < 0 || target > kMaxSize) return make_error(heap, "einval"_atom);
        position_ = target;
        return make_count(heap, target);
    }

    Term truncate(Heap &heap) {
        if ((mode_ & kWritable) == 0) return make_error(heap, "eacces"_atom);
        if (!store(position_, {})) return make_error(heap, "enomem"_atom);
        size_ = position_;
        return "ok"_atom;
    }

    Mutex mutex_;
    Blob *storage_ = nullptr;  ///< Null once the file is closed.
    std::int64_t size_ = 0;
    std::int64_t position_ = 0;
    std::int64_t mode_;
    bool gives_binaries_;
};

Term RamFile::perform(Heap &heap, Command command, ByteSpan arguments) {
    const Lock lock(mutex_);
    if (storage_ == nullptr) return make_error(heap, "einval"_atom);
    const bool has_offset = command == Command::read_at || command == Command::write_at;
    std::int64_t offset = has_offset ? take_number(arguments) : 0;
    switch (command) {
        case Command::read:
            return read(heap, position_, take_number(arguments));
        case Command::read_at:
            return read(heap, offset, take_number(arguments));
        case Command::write:
            return write(heap, position_, arguments);
        case Command::write_at:
            return write(heap, offset, arguments);
        case Command::seek:
            return seek(heap, arguments);
        case Command::truncate:
            return truncate(heap);
        case Command::get:
            return contents(heap, offset, size_);
        case Command::size:
            return make_count(heap, size_);
        case Command::sync:
        case Command::sync_data:
        case Command::advise:
        case Command::allocate:
            return "ok"_atom;
    }
    return make_error(heap, "einval"_atom);
}

/// `binary` is the only port option that ram_file passes.
Term open_file(Heap &heap, MaybeIoData bytes, std::int64_t mode, Term port_options) {
    if (!bytes) return make_error(heap, "badarg"_atom);
    auto *file = new RamFile(bytes->size(), mode, !port_options.is_nil());
    const Term handle = heap.adopt_resource(*file);
    return file->store(0, *bytes) ? make_ok(heap, handle) : make_error(heap, "enomem"_atom);
}

Term call(Heap &heap, RamFile &file, MaybeIoData bytes) {
    if (!bytes || bytes->empty()) return make_error(heap, "badarg"_atom);
    return file.perform(heap, Command(bytes->front()), bytes->subspan(1));
}

Atom close_file(RamFile &file) {
    file.close();
    return "ok"_atom;
}

}  // namespace

BuiltinTable ram_file_builtins() {
    static constexpr BuiltinEntry kTable[] = {
        nif<open_file>("ram_file", "ll_open"),
        nif<call>("ram_file", "call_port"),
        nif<close_file>("ram_file", "ll_close"),
    };
    return kTable;
}

}  // namespace clause
