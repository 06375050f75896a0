// libcrypto is compiled against wasi-libc. These are the parts of that which the runtime's C library lacks or
// lays out differently. The rest is imported from the runtime.
#include <cstddef>
#include <cstdint>

#include "builtins/crypto/host_random.hpp"
#include "core/host/host.hpp"

namespace clause::wasi_libc {

constexpr std::int64_t kNanosecondsPerSecond = 1'000'000'000;

struct TimeSpec {
    std::int64_t seconds;
    std::int32_t nanoseconds;
};

struct TimeValue {
    std::int64_t seconds;
    std::int64_t microseconds;
};

[[clang::import_module("clause"), clang::import_name("fill_random")]] void fill_random(void *bytes,
                                                                                       std::size_t size);

#define CLAUSE_LIBC(name) __asm__(#name)

int error_number CLAUSE_LIBC(errno) = 0;
extern const char kRealTimeClock CLAUSE_LIBC(_CLOCK_REALTIME) = 0;

int get_entropy(void *bytes, std::size_t size) CLAUSE_LIBC(getentropy);
int get_entropy(void *bytes, std::size_t size) {
    fill_random(bytes, size);
    return 0;
}

int read_clock(const void *clock, TimeSpec &time) CLAUSE_LIBC(clock_gettime);
int read_clock(const void * /*clock*/, TimeSpec &time) {
    const std::int64_t now = host().system_nanoseconds();
    time = {now / kNanosecondsPerSecond, std::int32_t(now % kNanosecondsPerSecond)};
    return 0;
}

int read_time_of_day(TimeValue &time, void *zone) CLAUSE_LIBC(gettimeofday);
int read_time_of_day(TimeValue &time, void * /*zone*/) {
    const std::int64_t now = host().system_nanoseconds();
    time = {now / kNanosecondsPerSecond, now % kNanosecondsPerSecond / 1000};
    return 0;
}

std::int64_t read_seconds(std::int64_t *copy) CLAUSE_LIBC(time);
std::int64_t read_seconds(std::int64_t *copy) {
    const std::int64_t seconds = host().system_nanoseconds() / kNanosecondsPerSecond;
    if (copy != nullptr) *copy = seconds;
    return seconds;
}

/// The curves do little else, and an engine inlines only what is in the same module. Its result is the first
/// argument, as two halves.
void multiply_wide(std::uint64_t (&product)[2], std::uint64_t a, std::uint64_t a_high, std::uint64_t b,
                   std::uint64_t b_high) CLAUSE_LIBC(__multi3);
void multiply_wide(std::uint64_t (&product)[2], std::uint64_t a, std::uint64_t a_high, std::uint64_t b,
                   std::uint64_t b_high) {
    const auto low = [](std::uint64_t number) { return number & UINT32_MAX; };
    const std::uint64_t bottom = low(a) * low(b);
    const std::uint64_t left = (a >> 32) * low(b) + (bottom >> 32);
    const std::uint64_t middle = low(a) * (b >> 32) + low(left);
    product[0] = middle << 32 | low(bottom);
    product[1] = (a >> 32) * (b >> 32) + (left >> 32) + (middle >> 32) + a * b_high + a_high * b;
}

// There are no variables and no files to configure it with.
char *read_variable(const char *name) CLAUSE_LIBC(getenv);
char *read_variable(const char * /*name*/) { return nullptr; }
int read_status(const char *path, void *status) CLAUSE_LIBC(stat);
int read_status(const char * /*path*/, void * /*status*/) { return -1; }
void *open_directory(const char *path) CLAUSE_LIBC(opendir);
void *open_directory(const char * /*path*/) { return nullptr; }
void *read_directory(void *directory) CLAUSE_LIBC(readdir);
void *read_directory(void * /*directory*/) { return nullptr; }
int close_directory(void *directory) CLAUSE_LIBC(closedir);
int close_directory(void * /*directory*/) { return -1; }

}  // namespace clause::wasi_libc

bool clause::crypto::fill_from_host(std::span<std::uint8_t> bytes) {
    wasi_libc::fill_random(bytes.data(), bytes.size());
    return true;
}
