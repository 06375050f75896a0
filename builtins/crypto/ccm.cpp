#include "builtins/crypto/ccm.hpp"

#include <algorithm>
#include <string>

namespace clause::crypto {
namespace {

constexpr std::uint8_t kZeros[Ccm::kBlockBytes] = {};

/// The cipher of `ccm` in another mode, or null.
CipherContext start(const Cipher &ccm, std::string_view mode, const std::uint8_t *key,
                    const std::uint8_t *iv) {
    std::string name = ccm.library_name;
    name.replace(name.size() - mode.size(), mode.size(), mode);
    const Cipher &cipher = *std::ranges::find(ciphers(), name, &Cipher::library_name);
    CipherContext context(EVP_CIPHER_CTX_new());
    if (context && EVP_EncryptInit_ex2(context.get(), cipher.method, key, iv, nullptr) <= 0) context.reset();
    return context;
}

/// The bytes written, or -1.
int update(const CipherContext &context, Ccm::ByteSpan input, std::uint8_t *output) {
    int written = 0;
    return EVP_EncryptUpdate(context.get(), output, &written, input.data(), int(input.size())) > 0 ? written
                                                                                                   : -1;
}

void put_number(std::span<std::uint8_t> field, std::uint64_t number) {
    for (std::size_t index = field.size(); index-- != 0; number >>= 8) field[index] = number;
}

}  // namespace

Ccm::~Ccm() {
    OPENSSL_cleanse(latest_link_, sizeof latest_link_);
    OPENSSL_cleanse(tag_, sizeof tag_);
}

bool Ccm::begin(const Cipher &cipher, ByteSpan key, const Header &header, ByteSpan expected_tag) {
    constexpr std::uint8_t kHasAssociatedData = 0x40;
    constexpr std::size_t kLeastLongSize = 0xFF00;
    constexpr std::uint64_t kLongSizeMark = 0xFFFE'0000'0000;
    tag_size_ = header.tag_size;
    encrypts_ = expected_tag.empty();
    std::ranges::copy(expected_tag, tag_);

    std::uint8_t block[kBlockBytes] = {std::uint8_t(header.size_bytes() - 1)};
    std::ranges::copy(header.nonce, block + 1);
    counter_ = start(cipher, "CTR", key.data(), block);
    chain_ = start(cipher, "CBC", key.data(), kZeros);
    if (!counter_ || !chain_ || update(counter_, tag_, tag_) < 0) return false;

    block[0] |= (header.associated_size == 0 ? 0 : kHasAssociatedData) | (tag_size_ - 2) / 2 << 3;
    put_number(std::span(block).last(header.size_bytes()), header.text_size);
    if (!absorb(block)) return false;
    if (header.associated_size == 0) return true;
    const std::span size(block, header.associated_size < kLeastLongSize ? 2 : 6);
    put_number(size, kLongSizeMark | header.associated_size);
    return absorb(size);
}

bool Ccm::absorb(ByteSpan bytes) {
    constexpr std::size_t kPieceBytes = 4 << 10;
    std::uint8_t links[kPieceBytes + kBlockBytes];
    absorbed_ += bytes.size();
    while (!bytes.empty()) {
        const ByteSpan piece = bytes.first(std::min(bytes.size(), kPieceBytes));
        const int written = update(chain_, piece, links);
        if (written < 0) return false;
        if (written != 0) std::copy_n(links + written - kBlockBytes, kBlockBytes, latest_link_);
        bytes = bytes.subspan(piece.size());
    }
    OPENSSL_cleanse(links, sizeof links);
    return true;
}

bool Ccm::end_part() { return absorb({kZeros, -absorbed_ % kBlockBytes}); }

bool Ccm::pass(ByteSpan input, std::uint8_t *output) {
    return update(counter_, input, output) >= 0 && absorb(encrypts_ ? input : ByteSpan(output, input.size()));
}

bool Ccm::end() {
    if (!end_part()) return false;
    for (std::size_t index = 0; index < kBlockBytes; ++index) tag_[index] ^= latest_link_[index];
    return encrypts_ || CRYPTO_memcmp(tag_, kZeros, tag_size_) == 0;
}

}  // namespace clause::crypto
