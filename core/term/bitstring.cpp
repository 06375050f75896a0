#include "core/term/bitstring.hpp"

#include <algorithm>
#include <cstring>
#include <new>

#include "core/memory/allocator.hpp"
#include "core/memory/heap.hpp"
#include "core/support/bytes.hpp"

namespace clause {
namespace {

/// Up to eight bits from the start of `source`, at the top of the byte.
std::uint8_t leading_bits(BitSpan source, unsigned count) {
    const unsigned next = source.offset + count > 8 ? source.data[1] : 0;
    return (source.data[0] << 8 | next) << source.offset >> 8;
}

void merge_bits(std::uint8_t &destination, unsigned offset, std::uint8_t bits, unsigned count) {
    const std::uint8_t mask = std::uint8_t(0xFF00U >> count) >> offset;
    destination = (destination & ~mask) | ((bits >> offset) & mask);
}

NewBitstring allocate_blob_slice(Heap &heap, Word header, std::uint64_t capacity, std::uint64_t bits) {
    Blob *blob = Blob::create(capacity);
    if (blob == nullptr) return {Term::none(), nullptr};
    const Term owner = heap.adopt_blob(*blob);
    return {Term::boxed_at(new (heap.allocate(Slice::kWords)) Slice{header, owner, blob->data(), 0, bits}),
            blob->data()};
}

NewBitstring reporting_refusal(NewBitstring made) {
    if (made.data == nullptr) report_out_of_memory();
    return made;
}

}  // namespace

void copy_bits(std::uint8_t *destination, std::uint64_t offset, BitSpan source) {
    destination += offset / 8;
    if (const unsigned skipped = offset % 8; skipped != 0 && source.size != 0) {
        const unsigned count = std::min<std::uint64_t>(8 - skipped, source.size);
        merge_bits(*destination++, skipped, leading_bits(source, count), count);
        source = source.subspan(count, source.size - count);
    }
    const std::size_t bytes = source.size / 8;
    if (source.offset == 0) {
        copy_bytes(destination, source.data, bytes);
    } else {
        for (std::size_t index = 0; index < bytes; ++index) {
            destination[index] =
                source.data[index] << source.offset | source.data[index + 1] >> (8 - source.offset);
        }
    }
    if (const unsigned rest = source.size % 8; rest != 0) {
        merge_bits(destination[bytes], 0, leading_bits(source.subspan(source.size - rest, rest), rest), rest);
    }
}

std::optional<Bytes> bytes_of(Heap &heap, Term term) {
    if (!term.is_bitstring()) return std::nullopt;
    BitSpan bits = Bitstring(term).bits();
    if (bits.size % 8 != 0) return std::nullopt;
    if (bits.offset != 0) {
        term = make_bitstring(heap, bits);
        if (term.is_none()) return std::nullopt;
        bits = Bitstring(term).bits();
    }
    return Bytes{{bits.data, std::size_t(bits.size / 8)}, Bitstring(term)};
}

NewBitstring try_allocate_bitstring(Heap &heap, std::uint64_t bits) {
    if (bits > HeapBits::kMaxBits)
        return allocate_blob_slice(heap, Slice::kPlain, bits / 8 + (bits % 8 != 0), bits);
    HeapBits &object = HeapBits::create_at(heap.allocate(HeapBits::words_for(bits)), bits);
    return {Term::boxed_at(&object), object.data()};
}

NewBitstring allocate_bitstring(Heap &heap, std::uint64_t bits) {
    return reporting_refusal(try_allocate_bitstring(heap, bits));
}

NewBitstring allocate_appendable(Heap &heap, std::uint64_t capacity) {
    return reporting_refusal(allocate_blob_slice(heap, Slice::kAppendable, capacity, 0));
}

Term make_bitstring(Heap &heap, BitSpan bits) {
    const NewBitstring copy = allocate_bitstring(heap, bits.size);
    if (copy.data == nullptr) return copy.term;
    const bool is_whole_bytes = bits.offset == 0 && bits.size % 8 == 0;
    is_whole_bytes ? copy_bytes(copy.data, bits.data, bits.size / 8) : copy_bits(copy.data, 0, bits);
    return copy.term;
}

Term make_binary(Heap &heap, std::span<const std::uint8_t> bytes) {
    return make_bitstring(heap, {bytes.data(), 0, std::uint64_t{bytes.size()} * 8});
}

Term make_binary(Heap &heap, std::string_view text) {
    return make_binary(heap, {reinterpret_cast<const std::uint8_t *>(text.data()), text.size()});
}

Term make_sub_bitstring(Heap &heap, Bitstring whole, std::uint64_t start, std::uint64_t size) {
    if (size <= HeapBits::kMaxBits) {
        const BitSpan rest = whole.bits().subspan(start, whole.bit_size() - start);
        const std::size_t words = HeapBits::words_for(size);
        if (rest.offset != 0 || rest.size < size + 64) return make_bitstring(heap, rest.subspan(0, size));
        // There is enough behind it to copy whole words, which mostly takes no decision by its size.
        Word *const object = heap.allocate(words);
        HeapBits::create_at(object, size);
#pragma clang loop vectorize(disable) unroll(disable)
        for (std::size_t index = 2; index < words; ++index) {
            object[index] = load_word(rest.data + (index - 2) * sizeof(Word));
            __asm__("");  // Or the loop would become a call of memcpy.
        }
        return Term::boxed_at(object);
    }
    const Slice &slice = Slice::of(whole);
    start += slice.start;
    return Term::boxed_at(new (heap.allocate(Slice::kWords))
                              Slice{Slice::kPlain, slice.owner, slice.base, start, start + size});
}

}  // namespace clause
