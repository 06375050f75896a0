#include "core/code/compact_integer.hpp"

#include <vector>

#include "core/memory/heap.hpp"
#include "core/number/arithmetic.hpp"

namespace clause {

Term integer_of(Heap &heap, const Compact &operand) {
    if (operand.wide.empty()) return heap.make_integer(operand.value);
    if (operand.wide.size() / sizeof(Word) >= kMaxBignumLimbs) return Term::none();
    std::vector<std::uint8_t> bytes(operand.wide.rbegin(), operand.wide.rend());
    const bool is_negative = bytes.back() >= 0x80;
    if (is_negative) {
        for (std::uint8_t &byte : bytes) byte = ~byte;
    }
    const Term integer = make_integer_from_bytes(heap, bytes, false);
    const Result value = is_negative && !integer.is_none() ? bit_not(heap, integer) : integer;
    return value.failed() ? Term::none() : value.value();
}

}  // namespace clause
