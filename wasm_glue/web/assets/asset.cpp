#include "wasm_glue/web/assets/asset.hpp"

#include <algorithm>

#include "core/process/process.hpp"
#include "wasm_glue/web/answers.hpp"

namespace clause {

[[clang::import_module("clause"), clang::import_name("fetch_asset")]] void fetch_asset(const char *name,
                                                                                       Asset *asset);

void Asset::fetch(Word address) {
    auto *const asset = reinterpret_cast<Asset *>(std::uintptr_t(address));
    asset->pause_.reset();
    fetch_asset(asset->name_.c_str(), asset);
}

Availability Asset::request(Pid asker) {
    if (is_present_) return Availability::present;
    if (std::erase(disappointed_, asker) > 0) return Availability::failed;
    if (waiting_.empty()) fetch(std::uintptr_t(this));
    if (!std::ranges::contains(waiting_, asker)) waiting_.push_back(asker);
    return Availability::pending;
}

void Asset::request_after(std::int64_t nanoseconds, Pid asker) {
    if (waiting_.empty()) pause_.start_after(nanoseconds, fetch, std::uintptr_t(this));
    waiting_.push_back(asker);
}

bool Asset::receive(std::string_view bytes) {
    is_present_ = accept(bytes);
    if (!is_present_) return false;
    std::ranges::for_each(std::exchange(waiting_, {}), wake);
    return true;
}

void Asset::give_up() {
    disappointed_ = std::exchange(waiting_, {});
    std::ranges::for_each(disappointed_, wake);
}

[[clang::export_name("clause_receive_asset")]] bool asset_from_javascript(Asset *asset, js::Offer bytes) {
    return asset->receive(js::take_offered(bytes));
}

[[clang::export_name("clause_give_up_asset")]] void no_asset_from_javascript(Asset *asset) {
    asset->give_up();
}

}  // namespace clause
