#include "core/process/signal.hpp"

#include <new>

#include "core/interpreter/machine.hpp"
#include "core/memory/allocator.hpp"
#include "core/memory/copy.hpp"

namespace clause {
namespace {

// A small block follows its signal in one allocation, of which each thread keeps some for reuse.
// A large one is allocated apart, so that it can go as soon as the message is on the heap.
constexpr std::size_t kLeastInlineWords = 4;
constexpr std::size_t kSizeClasses = 5;
constexpr std::size_t kMostInlineWords = kLeastInlineWords << (kSizeClasses - 1);
constexpr std::size_t kWordsPerReduction = 32;
constexpr std::uint32_t kMostSpares = 1024;

struct Spares {
    Signal *first;
    std::uint32_t count;
};
CLAUSE_THREAD_LOCAL constinit Spares spares[kSizeClasses]{};

Signal *no_memory() {
    report_out_of_memory();
    return nullptr;
}

}  // namespace

CLAUSE_INLINE Signal *Signal::allocate(SignalKind kind, Term term, std::size_t inline_words) {
    const unsigned size_class =
        inline_words == 0 ? 0 : std::bit_width((inline_words - 1) / kLeastInlineWords);
    Spares &spare = spares[size_class];
    void *memory = spare.first;
    if (memory != nullptr) {
        spare = {spare.first->next, spare.count - 1};
    } else {
        memory = allocate_memory(sizeof(Signal) + (kLeastInlineWords << size_class) * sizeof(Word));
    }
    return new (memory) Signal(kind, term, size_class);
}

CLAUSE_INLINE Word *Signal::block() {
    return words_ <= kMostInlineWords ? reinterpret_cast<Word *>(this + 1)
                                      : *reinterpret_cast<Word **>(this + 1);
}

CLAUSE_INLINE void Signal::release_block() {
    holders_.release_all();
    if (words_ > kMostInlineWords) free_memory(block());
    words_ = 0;
}

Signal *Signal::create(SignalKind kind, Term term, Term from, Word number) {
    const std::optional<std::size_t> words = term.is_immediate() ? 0 : copy_size(term, Literals::share);
    if (!words) return no_memory();
    Signal *signal = nullptr;
    if (*words <= kMostInlineWords) {
        signal = allocate(kind, term, *words);
    } else {
        void *block = try_allocate_memory(Word{*words} * sizeof(Word));
        if (block == nullptr) return no_memory();
        charge_reductions(*words / kWordsPerReduction);
        signal = allocate(kind, term, 0);
        *reinterpret_cast<void **>(signal + 1) = block;
    }
    signal->envelope = {from, number};
    signal->words_ = *words;
    if (*words != 0) signal->term = copy_to_block(term, signal->block(), signal->holders_, Literals::share);
    return signal;
}

Signal *Signal::create_on_heap(Term term) {
    Signal *signal = allocate(SignalKind::message, term, 0);
    signal->is_on_heap_ = true;
    return signal;
}

void Signal::destroy() {
    release_block();
    Spares &spare = spares[size_class_];
    if (spare.count == kMostSpares) return free_memory(this);
    next = spare.first;
    spare = {this, spare.count + 1};
}

bool Signal::move_to(Heap &heap) {
    if (words_ != 0) {
        const Term clone = clone_block(heap, term, {block(), words_});
        if (clone.is_none()) return false;
        term = clone;
        release_block();
    }
    is_on_heap_ = true;
    return true;
}

}  // namespace clause
