#include "builtins/re/regex.hpp"

#include <xxhash.h>

#include <algorithm>
#include <utility>

#include "core/interpreter/machine.hpp"
#include "core/memory/heap.hpp"

namespace clause {
namespace {

constexpr std::size_t kCacheSize = 128;
constexpr std::size_t kLongestCachedSource = 1024;

Mutex cache_mutex;
/// Each entry holds a reference.
Regex *cache[kCacheSize];

std::size_t code_size(const pcre2_code *code) {
    std::size_t size = 0;
    pcre2_pattern_info(code, PCRE2_INFO_SIZE, &size);
    return size;
}

Result describe_error(Heap &heap, int error, std::size_t position) {
    char message[256];
    pcre2_get_error_message(error, reinterpret_cast<PCRE2_UCHAR *>(message), sizeof message);
    return heap.tuple(TRY(heap.make_string(message)), heap.make_unsigned(position));
}

/// The thread's own, with room for `groups`; null if there is no memory. It keeps PCRE2's backtracking
/// stack from match to match, unless that has grown large.
pcre2_match_data *match_data_for(std::uint32_t groups) {
    constexpr std::size_t kMostKeptBytes = 256 << 10;
    static CLAUSE_THREAD_LOCAL pcre2_match_data *data = nullptr;
    if (data == nullptr || pcre2_get_ovector_count(data) < groups ||
        pcre2_get_match_data_heapframes_size(data) > kMostKeptBytes) {
        pcre2_match_data_free(data);
        data = pcre2_match_data_create(std::max(groups, 16U), nullptr);
    }
    return data;
}

}  // namespace

Regex::Regex(pcre2_code *code, std::span<const std::uint8_t> source, RegexSyntax syntax)
    : ResourceOf(code_size(code)), code_(code), source_(source.begin(), source.end()), syntax_(syntax) {}

Regex::~Regex() {
    pcre2_code_free(translated_.load());
    pcre2_code_free(code_);
}

Result Regex::compile(Heap &heap, std::span<const std::uint8_t> source, RegexSyntax syntax) {
    const bool is_cached = source.size() <= kLongestCachedSource;
    Regex *&entry = cache[XXH32(source.data(), source.size(), syntax.flags) % kCacheSize];
    if (is_cached) {
        const Lock lock(cache_mutex);
        if (entry != nullptr && entry->syntax_ == syntax && std::ranges::equal(entry->source_, source)) {
            entry->retain();
            return heap.adopt_resource(*entry);
        }
    }

    pcre2_compile_context *settings = pcre2_compile_context_create(nullptr);
    if (settings == nullptr) return system_limit();
    if (syntax.newline != 0) pcre2_set_newline(settings, syntax.newline);
    if (syntax.line_break != 0) pcre2_set_bsr(settings, syntax.line_break);
    int error = 0;
    PCRE2_SIZE position = 0;
    pcre2_code *code = pcre2_compile(source.data(), source.size(), syntax.flags, &error, &position, settings);
    pcre2_compile_context_free(settings);
    charge_reductions(source.size());
    if (code == nullptr) return describe_error(heap, error, position);

    auto *regex = new Regex(code, is_cached ? source : source.first(0), syntax);
    if (is_cached) {
        regex->retain();
        const Lock lock(cache_mutex);
        if (Regex *evicted = std::exchange(entry, regex); evicted != nullptr) evicted->release();
    }
    return heap.adopt_resource(*regex);
}

std::uint32_t Regex::property(std::uint32_t which) const {
    std::uint32_t value = 0;
    pcre2_pattern_info(code_, which, &value);
    return value;
}

bool Regex::takes_crlf_as_newline() const {
    const std::uint32_t newline = property(PCRE2_INFO_NEWLINE);
    return newline == PCRE2_NEWLINE_CRLF || newline == PCRE2_NEWLINE_ANYCRLF || newline == PCRE2_NEWLINE_ANY;
}

Regex::GroupName Regex::name_at(std::size_t index) const {
    PCRE2_SPTR table = nullptr;
    pcre2_pattern_info(code_, PCRE2_INFO_NAMETABLE, static_cast<void *>(&table));
    const PCRE2_SPTR entry = table + index * property(PCRE2_INFO_NAMEENTRYSIZE);
    return {reinterpret_cast<const char *>(entry + 2), unsigned(entry[0] << 8 | entry[1])};
}

/// Null until interpreting has cost about what translating does, and for good if PCRE2 cannot translate.
const pcre2_code *Regex::machine_code(std::size_t work) {
    constexpr std::uint64_t kWorkOfTranslating = 1 << 14;
    if (work_.load() >= kWorkOfTranslating) return translated_.load();
    const std::uint64_t total = work_.add(work);
    if (total < kWorkOfTranslating || total - work >= kWorkOfTranslating) return nullptr;
    pcre2_code *copy = pcre2_code_copy(code_);
    if (pcre2_jit_compile(copy, PCRE2_JIT_COMPLETE) != 0) {
        pcre2_code_free(copy);
        return nullptr;
    }
    translated_.store(copy);
    return copy;
}

RegexMatch Regex::match(std::span<const std::uint8_t> subject, MatchRequest request) {
    constexpr std::size_t kWorkOfStarting = 32;
    pcre2_match_data *data = match_data_for(property(PCRE2_INFO_CAPTURECOUNT) + 1);
    if (data == nullptr) return {PCRE2_ERROR_NOMEMORY, nullptr};
    const auto run = [&](const pcre2_code *code, pcre2_match_context *limits) -> RegexMatch {
        return {
            pcre2_match(code, subject.data(), subject.size(), request.offset, request.flags, data, limits),
            pcre2_get_ovector_pointer(data)};
    };

    // Machine code counts its steps in another way, so limits and their errors are left to the interpreter.
    if (request.match_limit == RegexOptions::kNoLimit && request.depth_limit == RegexOptions::kNoLimit) {
        if (const pcre2_code *code = machine_code(kWorkOfStarting + subject.size() - request.offset)) {
            const RegexMatch result = run(code, nullptr);
            if (result.status >= PCRE2_ERROR_NOMATCH) return result;
        }
        return run(code_, nullptr);
    }
    pcre2_match_context *limits = pcre2_match_context_create(nullptr);
    if (limits == nullptr) return {PCRE2_ERROR_NOMEMORY, nullptr};
    if (request.match_limit != RegexOptions::kNoLimit) pcre2_set_match_limit(limits, request.match_limit);
    if (request.depth_limit != RegexOptions::kNoLimit) pcre2_set_depth_limit(limits, request.depth_limit);
    const RegexMatch result = run(code_, limits);
    pcre2_match_context_free(limits);
    return result;
}

}  // namespace clause
