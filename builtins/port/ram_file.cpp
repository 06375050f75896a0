// ram_file_drv: files in memory, for OTP's ram_file.
#include <algorithm>
#include <cstring>

#include "builtins/io/file.hpp"
#include "builtins/port/families.hpp"
#include "core/port/port.hpp"

namespace clause {
namespace {

/// A command is one of these bytes, then big-endian numbers of 32 bits, then any data.
enum class Command : std::uint8_t {
    open = 1,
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

/// An answer is a list that starts with one of these.
enum Answer : std::uint8_t { done, error, data, number };

Term make_done(Heap &heap) { return heap.list({Term::small(done)}); }

Term make_error(Heap &heap, Atom reason) {
    return heap.cons(Term::small(error), heap.make_string(reason.text()));
}

Term make_count(Heap &heap, std::int64_t count, Answer kind = number, Term rest = Term::nil()) {
    for (int shift = 0; shift < 32; shift += 8) rest = heap.cons(Term::small(count >> shift & 0xFF), rest);
    return heap.cons(Term::small(kind), rest);
}

class RamFile final : public DriverInstance {
  public:
    explicit RamFile(Port &port) : port_(port) {}

    /// ram_file sends each command as one binary.
    void output(const IoVector &command) override {
        Heap scratch;
        answered_bytes_ = 0;
        const ByteSpan bytes = command.chunks.size() == 1 ? command.chunks[0].bytes : ByteSpan();
        const Term answer = bytes.empty() ? make_error(scratch, "einval"_atom)
                                          : perform(scratch, Command(bytes[0]), bytes.subspan(1));
        port_.send_data(scratch, answer, answered_bytes_);
    }
    void stop() override { storage_ = {}; }

  private:
    static constexpr std::int64_t kReadable = 1;
    static constexpr std::int64_t kWritable = 2;
    /// Offsets travel as signed numbers of 32 bits.
    static constexpr std::int64_t kMaxSize = INT32_MAX;

    Term perform(Heap &heap, Command command, ByteSpan arguments);

    Term open(Heap &heap, ByteSpan arguments) {
        mode_ = take_number(arguments);
        size_ = position_ = 0;
        return store(0, arguments) ? make_count(heap, 0) : make_error(heap, "enomem"_atom);
    }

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

    bool reserve(std::int64_t needed) {
        if (needed > kMaxSize) return false;
        if (storage_ && std::cmp_less_equal(needed, storage_->capacity())) return true;
        auto larger = Counted<Blob>::adopt(Blob::create(std::clamp(2 * size_, needed, kMaxSize)));
        if (!larger) return false;
        if (storage_) std::memcpy(larger->data(), storage_->data(), size_);
        storage_ = std::move(larger);
        return true;
    }

    Term contents(Heap &heap, std::int64_t &offset, std::int64_t wanted) {
        if (offset < 0 || wanted < 0) return make_error(heap, "einval"_atom);
        const std::int64_t start = std::min(offset, size_);
        const std::int64_t count = std::min(wanted, size_ - start);
        const std::string_view text(reinterpret_cast<const char *>(storage_->data() + start), count);
        const Term bytes = port_.options.is_binary ? make_binary(heap, text) : heap.make_string(text);
        if (bytes.is_none()) return make_error(heap, "enomem"_atom);
        offset += count;
        charge_for_io(count);
        answered_bytes_ = count;
        return make_count(heap, count, data, bytes);
    }

    Term read(Heap &heap, std::int64_t &offset, std::int64_t wanted) {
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
        return make_done(heap);
    }

    Port &port_;
    Counted<Blob> storage_;  ///< Null until the file is open.
    std::int64_t size_ = 0;
    std::int64_t position_ = 0;
    std::int64_t mode_ = 0;
    std::size_t answered_bytes_ = 0;
};

Term RamFile::perform(Heap &heap, Command command, ByteSpan arguments) {
    if (!storage_ && command != Command::open) return make_error(heap, "einval"_atom);
    const bool has_offset = command == Command::read_at || command == Command::write_at;
    std::int64_t offset = has_offset ? take_number(arguments) : 0;
    switch (command) {
        case Command::open:
            return open(heap, arguments);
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
            return make_done(heap);
    }
    return make_error(heap, "einval"_atom);
}

class RamFileDriver final : public Driver {
  public:
    RamFileDriver() : Driver("ram_file_drv") {}
    Started start(Port &port, const std::string & /*command*/) override { return new RamFile(port); }
};

}  // namespace

void register_ram_file_driver() { register_driver(*new RamFileDriver); }

}  // namespace clause
