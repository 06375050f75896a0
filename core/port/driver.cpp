#include "core/port/driver.hpp"

#include <algorithm>

namespace clause {
namespace {

Mutex mutex;
[[clang::no_destroy]] std::vector<Counted<Driver>> drivers;

/// Its address tells the threads apart.
CLAUSE_THREAD_LOCAL constinit char this_thread = 0;

auto position_of(std::string_view name) {
    return std::ranges::find_if(drivers,
                                [name](const Counted<Driver> &each) { return each->name() == name; });
}

}  // namespace

void PortLock::lock() {
    if (!kHasThreads) return;
    if (holder_.load() != &this_thread) {
        mutex_.lock();
        holder_.store(&this_thread);
    }
    ++depth_;
}

void PortLock::unlock() {
    if (!kHasThreads || --depth_ != 0) return;
    holder_.store(nullptr);
    mutex_.unlock();
}

bool register_driver(Driver &driver) {
    const Lock lock(mutex);
    if (position_of(driver.name()) != drivers.end()) return false;
    drivers.push_back(Counted<Driver>::adopt(&driver));
    return true;
}

void unregister_driver(Driver &driver) {
    // Its destructor is not to run under the lock.
    const Counted<Driver> kept(&driver);
    const Lock lock(mutex);
    std::erase_if(drivers, [&driver](const Counted<Driver> &each) { return each.get() == &driver; });
}

Counted<Driver> find_driver(std::string_view name) {
    const Lock lock(mutex);
    const auto found = position_of(name);
    return found == drivers.end() ? Counted<Driver>() : *found;
}

std::vector<Counted<Driver>> all_drivers() {
    const Lock lock(mutex);
    return drivers;
}

}  // namespace clause
