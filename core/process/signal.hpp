// A signal in transit, which becomes an entry of the mailbox if it is or turns into a message.
// It carries its term in a block of its own, so unread mail costs the collector nothing.
#pragma once

#include <span>

#include "core/memory/shared_object.hpp"

namespace clause {

class Heap;

enum class SignalKind : std::uint8_t {
    message,
    alias_message,  ///< To the alias `number`.
    exit,           ///< From exit/2; the term is the reason.
    alias_exit,
    link_exit,
    down,  ///< Of the monitor `number`.
    task,  ///< `number` is the Task.
    // The rest change only the receiver's bonds, so they wait until it runs for another reason.
    link,
    unlink,
    unlink_done,
    monitor,
    demonitor,
};

class alignas(8) Signal {
  public:
    /// Carries a copy of `term`; null if there is no memory.
    static Signal *create(SignalKind kind, Term term, Term from, Word number = 0);
    /// A message whose term is on the receiver's heap already.
    static Signal *create_on_heap(Term term);
    void destroy();

    bool is_on_heap() const { return is_on_heap_; }
    bool is_quiet() const { return kind >= SignalKind::link; }
    std::size_t block_words() const { return words_; }
    const HolderList &holders() const { return holders_; }
    /// False if memory ran out.
    [[nodiscard]] bool move_to(Heap &heap);

    struct Envelope {
        Term from;
        Word number;
    };
    /// A message on the heap is in a second list, that of the mailbox's roots.
    struct RootLinks {
        Signal *next;
        Signal **link;
    };

    Signal *next = nullptr;
    Term term;
    union {
        Envelope envelope;
        RootLinks roots;
    };
    SignalKind kind;
    bool is_priority = false;

  private:
    static Signal *allocate(SignalKind kind, Term term, std::size_t inline_words);
    Signal(SignalKind signal_kind, Term signal_term, std::uint8_t size_class)
        : term(signal_term), envelope(), kind(signal_kind), size_class_(size_class) {}
    Word *block();
    void release_block();

    std::uint8_t size_class_;
    bool is_on_heap_ = false;
    std::uint32_t words_ = 0;
    HolderList holders_;
};

}  // namespace clause
