#include "core/memory/shared_object.hpp"

#include <new>
#include <unordered_map>

#include "core/memory/allocator.hpp"
#include "core/term/views.hpp"

namespace clause {
namespace {

Atomic<std::size_t> blob_bytes;
Mutex resources_mutex;

/// By reference number, so that a resource survives a round trip through the external format.
std::unordered_map<Word, Resource *> &live_resources() {
    static auto *const resources = new std::unordered_map<Word, Resource *>;
    return *resources;
}

}  // namespace

bool SharedObject::try_retain() {
    for (std::uint32_t count = references_.load(); count != 0;) {
        if (references_.compare_exchange(count, count + 1)) return true;
    }
    return false;
}

Blob *Blob::create(std::uint64_t capacity) {
    void *memory = try_allocate_memory(sizeof(Blob) + capacity);
    if (memory == nullptr) return nullptr;
    blob_bytes.add(capacity);
    return new (memory) Blob(capacity);
}

std::size_t Blob::total_bytes() { return blob_bytes.load(); }

void Blob::destroy() {
    blob_bytes.subtract(capacity());
    this->~Blob();
    free_memory(this);
}

Resource::Resource(const void *type, std::size_t footprint)
    : SharedObject(footprint), type_(type), number_(Reference::next_number()) {
    const Lock lock(resources_mutex);
    live_resources().emplace(number_, this);
}

Resource::~Resource() {
    const Lock lock(resources_mutex);
    live_resources().erase(number_);
}

Resource *Resource::find(Word number) {
    const Lock lock(resources_mutex);
    const auto found = live_resources().find(number);
    return found != live_resources().end() && found->second->try_retain() ? found->second : nullptr;
}

}  // namespace clause
