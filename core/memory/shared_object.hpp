// Counted objects outside every heap: the bytes of large binaries, and resources.
// A heap refers to one through a holder, and links its holders so that it can release the dead ones.
#pragma once

#include <cstdint>

#include "core/support/target.hpp"
#include "core/term/term.hpp"

namespace clause {

/// Starts with one reference, its creator's.
class SharedObject {
  public:
    SharedObject(const SharedObject &) = delete;
    SharedObject &operator=(const SharedObject &) = delete;

    void retain() { references_.add(1); }
    void release() {
        if (references_.subtract(1) == 0) destroy();
    }
    std::uint32_t references() const { return references_.load(); }
    /// The bytes that it keeps alive, by which heaps decide when to collect.
    std::size_t footprint() const { return footprint_; }
    /// Whether it is a blob into which a whole file was read. The loader takes such bytes to be unedited.
    bool holds_file() const { return holds_file_; }
    void set_holds_file() { holds_file_ = true; }

  protected:
    explicit SharedObject(std::size_t footprint) : footprint_(footprint) {}
    virtual ~SharedObject() = default;
    virtual void destroy() { delete this; }
    /// Fails if the object is already being destroyed.
    bool try_retain();

  private:
    friend struct RuntimeLayout;

    Atomic<std::uint32_t> references_{1};
    bool holds_file_ = false;
    std::size_t footprint_;
};

/// The bytes of a large binary. Bytes that a slice covers never change or move.
class alignas(8) Blob final : public SharedObject {
  public:
    /// Uninitialised; null if there is no memory.
    static Blob *create(std::uint64_t capacity);
    /// The bytes in all blobs.
    static std::size_t total_bytes();

    std::size_t capacity() const { return footprint(); }
    std::uint8_t *data() { return reinterpret_cast<std::uint8_t *>(this + 1); }

  private:
    explicit Blob(std::size_t capacity) : SharedObject(capacity) {}
    void destroy() override;
};

/// A C++ object that Erlang code sees as a reference. Derive through ResourceOf.
class Resource : public SharedObject {
  public:
    /// The live resource with this reference number, retained, or null.
    static Resource *find(Word number);

    Word number() const { return number_; }
    const void *type() const { return type_; }

  protected:
    Resource(const void *type, std::size_t footprint);
    ~Resource() override;

  private:
    const void *type_;
    Word number_;
};

/// The heap object of kinds blob_holder and resource.
struct Holder {
    static constexpr std::size_t kWords = 3;

    Word header;
    alignas(8) SharedObject *object;
    alignas(8) Holder *next;

    static Holder &of(Term term) { return *reinterpret_cast<Holder *>(term.object()); }
};
static_assert(sizeof(Holder) == Holder::kWords * sizeof(Word));

inline Resource &resource_in(Term term) { return *static_cast<Resource *>(Holder::of(term).object); }

/// `class File : public ResourceOf<File>`. A builtin with a `File &` parameter accepts only that resource.
template <class Derived>
class ResourceOf : public Resource {
  public:
    /// Null if `term` is anything else.
    static Derived *from(Term term) {
        if (!term.is(Kind::resource) || resource_in(term).type() != &type_tag) return nullptr;
        return static_cast<Derived *>(&resource_in(term));
    }

  protected:
    explicit ResourceOf(std::size_t extra_bytes = 0) : Resource(&type_tag, sizeof(Derived) + extra_bytes) {}

  private:
    static inline char type_tag = 0;
};

/// The holders of one heap or block of terms. It owns one reference for each.
class HolderList {
  public:
    HolderList() = default;
    HolderList(const HolderList &) = delete;
    HolderList &operator=(const HolderList &) = delete;
    /// Runs before the memory that the holders are in is freed.
    ~HolderList() { release_all(); }

    bool empty() const { return first_ == nullptr; }
    const Holder *first() const { return first_; }
    /// Each object is shared out among all that hold it.
    std::uint64_t footprint() const {
        std::uint64_t bytes = 0;
        for (const Holder *holder = first_; holder != nullptr; holder = holder->next)
            bytes += holder->object->footprint() / holder->object->references();
        return bytes;
    }
    void add(Holder &holder) {
        holder.next = first_;
        first_ = &holder;
    }
    Holder *take_all() {
        Holder *all = first_;
        first_ = nullptr;
        return all;
    }
    void release_all() {
        for (Holder *holder = take_all(); holder != nullptr; holder = holder->next) holder->object->release();
    }

  private:
    Holder *first_ = nullptr;
};

}  // namespace clause
