// Packs the fields of a PER encoding. Only modules from old versions of asn1ct call for it: they describe
// each field by an instruction, which is a code, its counts, and then its bytes.
#include <algorithm>
#include <cstring>

#include "builtins/asn1/ber.hpp"
#include "core/bits/iodata.hpp"

namespace clause::asn1 {
namespace {

/// It runs twice: to count the bits, and then to write them over zeros.
class Packer {
  public:
    Packer(Bytes program, std::uint8_t *output) : rest_(program), output_(output) {}

    /// The bits in all; empty if the program is faulty.
    std::optional<std::uint64_t> run() {
        while (is_sound_ && !rest_.empty()) follow(count(1));
        return is_sound_ ? std::optional(position_) : std::nullopt;
    }

  private:
    using ByteSpan = std::span<const std::uint8_t>;

    ByteSpan take(std::size_t size) {
        is_sound_ = is_sound_ && size <= rest_.size();
        const ByteSpan taken = rest_.first(is_sound_ ? size : 0);
        rest_ = rest_.subspan(taken.size());
        return taken;
    }
    std::size_t count(std::size_t width) {
        std::size_t value = 0;
        for (const std::uint8_t byte : take(width)) value = value << 8 | byte;
        return value;
    }
    void align() { position_ += -position_ % 8; }
    /// A field of `size` bits, cut from the start of `bytes` or filled up with zeros.
    void put(ByteSpan bytes, std::uint64_t size) {
        if (output_ != nullptr)
            copy_bits(output_, position_, {bytes.data(), 0, std::min(size, Word{bytes.size()} * 8)});
        position_ += size;
    }
    void put_number(std::size_t value, std::uint64_t size) {
        const std::uint64_t kept = std::min<std::uint64_t>(size, 8);
        const std::uint8_t bits = value << (8 - kept);
        position_ += size - kept;
        put({&bits, 1}, kept);
    }
    /// As put, from a byte for each bit.
    void put_spread(ByteSpan bits, std::uint64_t size) {
        const std::uint64_t end = position_ + size;
        for (const std::uint8_t bit : bits.first(std::min<std::uint64_t>(size, bits.size()))) {
            is_sound_ = is_sound_ && bit <= 1;
            put_number(bit, 1);
        }
        position_ = end;
    }
    void follow(std::size_t code);

    ByteSpan rest_;
    std::uint8_t *output_;
    std::uint64_t position_ = 0;
    bool is_sound_ = true;
};

void Packer::follow(std::size_t code) {
    // The last digit of a code tells which of its counts take two bytes.
    const std::size_t variant = code % 10;
    if (code <= 1) {
        put_number(code, 1);
    } else if (code == 2) {
        align();
    } else if (code == 10) {
        const std::size_t size = count(1);
        put_number(count(1), size);
    } else if (code == 20 || code == 21) {
        const ByteSpan bytes = take(count(1 + variant));
        align();
        put(bytes, Word{bytes.size()} * 8);
    } else if (code == 30 || code == 31) {
        const std::size_t unused = count(1);
        const ByteSpan bytes = take(count(1 + variant));
        is_sound_ = is_sound_ && unused <= bytes.size() * 8;
        if (is_sound_) put(bytes, Word{bytes.size()} * 8 - unused);
    } else if (code >= 40 && code <= 43) {
        const std::size_t size = count(1 + variant / 2);
        put_spread(take(count(1 + variant % 2)), size);
    } else if (code >= 45 && code <= 47) {
        const std::size_t size = count(code == 45 ? 1 : 2);
        put(take(count(code == 47 ? 2 : 1)), size);
    } else {
        is_sound_ = false;
    }
}

Result complete(Heap &heap, IoData program) {
    if (program.empty()) return program.term;
    charge_reductions(program.size() / WorkBudget::kUnitsPerReduction);
    const std::optional<std::uint64_t> bits = Packer(program, nullptr).run();
    if (!bits) return heap.tuple("error"_atom, Term::small('1'));
    // A complete encoding is never empty.
    const std::uint64_t size = std::max<std::uint64_t>((*bits + 7) / 8, 1);
    const NewBitstring output = allocate_bitstring(heap, size * 8);
    TRY(output.term);
    std::memset(output.data, 0, size);
    Packer(program, output.data).run();
    return output.term;
}

}  // namespace

BuiltinTable per_builtins() {
    static constexpr BuiltinEntry kEntries[] = {nif<complete>("asn1rt_nif", "encode_per_complete")};
    return kEntries;
}

}  // namespace clause::asn1
