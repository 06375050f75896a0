// MD5, CRC-32 and Adler-32 of iodata.
#include <md5.h>
#include <zlib.h>

#include <limits>

#include "builtins/binary/families.hpp"
#include "core/bits/match.hpp"
#include "core/bits/portions.hpp"

namespace clause {
namespace {

constexpr std::int64_t kMaxChecksum = std::numeric_limits<std::uint32_t>::max();

Term finish_md5(Heap &heap, MD5_CTX &md5) {
    std::uint8_t digest[MD5_DIGEST_LENGTH];
    MD5Final(digest, &md5);
    return make_binary(heap, digest);
}

/// Feeds iodata to one of the algorithms. Single bytes and unaligned binaries go through a buffer.
struct Summing {
    enum class Goal : std::uint8_t { crc32, adler32, md5_digest, md5_context };

    Goal goal{};
    std::uint32_t checksum = 0;
    MD5_CTX md5{};
    std::uint8_t buffer[64]{};
    unsigned buffered = 0;

    static constexpr std::uint64_t cost(std::uint64_t bits) { return bits / 32; }
    bool integer(Term byte) {
        if (buffered == sizeof buffer) flush();
        buffer[buffered++] = byte.small_value();
        return is_byte(byte);
    }
    bool bitstring(Bitstring leaf) {
        const BitSpan bits = leaf.bits();
        if (bits.size % 8 != 0) return false;
        if (bits.offset == 0) {
            flush();
            feed(bits.data, bits.size / 8);
            return true;
        }
        for (std::uint64_t start = 0; start < bits.size; start += 8) {
            integer(Term::small(std::int64_t(read_bits(bits.subspan(start, 8)))));
        }
        return true;
    }
    Result finish(Context &context, WalkEnd end, Term /*kept*/) {
        if (end != WalkEnd::finished) return badarg();
        flush();
        if (goal == Goal::md5_context) return freeze(context.heap, md5);
        return goal == Goal::md5_digest ? finish_md5(context.heap, md5) : Term::small(checksum);
    }

    void flush() {
        if (buffered != 0) feed(buffer, std::exchange(buffered, 0));
    }
    void feed(const std::uint8_t *bytes, std::size_t size) {
        if (goal == Goal::crc32) {
            checksum = crc32_z(checksum, bytes, size);
        } else if (goal == Goal::adler32) {
            checksum = adler32_z(checksum, bytes, size);
        } else {
            MD5Update(&md5, bytes, size);
        }
    }
};
using Goal = Summing::Goal;

MD5_CTX fresh_md5() {
    MD5_CTX md5{};
    MD5Init(&md5);
    return md5;
}

Result md5(Context &context, Term data) {
    return walk_in_portions(context, Summing{.goal = Goal::md5_digest, .md5 = fresh_md5()}, data);
}

Term md5_init(Heap &heap) { return freeze(heap, fresh_md5()); }

Result md5_update(Context &context, Bytes state, Term data) {
    if (state.size() != sizeof(MD5_CTX)) return badarg();
    return walk_in_portions(context, Summing{.goal = Goal::md5_context, .md5 = thaw<MD5_CTX>(state)}, data);
}

Result md5_final(Heap &heap, Bytes state) {
    if (state.size() != sizeof(MD5_CTX)) return badarg();
    auto md5 = thaw<MD5_CTX>(state);
    return finish_md5(heap, md5);
}

template <Goal kGoal>
Result continue_checksum(Context &context, std::int64_t checksum, Term data) {
    if (checksum < 0 || checksum > kMaxChecksum) return badarg();
    return walk_in_portions(context, Summing{.goal = kGoal, .checksum = std::uint32_t(checksum)}, data);
}

template <Goal kGoal>
Result checksum(Context &context, Term data) {
    return continue_checksum<kGoal>(context, kGoal == Goal::adler32 ? 1 : 0, data);
}

template <Goal kGoal>
Result combine(std::int64_t first, std::int64_t second, std::int64_t second_size) {
    if (((first | second | second_size) & ~kMaxChecksum) != 0) return badarg();
    if (kGoal == Goal::adler32) {
        constexpr std::int64_t kAdlerModulus = 65521;
        if (second_size == 0) return Term::small(first);
        return Term::small(
            std::uint32_t(adler32_combine(first, second, z_off_t(second_size % kAdlerModulus))));
    }
    // zlib's sizes may have only 31 bits. Combining with a checksum of 0 just moves the first one along.
    const auto half = z_off_t(second_size / 2);
    const uLong moved = crc32_combine(crc32_combine(first, 0, half), 0, half);
    return Term::small(std::uint32_t(crc32_combine(moved, second, z_off_t(second_size % 2))));
}

}  // namespace

BuiltinTable checksum_builtins() {
    static constexpr BuiltinEntry kEntries[] = {
        bif<md5>("erlang", "md5"),
        bif<md5_init>("erlang", "md5_init"),
        bif<md5_update>("erlang", "md5_update"),
        bif<md5_final>("erlang", "md5_final"),
        bif<checksum<Goal::crc32>>("erlang", "crc32"),
        bif<continue_checksum<Goal::crc32>>("erlang", "crc32"),
        bif<combine<Goal::crc32>>("erlang", "crc32_combine"),
        bif<checksum<Goal::adler32>>("erlang", "adler32"),
        bif<continue_checksum<Goal::adler32>>("erlang", "adler32"),
        bif<combine<Goal::adler32>>("erlang", "adler32_combine"),
    };
    return kEntries;
}

}  // namespace clause
