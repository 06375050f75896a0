#include "core/port/io_vector.hpp"

#include <new>

#include "core/bits/deep_list.hpp"

namespace clause {
namespace {

bool is_worth_sharing(Bitstring leaf) {
    return leaf.bit_size() > HeapBits::kMaxBits && leaf.bits().offset == 0 && blob_of(leaf) != nullptr;
}

struct Measurer {
    BitCounter whole;
    std::uint64_t shared_bits = 0;
    std::uint64_t shared_count = 0;

    static constexpr std::uint64_t cost(std::uint64_t /*bits*/) { return 0; }
    bool integer(Term byte) { return whole.integer(byte); }
    bool bitstring(Bitstring leaf) {
        if (is_worth_sharing(leaf)) {
            shared_bits += leaf.bit_size();
            ++shared_count;
        }
        return whole.bitstring(leaf);
    }
};

/// Copies each run of small leaves into one chunk.
struct Gatherer {
    BitCopier copier;
    Blob *copies;
    IoChunk *next;
    std::size_t run_start = 0;

    static constexpr std::uint64_t cost(std::uint64_t /*bits*/) { return 0; }
    bool integer(Term byte) { return copier.integer(byte); }
    bool bitstring(Bitstring leaf) {
        if (!is_worth_sharing(leaf)) return copier.bitstring(leaf);
        end_run();
        *next++ = {{leaf.bits().data, std::size_t(leaf.bit_size() / 8)}, blob_of(leaf)};
        return true;
    }
    void end_run() {
        const std::size_t end = copier.position / 8;
        if (end != run_start) *next++ = {{copier.base + run_start, end - run_start}, copies};
        run_start = end;
    }
};

}  // namespace

Blob *blob_of(Bitstring bits) {
    if (!bits.is_slice() || !Slice::of(bits).owner.is(Kind::blob_holder)) return nullptr;
    return static_cast<Blob *>(Holder::of(Slice::of(bits).owner).object);
}

std::optional<IoVector> gather_iodata(Heap &heap, Term iodata) {
    Measurer measurer;
    DeepListWalk walk(iodata);
    if (walk.run_to_end(measurer) != WalkEnd::finished) return std::nullopt;
    if (measurer.whole.bits > Bitstring::kMaxBits || measurer.whole.bits / 8 > SIZE_MAX) return std::nullopt;
    const std::uint64_t copied_bits = measurer.whole.bits - measurer.shared_bits;
    const std::uint64_t most_chunks =
        copied_bits == 0 ? measurer.shared_count : 2 * measurer.shared_count + 1;
    const NewBitstring table = allocate_bitstring(heap, most_chunks * sizeof(IoChunk) * 8);
    const NewBitstring copies = allocate_bitstring(heap, copied_bits);
    if (table.term.is_none() || copies.term.is_none()) return std::nullopt;

    auto *first = reinterpret_cast<IoChunk *>(table.data);
    Gatherer gatherer{{copies.data}, blob_of(Bitstring(copies.term)), first};
    walk.again(iodata).run_to_end(gatherer);
    gatherer.end_run();
    return IoVector{{first, gatherer.next}, std::size_t(measurer.whole.bits / 8)};
}

bool is_long_to_gather(Term iodata) {
    constexpr std::int64_t kMostCells = 1 << 16;
    BitCounter counter;
    std::int64_t units = kMostCells;
    return iodata.is_cons() && DeepListWalk(iodata).run(counter, units) == WalkEnd::paused;
}

Term make_binary_in(Heap &heap, Blob &blob, ByteSpan bytes) {
    const std::uint64_t bits = std::uint64_t{bytes.size()} * 8;
    if (bits <= HeapBits::kMaxBits) return make_binary(heap, bytes);
    blob.retain();
    const Term holder = heap.adopt_blob(blob);
    const std::uint64_t start = std::uint64_t(bytes.data() - blob.data()) * 8;
    return Term::boxed_at(new (heap.allocate(Slice::kWords))
                              Slice{Slice::kPlain, holder, blob.data(), start, start + bits});
}

}  // namespace clause
