#include "core/memory/literal_area.hpp"

#include <algorithm>
#include <bit>
#include <cstdlib>
#include <utility>

#include "core/memory/allocator.hpp"
#include "core/memory/budget.hpp"
#include "core/memory/copy.hpp"

namespace clause {

constinit Atomic<Atomic<bool> *> literal_pages::regions[kRegions];

namespace {

using literal_pages::kPageBits;
constexpr std::size_t kPageBytes = std::size_t{1} << kPageBits;

// Areas below a page share pages that are cut into one power of two each.
struct FreeBlock {
    FreeBlock *next;
};
Mutex pages_mutex;
FreeBlock *free_blocks[kPageBits];

bool mark_pages(const void *start, std::size_t bytes, bool is_literal) {
    for (std::size_t offset = 0; offset < bytes; offset += kPageBytes) {
        const Word address = std::uintptr_t(start) + offset;
        auto &region = literal_pages::regions[(address >> 32) % literal_pages::kRegions];
        if (region.load() == nullptr)
            region.store(static_cast<Atomic<bool> *>(std::calloc(literal_pages::kPagesPerRegion, 1)));
        if (region.load() == nullptr) return false;
        region.load()[std::uint32_t(address) >> kPageBits].store(is_literal);
    }
    return true;
}

void free_pages(void *start, std::size_t bytes) {
    mark_pages(start, bytes, false);
    std::free(start);
}

void *allocate_pages(std::size_t bytes) {
    void *start = std::aligned_alloc(kPageBytes, bytes);
    if (start == nullptr || mark_pages(start, bytes, true)) return start;
    free_pages(start, bytes);
    return nullptr;
}

std::size_t rounded_bytes(std::size_t words) {
    const std::size_t bytes = words * sizeof(Word);
    return bytes < kPageBytes ? std::bit_ceil(bytes) : (bytes + kPageBytes - 1) & ~(kPageBytes - 1);
}

void free_block(void *block, std::size_t bytes) {
    if (bytes >= kPageBytes) return free_pages(block, bytes);
    FreeBlock *&first = free_blocks[std::countr_zero(bytes)];
    first = new (block) FreeBlock{first};
}

void cut_page(std::byte *page, std::size_t bytes) {
    for (std::size_t end = kPageBytes; end > 0; end -= bytes) free_block(page + end - bytes, bytes);
}

void *allocate_block(std::size_t bytes) {
    if (bytes >= kPageBytes) return allocate_pages(bytes);
    FreeBlock *&first = free_blocks[std::countr_zero(bytes)];
    if (first == nullptr) {
        auto *page = static_cast<std::byte *>(allocate_pages(kPageBytes));
        if (page == nullptr) return nullptr;
        cut_page(page, bytes);
    }
    return std::exchange(first, first->next);
}

}  // namespace

LiteralArea *LiteralArea::allocate(std::optional<std::size_t> words) {
    return words && budget::allows(rounded_bytes(*words)) ? allocate_beyond_limit(*words) : nullptr;
}

LiteralArea *LiteralArea::allocate_beyond_limit(std::size_t words) {
    Word *block = nullptr;
    if (words != 0) {
        const Lock lock(pages_mutex);
        block = static_cast<Word *>(allocate_block(rounded_bytes(words)));
        if (block == nullptr) return nullptr;
        budget::charge(std::int64_t(rounded_bytes(words)));
    }
    return new LiteralArea({block, words});
}

LiteralArea *LiteralArea::fill(Term term) {
    term_ = copy_to_block(term, block_.data(), holders_, Literals::copy);
    return this;
}

LiteralArea *LiteralArea::create(Term term) {
    LiteralArea *area = allocate(copy_size(term, Literals::copy));
    return area != nullptr ? area->fill(term) : nullptr;
}

LiteralArea &LiteralArea::create_small(Term term) {
    const std::optional<std::size_t> words = copy_size(term, Literals::copy, kPageBytes / 2 / sizeof(Word));
    if (!words) panic("a term is not small");
    for (;;) {
        if (LiteralArea *area = allocate_beyond_limit(*words)) return *area->fill(term);
        // Pages that have been cut are never freed, so this one can lie within a larger allocation.
        auto *page = static_cast<std::byte *>(allocate_memory(2 * kPageBytes));
        page += -std::uintptr_t(page) % kPageBytes;
        const Lock lock(pages_mutex);
        if (!mark_pages(page, kPageBytes, true)) panic("out of memory");
        cut_page(page, rounded_bytes(*words));
    }
}

LiteralArea *LiteralArea::create(LongCopy &copy) {
    LiteralArea *area = allocate(copy.size());
    if (area != nullptr) area->term_ = copy.begin(area->block_.data(), area->holders_);
    return area;
}

LiteralArea::~LiteralArea() {
    holders_.release_all();
    if (block_.empty()) return;
    budget::refund(std::int64_t(rounded_bytes(block_.size())));
    const Lock lock(pages_mutex);
    free_block(block_.data(), rounded_bytes(block_.size()));
}

}  // namespace clause
