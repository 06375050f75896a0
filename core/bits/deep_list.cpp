#include "core/bits/deep_list.hpp"

namespace clause {

Term DeepListWalk::nested_remainder(Heap &heap, Term innermost) {
    while (!tails_.empty()) innermost = heap.cons(innermost, tails_.pop());
    return innermost;
}

Term DeepListWalk::flat_remainder(Heap &heap) {
    Term inner = rest_;
    const Term leaf = rest_.is_cons() ? rest_.head() : rest_;
    if (leaf.is_bitstring() && Bitstring(leaf).bit_size() > kLongBits) {
        const Bitstring whole(leaf);
        const Term back = make_sub_bitstring(heap, whole, kLongBits, whole.bit_size() - kLongBits);
        inner = heap.cons(make_sub_bitstring(heap, whole, 0, kLongBits),
                          rest_.is_cons() ? heap.cons(back, rest_.tail()) : back);
    }
    Term outer = Term::nil();
    for (std::size_t level = 0; level < tails_.size(); ++level) {
        const Term tail = tails_[level];
        if (!tail.is_nil()) outer = outer.is_nil() ? tail : heap.cons(tail, outer);
    }
    return outer.is_nil() ? inner : heap.cons(inner, outer);
}

}  // namespace clause
