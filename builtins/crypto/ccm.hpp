// CCM from its two parts, CBC-MAC and CTR (NIST SP 800-38C). libcrypto's own takes a message only in one
// piece.
#pragma once

#include "builtins/crypto/algorithms.hpp"

namespace clause::crypto {

/// One message: `begin`, all the associated data, `end_part`, all the text, and `end`.
/// Each is false if libcrypto fails.
class Ccm {
  public:
    using ByteSpan = std::span<const std::uint8_t>;

    static constexpr std::size_t kBlockBytes = 16;

    /// libcrypto has accepted the nonce and the tag's size, and neither other size is above 31 bits.
    struct Header {
        ByteSpan nonce;
        std::size_t tag_size;
        std::size_t associated_size;
        std::size_t text_size;

        /// The text's size gets the bytes that the nonce leaves.
        std::size_t size_bytes() const { return kBlockBytes - 1 - nonce.size(); }
        bool fits() const { return size_bytes() >= 4 || text_size >> 8 * size_bytes() == 0; }
    };

    Ccm() = default;
    Ccm(const Ccm &) = delete;
    Ccm &operator=(const Ccm &) = delete;
    ~Ccm();

    /// `expected_tag` is empty when encrypting.
    bool begin(const Cipher &cipher, ByteSpan key, const Header &header, ByteSpan expected_tag);
    bool absorb(ByteSpan bytes);
    bool end_part();
    bool pass(ByteSpan input, std::uint8_t *output);
    /// When decrypting, it is also false if the tag is not the one expected.
    bool end();
    /// After `end`.
    ByteSpan tag() const { return {tag_, tag_size_}; }

  private:
    CipherContext chain_;
    CipherContext counter_;
    std::size_t absorbed_ = 0;
    std::size_t tag_size_ = 0;
    bool encrypts_ = true;
    std::uint8_t latest_link_[kBlockBytes]{};
    /// Until the end, the first block of the key stream, plus the expected tag.
    std::uint8_t tag_[kBlockBytes]{};
};

}  // namespace clause::crypto
