#include "core/memory/copy.hpp"

#include <new>
#include <utility>

#include "core/memory/allocator.hpp"
#include "core/memory/budget.hpp"
#include "core/memory/collector.hpp"
#include "core/memory/heap.hpp"
#include "core/memory/literal_area.hpp"
#include "core/term/bitstring.hpp"

namespace clause {
namespace {

CLAUSE_INLINE bool needs_copy(Term term, Literals literals) {
    if (!term.is_pointer()) return false;
    if (literals == Literals::copy || !is_literal(term)) return true;
    const LiteralArea *condemned = LiteralArea::condemned.load();
    return condemned != nullptr && condemned->contains(term);
}

bool is_holder(Kind kind) { return kind == Kind::resource || kind == Kind::blob_holder; }

/// A short slice is copied as heap bits, so that it does not keep a large blob alive. One of a NIF's resource
/// is also a handle for that.
bool becomes_heap_bits(const Slice &slice) {
    return slice.end - slice.start <= HeapBits::kMaxBits && !slice.owner.is(Kind::resource);
}

void share_holder(Word *object, HolderList &holders) {
    auto &holder = *reinterpret_cast<Holder *>(object);
    holder.object->retain();
    holders.add(holder);
}

/// Copies one object, whose fields go on pointing at the original's.
CLAUSE_INLINE Term copy_shallow(Term term, Word *&top) {
    Word *const copy = top;
    if (term.is_cons()) {
        copy[0] = term.head().word();
        copy[1] = term.tail().word();
        top += 2;
        return Term::cons_at(copy);
    }
    const bool is_slice = term.header().kind() == Kind::slice;
    if (is_slice && becomes_heap_bits(Slice::of(term))) {
        const BitSpan bits = Slice::of(term).bits();
        copy_bits(HeapBits::create_at(copy, bits.size).data(), 0, bits);
    } else {
        copy_words(copy, term.object(), 1 + term.header().size());
        if (is_slice) *copy = Slice::kPlain;
    }
    top += 1 + Header(*copy).size();
    return Term::boxed_at(copy);
}

/// Counts `term` and then those in `pending`, but stops once it is past `most`.
CLAUSE_INLINE std::size_t count_words(Term term, DeepStack<Term> &pending, Literals literals,
                                      std::size_t most) {
    const auto visit = [&](Term field) {
        if (needs_copy(field, literals)) pending.push(field);
    };
    for (std::size_t words = 0;; term = pending.pop()) {
        if (term.is_cons()) {
            words += 2;
            visit(term.tail());
            visit(term.head());
        } else if (const Header header = term.header(); header.kind() != Kind::slice) {
            words += 1 + header.size();
            if (header.kind() < Kind::slice) {
                for (const Term field : std::span(term.fields(), header.size())) visit(field);
            }
        } else if (const Slice &slice = Slice::of(term); becomes_heap_bits(slice)) {
            words += HeapBits::words_for(slice.end - slice.start);
        } else {
            words += Slice::kWords;
            visit(slice.owner);
        }
        if (pending.empty() || words > most) return pending.has_given_up() ? kMostCopiedWords + 1 : words;
    }
}

/// Moves past the word at `next` in a block, or past the object there if that has raw words. Gives the slot
/// of the term that it has passed, if any.
CLAUSE_INLINE Word *pass_slot(Word *&next, auto on_holder) {
    Word *slot = next++;
    if (!Header::is_header(*slot)) return slot;
    const Header header(*slot);
    if (header.kind() < Kind::slice) return nullptr;
    next += header.size();
    if (is_holder(header.kind())) on_holder(slot);
    return header.kind() == Kind::slice ? slot + 1 : nullptr;
}

CLAUSE_INLINE void copy_next(Word *&next, Word *&top, HolderList &holders, Literals literals) {
    Word *slot = pass_slot(next, [&](Word *holder) { share_holder(holder, holders); });
    if (slot != nullptr && needs_copy(Term::from_word(*slot), literals))
        *slot = copy_shallow(Term::from_word(*slot), top).word();
}

}  // namespace

std::size_t most_copied_words() {
    return std::min<std::uint64_t>(kMostCopiedWords, budget::limit() / sizeof(Word));
}

std::optional<std::size_t> copy_size(Term term, Literals literals, std::size_t most) {
    if (!needs_copy(term, literals)) return 0;
    DeepStack<Term> pending;
    const std::size_t words = count_words(term, pending, literals, most);
    return words <= most ? std::optional(words) : std::nullopt;
}

Term copy_to_block(Term term, Word *block, HolderList &holders, Literals literals) {
    if (!needs_copy(term, literals)) return term;
    Word *top = block;
    const Term root = copy_shallow(term, top);
    for (Word *next = block; next != top;) copy_next(next, top, holders, literals);
    return root;
}

bool LongCopy::measure(std::int64_t &units) {
    const std::size_t words = count_words(uncounted_.pop(), uncounted_, Literals::copy, units);
    units -= std::int64_t(words);
    words_ += words;
    return uncounted_.empty() || words_ > most_copied_words();
}

std::optional<std::size_t> LongCopy::size() const {
    return words_ <= most_copied_words() ? std::optional(words_) : std::nullopt;
}

Term LongCopy::begin(Word *block, HolderList &holders) {
    next_ = top_ = block;
    holders_ = &holders;
    return copy_shallow(term_, top_);
}

bool LongCopy::fill(std::int64_t &units) {
    for (; next_ != top_ && units > 0; --units) copy_next(next_, top_, *holders_, Literals::copy);
    return next_ == top_;
}

/// The original also keeps alive the shared objects that the copy has yet to retain.
void LongCopy::trace_roots(Collector &collector) {
    collector.trace(term_);
    collector.trace({uncounted_.data(), uncounted_.size()});
    for (Word *next = next_; next != top_;) {
        if (Word *slot = pass_slot(next, [](Word * /*holder*/) {}))
            collector.trace(*reinterpret_cast<Term *>(slot));
    }
}

Term copy_to_heap(Heap &heap, Term term, Literals literals) {
    const std::size_t words = copy_size(term, literals).value_or(SIZE_MAX / sizeof(Word));
    if (words == 0) return term;
    Word *block = heap.try_allocate(words);
    if (block == nullptr) return Term::none();
    HolderList holders;
    const Term copy = copy_to_block(term, block, holders, literals);
    if (!holders.empty()) heap.adopt_holders(holders);
    return copy;
}

Term clone_block(Heap &heap, Term root, std::span<const Word> block) {
    if (block.empty()) return root;
    Word *const clone = heap.try_allocate(block.size());
    if (clone == nullptr) return Term::none();
    const Word shift = Word{std::uintptr_t(clone)} - Word{std::uintptr_t(block.data())};
    const auto relocate = [block, shift](Word word) {
        const Term term = Term::from_word(word);
        const bool inside =
            std::uintptr_t(term.address()) - std::uintptr_t(block.data()) < block.size_bytes();
        return term.is_pointer() && inside ? word + shift : word;
    };
    HolderList holders;
    for (std::size_t index = 0; index < block.size(); ++index) {
        const Word word = block[index];
        clone[index] = relocate(word);
        const Header header(word);
        if (!Header::is_header(word) || header.kind() < Kind::slice) continue;
        copy_words(clone + index + 1, &block[index + 1], header.size());
        if (header.kind() == Kind::slice) clone[index + 1] = relocate(block[index + 1]);
        if (is_holder(header.kind())) share_holder(clone + index, holders);
        index += header.size();
    }
    if (!holders.empty()) heap.adopt_holders(holders);
    return Term::from_word(relocate(root.word()));
}

struct alignas(8) StoredTerm::Block {
    std::size_t size;
    HolderList holders;

    Word *words() { return reinterpret_cast<Word *>(this + 1); }
};

StoredTerm::StoredTerm(Term term) : term_(term) {
    if (term.is_immediate()) return;
    term_ = Term::none();
    const std::optional<std::size_t> size = copy_size(term, Literals::copy);
    void *memory = size ? try_allocate_memory(sizeof(Block) + *size * Word{sizeof(Word)}) : nullptr;
    if (!size || memory == nullptr) return;
    block_ = new (memory) Block{*size, {}};
    term_ = copy_to_block(term, block_->words(), block_->holders, Literals::copy);
}

Term StoredTerm::copy_to(Heap &heap) const {
    return block_ == nullptr ? term_ : clone_block(heap, term_, {block_->words(), block_->size});
}

std::size_t StoredTerm::words() const { return block_ == nullptr ? 0 : block_->size; }

std::uint64_t StoredTerm::footprint() const {
    return block_ == nullptr ? 0 : block_->size * sizeof(Word) + block_->holders.footprint();
}

void StoredTerm::free_block() {
    block_->~Block();
    free_memory(block_);
}

void StoredTerm::swap(StoredTerm &other) noexcept {
    std::swap(term_, other.term_);
    std::swap(block_, other.block_);
}

}  // namespace clause
