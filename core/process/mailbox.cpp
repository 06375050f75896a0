#include "core/process/mailbox.hpp"

#include <utility>

#include "core/memory/collector.hpp"

namespace clause {

/// Positions to keep right as messages come and go. Only a process that lets mail pile up needs them.
struct Mailbox::Bookmarks {
    struct Marker {
        Signal **position;  ///< Null if it is free.
        Word reference;     ///< Zero until it is bound.
        std::uint32_t serial;
    };
    static constexpr std::uint32_t kMarkers = 8;

    Marker *find(Word reference) {
        for (Marker &marker : markers) {
            if (marker.position != nullptr && marker.reference == reference) return &marker;
        }
        return nullptr;
    }
    void relocate(Signal **from, Signal **to) {
        if (priority_end == from) priority_end = to;
        for (Marker &marker : markers) {
            if (marker.position == from) marker.position = to;
        }
    }

    Signal **priority_end;
    Marker markers[kMarkers]{};
    std::uint32_t last_serial = 0;
};

Mailbox::~Mailbox() {
    while (first_ != nullptr) std::exchange(first_, first_->next)->destroy();
    delete bookmarks_;
}

Mailbox::Bookmarks &Mailbox::bookmarks() {
    if (bookmarks_ == nullptr) bookmarks_ = new Bookmarks{.priority_end = &first_};
    return *bookmarks_;
}

std::size_t Mailbox::unread_words() const {
    std::size_t words = 0;
    for (const Signal *message = first_; message != nullptr; message = message->next)
        words += message->block_words();
    return words;
}

void Mailbox::add_with_priority(Signal &message) {
    Bookmarks &marks = bookmarks();
    Signal **const link = std::exchange(marks.priority_end, &message.next);
    message.next = std::exchange(*link, &message);
    if (end_ == link) end_ = &message.next;
    // The position stays on its message, which may be the one that prim_eval is about to remove.
    if (position_ == link) position_ = &message.next;
    must_rescan_ = true;
    // It may hold the reference of a marker that lies behind it.
    for (Bookmarks::Marker &marker : marks.markers) marker.position = nullptr;
}

void Mailbox::remove() {
    Signal &message = **position_;
    *position_ = message.next;
    if (end_ == &message.next) end_ = position_;
    if (bookmarks_ != nullptr) bookmarks_->relocate(&message.next, position_);
    *message.roots.link = message.roots.next;
    if (message.roots.next != nullptr) message.roots.next->roots.link = message.roots.link;
    --size_;
    rewind();
    message.destroy();
}

void Mailbox::drop(Signal **link) {
    Signal &message = **link;
    *link = message.next;
    if (end_ == &message.next) end_ = link;
    if (position_ == &message.next) position_ = link;
    if (bookmarks_ != nullptr) bookmarks_->relocate(&message.next, link);
    --size_;
    message.destroy();
}

bool Mailbox::move_to_heap(Signal &message, Heap &heap) {
    if (!message.move_to(heap)) return false;
    add_root(message);
    return true;
}

bool Mailbox::move_all_to(Heap &heap) {
    for (Signal *message = first_; message != nullptr; message = message->next) {
        if (!message->is_on_heap() && !move_to_heap(*message, heap)) return false;
    }
    return true;
}

void Mailbox::trace_roots(Collector &collector) {
    for (Signal *message = roots_; message != nullptr; message = message->roots.next)
        collector.trace(message->term);
}

Term Mailbox::add_marker() {
    Bookmarks &marks = bookmarks();
    Bookmarks::Marker *chosen = marks.markers;
    for (Bookmarks::Marker &marker : marks.markers) {
        if (marker.position == nullptr || marker.serial < chosen->serial) chosen = &marker;
        if (marker.position == nullptr) break;
    }
    *chosen = {end_, 0, ++marks.last_serial};
    return Term::small(chosen->serial);
}

void Mailbox::bind_marker(Term marker, Word reference) {
    if (bookmarks_ == nullptr) return;
    for (Bookmarks::Marker &candidate : bookmarks_->markers) {
        if (Term::small(candidate.serial) == marker) candidate.reference = reference;
    }
}

void Mailbox::use_marker(Word reference) {
    if (bookmarks_ == nullptr) return;
    if (const Bookmarks::Marker *marker = bookmarks_->find(reference)) position_ = marker->position;
}

void Mailbox::clear_marker(Word reference) {
    if (bookmarks_ == nullptr) return;
    if (Bookmarks::Marker *marker = bookmarks_->find(reference)) marker->position = nullptr;
}

}  // namespace clause
