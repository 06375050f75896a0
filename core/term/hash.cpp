// The internal hash. The portable ones are in phash.cpp and phash2.cpp.
#include "core/term/hash.hpp"

#include "core/bits/match.hpp"
#include "core/builtin/portions.hpp"
#include "core/code/function.hpp"
#include "core/support/work_stack.hpp"
#include "core/term/identity.hpp"
#include "core/term/views.hpp"

namespace clause {
namespace {

class Hasher {
  public:
    std::uint64_t finish() const { return hash_detail::scramble(state_); }

    void add_word(Word word) { state_ = (std::rotl(state_, 29) ^ word) * 0xA0761D6478BD642F; }
    void add_immediate(Term term) { add_word(hash_detail::essence(term)); }

    void add_bits(BitSpan bits) {
        charge_for_reading(bits);
        add_word(bits.size);
        for (; bits.size >= 64; bits.size -= 64, bits.data += sizeof(Word)) {
            Word word = 0;
            if (bits.offset == 0) [[likely]] {
                std::memcpy(&word, bits.data, sizeof word);
            } else {
                word = std::byteswap(read_bits(bits.subspan(0, 64)));
            }
            add_word(word);
        }
        add_word(read_bits(bits));
    }

    /// As add_bits, but the last word can be read whole.
    void add_heap_bits(const HeapBits &bits) {
        add_word(bits.size);
        const std::size_t whole = bits.size / 64;
        for (std::size_t index = 0; index < whole; ++index) add_word(bits.word(index));
        add_word(bits.size % 64 == 0 ? 0 : std::byteswap(bits.word(whole)) >> (64 - bits.size % 64));
    }

    /// Equal maps have the same shape, so their nodes are hashed as they lie. It cannot fail, so it leaves
    /// out what would take much memory to reach.
    void add_terms(std::span<const Term> run) {
        constexpr std::size_t kDeepest = 1 << 16;
        WorkStack<std::span<const Term>> pending;
        for (std::uint64_t count = 0;; ++count) {
            if (run.empty()) {
                if (pending.empty()) return charge_work(count);
                run = pending.pop();
            }
            const Term term = run.front();
            run = run.subspan(1);
            if (term.is_immediate()) {
                add_immediate(term);
            } else if (const std::span<const Term> inner = add_surface(term); !inner.empty()) {
                if (!run.empty() && pending.size() < kDeepest) pending.push(run);
                run = inner;
            }
        }
    }

    /// Adds all but the terms inside `pointer`, and gives those.
    std::span<const Term> add_surface(Term pointer) {
        if (pointer.is_cons()) {
            state_ += Term::kConsTag;
            return {pointer.cell(), 2};
        }
        if (pointer.header().kind() < Kind::fun) {
            add_word(pointer.header().word());
            return {pointer.fields(), pointer.header().size()};
        }
        if (pointer.is(Kind::heap_bits)) {
            add_heap_bits(HeapBits::of(pointer));
            return {};
        }
        if (pointer.is_bitstring()) {
            add_bits(Bitstring(pointer).bits());
            return {};
        }
        return add_rare_surface(pointer);
    }

  private:
    std::span<const Term> add_rare_surface(Term boxed) {
        if (is_local_reference(boxed)) {
            add_word(local_reference_number(boxed));
            return {};
        }
        add_word(boxed.header().word());
        if (boxed.is_fun()) {
            const Callable &callable = Fun(boxed).callable();
            add_immediate(callable.module);
            // A lambda has no name until its module is loaded.
            add_immediate(callable.role == Callable::Role::lambda
                              ? Term::small(static_cast<const Lambda &>(callable).index)
                              : Term(callable.name));
            return Fun(boxed).environment();
        }
        std::size_t first_raw = 0;
        if (External::matches(boxed)) add_immediate(boxed.fields()[first_raw++]);
        for (std::size_t index = first_raw; index < boxed.header().size(); ++index) {
            add_word(boxed.fields()[index].word());
        }
        return {};
    }

    std::uint64_t state_ = 0x243F6A8885A308D3;
};

}  // namespace

std::uint64_t hash_detail::hash_object(Term pointer) {
    Hasher hasher;
    std::span<const Term> inner = hasher.add_surface(pointer);
    for (; !inner.empty() && inner.front().is_immediate(); inner = inner.subspan(1)) {
        hasher.add_immediate(inner.front());
    }
    if (!inner.empty()) hasher.add_terms(inner);
    return hasher.finish();
}

}  // namespace clause
