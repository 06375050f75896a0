// Turns a term into a deep list without recursion: a part that is yet to be written stands for itself in
// the list, and is replaced there in its turn.
#pragma once

#include "builtins/accelerators/accelerator.hpp"
#include "core/support/work_stack.hpp"

namespace clause::accelerators {

class Expansion {
  public:
    explicit Expansion(Heap &heap) : heap_(heap) {}

    /// `write` gives the form of one term, and defers its parts.
    Result run(Term whole, auto write) {
        for (pending_.push(&whole); !pending_.empty();) {
            Term *place = pending_.pop();
            *place = TRY(write(*place));
        }
        return whole;
    }

    /// A cell whose head is yet to be written.
    Term defer_head(Term part, Term tail) { return defer(heap_.cons(part, tail), 0); }
    /// A cell whose tail is yet to be written.
    Term defer_tail(Term head, Term part) { return defer(heap_.cons(head, part), 1); }

  private:
    Term defer(Term cell, std::size_t index) {
        pending_.push(cell.cell() + index);
        return cell;
    }

    Heap &heap_;
    WorkStack<Term *> pending_;
};

}  // namespace clause::accelerators
