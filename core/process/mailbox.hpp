// The messages that a process has accepted, and where its receive has got to. Only whoever runs the
// process touches it. A position is the link that points to a message, so removal needs no search.
#pragma once

#include "core/process/signal.hpp"

namespace clause {

class Collector;

class Mailbox {
  public:
    Mailbox() = default;
    Mailbox(const Mailbox &) = delete;
    Mailbox &operator=(const Mailbox &) = delete;
    ~Mailbox();

    std::size_t size() const { return size_; }
    const Signal *first() const { return first_; }
    /// In messages that are not on the heap. It walks the mailbox.
    std::size_t unread_words() const;
    /// Takes ownership. Priority messages queue ahead of all others.
    void add(Signal &message) {
        ++size_;
        has_news = true;
        if (message.is_on_heap()) add_root(message);
        if (message.is_priority) [[unlikely]]
            return add_with_priority(message);
        message.next = nullptr;
        *end_ = &message;
        end_ = &message.next;
    }

    /// Whether the receive has more to look at.
    bool has_unseen() const { return *position_ != nullptr || must_rescan_; }
    /// The next unseen message, on `heap`; none if memory ran out.
    Term peek(Heap &heap) {
        if (must_rescan_) [[unlikely]]
            rewind();
        Signal &message = **position_;
        return message.is_on_heap() || move_to_heap(message, heap) ? message.term : Term::none();
    }
    /// The message that `peek` has just looked at, for reading only.
    Term peeked() const { return (*position_)->term; }
    /// Removes a message for which `peek` had no memory.
    void drop_peeked() { drop(position_); }
    void skip() { position_ = &(*position_)->next; }
    /// Removes the message at the position, and rewinds.
    void remove();
    void rewind() {
        position_ = &first_;
        must_rescan_ = false;
    }

    /// Removes the messages that are not on the heap, and whose sender `is_dropped`. Gives how many.
    std::size_t drop_unread(const auto &is_dropped) {
        const std::size_t size_before = size_;
        for (Signal **link = &first_; *link != nullptr;) {
            if (!(*link)->is_on_heap() && is_dropped((*link)->envelope.from)) {
                drop(link);
            } else {
                link = &(*link)->next;
            }
        }
        return size_before - size_;
    }

    /// A marker remembers where the mailbox ended before a reference was made: no message ahead of it can
    /// hold that reference. Markers are hints, and one that is lost costs only a longer scan.
    Term reserve_marker() { return size_ == 0 ? Term::nil() : add_marker(); }
    void bind_marker(Term marker, Word reference);
    void use_marker(Word reference);
    void clear_marker(Word reference);

    /// Afterwards a collection sees every literal that the mail refers to. False if memory ran out.
    [[nodiscard]] bool move_all_to(Heap &heap);
    void trace_roots(Collector &collector);

    /// Whether a wait should end. Unseen mail is no reason: a receive that only waits never looks at any.
    bool has_news = false;

  private:
    struct Bookmarks;

    Bookmarks &bookmarks();
    Term add_marker();
    void drop(Signal **link);
    void add_with_priority(Signal &message);
    bool move_to_heap(Signal &message, Heap &heap);
    void add_root(Signal &message) {
        message.roots = {roots_, &roots_};
        if (roots_ != nullptr) roots_->roots.link = &message.roots.next;
        roots_ = &message;
    }

    Signal *first_ = nullptr;
    Signal **end_ = &first_;
    Signal **position_ = &first_;
    Signal *roots_ = nullptr;  ///< The messages that are on the heap.
    Bookmarks *bookmarks_ = nullptr;
    std::uint32_t size_ = 0;
    bool must_rescan_ = false;  ///< A priority message has come in ahead of the position.
};

}  // namespace clause
