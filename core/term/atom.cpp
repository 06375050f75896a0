#include "core/term/atom.hpp"

#include <xxhash.h>

#include <cstdio>
#include <cstdlib>
#include <cstring>

#include "core/host/host.hpp"
#include "core/image/format.hpp"
#include "core/memory/allocator.hpp"
#include "core/support/target.hpp"

namespace clause {

AtomEntry *atom_table::chunks[kMaxAtoms / kChunkSize];
std::size_t atom_table::limit = 1 << 20;

namespace {

constexpr int kFullTableStatus = 70;

/// Constant-initialised, as the `_atom` literals of other files fill it before main starts.
class AtomIndex {
  public:
    Mutex mutex;

    std::size_t count() const { return count_; }

    std::optional<Atom> find(std::string_view text) {
        const std::uint32_t slot = slot_for(text, hash_of(text));
        return slot == 0 ? std::nullopt : std::optional(Atom::from_index(slot - 1));
    }

    Atom intern(std::string_view text) {
        if (count_ == 0) {
            for (const std::string_view fixed : atom_table::kFixed) find_or_add(fixed);
            if (kIsWasm) attached_image.for_each_atom([this](std::string_view name) { find_or_add(name); });
        }
        return find_or_add(text);
    }

  private:
    static constexpr std::size_t kFirstSlots = 1 << 15;
    static constexpr std::size_t kTextBlockBytes = 1 << 16;

    static std::uint32_t hash_of(std::string_view text) { return XXH32(text.data(), text.size(), 0); }

    Atom find_or_add(std::string_view text) {
        if (count_ * 2 >= slot_count_) grow();
        const std::uint32_t hash = hash_of(text);
        std::uint32_t &slot = slot_for(text, hash);
        if (slot == 0) slot = add(text, hash) + 1;
        return Atom::from_index(slot - 1);
    }

    /// A slot holds an atom's index plus one, or zero.
    std::uint32_t &slot_for(std::string_view text, std::uint32_t hash) {
        for (std::size_t probe = hash;; ++probe) {
            std::uint32_t &slot = slots_[probe & (slot_count_ - 1)];
            if (slot == 0) return slot;
            const Atom atom = Atom::from_index(slot - 1);
            if (atom.entry().hash == hash && atom.text() == text) return slot;
        }
    }

    void grow() {
        free_memory(slots_);
        slot_count_ = slot_count_ == 0 ? kFirstSlots : slot_count_ * 2;
        slots_ = static_cast<std::uint32_t *>(allocate_memory(slot_count_ * sizeof(*slots_)));
        std::memset(slots_, 0, slot_count_ * sizeof(*slots_));
        for (std::size_t index = 0; index < count_; ++index) {
            const Atom atom = Atom::from_index(index);
            slot_for(atom.text(), atom.entry().hash) = index + 1;
        }
    }

    std::size_t add(std::string_view text, std::uint32_t hash) {
        if (count_ >= atom_table::limit) {
            (void)host().set_terminal_mode(TerminalMode::lines);
            (void)std::fprintf(stderr, "clause: the atom table is full (%zu atoms); see --max-atoms\n",
                               count_);
            std::_Exit(kFullTableStatus);
        }
        AtomEntry *&chunk = atom_table::chunks[count_ / atom_table::kChunkSize];
        if (chunk == nullptr) chunk = new AtomEntry[atom_table::kChunkSize];
        Word prefix = 0;
        for (std::size_t index = 0; index < sizeof(Word); ++index) {
            prefix = prefix << 8 | (index < text.size() ? std::uint8_t(text[index]) : 0);
        }
        chunk[count_ % atom_table::kChunkSize] = {prefix, keep(text), std::uint32_t(text.size()), hash};
        return count_++;
    }

    const char *keep(std::string_view text) {
        if (text.size() >= text_room_) {
            next_text_ = static_cast<char *>(allocate_memory(kTextBlockBytes));
            text_room_ = kTextBlockBytes;
        }
        char *kept = next_text_;
        kept[text.copy(kept, text.size())] = '\0';
        next_text_ += text.size() + 1;
        text_room_ -= text.size() + 1;
        return kept;
    }

    std::uint32_t *slots_ = nullptr;
    std::size_t slot_count_ = 0;
    std::size_t count_ = 0;
    char *next_text_ = nullptr;
    std::size_t text_room_ = 0;
};

constinit AtomIndex atom_index;
[[maybe_unused]] const Atom kFixedAtomsExist = Atom::intern(atom_table::kFixed[0]);

}  // namespace

Atom Atom::intern(std::string_view utf8) {
    const Lock lock(atom_index.mutex);
    return atom_index.intern(utf8);
}

std::optional<Atom> Atom::find(std::string_view utf8) {
    const Lock lock(atom_index.mutex);
    return atom_index.find(utf8);
}

std::size_t Atom::count() {
    const Lock lock(atom_index.mutex);
    return atom_index.count();
}

}  // namespace clause
