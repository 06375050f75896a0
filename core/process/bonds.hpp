// One process's side of its links, monitors, aliases and suspensions, all in one table.
// The other side learns of each change by a signal.
#pragma once

#include "core/process/word_table.hpp"
#include "core/term/views.hpp"

namespace clause {

class StoredTerm;

/// When an alias stops working, besides by unalias/1.
enum class AliasMode : std::uint8_t { none, explicit_unalias, demonitor, reply_demonitor, reply };

struct Bond {
    enum class Type : std::uint8_t {
        link = 1,
        watcher,     ///< `peer` monitors this process.
        reference,   ///< This process's monitor of `peer`, its alias, or both.
        suspension,  ///< This process has suspended `peer`, `count` times.
    };

    static constexpr int kTypeBits = 3;

    static Word watcher_key(Word reference) { return reference << kTypeBits | Word(Type::watcher); }
    static Word link_key(Term peer) { return peer.word() << kTypeBits | Word(Type::link); }
    static Word reference_key(Word reference) { return reference << kTypeBits | Word(Type::reference); }
    static Word suspension_key(Pid peer) { return peer.word() << kTypeBits | Word(Type::suspension); }

    Type type() const { return Type(key % (1 << kTypeBits)); }
    Word reference() const { return key >> kTypeBits; }

    Word key = 0;
    Term peer = Term::nil();
    /// Owned: {Tag, Type, Item} of the message, for all but plain monitors of a pid or port.
    StoredTerm *wording = nullptr;
    /// For a link, the unlink signals that the peer has not yet confirmed.
    std::uint32_t count = 0;
    bool is_active = false;  ///< The link or monitor is in force.
    bool is_priority = false;
    AliasMode alias = AliasMode::none;
    bool is_priority_alias = false;
};

using Bonds = WordTable<Bond>;

}  // namespace clause
