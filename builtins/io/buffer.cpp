// prim_buffer: a queue of bytes, behind read-ahead and delayed writes.
#include <algorithm>
#include <utility>

#include "builtins/io/tables.hpp"
#include "core/builtin/builtin.hpp"
#include "core/memory/scratch_array.hpp"

namespace clause {
namespace {

/// Its users exclude each other by `is_locked`, or by having one owner.
class Buffer final : public ResourceOf<Buffer> {
  public:
    std::span<const std::uint8_t> bytes() const { return storage_.items().subspan(start_, end_ - start_); }
    bool holds(std::int64_t count) const { return count >= 0 && count <= std::ssize(bytes()); }

    /// False if there is no memory.
    bool append(std::span<const std::uint8_t> more) {
        if (more.size() > storage_.items().size() - end_ && !make_room(more.size())) return false;
        std::ranges::copy(more, storage_.data() + end_);
        end_ += more.size();
        return true;
    }
    void skip(std::size_t count) { start_ += count; }

    Atomic<bool> is_locked;

  private:
    /// Moves the bytes to the front, of larger storage unless as many have been skipped as are left.
    bool make_room(std::size_t count) {
        const std::span<const std::uint8_t> kept = bytes();
        if (start_ >= kept.size() && count <= storage_.items().size() - kept.size()) {
            std::ranges::copy(kept, storage_.data());
        } else {
            ScratchArray<std::uint8_t> larger(2 * std::uint64_t{kept.size()} + count);
            if (!larger) return false;
            std::ranges::copy(kept, larger.data());
            storage_ = std::move(larger);
        }
        start_ = 0;
        end_ = kept.size();
        return true;
    }

    ScratchArray<std::uint8_t> storage_;
    std::size_t start_ = 0;
    std::size_t end_ = 0;
};

void charge_for_bytes(std::size_t count) { charge_reductions(count / 256); }

Term create(Heap &heap) { return heap.adopt_resource(*new Buffer); }

Term size(Buffer &buffer) { return Term::small(std::ssize(buffer.bytes())); }

Result append(Heap &heap, Buffer &buffer, Term iovec) {
    for (; iovec.is_cons(); iovec = iovec.tail()) {
        const std::optional<Bytes> bytes = bytes_of(heap, iovec.head());
        if (!bytes) return badarg();
        if (!buffer.append(*bytes)) return out_of_memory();
        charge_for_bytes(bytes->size());
    }
    return iovec.is_nil() ? "ok"_atom : badarg();
}

Result skip(Buffer &buffer, std::int64_t count) {
    if (!buffer.holds(count)) return badarg();
    buffer.skip(count);
    return "ok"_atom;
}

Result take(Heap &heap, Buffer &buffer, std::int64_t count) {
    if (!buffer.holds(count)) return badarg();
    const Term taken = TRY(make_binary(heap, buffer.bytes().first(count)));
    buffer.skip(count);
    charge_for_bytes(count);
    return taken;
}

Result take_iovec(Heap &heap, Buffer &buffer, std::int64_t count) {
    return heap.cons(TRY(take(heap, buffer, count)), Term::nil());
}

Result find_byte(Heap &heap, Buffer &buffer, std::int64_t byte) {
    if (!std::in_range<std::uint8_t>(byte)) return badarg();
    const std::string_view text(reinterpret_cast<const char *>(buffer.bytes().data()), buffer.bytes().size());
    const std::size_t index = text.find(char(byte));
    if (index == std::string_view::npos) return "not_found"_atom;
    return heap.tuple("ok"_atom, Term::small(std::int64_t(index)));
}

Atom try_lock(Buffer &buffer) { return buffer.is_locked.exchange(true) ? "busy"_atom : "acquired"_atom; }

Result unlock(Buffer &buffer) {
    return buffer.is_locked.exchange(false) ? "ok"_atom : Result::error("lock_order_violation"_atom);
}

}  // namespace

// The bytes are contiguous, so read/2 and read_iovec/2 are replaced, and with them the NIFs that they use.
BuiltinTable buffer_builtins() {
    static constexpr BuiltinEntry kTable[] = {
        nif<create>("prim_buffer", "new"),
        nif<size>("prim_buffer", "size"),
        nif<append>("prim_buffer", "write"),
        nif<skip>("prim_buffer", "skip"),
        nif<take>("prim_buffer", "read"),
        nif<take_iovec>("prim_buffer", "read_iovec"),
        nif<find_byte>("prim_buffer", "find_byte_index"),
        nif<try_lock>("prim_buffer", "try_lock"),
        nif<unlock>("prim_buffer", "unlock"),
    };
    return kTable;
}

}  // namespace clause
