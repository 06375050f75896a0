#include "core/bits/iodata.hpp"

#include "core/bits/deep_list.hpp"

namespace clause {
namespace {

void copy_iodata(Term iodata, std::uint8_t *destination) {
    BitCopier copier{destination};
    DeepListWalk(iodata).run_to_end(copier);
}

}  // namespace

std::optional<std::uint64_t> iodata_size(Term term) {
    BitCounter counter;
    if (DeepListWalk(term).run_to_end(counter) != WalkEnd::finished) return std::nullopt;
    return counter.bits / 8;
}

bool append_iodata(Term term, std::vector<std::uint8_t> &bytes) {
    const std::optional<std::uint64_t> size = iodata_size(term);
    const std::size_t start = bytes.size();
    if (!size || *size > Bitstring::kMaxBits / 8 || *size > bytes.max_size() - start) return false;
    if (*size == 0) return true;
    bytes.resize(start + *size);
    copy_iodata(term, bytes.data() + start);
    return true;
}

std::optional<Bytes> flatten_iodata(Heap &heap, Term term) {
    if (term.is_cons() && term.tail().is_nil() && term.head().is_bitstring()) term = term.head();
    if (!term.is_list()) return bytes_of(heap, term);
    if (const std::optional<Bytes> flat = flatten_if_short(heap, term, Integers::bytes)) return flat;
    const std::optional<std::uint64_t> size = iodata_size(term);
    if (!size || *size > Bitstring::kMaxBits / 8) return std::nullopt;
    const NewBitstring flat = allocate_bitstring(heap, *size * 8);
    if (flat.term.is_none()) return std::nullopt;
    copy_iodata(term, flat.data);
    return Bytes{{flat.data, std::size_t(*size)}, Bitstring(flat.term)};
}

}  // namespace clause
