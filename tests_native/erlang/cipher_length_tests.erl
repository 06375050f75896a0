%% The primitives that Clause has code of its own for give OTP's bytes, for generated keys and many lengths.
-module(cipher_length_tests).
-export([main/1]).

%% Every length up to some batches of blocks, and those around libcrypto's chunks for GCM.
-define(SIZES, (lists:seq(0, 150) ++ [255, 256, 257, 1000, 3071, 3072, 3073, 6200])).

main(_) ->
    rand:seed(exsss, 4),
    [show(Type, [crypto:hash(Type, rand:bytes(Size)) || Size <- ?SIZES]) || Type <- [sha224, sha256]],
    [show({Mode, Bits}, [ciphering(aes(Bits, Mode), Size) || Size <- ?SIZES])
     || Mode <- [ecb, cbc, ctr, ofb, cfb8, cfb128], Bits <- [128, 192, 256]],
    show(chacha20, [ciphering(chacha20, Size) || Size <- ?SIZES]),
    show(carries, [crypto:crypto_one_time(aes_128_ctr, rand:bytes(16), <<(1 bsl Bits - Before):128>>, rand:bytes(200), true)
                   || Bits <- [8, 16, 24, 32, 64, 128], Before <- lists:seq(1, 6)]),
    [show({gcm, Bits}, [sealing(aes(Bits, gcm), pick([12, rand:uniform(40)]), Size, pick(?SIZES), 16) || Size <- ?SIZES])
     || Bits <- [128, 192, 256]],
    show(ccm, [sealing(aes(128, ccm), 13, Size, pick(?SIZES), 8) || Size <- ?SIZES]),
    %% Above 64 KB CCM goes in portions. Associated data from 65,280 bytes up has a longer header.
    show(long_ccm, [sealing(pick([sm4_ccm, aes(128, ccm), aes(192, ccm), aes(256, ccm)]), Nonce, Size, Header, 2 * Nonce - 10)
                    || {Nonce, Size, Header} <- [{7, 65537, 0}, {8, 0, 65537}, {9, 65552, 14}, {10, 300, 65279},
                                                 {11, 301, 65280}, {12, 131072, 15}, {13, 65535, 2}]]),
    show(too_long_for_nonce, try sealing(aes_128_ccm, 13, 65537, 0, 8) catch error:{Class, _, Text} -> {Class, Text} end),
    show(pbkdf2, [crypto:pbkdf2_hmac(pick([sha, sha224, sha256, sha384, sha512, sha512_256]), rand:bytes(Size),
                                     rand:bytes(pick(?SIZES)), rand:uniform(4), rand:uniform(140)) || Size <- ?SIZES]).

show(Name, Results) -> io:format("~w: ~s~n", [Name, binary:encode_hex(erlang:md5(term_to_binary(Results)))]).

pick(Choices) -> lists:nth(rand:uniform(length(Choices)), Choices).

aes(Bits, Mode) -> list_to_atom(lists:concat([aes_, Bits, "_", Mode])).

ciphering(Cipher, Size) ->
    #{key_length := KeySize, iv_length := IVSize, block_size := BlockSize} = crypto:cipher_info(Cipher),
    Padding = [{padding, pkcs_padding} || BlockSize > 1],
    {Key, IV, Text} = {rand:bytes(KeySize), rand:bytes(IVSize), rand:bytes(Size)},
    Secret = crypto:crypto_one_time(Cipher, Key, IV, Text, [{encrypt, true} | Padding]),
    {Front, Back} = split_binary(Secret, rand:uniform(Size + 1) - 1),
    State = crypto:crypto_init(Cipher, Key, IV, [{encrypt, false} | Padding]),
    Parts = [crypto:crypto_update(State, Part) || Part <- [Front, Back]],
    Text = iolist_to_binary([Parts, crypto:crypto_final(State)]),
    Secret.

sealing(Cipher, NonceSize, Size, HeaderSize, TagSize) ->
    Key = rand:bytes(maps:get(key_length, crypto:cipher_info(Cipher))),
    {Nonce, Text, Header} = {rand:bytes(NonceSize), rand:bytes(Size), rand:bytes(HeaderSize)},
    {Secret, Tag} = crypto:crypto_one_time_aead(Cipher, Key, Nonce, Text, Header, TagSize, true),
    Text = crypto:crypto_one_time_aead(Cipher, Key, Nonce, Secret, Header, Tag, false),
    Wrong = crypto:exor(Tag, <<1:TagSize/unit:8>>),
    error = crypto:crypto_one_time_aead(Cipher, Key, Nonce, Secret, Header, Wrong, false),
    {Secret, Tag}.
